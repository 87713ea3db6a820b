//! AdamW (Loshchilov and Hutter): a weight moves by its recent mean slope over the recent size of that slope.
//!
//! The weights of a row share one size, which saves a third of the memory traffic. A single weight is a row of one.
//! A row takes a step only when a sample has used it, so each counts its own.

use bytemuck::{Pod, Zeroable};

use crate::nnue::total;

const MEAN_MEMORY: f32 = 0.9;
const SIZE_MEMORY: f32 = 0.995;
/// An unused weight's mean would fade into subnormal numbers, which many CPUs are very slow at.
const TINY: f32 = 1e-20;

#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    pub(super) rate: f32,
    /// Each step shrinks a weight by this times the rate.
    pub(super) decay: f32,
    /// A slope much smaller than this moves its weight less than others do.
    pub(super) floor: f32,
}

#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Size {
    square: f32,
    steps: f32,
}

impl Size {
    /// Takes in the mean square of a new slope, and gives what the mean is to be multiplied by.
    #[inline(always)]
    fn update(&mut self, square: f32, step: Step) -> f32 {
        self.steps += 1.0;
        self.square += (square + TINY - self.square) * (1.0 / self.steps).max(1.0 - SIZE_MEMORY);
        step.rate / (self.square.sqrt() + step.floor)
    }

    /// A new slope's share of the mean. It is larger at first, when there are few to take the mean of.
    #[inline(always)]
    fn share(self) -> f32 {
        (1.0 / self.steps).max(1.0 - MEAN_MEMORY)
    }
}

#[inline(always)]
fn remember(mean: &mut f32, slope: f32, share: f32) -> f32 {
    *mean = ((1.0 - share) * *mean + share * slope + TINY) - TINY;
    *mean
}

#[inline(always)]
fn descend(weight: &mut f32, slope: f32, factor: f32, step: Step, limit: f32) {
    *weight = within((1.0 - step.rate * step.decay) * *weight - factor * slope, limit);
}

/// Unlike `clamp` this is two vector instructions.
#[inline(always)]
pub(super) fn within(number: f32, limit: f32) -> f32 {
    let floored = if number > -limit { number } else { -limit };
    if floored < limit { floored } else { limit }
}

/// One step of a row whose length is a multiple of sixteen, after which each weight is within ±`limit`. With no `means`
/// it goes by the slopes alone.
#[inline(always)]
pub(super) fn step_row(
    weights: &mut [f32],
    means: Option<&mut [f32]>,
    size: &mut Size,
    slopes: &[f32],
    step: Step,
    limit: f32,
) {
    let mut squares = [0.0; 16];
    for slopes in slopes.as_chunks::<16>().0 {
        for lane in 0..16 {
            squares[lane] += slopes[lane] * slopes[lane];
        }
    }
    let factor = size.update(total(squares) / slopes.len() as f32, step);
    if let Some(means) = means {
        let share = size.share();
        for ((weight, mean), &slope) in weights.iter_mut().zip(means).zip(slopes) {
            descend(weight, remember(mean, slope, share), factor, step, limit);
        }
    } else {
        for (weight, &slope) in weights.iter_mut().zip(slopes) {
            descend(weight, slope, factor, step, limit);
        }
    }
}

/// Weights that each have a size of their own.
#[derive(Debug, Clone)]
pub(super) struct Scalars {
    pub(super) weights: Vec<f32>,
    means: Vec<f32>,
    sizes: Vec<Size>,
}

impl Scalars {
    pub(super) fn new(weights: Vec<f32>) -> Self {
        Self { means: vec![0.0; weights.len()], sizes: vec![Size::default(); weights.len()], weights }
    }

    #[inline(always)]
    pub(super) fn step(&mut self, slopes: &[f32], step: Step, limit: f32) {
        for (((weight, mean), size), &slope) in
            self.weights.iter_mut().zip(&mut self.means).zip(&mut self.sizes).zip(slopes)
        {
            let factor = size.update(slope * slope, step);
            descend(weight, remember(mean, slope, size.share()), factor, step, limit);
        }
    }

    pub(super) fn state(&mut self) -> [&mut [f32]; 3] {
        [&mut self.weights, &mut self.means, bytemuck::cast_slice_mut(&mut self.sizes)]
    }
}
