//! Elo, its error, normalised Elo and the likelihood of superiority.

use std::f64::consts::{LN_10, SQRT_2};

use serde::Serialize;

/// The normal quantile of a two-sided 95% interval.
pub(crate) const Z: f64 = 1.959_964;
/// Turns a score's distance from a half, in standard deviations of one game, into normalised Elo.
pub(super) const NORMALISED: f64 = 800.0 / LN_10;

/// How many pairs of games scored 0, ½, 1, 1½ and 2. Counting by pairs keeps the bias of each opening out of the error.
pub(crate) type Pentanomial = [u64; 5];

/// The scores of some independent trials, each a pair of games or a single one, scaled to lie from 0 to 1.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sample {
    pub(super) trials: f64,
    pub(super) games_each: f64,
    pub(super) mean: f64,
    pub(super) variance: f64,
    /// How many trials ended one step from level, and two, whoever won them.
    pub(super) decided: [u64; 2],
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

/// The true mean that gives `found` or more at most one time in twenty, by Hoeffding's bound, which holds for any scores
/// from 0 to 1 and any number of trials.
fn least_mean(found: f64, trials: f64) -> f64 {
    let surprise =
        |mean: f64| found * libm::log(found / mean) + (1.0 - found) * libm::log((1.0 - found) / (1.0 - mean));
    let (mut below, mut above) = (0.0, found);
    for _ in 0..50 {
        let middle = (below + above) / 2.0;
        *(if trials * surprise(middle) > libm::log(20.0) { &mut below } else { &mut above }) = middle;
    }
    below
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
        let off_by = |steps: usize| {
            let those = counts.iter().enumerate().filter(|(step, _)| step.abs_diff(counts.len() / 2) == steps);
            those.map(|(_, count)| count).sum()
        };
        let variance = average(&|score| (score - mean) * (score - mean));
        Self { trials, games_each: steps / 2.0, mean, variance, decided: [1, 2].map(off_by) }
    }

    pub(crate) fn estimate(&self) -> Estimate {
        let elo = elo_of(self.mean);
        if self.variance <= 0.0 {
            // With no spread there is no error to measure. But if no trial in n went the other way,
            // then with 95% confidence fewer than 1 - 0.05^(1/n) of them would, which gives a bound.
            let surely = libm::pow(0.05, 1.0 / self.trials);
            let (elo_low, elo_high) = (elo_of(surely * self.mean), elo_of(1.0 - surely * (1.0 - self.mean)));
            return Estimate { elo, elo_low, elo_high, ..Estimate::default() };
        }
        let error = libm::sqrt(self.variance / self.trials);
        let normalise = |lead: f64| NORMALISED * lead / libm::sqrt(self.games_each * self.variance);
        let best = self.mean.max(1.0 - self.mean);
        if best > 0.5 && best + if best > 0.75 { 3.0 } else { Z } * error >= 1.0 {
            // The loser's points are too few for the normal approximation, and no bound on the far side is worth giving.
            let (elo_low, nelo) = (elo_of(least_mean(best, self.trials)), Some(normalise(best - 0.5)));
            let of_winner = Estimate { elo: elo_of(best), elo_low, nelo, ..Estimate::default() };
            return if self.mean > 0.5 { of_winner } else { of_winner.reversed() };
        }
        let (elo_low, elo_high) = (elo_of(self.mean - Z * error), elo_of(self.mean + Z * error));
        Estimate {
            elo,
            elo_error: elo_low.zip(elo_high).map(|(low, high)| (high - low) / 2.0),
            elo_low,
            elo_high,
            nelo: Some(normalise(self.mean - 0.5)),
            nelo_error: Some(normalise(Z * error)),
            los: Some(0.5 * libm::erfc((0.5 - self.mean) / error / SQRT_2)),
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

    /// `+35 ± 12`, or as much of that as is known.
    pub(crate) fn in_words(&self) -> String {
        match (self.elo, self.elo_error, self.elo_low, self.elo_high) {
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
    fn the_figures_match_published_fastchess_output() {
        for (counts, expected) in [
            ([835, 6884, 13116, 7201, 852], [2.1108, 1.7011, 3.5154, 99.2494]),
            ([244, 1980, 3630, 2067, 263], [2.6534, 3.2424, 4.3559, 94.5643]),
            ([78, 64, 64, 14, 4], [-164.9170, 28.8134, -213.8510, 0.0]),
        ] {
            let found = Sample::of(&counts).estimate();
            for (found, expected) in
                [found.elo, found.elo_error, found.nelo, found.los.map(|los| 100.0 * los)].into_iter().zip(expected)
            {
                assert!((found.unwrap() - expected).abs() < 1e-4, "{counts:?}: {found:?} is not {expected}");
            }
        }
    }

    #[test]
    fn a_lopsided_match_gives_a_one_sided_bound() {
        // 8·(⅞·ln(⅞/m) + ⅛·ln(⅛/(1 − m))) is ln 20 at m = 0.4632, which is −26 Elo.
        let words = |counts: Pentanomial| Sample::of(&counts).estimate().in_words();
        assert_eq!([words([0, 0, 1, 2, 5]), words([5, 2, 1, 0, 0])], ["+338 (at least -26)", "-338 (at most +26)"]);
        assert_eq!(Sample::of(&[0, 0, 1, 2, 5]).estimate().los, None);
    }

    #[test]
    fn a_sweep_gives_a_bound_and_never_nan() {
        let words = |counts: Pentanomial| Sample::of(&counts).estimate().in_words();
        // 0.05^(1/20) is 0.861, which is 317 Elo.
        assert_eq!([words([0, 0, 0, 0, 20]), words([20, 0, 0, 0, 0])], ["at least +317", "at most -317"]);
        assert_eq!([words([0, 0, 9, 0, 0]), words([0, 0, 0, 1, 0]), words([0; 5])], ["+0 ± n/a", "+191 ± n/a", "n/a"]);
        assert_eq!(Sample::of(&[0, 0, 0, 0, 1]).estimate().is_stronger(), None);
    }
}
