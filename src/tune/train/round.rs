//! As much of the data as is in memory at once, and the order in which it is learned.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::board::{HEADS, head_for};
use crate::random::Generator;
use crate::tune::data::Sample;

/// One use of a sample: for its score, by one of God's heads, or for its best move.
#[derive(Debug, Clone, Copy)]
pub(super) struct Use(u32);

impl Use {
    pub(super) fn index(self) -> usize {
        self.0 as usize / 16
    }

    pub(super) fn head(self) -> Option<usize> {
        Some(self.0 as usize % 16).filter(|&head| head < HEADS)
    }
}

#[derive(Default)]
pub(super) struct Round {
    pub(super) samples: Vec<Sample>,
    pub(super) uses: Vec<Use>,
    uses_of_moves: usize,
}

impl Round {
    pub(super) fn clear(&mut self) {
        self.samples.clear();
        self.uses.clear();
        self.uses_of_moves = 0;
    }

    /// `passes` is how often a score is used on average, and then a best move.
    pub(super) fn add(&mut self, samples: &[Sample], passes: [f64; 2], chance: &mut Generator) {
        let mut times =
            |passes: f64| passes as usize + usize::from(passes.fract() > 0.0 && chance.random_bool(passes.fract()));
        for (index, sample) in (self.samples.len()..).zip(samples) {
            let mut add = |head: usize, times: usize| {
                self.uses.extend(std::iter::repeat_n(Use((16 * index + head) as u32), times))
            };
            if sample.is_scored() {
                add(head_for(sample.position.count()), times(passes[0]));
            }
            if sample.best.is_some() {
                let times = times(passes[1]);
                add(HEADS, times);
                self.uses_of_moves += times;
            }
        }
        self.samples.extend_from_slice(samples);
    }

    pub(super) fn shuffle(&mut self, chance: &mut Generator) {
        self.uses.shuffle(chance);
    }

    /// How many uses of scores there are for each use of a move, or 1 if there are none.
    pub(super) fn scores_for_a_move(&self) -> f64 {
        Some(self.uses.len() - self.uses_of_moves)
            .filter(|&scores| scores > 0)
            .map_or(1.0, |scores| scores as f64 / self.uses_of_moves.max(1) as f64)
    }
}
