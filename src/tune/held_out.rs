//! Judging a result on games that it never learned from.

use rayon::prelude::*;
use serde::Serialize;

use super::data::Sample;
use super::loss::{Metrics, mean, sum};
use crate::lab::stats::students_t;

/// Fewer say too little of their own spread.
const FEWEST_GAMES: usize = 6;

/// The base and the result on games that the fit never saw.
#[derive(Debug, Serialize)]
pub(crate) struct HeldOut {
    pub(crate) positions: usize,
    pub(crate) games: usize,
    pub(crate) loss_before: f64,
    pub(crate) loss_after: f64,
    /// Half the width of the 95% interval of the change, taking each game as one trial. `None` with too few.
    pub(crate) loss_error: Option<f64>,
    /// For marks: how often the best move is among the top three.
    pub(crate) top_3_before: Option<f64>,
    pub(crate) top_3_after: Option<f64>,
}

impl HeldOut {
    /// `measure` takes 0 for before and 1 for after, and gives `None` for a sample that is not for it.
    pub(super) fn of(
        games: &[Vec<Sample>],
        measure: impl Fn(usize, &Sample) -> Option<Metrics> + Sync,
    ) -> Option<Self> {
        let [before, after] = [0, 1].map(|which| {
            let of_game = |game: &Vec<Sample>| {
                let all: Vec<Metrics> = game.iter().filter_map(|sample| measure(which, sample)).collect();
                (!all.is_empty()).then(|| (all.len(), sum(all.into_iter())))
            };
            games.par_iter().filter_map(of_game).collect::<Vec<_>>()
        });
        (!before.is_empty()).then(|| Self::new(&before, &after))
    }

    /// From each game's number of samples and the sum of their metrics, before and after.
    fn new(old: &[(usize, Metrics)], new: &[(usize, Metrics)]) -> Self {
        let (before, after, positions) = (mean(old), mean(new), old.iter().map(|(count, _)| count).sum::<usize>());
        let residuals = old
            .iter()
            .zip(new)
            .map(|((count, old), (_, new))| old.loss - new.loss - *count as f64 * (before.loss - after.loss));
        let variance =
            residuals.map(|residual| residual * residual).sum::<f64>() * old.len() as f64 / (old.len() as f64 - 1.0);
        Self {
            positions,
            games: old.len(),
            loss_before: before.loss,
            loss_after: after.loss,
            loss_error: (old.len() >= FEWEST_GAMES)
                .then(|| students_t(old.len() as f64 - 1.0) * variance.sqrt() / positions as f64),
            top_3_before: before.top_3,
            top_3_after: after.top_3,
        }
    }

    pub(super) fn is_better(&self) -> Option<bool> {
        let gain = self.loss_before - self.loss_after;
        self.loss_error.filter(|error| gain.abs() > *error).map(|_| gain > 0.0)
    }

    pub(super) fn in_words(&self) -> String {
        let ranks = self.top_3_before.zip(self.top_3_after).map(|(before, after)| {
            format!(", and the best move is in the top 3 for {:.1}%, from {:.1}%", 100.0 * after, 100.0 * before)
        });
        format!(
            "On {} positions of {} held-out games the loss went from {:.5} to {:.5}{}.",
            self.positions,
            self.games,
            self.loss_before,
            self.loss_after,
            ranks.unwrap_or_default()
        )
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn equal_fits_get_a_false_verdict_one_time_in_twenty_however_few_the_games() {
        let mut chance = crate::random::generator(1, 0);
        for games in [3, 6, 10, 40] {
            let mut losses = || -> Vec<_> {
                let loss = |_| (1, Metrics { loss: (0..6).map(|_| chance.random::<f64>()).sum(), top_3: None });
                (0..games).map(loss).collect()
            };
            let verdicts = (0..4000).filter(|_| HeldOut::new(&losses(), &losses()).is_better().is_some()).count();
            // 200 are expected, give or take 14.
            assert!(verdicts < 240, "{games}: {verdicts}");
        }
    }
}
