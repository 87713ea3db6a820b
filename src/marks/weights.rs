//! The weights that a rule reads.

use super::learned::LearnedWeights;
use super::vectors::VectorNetwork;
use super::{MarksParams, RuleName};
use crate::board::Network;
use crate::error::Result;
use crate::formats::weights::{Fitted, WeightsFile};
use crate::io::Interned;
use crate::nnue::{self, Description};

/// Two are equal if they have the same contents.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum MarksWeights {
    None,
    Network(Interned<Network>),
    Vectors(Interned<VectorNetwork>),
    Learned(Interned<LearnedWeights>),
}

impl MarksWeights {
    /// Unless the pieces are given a network of their own they share `gods`, or if God has none, take the built-in one.
    pub(crate) fn load(params: &MarksParams, gods: Option<&Interned<Network>>) -> Result<Self> {
        match (params.rule, &params.network) {
            (RuleName::LEARNED, _) => LearnedWeights::load(params.weights.as_deref()).map(Self::Learned),
            (RuleName::NETWORK, None) => gods.cloned().map_or_else(Network::built_in, Ok).map(Self::Network),
            (RuleName::NETWORK, Some(path)) => {
                let bytes = nnue::read(path)?;
                if Description::is_of_kind(&bytes, VectorNetwork::KIND) {
                    WeightsFile::intern(&bytes, path, VectorNetwork::parse).map(Self::Vectors)
                } else {
                    Network::load(&bytes, path).map(Self::Network)
                }
            }
            _ => Ok(Self::None),
        }
    }

    /// Their file, with the key that names such a file.
    pub(crate) fn file(&self) -> Option<(&'static str, &WeightsFile)> {
        match self {
            Self::None => None,
            Self::Network(network) => Some(("marks.network", &network.file)),
            Self::Vectors(network) => Some(("marks.network", &network.file)),
            Self::Learned(weights) => Some(("marks.weights", weights.file())),
        }
    }
}
