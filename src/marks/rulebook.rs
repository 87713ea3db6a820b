//! A player's `[marks]` parameters, worked into the tables that its pieces read.

use super::controls::{CapturesFirst, Shuffled};
use super::learned::{self, Learned, LearnedWeights};
use super::march::{self, March};
use super::network::{self, MarksNetwork, NetworkRule};
use super::{Custom, Mark, MarksParams, Me, Rule, RuleName, Sink, Surroundings, Term, Vector, View};
use crate::chess::{Bitboard, ByRole, Move, Position, Role, Square, within};
use crate::error::Result;
use crate::formats::weights::{Fitted, WeightsFile};
use crate::io::Interned;
use crate::nnue::Network;

#[derive(Debug)]
pub(crate) struct Rulebook {
    rule: AnyRule,
    pub(crate) weights: MarksWeights,
    /// What a piece adds to each square that it attacks.
    pub(crate) threat: Mark,
    values: ByRole<Mark>,
    /// What each role sees from each square, unless all of them see everything.
    sight: Option<Box<ByRole<[Bitboard; 64]>>>,
    /// Turns a difference of marks into a difference of log-probabilities.
    pub(crate) sharpness: Mark,
}

/// The weights that a player has read so far. A rule's are read when it is first chosen, and not again.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct MarksWeights {
    pub(crate) learned: Option<Interned<LearnedWeights>>,
    pub(crate) network: Option<Interned<MarksNetwork>>,
}

#[derive(Debug)]
enum AnyRule {
    March(Box<March>),
    Learned(Learned),
    Network(Box<NetworkRule>),
    CapturesFirst,
    Shuffled,
    Custom(Custom),
}

impl Rulebook {
    pub(crate) fn new(params: &MarksParams, mut weights: MarksWeights) -> Result<Self> {
        let (rule, sharpness) = match params.rule {
            RuleName::March => (AnyRule::March(Box::new(March::new(params))), 1.0 / params.temperature),
            RuleName::Learned => {
                let fitted =
                    weights.learned.take().map_or_else(|| LearnedWeights::load(params.weights.as_deref()), Ok)?;
                (AnyRule::Learned(Learned::new(params, weights.learned.insert(fitted))), 1.0)
            }
            RuleName::Network => {
                let network =
                    weights.network.take().map_or_else(|| MarksNetwork::load(params.network.as_deref()), Ok)?;
                (AnyRule::Network(Box::new(NetworkRule::new(params, weights.network.insert(network).clone()))), 1.0)
            }
            RuleName::CapturesFirst => (AnyRule::CapturesFirst, 1.0),
            RuleName::Shuffled => (AnyRule::Shuffled, 1.0),
        };
        let radius = |role: Role| params.of_role(role).radius as u32;
        let is_narrowed = Role::ALL.into_iter().any(|role| radius(role) < 7);
        Ok(Self {
            rule,
            weights,
            threat: Mark::from_natural(params.threat),
            values: ByRole::new_with(|role| Mark::from_natural(params.values.of(role))),
            sight: is_narrowed
                .then(|| Box::new(ByRole::new_with(|role| Square::ALL.map(|square| within(square, radius(role)))))),
            sharpness: Mark::from_natural(sharpness),
        })
    }

    /// The same first two steps, with `custom` as the third. Its marks are taken as log-probabilities.
    pub(crate) fn with_rule(self, custom: Custom) -> Self {
        Self { rule: AnyRule::Custom(custom), sharpness: Mark(Mark::UNIT), ..self }
    }

    pub(crate) fn custom(&self) -> Option<&Custom> {
        if let AnyRule::Custom(custom) = &self.rule { Some(custom) } else { None }
    }

    pub(crate) fn terms(&self) -> &[Term] {
        match self.rule {
            AnyRule::March(_) => &march::TERMS,
            AnyRule::Learned(_) => learned::TERMS,
            AnyRule::Network(_) => &network::TERMS,
            AnyRule::CapturesFirst => &CapturesFirst::TERMS,
            AnyRule::Shuffled => &Shuffled::TERMS,
            AnyRule::Custom(_) => &Custom::TERMS,
        }
    }

    pub(crate) fn learned(&self) -> Option<&LearnedWeights> {
        self.weights.learned.as_deref().filter(|_| matches!(self.rule, AnyRule::Learned(_)))
    }

    /// Its rule's weights, if it has any, with the key that names such a file.
    pub(crate) fn file(&self) -> Option<(&'static str, &WeightsFile)> {
        let of_learned = self.learned().map(|weights| ("marks.weights", weights.file()));
        of_learned.or_else(|| Some(("marks.network", self.network()?.file())))
    }

    #[inline(always)]
    pub(crate) fn network(&self) -> Option<&MarksNetwork> {
        self.network_rule().map(|rule| &*rule.network)
    }

    #[inline(always)]
    fn network_rule(&self) -> Option<&NetworkRule> {
        if let AnyRule::Network(rule) = &self.rule { Some(rule) } else { None }
    }

    /// Step 2 under the network rule: what a piece sends the Board.
    pub(crate) fn vector(&self, position: &Position, me: &Me) -> Option<Vector> {
        self.network_rule()?.vector(position, me)
    }

    /// Under the network rule: each piece whose message the mover read, and what that did to the move's mark.
    pub(crate) fn influences(&self, all: Surroundings<'_>, mv: Move) -> impl Iterator<Item = (Square, Mark)> {
        let sight = self.sight.as_ref().map(|sight| sight.get(all.position.mover(mv))[mv.from().to_usize()]);
        let view = View::new(all, sight.unwrap_or(Bitboard::FULL));
        self.network_rule().map(|rule| rule.influences(&view, mv)).into_iter().flatten()
    }

    /// The other rules read from the Board only who covers a square, and not with what strength.
    #[inline(always)]
    pub(super) fn reads_strengths(&self) -> bool {
        matches!(self.rule, AnyRule::March(_) | AnyRule::Custom(_))
    }

    /// What a threatened piece adds to the squares between it and its attacker.
    #[inline(always)]
    pub(crate) fn value(&self, role: Role) -> Mark {
        *self.values.get(role)
    }

    /// Step 3: each of `moves` is judged by the piece that would make it, which `piece_on` describes.
    /// A piece actor passes its own moves, and [`Direct`](super::Direct) passes everyone's.
    ///
    /// With `BY_ROLE` each role gets its own copy of the rule, rid of the cases that it cannot meet. That is faster, and
    /// slow to compile, so only the search's direct call asks for it.
    #[inline(always)]
    pub(crate) fn mark<const BY_ROLE: bool>(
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
            AnyRule::Custom(rule) => self.mark_by::<BY_ROLE>(rule, all, piece_on, moves, sink),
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
