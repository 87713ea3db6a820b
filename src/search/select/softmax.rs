//! Marks as log-probabilities, in integers.

use crate::cpu::dispatch;
use crate::marks::Mark;

/// Log-odds past this make no difference.
const LONGEST_ODDS: Mark = Mark(16 * Mark::UNIT);

#[derive(Debug, Clone, Copy)]
pub(super) struct Softmax {
    /// The log-odds for each unit of a mark.
    sharpness: Mark,
    /// A gap between marks that is enough for [`LONGEST_ODDS`], and whose product with the sharpness fits 32 bits.
    widest_gap: Mark,
}

impl Softmax {
    pub(super) fn new(sharpness: Mark) -> Self {
        Self { sharpness, widest_gap: Mark(LONGEST_ODDS.0 * Mark::UNIT / sharpness.0.max(1) + 1) }
    }

    /// The log-odds of the best move against this one.
    #[inline(always)]
    pub(super) fn shortfall(self, best: Mark, mark: Mark) -> Mark {
        let gap = (best - mark).min(self.widest_gap).0 as u32;
        Mark((gap * self.sharpness.0 as u32 / Mark::UNIT as u32) as i32).min(LONGEST_ODDS)
    }

    /// The logarithm of the sum of every move's odds against the best.
    pub(super) fn spread(self, best: Mark, marks: &[Mark]) -> Mark {
        dispatch!(|| log_sum_exp(marks.iter().map(|&mark| self.shortfall(best, mark))))
    }
}

pub(super) fn best_of(marks: &[Mark]) -> Option<Mark> {
    dispatch!(|| marks.iter().map(|mark| mark.0).reduce(i32::max).map(Mark))
}

/// ln Σ exp(−shortfall), to about 0.05, in integers. Both curves are taken as straight between powers of two.
#[inline(always)]
fn log_sum_exp(shortfalls: impl Iterator<Item = Mark>) -> Mark {
    const ONE: u32 = 1 << 16;
    let odds = |shortfall: Mark| {
        // Dividing by ln 2 counts halvings, here in 1024ths.
        let halvings = (shortfall.0 as u32 * 1513) >> 10;
        (ONE - (halvings & 1023) * 32) >> (halvings >> 10)
    };
    let sum = shortfalls.map(odds).sum::<u32>().max(ONE);
    let doublings = sum.ilog2() - 16;
    let log2 = doublings * 1024 + ((sum >> doublings) - ONE) / 64;
    Mark((log2 * 693 / 1024) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortfall_is_the_gap_times_the_sharpness_until_it_makes_no_difference() {
        let shortfall = |sharpness, gap| Softmax::new(Mark(sharpness)).shortfall(Mark(gap), Mark(0)).0;
        assert_eq!([shortfall(10, 1_599_900), shortfall(125, 8000), shortfall(10_000, 1599)], [15_999, 1000, 15_990]);
        assert_eq!([10, 333, 10_000].map(|sharpness| shortfall(sharpness, i32::MAX)), [16_000; 3]);
    }

    #[test]
    fn the_integer_softmax_is_close_to_the_real_one() {
        for shortfalls in [vec![0], vec![0; 30], vec![0, 300, 1200, 2500, 2600, 4000, 9000, 16_000]] {
            let exact = shortfalls.iter().map(|&shortfall| (-f64::from(shortfall) / 1000.0).exp()).sum::<f64>().ln();
            assert!((log_sum_exp(shortfalls.into_iter().map(Mark)).natural() - exact).abs() < 0.07);
        }
    }
}
