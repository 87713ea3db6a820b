//! What a position is worth. A [`Model`] is a player's way of saying so, and an [`Evaluator`] applies it along a search's line.

mod ending;
mod evaluator;
pub(crate) mod hand_crafted;
mod network;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub(crate) use ending::is_a_hunt;
pub(crate) use evaluator::Evaluator;
use hand_crafted::{EvalWeights, HandCrafted};
pub(crate) use network::Stockfish;
use network::{ByNetwork, OneLayer, ValueHead};

use crate::board::{Messages, Network};
use crate::chess::{Position, Score};
use crate::error::Result;
use crate::formats::weights::{Fitted, WeightsFile};
use crate::io::Interned;
use crate::nnue::{self, Description};
use crate::params::{choice, chosen, params};

choice! {
    pub(crate) enum EvaluatorName {
        HandWritten = "hand-written",
        Network = "network",
    }
}

params! {
    pub(crate) struct EvalParams {
        /// What scores a position: the `hand-written` terms, or the `network`.
        evaluator: EvaluatorName = EvaluatorName::Network;
        /// A file of weights for the hand-written evaluation. Empty means the built-in ones.
        weights: Option<PathBuf> = None, when chosen("eval.evaluator", EvaluatorName::HandWritten, EvaluatorName::Network);
        /// A file with a network: one of ours, or one of Stockfish's as a teacher. Empty means the built-in one.
        network: Option<PathBuf> = None, when chosen("eval.evaluator", EvaluatorName::Network, EvaluatorName::HandWritten);
    }
}

/// An evaluation with its weights. Two are equal if their weights are.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Model {
    HandCrafted(Interned<EvalWeights>),
    Network(Interned<Network>),
    OneLayer(Interned<OneLayer>),
    Stockfish(Interned<Stockfish>),
}

impl Model {
    pub(crate) fn load(params: &EvalParams) -> Result<Self> {
        match (params.evaluator, &params.network) {
            (EvaluatorName::HandWritten, _) => EvalWeights::load(params.weights.as_deref()).map(Self::HandCrafted),
            (EvaluatorName::Network, None) => Network::built_in().map(Self::Network),
            (EvaluatorName::Network, Some(path)) => Self::of_network(&nnue::read(path)?, path),
        }
    }

    fn of_network(bytes: &[u8], path: &Path) -> Result<Self> {
        if Stockfish::made(bytes) {
            WeightsFile::intern(bytes, path, Stockfish::parse).map(Self::Stockfish)
        } else if Description::is_of_kind(bytes, OneLayer::KIND) {
            WeightsFile::intern(bytes, path, OneLayer::parse).map(Self::OneLayer)
        } else {
            Network::load(bytes, path).map(Self::Network)
        }
    }

    pub(crate) fn evaluator(&self) -> Box<dyn Evaluator> {
        match self {
            Self::HandCrafted(weights) => Box::new(HandCrafted::new(weights.clone())),
            Self::Network(network) => Box::new(ByNetwork::new(network)),
            Self::OneLayer(network) => Box::new(ByNetwork::new(network)),
            Self::Stockfish(network) => Box::new(ByNetwork::new(network)),
        }
    }

    /// The score of one position, outside any search.
    pub(crate) fn evaluate(&self, position: &Position) -> Score {
        match self {
            Self::HandCrafted(weights) => hand_crafted::evaluate(position, weights),
            Self::Network(network) => network.evaluate(position),
            Self::OneLayer(network) => network.evaluate(position),
            Self::Stockfish(network) => network.evaluate(position),
        }
    }

    /// The same as if only these of its messages had been sent. `None` unless it reads messages.
    pub(crate) fn evaluate_with(&self, position: &Position, messages: &Messages) -> Option<Score> {
        let network = self.network().filter(|network| network.inputs().messages.is_some())?;
        Some(network.score_of(position, messages))
    }

    /// Its network, if that is of the kind that has marks too.
    pub(crate) fn network(&self) -> Option<&Interned<Network>> {
        if let Self::Network(network) = self { Some(network) } else { None }
    }

    /// The key that names a file of its weights.
    pub(crate) fn key(&self) -> &'static str {
        match self {
            Self::HandCrafted(_) => "eval.weights",
            _ => "eval.network",
        }
    }

    pub(crate) fn file(&self) -> &WeightsFile {
        match self {
            Self::HandCrafted(weights) => weights.file(),
            Self::Network(network) => &network.file,
            Self::OneLayer(network) => &network.file,
            Self::Stockfish(network) => &network.file,
        }
    }

    pub(crate) fn hand_crafted(&self) -> Option<&EvalWeights> {
        if let Self::HandCrafted(weights) = self { Some(weights) } else { None }
    }
}
