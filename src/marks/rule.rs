//! Step 3: the built-in ways of marking a move.

use super::learned::{self, Learned};
use super::march::{self, March};
use super::network::{self, NetworkRule};
use super::vectors::{self, VectorRule};
use super::{MarksParams, MarksWeights, RuleName, Sink, Term, View, controls};
use crate::chess::Move;

/// A rule, with one set of objectives worked in.
#[derive(Debug)]
pub(super) enum Rule {
    Network(NetworkRule),
    Vectors(Box<VectorRule>),
    Learned(Learned),
    March(Box<March>),
    CapturesFirst,
    Shuffled,
    /// It leaves the marks to the behaviours, or to a rule in Rust.
    Silent,
}

impl Rule {
    pub(super) fn new(params: &MarksParams, weights: &MarksWeights) -> Self {
        match (weights, params.rule) {
            (MarksWeights::Network(network), _) => Self::Network(NetworkRule::new(params, network.clone())),
            (MarksWeights::Vectors(network), _) => Self::Vectors(Box::new(VectorRule::new(params, network.clone()))),
            (MarksWeights::Learned(weights), _) => Self::Learned(Learned::new(params, weights)),
            (_, RuleName::MARCH) => Self::March(Box::new(March::new(params))),
            (_, RuleName::CAPTURES_FIRST) => Self::CapturesFirst,
            (_, RuleName::SHUFFLED) => Self::Shuffled,
            _ => Self::Silent,
        }
    }

    pub(super) fn terms(&self) -> &'static [Term] {
        match self {
            Self::Network(_) => &network::TERMS,
            Self::Vectors(_) => &vectors::TERMS,
            Self::Learned(_) => learned::TERMS,
            Self::March(_) => &march::TERMS,
            Self::CapturesFirst => &[controls::CAPTURE],
            Self::Shuffled => &[controls::NOISE],
            Self::Silent => &[],
        }
    }

    /// Hands the sink the terms of each move. The moves are of pieces that all have this view, each piece's together.
    pub(super) fn mark(&self, view: &View<'_>, moves: &[Move], sink: &mut impl Sink) {
        match self {
            Self::Network(rule) => rule.mark(view, moves, sink),
            Self::Vectors(rule) => rule.mark(view, moves, sink),
            Self::Learned(rule) => rule.mark(view, moves, sink),
            Self::March(rule) => rule.mark(view, moves, sink),
            Self::CapturesFirst => controls::captures_first(view, moves, sink),
            Self::Shuffled => controls::shuffled(view, moves, sink),
            Self::Silent => moves.iter().for_each(|_| sink.close()),
        }
    }
}
