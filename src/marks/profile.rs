//! A built-in rule with one set of objectives and radii worked in. A player has one, and another for each individual.

use super::controls::{CapturesFirst, Shuffled, Silent};
use super::learned::{self, Learned, LearnedWeights};
use super::march::{self, March};
use super::network::{self, MarksNetwork, NetworkRule};
use super::{Mark, MarksParams, Me, Objective, Rule, RuleName, Sink, Surroundings, Term, View};
use crate::chess::{Bitboard, ByRole, Move, Role, Square, within};
use crate::error::Result;
use crate::formats::weights::Fitted;
use crate::io::Interned;
use crate::nnue::Network;

/// The weights that a player has read so far. A rule's are read when it is first chosen, and not again.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct MarksWeights {
    pub(crate) learned: Option<Interned<LearnedWeights>>,
    pub(crate) network: Option<Interned<MarksNetwork>>,
}

#[derive(Debug)]
pub(super) struct Profile {
    pub(super) rule: AnyRule,
    /// What each role sees from each square, unless all of them see everything.
    sight: Option<Box<ByRole<[Bitboard; 64]>>>,
    pub(super) objectives: ByRole<[Mark; Objective::ALL.len()]>,
}

#[derive(Debug)]
pub(super) enum AnyRule {
    March(Box<March>),
    Learned(Learned),
    Network(Box<NetworkRule>),
    CapturesFirst,
    Shuffled,
    Silent,
}

impl Profile {
    pub(super) fn new(params: &MarksParams, weights: &mut MarksWeights) -> Result<Self> {
        let rule = match params.rule {
            RuleName::MARCH => AnyRule::March(Box::new(March::new(params))),
            RuleName::LEARNED => {
                let fitted =
                    weights.learned.take().map_or_else(|| LearnedWeights::load(params.weights.as_deref()), Ok)?;
                AnyRule::Learned(Learned::new(params, weights.learned.insert(fitted)))
            }
            RuleName::NETWORK => {
                let network =
                    weights.network.take().map_or_else(|| MarksNetwork::load(params.network.as_deref()), Ok)?;
                AnyRule::Network(Box::new(NetworkRule::new(params, weights.network.insert(network).clone())))
            }
            RuleName::CAPTURES_FIRST => AnyRule::CapturesFirst,
            RuleName::SHUFFLED => AnyRule::Shuffled,
            _ => AnyRule::Silent,
        };
        let radius = |role: Role| params.of_role(role).radius as u32;
        let is_narrowed = Role::ALL.into_iter().any(|role| radius(role) < 7);
        let weight = |role: Role, objective: Objective| Mark::from_natural(params.of_role(role).weight(objective));
        Ok(Self {
            rule,
            sight: is_narrowed
                .then(|| Box::new(ByRole::new_with(|role| Square::ALL.map(|square| within(square, radius(role)))))),
            objectives: ByRole::new_with(|role| Objective::ALL.map(|objective| weight(role, objective))),
        })
    }

    pub(super) fn terms(&self) -> &[Term] {
        match self.rule {
            AnyRule::March(_) => &march::TERMS,
            AnyRule::Learned(_) => learned::TERMS,
            AnyRule::Network(_) => &network::TERMS,
            AnyRule::CapturesFirst => &CapturesFirst::TERMS,
            AnyRule::Shuffled => &Shuffled::TERMS,
            AnyRule::Silent => &[],
        }
    }

    #[inline(always)]
    pub(super) fn network_rule(&self) -> Option<&NetworkRule> {
        if let AnyRule::Network(rule) = &self.rule { Some(rule) } else { None }
    }

    #[inline(always)]
    pub(super) fn sight(&self, role: Role, square: Square) -> Bitboard {
        self.sight.as_ref().map_or(Bitboard::FULL, |sight| sight.get(role)[square.to_usize()])
    }

    /// With `BY_ROLE` each role gets its own copy of the rule, rid of the cases that it cannot meet. That is faster, and
    /// slow to compile, so only the search's direct call asks for it.
    #[inline(always)]
    pub(super) fn mark<const BY_ROLE: bool>(
        &self,
        all: Surroundings<'_>,
        piece_on: impl Fn(Square) -> Me,
        moves: &[Move],
        sink: &mut impl Sink,
    ) {
        match &self.rule {
            AnyRule::March(rule) => self.mark_by::<BY_ROLE>(&**rule, all, piece_on, moves, sink),
            AnyRule::Learned(rule) => self.mark_by::<BY_ROLE>(rule, all, piece_on, moves, sink),
            AnyRule::Network(rule) => self.mark_by::<BY_ROLE>(&**rule, all, piece_on, moves, sink),
            AnyRule::CapturesFirst => self.mark_by::<BY_ROLE>(&CapturesFirst, all, piece_on, moves, sink),
            AnyRule::Shuffled => self.mark_by::<BY_ROLE>(&Shuffled, all, piece_on, moves, sink),
            AnyRule::Silent => self.mark_by::<false>(&Silent, all, piece_on, moves, sink),
        }
    }

    #[inline(always)]
    fn mark_by<const BY_ROLE: bool>(
        &self,
        rule: &impl Rule,
        all: Surroundings<'_>,
        piece_on: impl Fn(Square) -> Me,
        moves: &[Move],
        sink: &mut impl Sink,
    ) {
        let by_piece = by_piece(moves);
        if let Some(sight) = &self.sight {
            for own in by_piece {
                let me = piece_on(own[0].from());
                let view = View::new(all, sight.get(me.role)[me.square.to_usize()]);
                rule.judge(&view, &rule.scene(&view), &me, own, sink);
            }
        } else {
            let view = View::new(all, Bitboard::FULL);
            let scene = rule.scene(&view);
            for own in by_piece {
                let me = piece_on(own[0].from());
                match me.role {
                    _ if !BY_ROLE => rule.judge(&view, &scene, &me, own, sink),
                    Role::Pawn => rule.judge(&view, &scene, &Me { role: Role::Pawn, ..me }, own, sink),
                    Role::Knight => rule.judge(&view, &scene, &Me { role: Role::Knight, ..me }, own, sink),
                    Role::Bishop => rule.judge(&view, &scene, &Me { role: Role::Bishop, ..me }, own, sink),
                    Role::Rook => rule.judge(&view, &scene, &Me { role: Role::Rook, ..me }, own, sink),
                    Role::Queen => rule.judge(&view, &scene, &Me { role: Role::Queen, ..me }, own, sink),
                    Role::King => rule.judge(&view, &scene, &Me { role: Role::King, ..me }, own, sink),
                }
            }
        }
    }
}

/// Each piece's run of moves. Unlike `chunk_by` it finds where they end with no branch, which would be mispredicted once a piece.
#[inline(always)]
fn by_piece(mut moves: &[Move]) -> impl Iterator<Item = &[Move]> {
    let mut ends = 0u64;
    std::iter::from_fn(move || {
        if ends == 0 {
            let window = &moves[..moves.len().min(64)];
            let changes =
                window.windows(2).enumerate().map(|(index, pair)| u64::from(pair[0].from() != pair[1].from()) << index);
            ends = changes.fold(1 << window.len().checked_sub(1)?, |ends, change| ends | change);
        }
        let last = ends.trailing_zeros();
        ends = ends >> last >> 1;
        moves.split_off(..=last as usize)
    })
}
