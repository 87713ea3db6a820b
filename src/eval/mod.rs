//! What a position is worth. A [`Model`] is a player's way of saying so, and an [`Evaluator`] applies it along a search's line.

mod ending;
mod evaluator;
pub(crate) mod hand_crafted;
pub(crate) mod network;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub(crate) use ending::is_a_hunt;
pub(crate) use evaluator::Evaluator;
use hand_crafted::{EvalWeights, HandCrafted};
use network::{Accumulators, ValueNetwork};

use crate::chess::{Position, Score};
use crate::error::Result;
use crate::formats::weights::{Fitted, WeightsFile};
use crate::io::Interned;
use crate::nnue::Network;
use crate::params::{choice, chosen, params};

choice! {
    pub(crate) enum EvaluatorName {
        HandWritten = "hand-written",
        Network = "network",
    }
}

params! {
    pub(crate) struct EvalParams {
        /// What scores a position: the `hand-written` terms, or the value `network`.
        evaluator: EvaluatorName = EvaluatorName::HandWritten;
        /// A file of weights for the hand-written evaluation. Empty means the built-in ones.
        weights: Option<PathBuf> = None, when chosen("eval.evaluator", EvaluatorName::HandWritten, EvaluatorName::Network);
        /// A file with a value network. Empty means the built-in one.
        network: Option<PathBuf> = None, when chosen("eval.evaluator", EvaluatorName::Network, EvaluatorName::HandWritten);
    }
}

/// An evaluation with its weights. Two are equal if their weights are.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Model {
    HandCrafted(Interned<EvalWeights>),
    Network(Interned<ValueNetwork>),
}

impl Model {
    pub(crate) fn load(params: &EvalParams) -> Result<Self> {
        match params.evaluator {
            EvaluatorName::HandWritten => EvalWeights::load(params.weights.as_deref()).map(Self::HandCrafted),
            EvaluatorName::Network => ValueNetwork::load(params.network.as_deref()).map(Self::Network),
        }
    }

    pub(crate) fn evaluator(&self) -> Box<dyn Evaluator> {
        match self {
            Self::HandCrafted(weights) => Box::new(HandCrafted::new(weights.clone())),
            Self::Network(network) => Box::new(Accumulators::new(network.clone())),
        }
    }

    /// The score of one position, outside any search.
    pub(crate) fn evaluate(&self, position: &Position) -> Score {
        match self {
            Self::HandCrafted(weights) => hand_crafted::evaluate(position, weights),
            Self::Network(network) => network.evaluate(position),
        }
    }

    /// The key that names a file of its weights.
    pub(crate) fn key(&self) -> &'static str {
        match self {
            Self::HandCrafted(_) => "eval.weights",
            Self::Network(_) => "eval.network",
        }
    }

    pub(crate) fn file(&self) -> &WeightsFile {
        match self {
            Self::HandCrafted(weights) => weights.file(),
            Self::Network(network) => network.file(),
        }
    }

    pub(crate) fn hand_crafted(&self) -> Option<&EvalWeights> {
        if let Self::HandCrafted(weights) = self { Some(weights) } else { None }
    }
}
