//! The trainer's arithmetic on rows of floats.
//!
//! Each lane is summed in a fixed order and nothing is fused, so every CPU gets the very same numbers.

use crate::nnue::WIDTH_STEP;

/// As much of a row as is kept in registers at once.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(C, align(64))]
pub(super) struct Tile(pub(super) [f32; WIDTH_STEP]);

impl Tile {
    pub(super) const ZERO: Self = Self([0.0; WIDTH_STEP]);
}

/// A row of some matrix, and a factor for it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Scaled {
    pub(super) row: u32,
    pub(super) factor: f32,
}

macro_rules! vectorised {
    ($($function:item)*) => {$(
        #[cfg_attr(not(debug_assertions), multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2")))]
        $function
    )*};
}

vectorised! {
    /// Sets `sum` to a weighted sum of rows of `matrix`, which are as long as it is.
    pub(super) fn combine(sum: &mut [Tile], matrix: &[Tile], terms: &[Scaled]) {
        let length = sum.len();
        for (column, sum) in sum.iter_mut().enumerate() {
            let mut total = Tile::ZERO;
            for term in terms {
                let tile = &matrix[term.row as usize * length + column];
                for lane in 0..WIDTH_STEP {
                    total.0[lane] += term.factor * tile.0[lane];
                }
            }
            *sum = total;
        }
    }

    /// Clips a sum to 0..1 and squares it, and leaves in its place the slope of that.
    pub(super) fn activate(activations: &mut [Tile], sum: &mut [Tile]) {
        for (activations, sum) in activations.iter_mut().zip(sum) {
            for (activation, sum) in activations.0.iter_mut().zip(&mut sum.0) {
                let clipped = sum.clamp(0.0, 1.0);
                (*activation, *sum) = (clipped * clipped, if clipped < 1.0 { 2.0 * clipped } else { 0.0 });
            }
        }
    }

    pub(super) fn dot(left: &[Tile], right: &[Tile]) -> f32 {
        let mut lanes = [0.0; WIDTH_STEP];
        for (left, right) in left.iter().zip(right) {
            for ((lane, left), right) in lanes.iter_mut().zip(&left.0).zip(&right.0) {
                *lane += left * right;
            }
        }
        let lanes: [f32; 16] = std::array::from_fn(|lane| (lanes[lane] + lanes[lane + 16]) + (lanes[lane + 32] + lanes[lane + 48]));
        let lanes: [f32; 4] = std::array::from_fn(|lane| (lanes[lane] + lanes[lane + 4]) + (lanes[lane + 8] + lanes[lane + 12]));
        (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
    }

    pub(super) fn multiply(values: &mut [Tile], factors: &[Tile]) {
        for (values, factors) in values.iter_mut().zip(factors) {
            values.0.iter_mut().zip(&factors.0).for_each(|(value, factor)| *value *= factor);
        }
    }

    /// One step of AdamW (Loshchilov and Hutter), after which each weight is within ±`limit`.
    pub(super) fn adam(weights: &mut [Tile], moments: &mut [[Tile; 2]], gradient: &[Tile], step: Step, limit: f32) {
        for ((weights, [means, squares]), gradient) in weights.iter_mut().zip(moments).zip(gradient) {
            for lane in 0..WIDTH_STEP {
                let slope = gradient.0[lane];
                // A dead unit's averages would fade into subnormal numbers, which many CPUs are very slow at.
                let mean = (Step::MEAN_MEMORY * means.0[lane] + (1.0 - Step::MEAN_MEMORY) * slope + TINY) - TINY;
                let square = Step::SIZE_MEMORY * squares.0[lane] + (1.0 - Step::SIZE_MEMORY) * slope * slope + TINY;
                (means.0[lane], squares.0[lane]) = (mean, square);
                let weight = step.kept * weights.0[lane] - step.size * mean / (square.sqrt() + 1e-6);
                weights.0[lane] = weight.max(-limit).min(limit);
            }
        }
    }
}

const TINY: f32 = 1e-20;

#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    size: f32,
    /// What the decay leaves of a weight.
    kept: f32,
}

impl Step {
    const MEAN_MEMORY: f32 = 0.9;
    const SIZE_MEMORY: f32 = 0.999;

    /// Step `number`, from 1. Both averages start from zero, and the size makes up for that.
    pub(super) fn new(number: u64, rate: f64, decay: f64) -> Self {
        let [mean_bias, size_bias] =
            [Self::MEAN_MEMORY, Self::SIZE_MEMORY].map(|memory| 1.0 - libm::pow(memory.into(), number as f64));
        Self { size: (rate * size_bias.sqrt() / mean_bias) as f32, kept: (1.0 - rate * decay) as f32 }
    }
}
