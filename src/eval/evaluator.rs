//! The seam between the search and whatever scores its positions.

use crate::board::Sums;
use crate::chess::{LazyAttacks, Position, Score};

/// One thread's evaluation. It may keep what it likes for each ply, to save work on the positions near it.
pub(crate) trait Evaluator: Send {
    /// The score of a position that is `ply` plies from the root, for the side to move.
    fn evaluate(&mut self, ply: usize, position: &Position, attacks: &mut LazyAttacks) -> Score;

    /// The Board's sums for such a position, if that is what it reads its score from.
    fn sums(&mut self, _ply: usize, _position: &Position, _attacks: &mut LazyAttacks) -> Option<Sums<'_>> {
        None
    }
}
