//! A built-in rule with one set of objectives and radii worked in. A player has one, and another for each individual.

use super::controls::{CapturesFirst, Shuffled, Silent};
use super::learned::Learned;
use super::march::March;
use super::network::NetworkRule;
use super::vectors::VectorRule;
use super::{Mark, MarksParams, MarksWeights, Objective, Rule, RuleName, Sink, Surroundings, Term, View};
use crate::chess::{Bitboard, ByRole, Move, Role, Square, within};

#[derive(Debug)]
pub(super) struct Profile {
    rule: AnyRule,
    /// What each role sees from each square, unless all of them see everything.
    sight: Option<Box<ByRole<[Bitboard; 64]>>>,
    pub(super) objectives: ByRole<[Mark; Objective::ALL.len()]>,
}

#[derive(Debug)]
enum AnyRule {
    Network(NetworkRule),
    Vectors(Box<VectorRule>),
    Learned(Learned),
    March(Box<March>),
    CapturesFirst(CapturesFirst),
    Shuffled(Shuffled),
    Silent(Silent),
}

/// Has `$rule` be whichever rule it is.
macro_rules! with_rule {
    ($any:expr, |$rule:ident| $body:expr) => {
        match $any {
            AnyRule::Network($rule) => $body,
            AnyRule::Vectors($rule) => $body,
            AnyRule::Learned($rule) => $body,
            AnyRule::March($rule) => $body,
            AnyRule::CapturesFirst($rule) => $body,
            AnyRule::Shuffled($rule) => $body,
            AnyRule::Silent($rule) => $body,
        }
    };
}

impl Profile {
    pub(super) fn new(params: &MarksParams, weights: &MarksWeights) -> Self {
        let rule = match (weights, params.rule) {
            (MarksWeights::Network(network), _) => AnyRule::Network(NetworkRule::new(params, network.clone())),
            (MarksWeights::Vectors(network), _) => AnyRule::Vectors(Box::new(VectorRule::new(params, network.clone()))),
            (MarksWeights::Learned(weights), _) => AnyRule::Learned(Learned::new(params, weights)),
            (_, RuleName::MARCH) => AnyRule::March(Box::new(March::new(params))),
            (_, RuleName::CAPTURES_FIRST) => AnyRule::CapturesFirst(CapturesFirst),
            (_, RuleName::SHUFFLED) => AnyRule::Shuffled(Shuffled),
            _ => AnyRule::Silent(Silent),
        };
        let radius = |role: Role| params.of_role(role).radius as u32;
        let is_narrowed = Role::ALL.into_iter().any(|role| radius(role) < 7);
        let weight = |role: Role, objective: Objective| Mark::from_natural(params.of_role(role).weight(objective));
        Self {
            rule,
            sight: is_narrowed
                .then(|| Box::new(ByRole::new_with(|role| Square::ALL.map(|square| within(square, radius(role)))))),
            objectives: ByRole::new_with(|role| Objective::ALL.map(|objective| weight(role, objective))),
        }
    }

    pub(super) fn terms(&self) -> &'static [Term] {
        with_rule!(&self.rule, |rule| rule.terms())
    }

    pub(super) fn sees_all(&self) -> bool {
        self.sight.is_none()
    }

    #[inline(always)]
    pub(super) fn sight(&self, role: Role, square: Square) -> Bitboard {
        self.sight.as_ref().map_or(Bitboard::FULL, |sight| sight.get(role)[square.to_usize()])
    }

    /// Pieces that see the whole board have one view, so their moves are marked together.
    pub(super) fn mark(&self, all: &Surroundings<'_>, moves: &[Move], sink: &mut impl Sink) {
        let mut mark = |sight: Bitboard, moves: &[Move]| {
            with_rule!(&self.rule, |rule| rule.mark(&View::new(all, sight), moves, sink));
        };
        if self.sees_all() {
            return mark(Bitboard::FULL, moves);
        }
        for own in moves.chunk_by(|one, next| one.from() == next.from()) {
            mark(self.sight(all.position.mover(own[0]), own[0].from()), own);
        }
    }
}
