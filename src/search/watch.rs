//! Watching a search from inside. The search is generic over its watcher, so an unwatched one pays nothing.

use super::Depth;
use super::select::Reason;
use crate::chess::{Move, Score};

/// What became of the last move of a line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Event {
    Pruned(Reason),
    /// `depth` is what was left for the move's position, after losing `reduced_by` plies that it never got back.
    /// `score` is for the side that made it, and `alpha` is what it had to beat.
    Searched {
        depth: Depth,
        reduced_by: i32,
        score: Score,
        alpha: Score,
        beta: Score,
    },
    /// The position after it was settled without looking at its moves.
    Settled(&'static str),
}

pub(crate) trait Watcher {
    /// The line is `before` and then `last`.
    fn saw(&mut self, before: &[Option<Move>], last: Move, event: Event);
}

pub(crate) struct Unwatched;

impl Watcher for Unwatched {
    #[inline(always)]
    fn saw(&mut self, _: &[Option<Move>], _: Move, _: Event) {}
}
