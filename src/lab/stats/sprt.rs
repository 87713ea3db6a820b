//! The sequential probability ratio test, with normalised bounds.
//!
//! The likelihood ratio is the exact one. The usual quadratic shortcut is wrong on lopsided matches, and ours often are.

use std::f64::consts::SQRT_2;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Pentanomial;
use super::elo::NORMALISED;
use crate::error::{Error, Result, excerpt, refuse};
use crate::params::choice;

/// No distribution of pairs has a normalised Elo that the fit can reach much past this.
const WIDEST_BOUND: f64 = 225.0;
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Tests "the first player leads by `low`" against "by `high`", in normalised Elo, with 5% errors of both kinds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

choice! {
    pub(crate) enum Hypothesis {
        Low = "H0",
        High = "H1",
    }
}

impl Sprt {
    /// The test stops when the ratio passes plus or minus this, which is ln(0.95 / 0.05).
    pub(crate) const THRESHOLD: f64 = 2.944_438_979_166_44;

    /// The log-likelihood ratio.
    pub(crate) fn llr(&self, pairs: &Pentanomial) -> f64 {
        let counts = pairs.map(|count| (count as f64).max(0.001));
        let observed = counts.map(|count| count / counts.iter().sum::<f64>());
        let (low, high) = (likeliest(&observed, self.low), likeliest(&observed, self.high));
        (0..5).map(|score| counts[score] * libm::log(high[score] / low[score])).sum()
    }

    pub(crate) fn accepted(&self, pairs: &Pentanomial) -> Option<Hypothesis> {
        let llr = self.llr(pairs);
        (llr.abs() >= Self::THRESHOLD).then_some(if llr > 0.0 { Hypothesis::High } else { Hypothesis::Low })
    }
}

/// Of the distributions with this normalised Elo, the one under which the observed shares are likeliest.
fn likeliest(observed: &[f64; 5], nelo: f64) -> [f64; 5] {
    let lead = SQRT_2 * nelo / NORMALISED;
    let mut fitted = [0.2; 5];
    for _ in 0..10 {
        let mean: f64 = (0..5).map(|index| fitted[index] * SCORES[index]).sum();
        let variance: f64 = (0..5).map(|index| fitted[index] * (SCORES[index] - mean) * (SCORES[index] - mean)).sum();
        let gaps = SCORES.map(|score| {
            score - 0.5 - lead * libm::sqrt(variance) * (1.0 + (score - mean) * (score - mean) / variance) / 2.0
        });
        let (least, most) = (gaps.into_iter().fold(0.0, f64::min), gaps.into_iter().fold(0.0, f64::max));
        if least == 0.0 || most == 0.0 {
            break;
        }
        // The Lagrange multiplier is the one root of a falling function between two poles.
        let (mut below, mut above) = (-1.0 / most, -1.0 / least);
        for _ in 0..60 {
            let middle = (below + above) / 2.0;
            let excess: f64 = (0..5).map(|index| observed[index] * gaps[index] / (1.0 + middle * gaps[index])).sum();
            *(if excess > 0.0 { &mut below } else { &mut above }) = middle;
        }
        fitted = std::array::from_fn(|index| observed[index] / (1.0 + (below + above) / 2.0 * gaps[index]));
    }
    fitted
}

impl FromStr for Sprt {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bounds = text
            .trim_matches(['[', ']'])
            .split_once(',')
            .and_then(|(low, high)| low.trim().parse::<f64>().ok().zip(high.trim().parse::<f64>().ok()));
        match bounds {
            Some((low, high)) if low < high && low >= -WIDEST_BOUND && high <= WIDEST_BOUND => Ok(Self { low, high }),
            _ => refuse!(
                "\"{}\" must be two bounds in normalised Elo within ±{WIDEST_BOUND}, the lower first, as 0,10",
                excerpt(text)
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ratio_matches_published_output_even_when_lopsided() {
        for (counts, bounds, expected, accepted) in [
            ([835, 6884, 13116, 7201, 852], "0,3", 2.8932, None),
            ([244, 1980, 3630, 2067, 263], "-3,1", 2.9045, None),
            ([78, 64, 64, 14, 4], "0,5", -2.9480, Some(Hypothesis::Low)),
        ] {
            let sprt: Sprt = bounds.parse().unwrap();
            assert!((sprt.llr(&counts) - expected).abs() < 1e-4, "{counts:?}: {}", sprt.llr(&counts));
            assert_eq!(sprt.accepted(&counts), accepted);
        }
    }

    #[test]
    fn a_sweep_has_a_finite_ratio_at_any_allowed_bounds() {
        for bounds in ["0,5", "-225,225", "200,225"] {
            for counts in [[0; 5], [0, 0, 0, 0, 300], [300, 0, 0, 0, 0], [0, 0, 300, 0, 0]] {
                assert!(bounds.parse::<Sprt>().unwrap().llr(&counts).is_finite(), "{bounds} {counts:?}");
            }
        }
        assert!(["0,300", "5,0", "1", "nan,1"].iter().all(|bounds| bounds.parse::<Sprt>().is_err()));
    }
}
