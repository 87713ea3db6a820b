//! The value network. For each colour's point of view the pieces' rows are summed into an accumulator. Both are
//! clipped and squared, and dotted with weights that depend on how many pieces are left.

mod accumulators;
mod inputs;

pub(super) use accumulators::Accumulators;
pub(crate) use inputs::{BIAS, Perspective, bucket};

use super::ending;
use crate::chess::{Color, Position, Score};
use crate::formats::weights::WeightsFile;
use crate::nnue::{Architecture, Kernel, Matrix, Network, NetworkFile, Section, WORD_CLIP, Words};

/// The centipawns that an output of 1 stands for, which multiply the odds of winning by e.
pub(crate) const CENTIPAWNS: i32 = 200;
const OUTPUT_SCALE: i64 = 64;
const BIAS_SCALE: i32 = 1000;
const WIDEST: usize = 1024;

#[derive(Debug)]
pub(crate) struct ValueNetwork {
    kernel: Kernel,
    inputs: Matrix<Words>,
    /// For each bucket: the row for the mover's accumulator, and then for the other's.
    outputs: Matrix<Words>,
    biases: Vec<i16>,
    file: WeightsFile,
}

impl Network for ValueNetwork {
    const ARCHITECTURE: Architecture = Architecture {
        kind: "eval",
        widest: WIDEST,
        // The bias and a piece on every square come to less than `i16::MAX`.
        inputs: Section { count: BIAS as usize + 1, scale: WORD_CLIP as f32, limit: 500 },
        outputs: Section { count: 2 * inputs::BUCKETS, scale: OUTPUT_SCALE as f32, limit: 127 },
        scalars: Section { count: inputs::BUCKETS, scale: BIAS_SCALE as f32, limit: 30_000 },
    };

    fn built_in() -> &'static [u8] {
        static FILE: &[u8] = include_bytes!(env!("BUILT_IN_EVALFILE"));
        FILE
    }

    fn new(NetworkFile { description, inputs, outputs, scalars }: NetworkFile, file: WeightsFile) -> Self {
        let [inputs, outputs] = [inputs, outputs].map(|numbers| Matrix::new(&numbers, description.width));
        Self { kernel: Kernel::fastest(), inputs, outputs, biases: scalars, file }
    }

    fn file(&self) -> &WeightsFile {
        &self.file
    }
}

impl ValueNetwork {
    /// Sums one colour's accumulator from nothing.
    fn refresh(&self, accumulator: &mut [Words], position: &Position, color: Color) {
        let (view, mut rows) = (Perspective::new(color, position.king(color)), [0; 64]);
        for (row, square) in rows.iter_mut().zip(position.occupied()) {
            *row = position.piece_at(square).map_or(0, |piece| view.row(piece, square));
        }
        let rows = &rows[..position.occupied().count()];
        self.kernel.update(accumulator, self.inputs.row(BIAS), &self.inputs, rows, &[]);
    }

    /// `accumulators` are the mover's, and then the other side's.
    fn score(&self, position: &Position, accumulators: [&[Words]; 2]) -> Score {
        // Games are over long before a bare king is mated, so no network learns how.
        if let Some(score) = ending::score_of_a_hunt(position) {
            return score;
        }
        let bucket = bucket(position.occupied().count());
        let weights = [self.outputs.row(2 * bucket), self.outputs.row(2 * bucket + 1)];
        let one = i64::from(WORD_CLIP) * i64::from(WORD_CLIP) * OUTPUT_SCALE;
        let layer = self.kernel.squares_dot(accumulators, weights) * i64::from(CENTIPAWNS) / one;
        Score::estimate(layer as i32 + i32::from(self.biases[usize::from(bucket)]) * CENTIPAWNS / BIAS_SCALE)
    }

    /// The score of one position, outside any search.
    pub(super) fn evaluate(&self, position: &Position) -> Score {
        let mut both = [[Words::default(); WIDEST / 32]; 2];
        let [ours, theirs] = both.each_mut().map(|accumulator| &mut accumulator[..self.inputs.row_length()]);
        self.refresh(ours, position, position.turn());
        self.refresh(theirs, position, !position.turn());
        self.score(position, [ours, theirs])
    }
}
