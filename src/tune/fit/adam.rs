//! Adam (Kingma and Ba): each value moves by its recent mean gradient over that gradient's recent size,
//! so that a rare case is learned about as quickly as a common one.

use serde::{Deserialize, Serialize};

use super::Weight;

const MEAN_MEMORY: f32 = 0.9;
const SIZE_MEMORY: f32 = 0.995;

#[derive(Serialize, Deserialize)]
pub(super) struct Adam {
    steps: u64,
    means: Vec<f32>,
    squares: Vec<f32>,
}

impl Adam {
    pub(super) fn new(weights: usize) -> Self {
        Self { steps: 0, means: vec![0.0; weights], squares: vec![0.0; weights] }
    }

    pub(super) fn steps(&self) -> u64 {
        self.steps
    }

    pub(super) fn fits(&self, weights: usize) -> bool {
        self.means.len() == weights && self.squares.len() == weights
    }

    pub(super) fn step(&mut self, values: &mut [f32], gradient: &[f32], weights: &[Weight], rate: f32) {
        self.steps += 1;
        // Both averages start from zero, and are too small at first by these factors.
        let [mean_bias, size_bias] =
            [MEAN_MEMORY, SIZE_MEMORY].map(|memory| 1.0 - libm::powf(memory, self.steps as f32));
        for (index, weight) in weights.iter().enumerate().filter(|(_, weight)| weight.step > 0.0) {
            // In steps, so that the floor under the size means the same for every model.
            let slope = gradient[index] * weight.step;
            self.means[index] = MEAN_MEMORY * self.means[index] + (1.0 - MEAN_MEMORY) * slope;
            self.squares[index] = SIZE_MEMORY * self.squares[index] + (1.0 - SIZE_MEMORY) * slope * slope;
            let direction = self.means[index] / mean_bias / ((self.squares[index] / size_bias).sqrt() + 1e-4);
            values[index] = (values[index] - rate * weight.step * direction).clamp(weight.range.0, weight.range.1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_a_minimum_and_respects_ranges_and_fixed_values() {
        let weight = |step, range| Weight { before: 0.0, start: 0.0, step, range };
        let weights = [weight(1.0, (-9.0, 9.0)), weight(1.0, (-1.0, 1.0)), weight(0.0, (-9.0, 9.0))];
        let (mut adam, mut values) = (Adam::new(3), [0.0; 3]);
        for _ in 0..500 {
            let gradient = values.map(|value| value - 3.0);
            adam.step(&mut values, &gradient, &weights, 0.05);
        }
        assert!((values[0] - 3.0).abs() < 0.01 && values[1..] == [1.0, 0.0], "{values:?}");
    }
}
