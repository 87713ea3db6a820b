//! One rating for each of several players, by maximum likelihood (the Bradley-Terry model).

use std::f64::consts::LN_10;

use super::Sample;
use super::elo::Z;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Rating {
    /// The ratings average zero.
    pub(crate) elo: f64,
    /// Half the width of the 95% interval, taking the opponents' ratings as known.
    pub(crate) error: f64,
}

/// Rates `players` players from matches of (first, second, the first's scores).
///
/// Each match gets one drawn game added, so that a sweep has a finite rating.
pub(crate) fn ratings(players: usize, matches: &[(usize, usize, Sample)]) -> Vec<Rating> {
    let games = |sample: &Sample| sample.trials * sample.games_each + 1.0;
    let mut ratings = vec![0.0; players];
    let mut information = vec![0.0; players];
    // Few players need many passes along a long ladder, and a database of thousands cannot afford them.
    for _ in 0..(20_000_000 / matches.len().max(1)).clamp(20, 20_000) {
        let mut surplus = vec![0.0; players];
        information.fill(0.0);
        for (first, second, sample) in matches {
            let expected = 1.0 / (1.0 + libm::exp(ratings[*second] - ratings[*first]));
            let above_expectation = (games(sample) - 1.0) * sample.mean + 0.5 - games(sample) * expected;
            for (player, sign) in [(*first, 1.0), (*second, -1.0)] {
                surplus[player] += sign * above_expectation;
                information[player] += games(sample) * expected * (1.0 - expected);
            }
        }
        // Half a Newton step for each player, since its opponents move at the same time.
        let steps: Vec<f64> = surplus
            .iter()
            .zip(&information)
            .map(|(surplus, information)| (0.5 * surplus / information.max(1e-9)).clamp(-0.5, 0.5))
            .collect();
        ratings.iter_mut().zip(&steps).for_each(|(rating, step)| *rating += step);
        if steps.iter().all(|step| step.abs() < 1e-7) {
            break;
        }
    }
    let mut variance = vec![0.0; players];
    for (first, second, sample) in matches {
        // The added game counts as a coin toss, so that a sweep does not look certain.
        let of_points = sample.trials * sample.games_each * sample.games_each * sample.variance + 0.25;
        variance[*first] += of_points;
        variance[*second] += of_points;
    }
    let (mean, to_elo) = (ratings.iter().sum::<f64>() / players as f64, 400.0 / LN_10);
    (0..players)
        .map(|player| Rating {
            elo: to_elo * (ratings[player] - mean),
            error: to_elo * Z * libm::sqrt(variance[player]) / information[player].max(1e-9),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn consistent_results_give_back_their_ratings() {
        // Odds of 3 to 1 are 190.8 Elo, and two such steps are 9 to 1.
        let (step, two_steps) = (Sample::of(&[25_000, 0, 75_000]), Sample::of(&[10_000, 0, 90_000]));
        let found = ratings(3, &[(0, 1, step), (1, 2, step), (0, 2, two_steps)]);
        for (rating, expected) in found.iter().zip([190.8, 0.0, -190.8]) {
            assert!((rating.elo - expected).abs() < 0.1 && rating.error < 3.0, "{rating:?}");
        }
    }

    #[test]
    fn a_sweep_has_a_finite_rating_and_a_wide_error() {
        let found = ratings(2, &[(0, 1, Sample::of(&[0, 0, 0, 0, 10]))]);
        // 20.5 points to 0.5.
        assert!((found[0].elo - found[1].elo - 645.1).abs() < 0.1 && found[0].error > 200.0, "{found:?}");
    }
}
