//! What the trainer needs to know of the thing that it trains.

use serde::{Deserialize, Serialize};

use super::adam::Step;
use super::round::{Round, Use};
use crate::error::Result;
use crate::tune::loss::{self, Metrics};

pub(super) trait Student: Send {
    fn measure(&mut self, round: &Round, batch: &[Use]) -> Result<Totals>;

    /// Measures a batch, and takes a step against its gradient. `seed` is the batch's own.
    fn learn(&mut self, round: &Round, batch: &[Use], step: Step, seed: u64) -> Result<Totals>;

    /// Any figures of its own to follow through the training, by name.
    fn gauges(&self) -> Vec<(String, f64)> {
        Vec::new()
    }

    /// All that a checkpoint must keep.
    fn state(&mut self) -> Vec<&mut [f32]>;

    /// Its state has just been read from a checkpoint.
    fn resume(&mut self) {}
}

/// For the samples of scores and then for those of best moves: their number, and the sum of their metrics.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Totals([(usize, Metrics); 2]);

impl Totals {
    pub(super) fn add(&mut self, is_of_moves: bool, count: usize, metrics: Metrics) {
        let (samples, total) = &mut self.0[usize::from(is_of_moves)];
        *samples += count;
        *total += metrics;
    }

    pub(super) fn of_scores(&self) -> Option<Metrics> {
        (self.0[0].0 > 0).then(|| loss::mean(&self.0[..1]))
    }

    pub(super) fn of_moves(&self) -> Option<Metrics> {
        (self.0[1].0 > 0).then(|| loss::mean(&self.0[1..]))
    }
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, Self([scores, moves]): Self) {
        self.add(false, scores.0, scores.1);
        self.add(true, moves.0, moves.1);
    }
}
