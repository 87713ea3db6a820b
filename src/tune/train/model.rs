//! What the trainer needs to know of a kind of network.

use super::floats::{Scaled, Tile};
use super::parameters::Parameters;
use super::stream::Filter;
use crate::config::Player;
use crate::nnue::{Network, WIDTH_STEP};
use crate::tune::data::Sample;
use crate::tune::loss::Metrics;

pub(super) trait Model: Sync {
    type Network: Network;
    type Scratch: Default + Send;
    /// The key that names its file, and the one that chooses a network over the hand-written terms.
    const KEYS: [&'static str; 2];
    /// How many rows' worth of `vectors` a sample needs.
    const VECTORS: usize;
    const IS_USABLE: Filter;

    /// Measures a sample, and notes the gradient of its loss on the tape, as multiples of what it leaves in `vectors`.
    /// `luck` is random while training, and `None` otherwise.
    fn learn(
        &self,
        parameters: &Parameters,
        sample: (&Sample, Option<u64>),
        vectors: &mut [Tile],
        tape: &mut Tape,
        scratch: &mut Self::Scratch,
    ) -> Metrics;

    /// The same measure for a player as it really plays, by whatever rule or evaluator it has.
    fn measure(&self, player: &Player, sample: &Sample) -> Metrics;
}

/// The gradient of a few samples' loss. A sample touches few rows, and each of those by a multiple of one vector, so
/// it is enough to note which.
#[derive(Default)]
pub(super) struct Tape {
    /// The number in the batch of the current sample's first vector.
    pub(super) first_vector: u32,
    entries: Vec<(u32, Scaled)>,
    /// The entries by row, and where each row's end.
    sorted: Vec<Scaled>,
    ends: Vec<u32>,
    pub(super) scalars: Vec<Tile>,
}

impl Tape {
    pub(super) fn clear(&mut self, parameters: &Parameters) {
        self.entries.clear();
        self.ends.clear();
        self.ends.resize(parameters.rows.len() / parameters.length, 0);
        self.scalars.clear();
        self.scalars.resize(parameters.scalars.len(), Tile::ZERO);
    }

    /// The row's gradient gains `factor` times this one of the sample's vectors.
    #[inline]
    pub(super) fn add_to_row(&mut self, row: u32, vector: u32, factor: f32) {
        self.entries.push((row, Scaled { row: self.first_vector + vector, factor }));
        self.ends[row as usize] += 1;
    }

    #[inline]
    pub(super) fn add_to_scalar(&mut self, index: usize, slope: f32) {
        self.scalars[index / WIDTH_STEP].0[index % WIDTH_STEP] += slope;
    }

    /// A counting sort, after which [`Tape::of_row`] can be asked.
    pub(super) fn sort(&mut self) {
        self.ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.sorted.resize(self.entries.len(), Scaled::default());
        for &(row, entry) in &self.entries {
            let next = &mut self.ends[row as usize];
            self.sorted[*next as usize] = entry;
            *next += 1;
        }
    }

    pub(super) fn of_row(&self, row: usize) -> &[Scaled] {
        &self.sorted[row.checked_sub(1).map_or(0, |before| self.ends[before]) as usize..self.ends[row] as usize]
    }
}
