//! The value networks of format 1. Both sums are clipped and squared, and dotted with weights that depend on how many
//! pieces are left.

use bytemuck::must_cast_slice;

use super::ValueHead;
use crate::board::{CENTIPAWNS, HEADS, Inputs, PIECE_ROWS, Sums, head_for};
use crate::chess::Position;
use crate::cpu::{Activations, Simd};
use crate::error::Result;
use crate::formats::weights::WeightsFile;
use crate::nnue::{self, Matrix, Section};

/// What stands for 1 in a sum, in an output weight and in a bias.
const SUM_SCALE: i16 = 255;
const OUTPUT_SCALE: i64 = 64;
const BIAS_SCALE: i32 = 1000;

#[derive(Debug)]
pub(crate) struct OneLayer {
    inputs: Inputs,
    /// For each count of pieces: the row for the mover's sum, and then for the other's.
    outputs: Vec<i16>,
    biases: Vec<i16>,
    pub(in crate::eval) file: WeightsFile,
}

impl OneLayer {
    pub(in crate::eval) const KIND: &str = "eval";

    pub(in crate::eval) fn parse(file: WeightsFile) -> Result<Self> {
        let sections = [(PIECE_ROWS + 1, 500), (2 * HEADS, 127), (HEADS, 30_000)];
        let sections = sections.map(|(count, limit)| Section { count, limit });
        let (width, [rows, outputs, biases]) = nnue::read_format_1(&file.bytes, Self::KIND, 1024, sections)?;
        // The file has all of one's own roles before the enemy's, and the bias last.
        let kinds: Vec<&[i16]> = rows.chunks(64 * width).collect();
        let rows = [0, 6, 1, 7, 2, 8, 3, 9, 4, 10, 5, 11, 12].map(|kind| kinds[kind]).concat();
        let inputs = Inputs { buckets: [0; 64], pieces: Matrix::new(&rows, width), messages: None };
        Ok(Self { inputs, outputs, biases, file })
    }
}

impl ValueHead for OneLayer {
    #[inline(always)]
    fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    #[inline(always)]
    fn read(&self, _: impl Simd, position: &Position, sums: Sums<'_>, _: &mut [Activations]) -> i32 {
        let (head, width, mut total) = (head_for(position.occupied().count()), self.inputs.width(), 0);
        for (sum, weights) in sums.into_iter().zip(self.outputs[2 * head * width..].chunks(width)) {
            // This many terms cannot overflow.
            for (sum, weights) in must_cast_slice::<_, i16>(sum).chunks(256).zip(weights.chunks(256)) {
                let mut part = 0;
                for (&number, &weight) in sum.iter().zip(weights) {
                    let clipped = number.clamp(0, SUM_SCALE);
                    part += i32::from(clipped.wrapping_mul(weight)) * i32::from(clipped);
                }
                total += i64::from(part);
            }
        }
        let one = i64::from(SUM_SCALE) * i64::from(SUM_SCALE) * OUTPUT_SCALE;
        (total * CENTIPAWNS as i64 / one) as i32 + i32::from(self.biases[head]) * CENTIPAWNS as i32 / BIAS_SCALE
    }
}
