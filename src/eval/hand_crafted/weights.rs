//! The hand-written evaluation's weights.

use std::sync::OnceLock;

use super::terms::{TERMS, Tapered, WEIGHT_COUNT};
use crate::formats::weights::{Fitted, Layout, WeightsFile};

#[derive(Debug)]
pub(crate) struct EvalWeights {
    table: [Tapered; WEIGHT_COUNT],
    written: OnceLock<WeightsFile>,
}

impl Fitted for EvalWeights {
    const BUILT_IN: &'static str = include_str!("../../../config/weights/eval.json");

    /// In a file each weight is two numbers, middlegame and then endgame, in centipawns.
    fn layout() -> Layout {
        Layout { kind: "eval", arrays: TERMS.iter().map(|term| (term.name, 2 * term.length)).collect() }
    }

    fn from_numbers(numbers: &[i32]) -> Self {
        let table = std::array::from_fn(|index| Tapered::new(numbers[2 * index], numbers[2 * index + 1]));
        Self { table, written: OnceLock::new() }
    }

    fn written(&self) -> &OnceLock<WeightsFile> {
        &self.written
    }

    fn to_numbers(&self) -> Vec<i32> {
        self.table.iter().flat_map(|weight| [weight.middlegame(), weight.endgame()]).collect()
    }
}

impl EvalWeights {
    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Tapered {
        self.table[index]
    }
}
