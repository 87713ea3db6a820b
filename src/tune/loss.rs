//! What the fits and the trainers minimise.
//!
//! For marks it is the cross-entropy of their softmax against the best move. For an evaluation, a score becomes an
//! expected result through a logistic curve, and the loss is the squared error of that.

use super::data::Sample;
use crate::board::CENTIPAWNS;
use crate::chess::{AttackMap, Color, Position, Score, Stage};
use crate::eval;
use crate::lab::suite::chance_in_top;
use crate::marks::{Direct, MarkList, Past, Query, Rulebook};

/// The centipawns that multiply the odds of winning by e. It fixes the unit of an evaluation's weights.
pub(super) const SCALE: f32 = CENTIPAWNS;
/// Past this a score says only that the game is won.
const DECIDED: u32 = 2000;

/// How well one sample is predicted.
#[derive(Debug, Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Metrics {
    pub(super) loss: f64,
    /// For marks: the chance that the best move is among the top three.
    pub(super) top_3: Option<f64>,
}

impl std::ops::AddAssign for Metrics {
    fn add_assign(&mut self, other: Self) {
        self.loss += other.loss;
        self.top_3 = other.top_3.map(|hits| hits + self.top_3.unwrap_or(0.0)).or(self.top_3);
    }
}

pub(super) fn sum(metrics: impl Iterator<Item = Metrics>) -> Metrics {
    let mut total = Metrics::default();
    metrics.for_each(|own| total += own);
    total
}

/// Of groups that are each a number of samples and the sum of their metrics.
pub(super) fn mean(groups: &[(usize, Metrics)]) -> Metrics {
    let (count, total) =
        (groups.iter().map(|(count, _)| count).sum::<usize>() as f64, sum(groups.iter().map(|(_, measure)| *measure)));
    Metrics { loss: total.loss / count, top_3: total.top_3.map(|hits| hits / count) }
}

/// Whether there is a best move to learn, and another to prefer it to.
pub(super) fn has_a_choice(position: &Position, sample: &Sample) -> bool {
    sample.best.is_some() && position.legal_moves().len() > 1
}

/// How well marks in natural units predict the move at index `best`. Each mark gives way to the slope of the loss by it.
pub(super) fn of_marks_and_slopes(marks: &mut [f32], best: usize) -> Metrics {
    let (top, own) = (marks.iter().copied().fold(f32::MIN, f32::max), marks[best]);
    let (above, tied) =
        (marks.iter().filter(|&&mark| mark > own).count(), marks.iter().filter(|&&mark| mark == own).count());
    marks.iter_mut().for_each(|mark| *mark = libm::expf(*mark - top));
    let total: f32 = marks.iter().sum();
    marks.iter_mut().for_each(|odds| *odds /= total);
    marks[best] -= 1.0;
    Metrics { loss: f64::from(libm::logf(total) + top - own), top_3: Some(chance_in_top(3, above, tied, 1)) }
}

/// Calls `judge` with a function that measures the sample by any rulebook.
pub(super) fn by_rulebooks<T>(
    position: &Position,
    sample: &Sample,
    past: Past<'_>,
    judge: impl FnOnce(&mut dyn FnMut(&Rulebook) -> Metrics) -> T,
) -> T {
    let (moves, attacks, mut direct) = (position.legal_moves(), AttackMap::of(position), Direct::default());
    let best = moves.iter().position(|&mv| Some(mv) == sample.best).unwrap_or(0);
    judge(&mut |rulebook| {
        let mut marks = MarkList::new();
        direct.mark(
            rulebook,
            Query { position, attacks: &attacks, sums: None, last_move: sample.last_move, past, moves: &moves },
            &mut marks,
        );
        of_marks_and_slopes(
            &mut marks.iter().map(|mark| (mark.natural() * rulebook.sharpness.natural()) as f32).collect::<Vec<_>>(),
            best,
        )
    })
}

pub(super) fn has_a_winning_capture(position: &Position) -> bool {
    let mut wins = false;
    position.generate(Stage::Noisy, |mv| wins = wins || position.exchange_wins(mv, 1));
    wins
}

/// A position in check is never evaluated, and the hunt of a bare king is scored by a formula.
pub(super) fn can_be_learned(position: &Position, score: Score) -> bool {
    score.raw().unsigned_abs() < DECIDED && !position.in_check() && !eval::is_a_hunt(position)
}

/// Whether an evaluation can learn from a position of a game. A search's score for one that is not quiet is really that
/// of another.
pub(super) fn is_quiet(position: &Position, sample: &Sample) -> bool {
    sample.is_scored()
        && can_be_learned(position, Score::from_raw(sample.score.unwrap_or(0).into()))
        && sample.best.map_or_else(|| !has_a_winning_capture(position), |best| !position.is_noisy(best))
}

/// How well a score for the side to move predicts a sample's, and the slope of the loss by that score over [`SCALE`].
#[inline]
pub(super) fn of_score_and_slope(sample: &Sample, centipawns: f32, result_weight: f64) -> (Metrics, f32) {
    let (expected, for_white) = (expected_result(centipawns), target(sample, result_weight));
    let error = expected - sample.position.turn().fold_wb(for_white, 1.0 - for_white);
    (Metrics { loss: f64::from(error * error), top_3: None }, 2.0 * error * expected * (1.0 - expected))
}

fn expected_result(centipawns: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-centipawns / SCALE))
}

/// White's expected result: by the score, with `result_weight` of the game's own result mixed in.
fn target(sample: &Sample, result_weight: f64) -> f32 {
    let by_result = sample.outcome.map(|outcome| f32::from(outcome.points_for(Color::White)) / 2.0);
    match (by_result, sample.score.map(|score| expected_result(score.into()))) {
        (Some(result), Some(score)) => score + result_weight as f32 * (result - score),
        (result, score) => result.or(score).unwrap_or(0.5),
    }
}
