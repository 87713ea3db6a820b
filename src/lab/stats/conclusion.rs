//! Whether a match shows that one player is stronger, and if not, how many games would.

use serde::Serialize;

use super::elo::{Level, elo_of};
use super::{Hypothesis, Sample, Sprt, Z};

/// An SPRT that accepts after many pairs is always past this. One that accepts after a few errs more often than it should.
const LEVEL_WITH_SPRT: Level = Level { share: 0.02, z: 2.326_348 };
/// A run that may stop at any pair has many chances to look decisive. A result this unlikely is beyond them all.
const LEVEL_AT_ANY_STOP: Level = Level { share: 0.0001, z: 3.890_592 };
/// How many standard errors a lead must be to show four times in five.
const CLEAR: f64 = Z + 0.841_621;
/// The variance of a pair's score in fast games between players of like strength.
const USUAL_VARIANCE: f64 = 0.08;
/// A score of 10 Elo. A smaller lead is not worth the games.
const LEAST_LEAD: f64 = 0.014_387;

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
    /// The verdict is what the interval says.
    pub(crate) fn of(sample: &Sample) -> Self {
        let (first_is_stronger, p_value) = (sample.estimate().is_stronger(), sample.p_value());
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

impl Sample {
    /// The same with the wider interval of a match that an SPRT could end, given what that accepted.
    pub(crate) fn stopped_by(self, sprt: Sprt, accepted: Option<Hypothesis>) -> Self {
        let level = match accepted {
            Some(Hypothesis::High) if sprt.low >= 0.0 && self.mean > 0.5 => LEVEL_WITH_SPRT,
            Some(Hypothesis::Low) if sprt.high <= 0.0 && self.mean < 0.5 => LEVEL_WITH_SPRT,
            _ => LEVEL_AT_ANY_STOP,
        };
        Self { level, ..self }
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

    const LEVEL: f64 = 0.05;

    fn conclude(counts: &[u64]) -> Conclusion {
        Conclusion::of(&Sample::of(counts))
    }

    #[test]
    fn the_verdict_the_interval_and_the_p_value_agree_for_every_small_match() {
        for number in 0..9u64.pow(5) {
            let counts = [0, 1, 2, 3, 4].map(|digit| number / 9u64.pow(digit) % 9);
            let (found, estimate) = (conclude(&counts), Sample::of(&counts).estimate());
            let excludes_zero = estimate.elo_low > Some(0.0) || estimate.elo_high.is_some_and(|high| high < 0.0);
            assert_eq!([found.first_is_stronger.is_some(), found.p_value < LEVEL], [excludes_zero; 2], "{counts:?}");
        }
        // +3 =2 −15, and then +14 =2 −4.
        assert_eq!(
            [[6, 2, 1, 0, 1], [0, 0, 4, 2, 4]].map(|counts| conclude(&counts).first_is_stronger),
            [Some(false), Some(true)]
        );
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
            Conclusion::of(&Sample::of(&counts).stopped_by(sprt, accepted))
        });
        println!("SPRT: {rate}");
        assert!(rate > 0.0 && rate <= LEVEL, "{rate}");
    }
}
