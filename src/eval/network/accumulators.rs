//! The accumulators along a search's line.
//!
//! A move changes a few rows of each. Many positions are never evaluated, so a move only notes what it changed, and
//! the sums are brought up to date when a score is asked for.

use arrayvec::ArrayVec;

use super::{Perspective, ValueNetwork};
use crate::chess::{Color, LazyAttacks, MAX_PLY, Move, Piece, Position, Score, Square};
use crate::eval::Evaluator;
use crate::io::Interned;
use crate::nnue::Words;

#[derive(Default)]
struct Ply {
    added: ArrayVec<(Piece, Square), 2>,
    removed: ArrayVec<(Piece, Square), 2>,
    /// For each colour.
    states: [State; 2],
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    /// It is the last ply's with this one's changes, which have yet to be made.
    #[default]
    Behind,
    /// It cannot be had from the last ply's, since its king has changed wings and all its rows with it.
    Unrelated,
    Current,
}

pub(in crate::eval) struct Accumulators {
    network: Interned<ValueNetwork>,
    line: ArrayVec<Ply, { MAX_PLY + 1 }>,
    /// For each colour, every ply's accumulator end to end.
    sums: [Vec<Words>; 2],
}

impl Accumulators {
    pub(in crate::eval) fn new(network: Interned<ValueNetwork>) -> Self {
        let sums = vec![Words::default(); (MAX_PLY + 1) * network.inputs.row_length()];
        Self { network, line: ArrayVec::new(), sums: [sums.clone(), sums] }
    }

    /// Makes one colour's accumulator right for `position`, which is the line's last.
    fn catch_up(&mut self, position: &Position, color: Color) {
        let (network, side, last) = (&*self.network, color as usize, self.line.len() - 1);
        let (sums, length) = (&mut self.sums[side], network.inputs.row_length());
        let known = self.line.iter().rposition(|ply| ply.states[side] != State::Behind).unwrap_or(0);
        if self.line[known].states[side] == State::Unrelated {
            self.line[last].states[side] = State::Current;
            return network.refresh(&mut sums[last * length..][..length], position, color);
        }
        let view = Perspective::new(color, position.king(color));
        let rows = |changes: &[(Piece, Square)]| {
            let mut rows = [0; 2];
            rows.iter_mut().zip(changes).for_each(|(row, &(piece, square))| *row = view.row(piece, square));
            rows
        };
        for index in known + 1..=last {
            let Ply { added, removed, states } = &mut self.line[index];
            let (before, after) = sums[(index - 1) * length..][..2 * length].split_at_mut(length);
            let (added, removed) = (&rows(added)[..added.len()], &rows(removed)[..removed.len()]);
            network.kernel.update(after, before, &network.inputs, added, removed);
            states[side] = State::Current;
        }
    }
}

impl Evaluator for Accumulators {
    fn start(&mut self, root: &Position) {
        self.line.clear();
        self.line.push(Ply { states: [State::Unrelated; 2], ..Ply::default() });
        Color::ALL.into_iter().for_each(|color| self.catch_up(root, color));
    }

    fn push(&mut self, before: &Position, mv: Move, after: &Position) {
        self.line.push(Ply::default());
        let (us, role, last) = (before.turn(), before.mover(mv), self.line.len() - 1);
        let ply = &mut self.line[last];
        ply.removed.push((role.of(us), mv.from()));
        ply.added.push((mv.promotion().unwrap_or(role).of(us), mv.landing()));
        if let Some(victim) = before.victim(mv) {
            ply.removed.push((victim.of(!us), mv.victim_square()));
        } else if mv.is_castle() {
            ply.removed.push((us.rook(), mv.to()));
            ply.added.push((us.rook(), mv.rook_landing()));
        }
        if Perspective::new(us, before.king(us)) != Perspective::new(us, after.king(us)) {
            ply.states[us as usize] = State::Unrelated;
        }
    }

    fn push_null_move(&mut self) {
        self.line.push(Ply::default());
    }

    fn pop(&mut self) {
        self.line.pop();
    }

    fn evaluate(&mut self, position: &Position, _: &mut LazyAttacks) -> Score {
        self.catch_up(position, Color::White);
        self.catch_up(position, Color::Black);
        let (us, length) = (position.turn(), self.network.inputs.row_length());
        let of = |color: Color| &self.sums[color as usize][(self.line.len() - 1) * length..][..length];
        self.network.score(position, [of(us), of(!us)])
    }
}
