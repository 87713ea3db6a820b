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

use pawns::PawnCache;
use placement::Standing;
pub(crate) use terms::{DRAWISHNESS, EvalSink, MATERIAL, TERMS, Term};
use terms::{Sum, TEMPO, Tapered};
pub(crate) use weights::EvalWeights;

use super::ending;
use super::evaluator::Evaluator;
use crate::chess::{AttackMap, Bitboard, ByColor, Color, LazyAttacks, Position, Score};
use crate::cpu::dispatch;
use crate::io::Interned;

/// A drawishness of this much takes the whole advantage away.
pub(crate) const DEAD_DRAW: i32 = 128;

pub(super) struct HandCrafted {
    weights: Interned<EvalWeights>,
    pawns: PawnCache,
    /// The last position that was scored, and what its pieces were worth for where they stood.
    last: (Standing, Tapered),
}

impl HandCrafted {
    pub(super) fn new(weights: Interned<EvalWeights>) -> Self {
        Self { weights, pawns: PawnCache::default(), last: Default::default() }
    }
}

impl Evaluator for HandCrafted {
    fn evaluate(&mut self, _: usize, position: &Position, attacks: &mut LazyAttacks) -> Score {
        self.pawns.prefetch(position);
        let (mut sum, standing) = (Sum { weights: &self.weights, total: self.last.1 }, Standing::of(position));
        placement::change(&self.last.0, &standing, &mut sum);
        self.last = (standing, sum.total);
        finish(sum, &mut self.pawns, position, attacks.of(position))
    }
}

/// The reports that depend on what the pieces attack.
#[inline(always)]
fn of_activity(position: &Position, attacks: &AttackMap, passers: ByColor<Bitboard>, sink: &mut impl EvalSink) {
    of_side(position, attacks, Color::White, passers.white, sink);
    of_side(position, attacks, Color::Black, passers.black, sink);
    sink.add(position.turn(), TEMPO, 0, 1);
}

#[inline(always)]
fn of_side(position: &Position, attacks: &AttackMap, us: Color, passers: Bitboard, sink: &mut impl EvalSink) {
    let siege = officers::report(position, attacks, us, sink);
    king::report_attack(position, attacks, us, siege, sink);
    threats::report(position, attacks, us, sink);
    passers::report(position, attacks, us, passers, sink);
}

fn finish(mut sum: Sum<'_>, cache: &mut PawnCache, position: &Position, attacks: &AttackMap) -> Score {
    if !position.variant().is_standard() {
        return small_board::evaluate(position, attacks);
    }
    dispatch!(|| {
        let passers = cache.add_to(&mut sum, position);
        of_activity(position, attacks, passers, &mut sum);
        let phase = position.phase();
        let tapered = (sum.total.middlegame() * phase + sum.total.endgame() * (Position::FULL_PHASE - phase))
            / Position::FULL_PHASE;
        let drawishness = sum.weights.get(drawishness_slot(position, tapered > 0)).endgame().min(DEAD_DRAW);
        let for_white = (i64::from(tapered) * i64::from(DEAD_DRAW - drawishness) / i64::from(DEAD_DRAW)) as i32
            + ending::hunt(position);
        Score::estimate(position.turn().fold_wb(for_white, -for_white))
    })
}

/// Hands every term of a position to a sink, with nothing cached or carried over.
pub(crate) fn report_all(position: &Position, attacks: &AttackMap, sink: &mut impl EvalSink) {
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
