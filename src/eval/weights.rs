//! Loading the evaluation's weights.

use super::EvalParams;
use super::terms::{TERMS, Tapered, WEIGHT_COUNT};
use crate::error::Result;
use crate::formats::weights::Layout;

const BUILT_IN: &str = include_str!("../../config/weights/eval.json");

#[derive(Debug)]
pub(crate) struct EvalWeights(Box<[Tapered; WEIGHT_COUNT]>);

impl EvalWeights {
    /// In a file each weight is two numbers, middlegame and then endgame, in centipawns.
    pub(crate) fn layout() -> Layout {
        Layout { kind: "eval", arrays: TERMS.iter().map(|term| (term.name, 2 * term.length)).collect() }
    }

    pub(crate) fn new(params: &EvalParams) -> Result<Self> {
        let numbers = match &params.weights {
            Some(path) => Self::layout().load(path)?,
            None => Self::layout().parse(BUILT_IN)?,
        };
        Ok(Self(Box::new(std::array::from_fn(|index| Tapered::new(numbers[2 * index], numbers[2 * index + 1])))))
    }

    pub(crate) fn to_file(&self) -> String {
        Self::layout()
            .write(&self.0.iter().flat_map(|weight| [weight.middlegame(), weight.endgame()]).collect::<Vec<_>>(), "")
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Tapered {
        self.0[index]
    }
}
