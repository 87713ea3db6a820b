//! Listing moves, and taking them best first.

use arrayvec::ArrayVec;

use crate::chess::{Checks, MOST_MOVES, Move, MoveList, Position, Stage, role_index};
use crate::cpu::dispatch;

/// Moves waiting their turn. Picking the best each time beats sorting, since few are ever picked.
#[derive(Default)]
pub(super) struct Queue {
    pub(super) moves: MoveList,
    /// Each move's priority above its own index, so that a plain maximum, which vectorises, finds both.
    keys: ArrayVec<i32, MOST_MOVES>,
}

const INDEX_BITS: u32 = 9;
const TAKEN: i32 = i32::MIN;

impl Queue {
    /// Gives a priority to each move that has none yet. `None` leaves the move out.
    #[inline(always)]
    pub(super) fn rank(&mut self, mut priority: impl FnMut(usize, Move) -> Option<i32>) {
        for index in self.keys.len()..self.moves.len() {
            self.keys.push(
                priority(index, self.moves[index]).map_or(TAKEN, |priority| priority << INDEX_BITS | index as i32),
            );
        }
    }

    /// Takes the best move, and gives its index.
    pub(super) fn pop(&mut self) -> Option<usize> {
        let best = if self.keys.len() > 8 {
            highest(&self.keys)
        } else {
            self.keys.iter().fold(TAKEN, |best, &key| best.max(key))
        };
        let index = (best != TAKEN).then_some((best & ((1 << INDEX_BITS) - 1)) as usize)?;
        self.keys[index] = TAKEN;
        Some(index)
    }

    /// Offers each waiting move from the `first` on to `is_dropped`.
    #[inline(always)]
    pub(super) fn drop_from(&mut self, first: usize, mut is_dropped: impl FnMut(Move) -> bool) {
        for (key, &mv) in self.keys.iter_mut().zip(&self.moves).skip(first) {
            if *key != TAKEN && is_dropped(mv) {
                *key = TAKEN;
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.keys.clear();
        self.moves.clear();
    }
}

fn highest(keys: &[i32]) -> i32 {
    dispatch!(|| keys.iter().fold(TAKEN, |best, &key| best.max(key)))
}

pub(super) fn list_noisy(position: &Position, moves: &mut MoveList) {
    dispatch!(|| position.generate(
        Stage::Noisy,
        #[inline(always)]
        |mv| moves.push(mv)
    ));
}

pub(super) fn list_quiet(position: &Position, moves: &mut MoveList) {
    dispatch!(|| position.generate(
        Stage::Quiet,
        #[inline(always)]
        |mv| moves.push(mv)
    ));
}

/// The quiet moves that give check.
pub(super) fn list_checks(position: &Position, checks: &Checks, moves: &mut MoveList) {
    dispatch!(|| position.generate(
        Stage::Quiet,
        #[inline(always)]
        |mv| if checks.include(position, mv) {
            moves.push(mv)
        }
    ));
}

/// The most valuable victim first, and then the least valuable attacker.
pub(super) fn capture_priority(position: &Position, mv: Move) -> i32 {
    8 * position.gain(mv) - role_index(position.mover(mv)) as i32
}
