//! The mean of something that is counted over independent trials, such as the nodes a move in pairs of games.

use serde::{Deserialize, Serialize};

use super::Z;

/// A value, with its 95% interval if there were two trials or more.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Interval {
    pub(crate) value: f64,
    pub(crate) low: Option<f64>,
    pub(crate) high: Option<f64>,
}

/// Each trial has a sum and a count, and the mean is the ratio of their totals.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Mean {
    trials: f64,
    sum: f64,
    count: f64,
    /// The totals of sum², sum·count and count².
    products: [f64; 3],
}

/// The quantile of a two-sided 95% interval. From 5 degrees its expansion around the normal one is within 1%.
pub(crate) fn students_t(degrees: f64) -> f64 {
    let expansion = Z
        + (Z.powi(3) + Z) / (4.0 * degrees)
        + (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / (96.0 * degrees * degrees);
    [12.706, 4.303, 3.182, 2.776].get((degrees as usize).wrapping_sub(1)).copied().unwrap_or(expansion)
}

impl Mean {
    pub(crate) fn add(&mut self, sum: f64, count: f64) {
        (self.trials, self.sum, self.count) = (self.trials + 1.0, self.sum + sum, self.count + count);
        self.products.iter_mut().zip([sum * sum, sum * count, count * count]).for_each(|(total, own)| *total += own);
    }

    pub(crate) fn trials(&self) -> u64 {
        self.trials as u64
    }

    /// By the delta method. `scale` turns a mean into the unit that is wanted, and must keep the order.
    pub(crate) fn interval(&self, scale: impl Fn(f64) -> f64) -> Option<Interval> {
        let (mean, [sums, mixed, counts]) = (self.sum / self.count, self.products);
        let residuals = (sums - 2.0 * mean * mixed + mean * mean * counts).max(0.0);
        let error = (self.trials > 1.0).then(|| {
            students_t(self.trials - 1.0) * (residuals * self.trials / (self.trials - 1.0)).sqrt() / self.count
        });
        let [low, high] = [-1.0, 1.0].map(|side| error.map(|error| scale(mean + side * error)));
        (self.count > 0.0).then(|| Interval { value: scale(mean), low, high })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trials_of_one_count_each_give_students_interval() {
        let mut mean = Mean::default();
        [4.0, 6.0, 8.0].into_iter().for_each(|sum| mean.add(sum, 1.0));
        // The standard error is 2/√3, and t is 4.303.
        let Interval { value, low, .. } = mean.interval(|mean| mean).unwrap();
        assert!(value == 6.0 && (low.unwrap() - 1.031).abs() < 0.001, "{low:?}");
    }
}
