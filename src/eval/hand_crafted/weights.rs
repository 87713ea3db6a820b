//! Loading the evaluation's weights.

use super::terms::{TERMS, Tapered, WEIGHT_COUNT};
use crate::error::Result;
use crate::formats::weights::Layout;
use std::path::Path;

const BUILT_IN: &str = include_str!("../../../config/weights/eval.json");

#[derive(Debug, PartialEq)]
pub(crate) struct EvalWeights {
    table: Box<[Tapered; WEIGHT_COUNT]>,
}

impl EvalWeights {
    /// In a file each weight is two numbers, middlegame and then endgame, in centipawns.
    fn layout() -> Layout {
        Layout { kind: "eval", arrays: TERMS.iter().map(|term| (term.name, 2 * term.length)).collect() }
    }

    pub(crate) fn load(path: Option<&Path>) -> Result<Self> {
        let numbers = match path {
            Some(path) => Self::layout().load(path)?,
            None => Self::layout().parse(BUILT_IN)?,
        };
        Ok(Self {
            table: Box::new(std::array::from_fn(|index| Tapered::new(numbers[2 * index], numbers[2 * index + 1]))),
        })
    }

    /// The numbers as a file has them.
    pub(crate) fn fitted(&self) -> Vec<i32> {
        self.table.iter().flat_map(|weight| [weight.middlegame(), weight.endgame()]).collect()
    }

    pub(crate) fn to_file(numbers: &[i32], note: &str) -> String {
        Self::layout().write(numbers, note)
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Tapered {
        self.table[index]
    }
}
