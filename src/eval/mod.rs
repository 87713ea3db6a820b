//! What a position is worth: the sum of what each piece reports, tapered from middlegame to endgame.

mod placement;
mod reports;
mod terms;
#[cfg(test)]
mod tests;
mod weights;

use std::path::PathBuf;

use arrayvec::ArrayVec;
use terms::{Sink, Sum, Tapered};
pub(crate) use weights::EvalWeights;

use crate::chess::{AttackMap, MAX_PLY, Move, Position, Role, Score, kernel};
use crate::params::params;

params! {
    pub(crate) struct EvalParams {
        /// A file of evaluation weights. Empty means the built-in ones.
        weights: Option<PathBuf> = None;
    }
}

/// The search's view of an evaluation: it follows the line being searched, and scores the end of it.
pub(crate) trait Evaluator {
    fn start(&mut self, root: &Position);

    /// The line grows by `mv`, which turns `before` into `after`.
    fn push(&mut self, before: &Position, mv: Move, after: &Position);

    fn pop(&mut self);

    /// The score of the line's last position, for the side to move.
    fn evaluate(&mut self, position: &Position, attacks: &AttackMap) -> Score;
}

/// The evaluation in which each piece reports its own worth.
pub(crate) struct Reports<'a> {
    weights: &'a EvalWeights,
    /// What the pieces are worth for where they stand, at each ply. A move changes little of it.
    placements: ArrayVec<Tapered, { MAX_PLY + 1 }>,
}

impl<'a> Reports<'a> {
    pub(crate) fn new(weights: &'a EvalWeights) -> Self {
        Self { weights, placements: ArrayVec::new() }
    }

    #[inline(always)]
    fn placement(&self) -> Sum<'a> {
        Sum { weights: self.weights, total: self.placements.last().copied().unwrap_or_default() }
    }
}

impl Evaluator for Reports<'_> {
    fn start(&mut self, root: &Position) {
        self.placements.clear();
        let mut sum = self.placement();
        placement::of_all(root, &mut sum);
        self.placements.push(sum.total);
    }

    #[inline(always)]
    fn push(&mut self, before: &Position, mv: Move, after: &Position) {
        let mut sum = self.placement();
        placement::change(before, mv, after, &mut sum);
        self.placements.push(sum.total);
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.placements.pop();
    }

    #[inline(always)]
    fn evaluate(&mut self, position: &Position, attacks: &AttackMap) -> Score {
        finish(self.placement(), position, attacks)
    }
}

/// The phase with all the starting material on the board. It is 0 when only kings and pawns are left.
pub(crate) const FULL_PHASE: i32 = 24;

#[inline(always)]
pub(crate) fn phase(position: &Position) -> i32 {
    let count = |role: Role| position.role(role).count() as i32;
    (count(Role::Knight) + count(Role::Bishop) + 2 * count(Role::Rook) + 4 * count(Role::Queen)).min(FULL_PHASE)
}

kernel! {
    fn finish(placement: Sum<'_>, position: &Position, attacks: &AttackMap) -> Score {
        let mut sum = placement;
        reports::of_all(position, attacks, &mut sum);
        let phase = phase(position);
        let for_white = (sum.total.middlegame() * phase + sum.total.endgame() * (FULL_PHASE - phase)) / FULL_PHASE;
        Score::estimate(position.turn().fold_wb(for_white, -for_white))
    }
}

/// The score of one position, outside any search.
pub(crate) fn evaluate(position: &Position, weights: &EvalWeights) -> Score {
    let mut reports = Reports::new(weights);
    reports.start(position);
    reports.evaluate(position, &AttackMap::of(position))
}
