//! The small layers that turn activations into one number.
//!
//! After the first they are floats. Each sum is taken in a fixed order and nothing is fused, so every CPU gets the very
//! same result.

use bytemuck::{Pod, Zeroable, must_cast, must_cast_ref};

use super::kernel::{ACTIVATION_SCALE, WEIGHT_SCALE, layer};
use crate::cpu::{Activations, Bytes, Floats, Simd};

pub(crate) const FIRST: usize = 16;
pub(crate) const SECOND: usize = 32;

/// All but the first layer's weights, which depend on the width.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Head {
    pub(crate) first_biases: [f32; FIRST],
    /// By input. Those are the first layer's outputs clipped to 0..1, and then squared and clipped.
    pub(crate) second: [[f32; SECOND]; 2 * FIRST],
    pub(crate) second_biases: [f32; SECOND],
    pub(crate) third: [f32; SECOND],
    /// Only the first counts. The rest fill a block.
    pub(crate) third_bias: [f32; 16],
}

/// What each layer made of one input.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Outputs {
    pub(crate) first: [f32; FIRST],
    pub(crate) clipped: [f32; 2 * FIRST],
    /// Clipped too.
    pub(crate) second: [f32; SECOND],
    pub(crate) third: f32,
}

/// Unlike `clamp` this is two vector instructions, since it need not pass a NaN on.
#[inline(always)]
fn clip(number: f32) -> f32 {
    let floored = if number > 0.0 { number } else { 0.0 };
    if floored < 1.0 { floored } else { 1.0 }
}

impl Head {
    /// The first layer's last output also goes straight to the result, which lets that grow past what the clips allow.
    #[inline(always)]
    pub(crate) fn apply(&self, simd: impl Simd, activations: &[Activations], weights: &[Bytes]) -> Outputs {
        let (sums, mut first, mut clipped) = (layer(simd, activations, weights), self.first_biases, [0.0; 2 * FIRST]);
        for output in 0..FIRST {
            first[output] += sums[output] as f32 * (1.0 / (ACTIVATION_SCALE * WEIGHT_SCALE));
            (clipped[output], clipped[FIRST + output]) = (clip(first[output]), clip(first[output] * first[output]));
        }
        // Four sums, so that an addition seldom waits for the last.
        let mut parts: [[Floats; 2]; 4] = must_cast([self.second_biases, [0.0; SECOND], [0.0; SECOND], [0.0; SECOND]]);
        for (inputs, weights) in clipped.as_chunks::<4>().0.iter().zip(self.second.as_chunks::<4>().0) {
            for part in 0..4 {
                let [low, high]: &[Floats; 2] = must_cast_ref(&weights[part]);
                parts[part] = [
                    simd.add_scaled(parts[part][0], inputs[part], low),
                    simd.add_scaled(parts[part][1], inputs[part], high),
                ];
            }
        }
        let parts: [[f32; SECOND]; 4] = must_cast(parts);
        let (mut second, mut terms) = ([0.0; SECOND], [0.0; SECOND]);
        for output in 0..SECOND {
            second[output] = clip((parts[0][output] + parts[1][output]) + (parts[2][output] + parts[3][output]));
            terms[output] = second[output] * self.third[output];
        }
        Outputs { first, clipped, second, third: total(terms) + self.third_bias[0] + first[FIRST - 1] }
    }
}

/// A sum by halves, which vectorises. `N` is a power of two.
#[inline(always)]
pub(crate) fn total<const N: usize>(mut terms: [f32; N]) -> f32 {
    let mut half = N / 2;
    while half > 0 {
        for index in 0..half {
            terms[index] += terms[half + index];
        }
        half /= 2;
    }
    terms[0]
}
