//! Elo, its error, normalised Elo and the likelihood of superiority.

use std::f64::consts::{LN_10, SQRT_2};

use serde::Serialize;

/// The normal quantile of a two-sided 95% interval.
pub(crate) const Z: f64 = 1.959_964;
/// Turns a score's distance from a half, in standard deviations of one game, into normalised Elo.
pub(super) const NORMALISED: f64 = 800.0 / LN_10;

/// How many pairs of games scored 0, ½, 1, 1½ and 2. Counting by pairs keeps the bias of each opening out of the error.
pub(crate) type Pentanomial = [u64; 5];

/// How often an interval may miss, and the normal quantile that goes with that.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Level {
    pub(super) share: f64,
    pub(super) z: f64,
}

impl Level {
    pub(super) const USUAL: Self = Self { share: 0.05, z: Z };
}

/// The scores of some independent trials, each a pair of games or a single one, scaled to lie from 0 to 1.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sample {
    pub(super) trials: f64,
    pub(super) games_each: f64,
    pub(super) mean: f64,
    pub(super) variance: f64,
    /// Half the least by which the mean could differ if one trial had gone the other way.
    pub(super) half_step: f64,
    pub(super) level: Level,
}

/// Each figure is `None` where it is undefined, as after a clean sweep.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub(crate) struct Estimate {
    pub(crate) elo: Option<f64>,
    /// Half the width of the 95% interval.
    pub(crate) elo_error: Option<f64>,
    pub(crate) elo_low: Option<f64>,
    pub(crate) elo_high: Option<f64>,
    pub(crate) nelo: Option<f64>,
    pub(crate) nelo_error: Option<f64>,
    /// The likelihood of superiority, from 0 to 1.
    pub(crate) los: Option<f64>,
}

pub(super) fn elo_of(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * libm::log10(score / (1.0 - score)))
}

impl Sample {
    /// From counts of evenly spaced scores, worst first: five for pairs, or three for single games.
    pub(crate) fn of(counts: &[u64]) -> Self {
        let steps = (counts.len() - 1) as f64;
        let trials = counts.iter().sum::<u64>() as f64;
        let average = |of: &dyn Fn(f64) -> f64| {
            counts.iter().enumerate().map(|(step, &count)| count as f64 * of(step as f64 / steps)).sum::<f64>()
                / trials.max(1.0)
        };
        let mean = average(&|score| score);
        let variance = average(&|score| (score - mean) * (score - mean));
        let has_narrow_wins = counts.len() == 5 && counts[1] + counts[3] > 0;
        let half_step = if has_narrow_wins { 0.25 } else { 0.5 } / trials.max(1.0);
        Self { trials, games_each: steps / 2.0, mean, variance, half_step, level: Level::USUAL }
    }

    /// How often players whose true score is a half would end this far from it. It is under the level exactly when
    /// [`Sample::interval`] leaves a half out.
    pub(super) fn p_value(&self) -> f64 {
        let lead = (self.mean - 0.5).abs();
        if lead <= self.half_step || self.trials == 0.0 {
            return 1.0;
        }
        let z = (lead - self.half_step) / libm::sqrt((self.variance + lead * lead) / self.trials);
        libm::erfc(z / SQRT_2).max(libm::pow(0.5 / (0.5 + lead), self.trials))
    }

    /// The true scores that a score test with a continuity correction does not reject.
    ///
    /// A few trials can all miss a bad result that is common, and then show no spread. So the interval also reaches as
    /// far as such unseen results could take the mean.
    fn interval(&self) -> [f64; 2] {
        let (share, step) = (self.level.z * self.level.z / self.trials, self.half_step);
        if share >= 1.0 {
            return [0.0, 1.0];
        }
        let reach = (step + libm::sqrt(share * (step * step + self.variance * (1.0 - share)))) / (1.0 - share);
        let seen = libm::pow(self.level.share, 1.0 / self.trials);
        [(self.mean - reach).min(seen * self.mean), (self.mean + reach).max(1.0 - seen * (1.0 - self.mean))]
    }

