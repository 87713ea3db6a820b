//! Whether a match shows that one player is stronger, and if not, how many games would.

use std::f64::consts::SQRT_2;

use serde::Serialize;

use super::elo::elo_of;
use super::{Hypothesis, Sample, Sprt, Z};

/// Two equal players get a false verdict at most this often.
const LEVEL: f64 = 0.05;
/// An SPRT that accepts after many pairs is always past this. One that accepts after a few errs more often than it should.
const LEVEL_WITH_SPRT: f64 = 0.02;
/// A run that may stop at any pair has many chances to look decisive. A result this unlikely is beyond them all.
const LEVEL_AT_ANY_STOP: f64 = 0.0001;
/// How many standard errors a lead must be to show four times in five.
const CLEAR: f64 = Z + 0.841_621;
/// The variance of a pair's score in fast games between players of like strength.
const USUAL_VARIANCE: f64 = 0.08;
/// A score of 10 Elo. A smaller lead is not worth the games.
const LEAST_LEAD: f64 = 0.014_387;
/// Past this many decided trials the normal approximation is as good as the exact sum.
const MOST_EXACT: u64 = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Conclusion {
    /// Whether the first player is the stronger. `None` if the match cannot tell.
    pub(crate) first_is_stronger: Option<bool>,
    /// How often equal players would end this far from level.
    pub(crate) p_value: f64,
    /// If it cannot tell: the games that would show a lead of the size that it found, or of 10 Elo if that is more.
    pub(crate) games_needed: Option<u64>,
}

impl Conclusion {
    /// `stopping` is the test that decided when the match would end, with what it accepted.
    pub(crate) fn of(sample: &Sample, stopping: Option<(Sprt, Option<Hypothesis>)>) -> Self {
        let p_value = sample.p_value();
        let level = match stopping {
            Some((sprt, Some(Hypothesis::High))) if sprt.low >= 0.0 && sample.mean > 0.5 => LEVEL_WITH_SPRT,
            Some((sprt, Some(Hypothesis::Low))) if sprt.high <= 0.0 && sample.mean < 0.5 => LEVEL_WITH_SPRT,
            Some(_) => LEVEL_AT_ANY_STOP,
            None => LEVEL,
        };
        let first_is_stronger = sample.estimate().is_stronger().filter(|_| p_value <= level);
        Self { first_is_stronger, p_value, games_needed: first_is_stronger.is_none().then(|| sample.games_needed()) }
    }

    /// The sentence that follows "cannot tell".
    pub(crate) fn advice(&self, elo: Option<f64>) -> Option<String> {
        let lead = if elo.is_some_and(|elo| elo.abs() < 10.0) { "10 Elo" } else { "that size" };
        Some(format!("About {} games would show a difference of {lead}.", self.games_needed?))
    }
}

/// The least difference that so many pairs show four times in five. `None` if they are too few to show any.
pub(crate) fn detectable_elo(pairs: u64) -> Option<f64> {
    elo_of(0.5 + CLEAR * libm::sqrt(USUAL_VARIANCE / pairs as f64)).filter(|_| pairs > 5)
}

/// The chance of each number of heads in so many tosses.
fn binomial(tosses: u64) -> Vec<f64> {
    let next = |&(heads, chance): &(u64, f64)| {
        (heads < tosses).then(|| (heads + 1, chance * (tosses - heads) as f64 / (heads + 1) as f64))
    };
    std::iter::successors(Some((0, libm::pow(0.5, tosses as f64))), next).map(|(_, chance)| chance).collect()
}

impl Sample {
    /// The sign-flip test: between equal players, each decided trial was as likely to go the other way by as much.
    fn p_value(&self) -> f64 {
        let [narrow, wide] = self.decided;
        let lead = libm::round((self.mean - 0.5).abs() * self.trials * 2.0 * self.games_each);
        if narrow + wide > MOST_EXACT {
            return libm::erfc((lead - 1.0).max(0.0) / libm::sqrt((narrow + 4 * wide) as f64) / SQRT_2);
        }
        let mut at_least = binomial(narrow);
        (1..at_least.len()).rev().for_each(|heads| at_least[heads - 1] += at_least[heads]);
        let reaches = |(won, chance): (usize, f64)| {
            let lacking = lead - 2.0 * (2.0 * won as f64 - wide as f64);
            chance * at_least.get(libm::ceil((lacking + narrow as f64) / 2.0) as usize).unwrap_or(&0.0)
        };
        (2.0 * binomial(wide).into_iter().enumerate().map(reaches).sum::<f64>()).min(1.0)
    }

