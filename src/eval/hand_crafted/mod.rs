//! The hand-written evaluation: the sum of what each piece reports, tapered from middlegame to endgame.

mod king;
mod officers;
mod passers;
mod pawns;
mod placement;
mod small_board;
mod terms;
mod threats;
mod weights;

use arrayvec::ArrayVec;
use pawns::PawnCache;
pub(crate) use terms::{DRAWISHNESS, MATERIAL, Sink, TERMS, Term};
use terms::{Sum, TEMPO, Tapered};
pub(crate) use weights::EvalWeights;

use super::ending;
use super::evaluator::Evaluator;
use crate::chess::{AttackMap, Bitboard, ByColor, Color, LazyAttacks, MAX_PLY, Move, Position, Score, kernel};
use crate::io::Interned;

/// A drawishness of this much takes the whole advantage away.
pub(crate) const DEAD_DRAW: i32 = 128;

pub(super) struct HandCrafted {
    weights: Interned<EvalWeights>,
    pawns: PawnCache,
    /// What the pieces are worth for where they stand, at each ply. A move changes little of it.
    placements: ArrayVec<Tapered, { MAX_PLY + 1 }>,
}

impl HandCrafted {
    pub(super) fn new(weights: Interned<EvalWeights>) -> Self {
        Self { weights, pawns: PawnCache::default(), placements: ArrayVec::new() }
    }

    fn placement(&self) -> Tapered {
        self.placements.last().copied().unwrap_or_default()
    }

    fn place_afresh(&mut self, position: &Position) {
        let mut sum = Sum::new(&self.weights);
        placement::of_all(position, &mut sum);
        self.placements.push(sum.total);
    }
}

impl Evaluator for HandCrafted {
    fn start(&mut self, root: &Position) {
        self.placements.clear();
        self.place_afresh(root);
    }

    fn push(&mut self, before: &Position, mv: Move, after: &Position) {
        self.pawns.prefetch(after);
        if placement::changes_wing(before, mv) {
            return self.place_afresh(after);
        }
        let mut sum = Sum { weights: &self.weights, total: self.placement() };
        placement::change(before, mv, &mut sum);
        self.placements.push(sum.total);
    }

    fn push_null_move(&mut self) {
        self.placements.push(self.placement());
    }

    fn pop(&mut self) {
        self.placements.pop();
    }

    fn evaluate(&mut self, position: &Position, attacks: &mut LazyAttacks) -> Score {
        let placement = Sum { weights: &self.weights, total: self.placement() };
        finish(placement, &mut self.pawns, position, attacks.of(position))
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
        if !position.variant().is_standard() {
            return small_board::evaluate(position, attacks);
        }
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
pub(super) fn evaluate(position: &Position, weights: &EvalWeights) -> Score {
    let mut sum = Sum::new(weights);
    placement::of_all(position, &mut sum);
    finish(sum, &mut PawnCache::with_entries(1), position, &AttackMap::of(position))
}
