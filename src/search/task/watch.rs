//! Watching a search from inside. The search is generic over its watcher, so an unwatched one pays nothing.

use crate::chess::{Move, Position, Score};
use crate::search::Depth;
use crate::search::select::verdict::Reason;

/// What became of the last move of a line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Event {
    /// `depth` is what was left at the position before it.
    Pruned { reason: Reason, depth: Depth, alpha: Score },
    /// `depth` is what was left for the move's position, after losing `reduced_by` plies that it never got back.
    /// `score` is for the side that made it, and `alpha` is what it had to beat.
    Searched { depth: Depth, reduced_by: i32, reason: Reason, score: Score, alpha: Score, beta: Score },
    /// The position after it was settled without looking at its moves.
    Settled(&'static str),
}

pub(crate) trait Watcher {
    const IS_WATCHING: bool = true;

    /// The line is `before` and then `last`.
    fn saw(&mut self, before: &[Option<Move>], last: Move, event: Event);

    /// The evaluator has given this score, for the side to move.
    fn evaluated(&mut self, _position: &Position, _score: Score) {}
}

impl<A: Watcher, B: Watcher> Watcher for (A, B) {
    fn saw(&mut self, before: &[Option<Move>], last: Move, event: Event) {
        self.0.saw(before, last, event);
        self.1.saw(before, last, event);
    }
}

pub(crate) struct Unwatched;

impl Watcher for Unwatched {
    const IS_WATCHING: bool = false;

    fn saw(&mut self, _: &[Option<Move>], _: Move, _: Event) {}
}

/// The cause of an [`Event::Settled`] that only repeats an earlier visit.
pub(in crate::search) const HASH_TABLE: &str = "the hash table";

/// What became of one move of a followed line, the last time that the search came that way.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Step {
    Pruned(Reason),
    /// `beaten_by` is another move here that then refuted the move before.
    Searched {
        depth: Depth,
        reduced_by: i32,
        score: Score,
        alpha: Score,
        beta: Score,
        beaten_by: Option<Move>,
    },
    /// It was never tried, because this move had already refuted the one before.
    Needless(Move),
    /// It was never tried, because its position was settled by this cause.
    Unreached(&'static str),
}

/// Follows one line from the root.
pub(crate) struct Follower<'a> {
    line: &'a [Move],
    /// For each ply, the latest steps from there on.
    trails: Vec<Vec<Step>>,
    /// For each ply, whether its move has been seen during the current visit to its position.
    seen: Vec<bool>,
}

impl<'a> Follower<'a> {
    pub(crate) fn new(line: &'a [Move]) -> Self {
        Self { line, trails: vec![Vec::new(); line.len() + 1], seen: vec![false; line.len() + 1] }
    }

    /// A step for each move, as far as the search got.
    pub(crate) fn into_trail(mut self) -> Vec<Step> {
        self.trails[0].truncate(self.line.len());
        self.trails.swap_remove(0)
    }
}

impl Watcher for Follower<'_> {
    fn saw(&mut self, before: &[Option<Move>], last: Move, event: Event) {
        let ply = before.len();
        if ply >= self.line.len() || before.iter().zip(self.line).any(|(played, wanted)| *played != Some(*wanted)) {
            return;
        }
        if last != self.line[ply] {
            if ply > 0 && matches!(event, Event::Searched { score, beta, .. } if score >= beta) {
                match self.trails[ply].first_mut().filter(|_| self.seen[ply]) {
                    Some(Step::Searched { beaten_by, .. }) => *beaten_by = Some(last),
                    Some(_) => {}
                    None => self.trails[ply] = vec![Step::Needless(last)],
                }
            }
            return;
        }
        match event {
            // The visit that filled the hash table says more than this one.
            Event::Settled(HASH_TABLE) if !self.trails[ply + 1].is_empty() => return,
            Event::Settled(cause) => return self.trails[ply + 1] = vec![Step::Unreached(cause)],
            Event::Pruned { reason, .. } => self.trails[ply] = vec![Step::Pruned(reason)],
            Event::Searched { depth, reduced_by, score, alpha, beta, .. } => {
                self.trails[ply] = [
                    &[Step::Searched { depth, reduced_by, score, alpha, beta, beaten_by: None }],
                    &self.trails[ply + 1][..],
                ]
                .concat();
            }
        }
        (self.seen[ply], self.seen[ply + 1]) = (true, false);
    }
}
