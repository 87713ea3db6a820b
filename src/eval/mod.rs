//! What a position is worth: the sum of what each piece reports, tapered from middlegame to endgame.

mod ending;
mod king;
mod officers;
mod passers;
mod pawns;
mod placement;
mod terms;
#[cfg(test)]
mod tests;
mod threats;
mod weights;

use std::path::PathBuf;

use arrayvec::ArrayVec;
pub(crate) use pawns::PawnCache;
pub(crate) use terms::{DRAWISHNESS, MATERIAL, Sink, TERMS, Term};
use terms::{Sum, TEMPO, Tapered};
pub(crate) use weights::EvalWeights;

use crate::chess::{AttackMap, Bitboard, ByColor, Color, MAX_PLY, Move, Position, Score, kernel};
use crate::params::params;

params! {
    pub(crate) struct EvalParams {
        /// A file of evaluation weights. Empty means the built-in ones.
        weights: Option<PathBuf> = None;
    }
}

/// A drawishness of this much takes the whole advantage away.
pub(crate) const DEAD_DRAW: i32 = 128;

/// The search's view of an evaluation: it follows the line being searched, and scores the end of it.
pub(crate) trait Evaluator {
    fn start(&mut self, root: &Position);

    /// The line grows by `mv`, which turns `before` into `after`.
    fn push(&mut self, before: &Position, mv: Move, after: &Position);

    /// The line grows by a pass.
    fn push_null_move(&mut self);

    fn pop(&mut self);

    /// The score of the line's last position, for the side to move.
    fn evaluate(&mut self, position: &Position, attacks: &AttackMap) -> Score;
}

/// The evaluation in which each piece reports its own worth.
pub(crate) struct HandCrafted<'a> {
    weights: &'a EvalWeights,
    pawns: &'a mut PawnCache,
    /// What the pieces are worth for where they stand, at each ply. A move changes little of it.
    placements: ArrayVec<Tapered, { MAX_PLY + 1 }>,
}

impl<'a> HandCrafted<'a> {
    pub(crate) fn new(weights: &'a EvalWeights, pawns: &'a mut PawnCache) -> Self {
        Self { weights, pawns, placements: ArrayVec::new() }
    }

    #[inline(always)]
    fn placement(&self) -> Sum<'a> {
        Sum { weights: self.weights, total: self.placements.last().copied().unwrap_or_default() }
    }

    fn place_afresh(&mut self, position: &Position) {
        let mut sum = Sum::new(self.weights);
        placement::of_all(position, &mut sum);
        self.placements.push(sum.total);
    }
}

impl Evaluator for HandCrafted<'_> {
    fn start(&mut self, root: &Position) {
        self.placements.clear();
        self.place_afresh(root);
    }

    #[inline(always)]
    fn push(&mut self, before: &Position, mv: Move, after: &Position) {
        self.pawns.prefetch(self.weights, after);
        if placement::changes_wing(before, mv) {
            return self.place_afresh(after);
        }
        let mut sum = self.placement();
        placement::change(before, mv, &mut sum);
        self.placements.push(sum.total);
    }

    #[inline(always)]
    fn push_null_move(&mut self) {
        self.placements.push(self.placement().total);
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.placements.pop();
    }

    #[inline(always)]
    fn evaluate(&mut self, position: &Position, attacks: &AttackMap) -> Score {
        finish(self.placement(), self.pawns, position, attacks)
    }
}

/// The reports that depend on what the pieces attack.
#[inline(always)]
fn of_activity(position: &Position, attacks: &AttackMap, passers: ByColor<Bitboard>, sink: &mut impl Sink) {
    of_side(position, attacks, Color::White, passers.white, sink);
    of_side(position, attacks, Color::Black, passers.black, sink);
    sink.add(position.turn(), TEMPO, 0, 1);
}

#[inline(always)]
fn of_side(position: &Position, attacks: &AttackMap, us: Color, passers: Bitboard, sink: &mut impl Sink) {
    let siege = officers::report(position, attacks, us, sink);
    king::report_attack(position, attacks, us, siege, sink);
    threats::report(position, attacks, us, sink);
    passers::report(position, attacks, us, passers, sink);
}

kernel! {
    fn finish(placement: Sum<'_>, cache: &mut PawnCache, position: &Position, attacks: &AttackMap) -> Score {
        let mut sum = placement;
        let passers = cache.add_to(&mut sum, position);
        of_activity(position, attacks, passers, &mut sum);
        let phase = position.phase();
        let tapered = (sum.total.middlegame() * phase + sum.total.endgame() * (Position::FULL_PHASE - phase)) / Position::FULL_PHASE;
        let drawishness = sum.weights.get(drawishness_slot(position, tapered > 0)).endgame().min(DEAD_DRAW);
        let for_white = (i64::from(tapered) * i64::from(DEAD_DRAW - drawishness) / i64::from(DEAD_DRAW)) as i32 + ending::hunt(position);
        Score::estimate(position.turn().fold_wb(for_white, -for_white))
    }
}

/// Hands every term of a position to a sink, with nothing cached or carried over.
pub(crate) fn report_all(position: &Position, attacks: &AttackMap, sink: &mut impl Sink) {
    placement::of_all(position, sink);
    let passers = pawns::report(position, sink);
    of_activity(position, attacks, passers, sink);
}

/// The weight whose endgame half says how hard the leader's material makes it to win.
#[inline(always)]
pub(crate) fn drawishness_slot(position: &Position, white_leads: bool) -> usize {
    DRAWISHNESS.offset + ending::kind(position, Color::from_white(white_leads))
}

/// The score of one position, outside any search.
pub(crate) fn evaluate(position: &Position, weights: &EvalWeights) -> Score {
    let mut pawns = PawnCache::with_entries(1);
    let mut reports = HandCrafted::new(weights, &mut pawns);
    reports.start(position);
    reports.evaluate(position, &AttackMap::of(position))
}

/// Whether a bare king is being hunted down, which a formula scores and no weight.
pub(crate) fn is_a_hunt(position: &Position) -> bool {
    ending::hunt(position) != 0
}
