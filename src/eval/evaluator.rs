//! The seam between the search and whatever scores its positions.

use crate::chess::{LazyAttacks, Move, Position, Score};

/// One thread's evaluation: it follows the line being searched, and scores the end of it.
pub(crate) trait Evaluator: Send {
    fn start(&mut self, root: &Position);
    /// The line grows by `mv`, which turns `before` into `after`.
    fn push(&mut self, before: &Position, mv: Move, after: &Position);
    fn push_null_move(&mut self);
    fn pop(&mut self);
    /// The score of the line's last position, for the side to move.
    fn evaluate(&mut self, position: &Position, attacks: &mut LazyAttacks) -> Score;
}