    pub(crate) fn estimate(&self) -> Estimate {
        let [low, high] = self.interval();
        let (elo_low, elo_high) = (elo_of(low), elo_of(high));
        let elo_error = elo_low.zip(elo_high).map(|(low, high)| (high - low) / 2.0);
        let normalise =
            |lead: f64| (self.variance > 0.0).then(|| NORMALISED * lead / libm::sqrt(self.games_each * self.variance));
        Estimate {
            elo: elo_of(self.mean),
            elo_error,
            elo_low,
            elo_high,
            nelo: normalise(self.mean - 0.5),
            nelo_error: elo_error.and(normalise((high - low) / 2.0)),
            los: elo_error.map(|_| 0.5 + (0.5 - self.p_value() / 2.0).copysign(self.mean - 0.5)),
        }
    }
}

impl Estimate {
    /// The same from the other player's side.
    pub(crate) fn reversed(&self) -> Self {
        let negated = |figure: Option<f64>| figure.map(|figure| 0.0 - figure);
        let (elo, elo_low, elo_high, nelo) =
            (negated(self.elo), negated(self.elo_high), negated(self.elo_low), negated(self.nelo));
        Self { elo, elo_low, elo_high, nelo, los: self.los.map(|los| 1.0 - los), ..*self }
    }

    /// `+35 ± 12`, or as much of that as is known. Where a lopsided interval would mislead in that form, its ends are given.
    pub(crate) fn in_words(&self) -> String {
        match (self.elo, self.elo_error, self.elo_low, self.elo_high) {
            (Some(elo), Some(error), Some(low), Some(high)) if (elo.abs() > error) != self.is_stronger().is_some() => {
                format!("{elo:+.0} ({low:+.0} to {high:+.0})")
            }
            (Some(elo), Some(error), ..) if error < 10.0 => format!("{elo:+.1} ± {error:.1}"),
            (Some(elo), Some(error), ..) => format!("{elo:+.0} ± {error:.0}"),
            (Some(elo), _, Some(low), None) => format!("{elo:+.0} (at least {low:+.0})"),
            (Some(elo), _, None, Some(high)) => format!("{elo:+.0} (at most {high:+.0})"),
            (Some(elo), ..) => format!("{elo:+.0} ± n/a"),
            (None, _, Some(low), _) => format!("at least {low:+.0}"),
            (None, _, _, Some(high)) => format!("at most {high:+.0}"),
            (None, ..) => "n/a".to_owned(),
        }
    }

    /// The likelihood of superiority, which is never shown as a certainty.
    pub(crate) fn los_in_words(&self) -> Option<String> {
        self.los.map(|los| match 100.0 * los {
            99.9.. => "over 99.9%".to_owned(),
            ..0.1 => "under 0.1%".to_owned(),
            percent => format!("{percent:.1}%"),
        })
    }

    /// Whether the 95% interval lies wholly above zero, wholly below it, or neither.
    pub(super) fn is_stronger(&self) -> Option<bool> {
        if self.elo_low.is_some_and(|low| low > 0.0) {
            Some(true)
        } else {
            self.elo_high.filter(|&high| high < 0.0).map(|_| false)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_matches_agree_with_published_fastchess_output() {
        for (counts, [elo, error, nelo, los]) in [
            ([835, 6884, 13116, 7201, 852], [2.1108, 1.7011, 3.5154, 99.2494]),
            ([244, 1980, 3630, 2067, 263], [2.6534, 3.2424, 4.3559, 94.5643]),
        ] {
            let found = Sample::of(&counts).estimate();
            assert!((found.elo.unwrap() - elo).abs() < 1e-4 && (found.nelo.unwrap() - nelo).abs() < 1e-4, "{found:?}");
            assert!((1.0..1.01).contains(&(found.elo_error.unwrap() / error)), "{found:?}");
            assert!((100.0 * found.los.unwrap() - los).abs() < 0.2, "{found:?}");
        }
    }

    #[test]
    fn a_sweep_gives_a_bound_and_never_nan() {
        let words = |counts: Pentanomial| Sample::of(&counts).estimate().in_words();
        // 0.05^(1/20) is 0.861, which is 317 Elo.
        assert_eq!([words([0, 0, 0, 0, 20]), words([20, 0, 0, 0, 0])], ["at least +317", "at most -317"]);
        assert_eq!([words([0, 0, 0, 1, 0]), words([0; 5])], ["+191 ± n/a", "n/a"]);
        // Six heads in a row have a two-sided chance of 1 in 32, and five of 1 in 16.
        assert_eq!([5, 6].map(|pairs| Sample::of(&[0, 0, 0, 0, pairs]).estimate().is_stronger()), [None, Some(true)]);
    }
}