    /// To two figures, and always more than have been played.
    fn games_needed(&self) -> u64 {
        let lead = (self.mean - 0.5).abs();
        // Two usual trials are mixed in, since a few can have no spread at all.
        let spread = ((self.variance + lead * lead) * self.trials + 2.0 * USUAL_VARIANCE) / (self.trials + 2.0);
        let trials = (spread * (CLEAR / lead.max(LEAST_LEAD)).powi(2)).max(1.5 * self.trials).max(10.0);
        let games = libm::ceil(trials * self.games_each) as u64;
        games.next_multiple_of(10u64.pow(games.ilog10().max(2) - 1))
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::random::{self, Generator};

    fn conclude(counts: &[u64]) -> Conclusion {
        Conclusion::of(&Sample::of(counts), None)
    }

    #[test]
    fn the_p_value_is_the_share_of_all_sign_flips_that_lead_as_far() {
        // Margins of −1, 1, 1, 2 and 2 lead by 5. Of their 32 flips, 4 lead by 5 or more for each side.
        assert_eq!(
            [&[0, 1, 7, 2, 2][..], &[0, 3, 6], &[0, 0, 9, 0, 0]].map(|counts| conclude(counts).p_value),
            [8.0 / 32.0, 2.0 / 64.0, 1.0]
        );
        let [exact, normal] =
            [[200, 270, 0, 310, 220], [200, 270, 0, 311, 220]].map(|counts| conclude(&counts).p_value);
        assert!((exact - normal).abs() < 0.01, "{exact} {normal}");
    }

    #[test]
    fn a_small_match_cannot_tell_and_says_how_many_games_would() {
        // Its normal interval is +147 ± 135.
        let small = conclude(&[0, 1, 3, 3, 3]);
        assert_eq!((small.first_is_stronger, small.games_needed), (None, Some(40)));
        assert_eq!(conclude(&[0, 2, 6, 6, 6]).first_is_stronger, Some(true));
    }

    /// The chances of 0 to 2 points in a pair, for equal players that draw often, seldom, and never.
    const EQUALS: [[f64; 5]; 3] =
        [[0.02, 0.2, 0.56, 0.2, 0.02], [0.12, 0.22, 0.32, 0.22, 0.12], [0.25, 0.0, 0.5, 0.0, 0.25]];

    fn play(chances: &[f64; 5], counts: &mut [u64; 5], chance: &mut Generator) {
        counts[*[0, 1, 2, 3, 4].choose_weighted(chance, |&points| chances[points]).unwrap()] += 1;
    }

    fn false_verdicts(matches: u32, mut one: impl FnMut(&mut Generator) -> Conclusion) -> f64 {
        let mut chance = random::generator(1, 0);
        (0..matches).filter(|_| one(&mut chance).first_is_stronger.is_some()).count() as f64 / f64::from(matches)
    }

    #[test]
    fn equal_players_get_a_false_verdict_at_most_one_time_in_twenty() {
        for pairs in [3, 5, 10, 20, 50, 100] {
            let rates = EQUALS.map(|chances| {
                false_verdicts(10_000, |chance| {
                    let mut counts = [0; 5];
                    (0..pairs).for_each(|_| play(&chances, &mut counts, chance));
                    conclude(&counts)
                })
            });
            println!("{pairs} pairs: {rates:?}");
            assert!(rates.iter().all(|&rate| rate <= LEVEL) && (pairs < 50 || rates[1] > 0.02), "{pairs}: {rates:?}");
        }
    }

    #[test]
    fn so_do_equal_players_under_an_sprt() {
        let sprt = Sprt { low: 0.0, high: 80.0 };
        let rate = false_verdicts(1000, |chance| {
            let mut counts = [0; 5];
            let accepted = (0..500).find_map(|_| {
                play(&EQUALS[1], &mut counts, chance);
                sprt.accepted(&counts)
            });
            Conclusion::of(&Sample::of(&counts), Some((sprt, accepted)))
        });
        println!("SPRT: {rate}");
        assert!(rate > 0.0 && rate <= LEVEL, "{rate}");
    }
}
