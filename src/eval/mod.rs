//! What a position is worth. A [`Model`] is a player's way of saying so, and an [`Evaluator`] applies it along a search's line.

mod ending;
mod evaluator;
pub(crate) mod hand_crafted;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub(crate) use ending::is_a_hunt;
pub(crate) use evaluator::Evaluator;
use hand_crafted::{EvalWeights, HandCrafted};

use crate::chess::{Position, Score};
use crate::error::Result;
use crate::formats::weights::{Fitted, WeightsFile};
use crate::io::Interned;
use crate::params::params;

params! {
    pub(crate) struct EvalParams {
        /// A file of evaluation weights. Empty means the built-in ones.
        weights: Option<PathBuf> = None;
    }
}

/// An evaluation with its weights. Two are equal if their weights are.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Model {
    HandCrafted(Interned<EvalWeights>),
}

impl Model {
    pub(crate) fn load(params: &EvalParams) -> Result<Self> {
        Ok(Self::HandCrafted(EvalWeights::load(params.weights.as_deref())?))
    }

    pub(crate) fn evaluator(&self) -> Box<dyn Evaluator> {
        match self {
            Self::HandCrafted(weights) => Box::new(HandCrafted::new(weights.clone())),
        }
    }

    /// The score of one position, outside any search.
    pub(crate) fn evaluate(&self, position: &Position) -> Score {
        match self {
            Self::HandCrafted(weights) => hand_crafted::evaluate(position, weights),
        }
    }

    /// Its weights, with the key that names such a file.
    pub(crate) fn file(&self) -> (&'static str, &WeightsFile) {
        match self {
            Self::HandCrafted(weights) => ("eval.weights", weights.file()),
        }
    }

    pub(crate) fn hand_crafted(&self) -> Option<&EvalWeights> {
        let Self::HandCrafted(weights) = self;
        Some(weights)
    }
}
