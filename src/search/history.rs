//! What the search has learned about moves: one that refuted other lines will probably refute this one.

use crate::chess::{ByColor, Color, Move};

/// No entry grows past this.
pub(super) const HISTORY_LIMIT: i32 = 16_384;

pub(super) struct History {
    /// Quiet moves, by colour, origin and target.
    quiet: Box<ByColor<[i16; 64 * 64]>>,
}

impl Default for History {
    fn default() -> Self {
        Self { quiet: Box::new(ByColor::new_with(|_| [0; 64 * 64])) }
    }
}

#[inline(always)]
fn from_to(mv: Move) -> usize {
    usize::from(mv.bits()) % (64 * 64)
}

/// Moves an entry by `bonus`, and by less the nearer it is to the limit, so that old lessons fade.
#[inline(always)]
fn nudge(entry: &mut i16, bonus: i32) {
    let old = i32::from(*entry);
    *entry = (old + bonus - old * bonus.abs() / HISTORY_LIMIT) as i16;
}

impl History {
    #[inline(always)]
    pub(super) fn of_quiet(&self, color: Color, mv: Move) -> i32 {
        i32::from(self.quiet[color][from_to(mv)])
    }

    #[inline(always)]
    pub(super) fn reward_quiet(&mut self, color: Color, mv: Move, bonus: i32) {
        nudge(&mut self.quiet[color][from_to(mv)], bonus);
    }
}
