//! Fitting the evaluation to game results and search scores: Shannon's program that adjusts its own weights.

use super::{Example, Fittable, Metrics, Recipe, Tuned, Weight, table_sizes};
use crate::chess::{AttackMap, Color, Position};
use crate::error::Result;
use crate::eval::hand_crafted::{self, DEAD_DRAW, DRAWISHNESS, EvalSink, EvalWeights, MATERIAL, TERMS, Term};
use crate::formats::weights::Fitted;
use crate::tune::data::Sample;
use crate::tune::loss::{SCALE, of_score_and_slope};

const STEP: f32 = 10.0;
/// With a `decay` of 1: the belief that a weight other than material is near zero.
const SMALLNESS: f32 = 4e-6;
/// What a fit from nothing starts with, so that its first steps need not find that a queen is worth having.
const CLASSICAL_VALUES: [f32; 6] = [100.0, 300.0, 300.0, 500.0, 900.0, 0.0];

pub(super) struct Evaluation<'a> {
    recipe: &'a Recipe,
    owners: Vec<usize>,
}

/// Records each weight that a position's score is made of, with its count for White.
#[derive(Default)]
struct Recorder(Vec<(usize, f32)>);

impl EvalSink for Recorder {
    #[inline(always)]
    fn add(&mut self, color: Color, term: Term, index: usize, count: i32) {
        if count != 0 {
            self.0.push((2 * (term.offset + index), color.fold_wb(count, -count) as f32));
        }
    }
}

/// A score for White, in the parts that its gradient needs.
struct Parts {
    /// The share of the middlegame weights.
    middlegame: f32,
    tapered: f32,
    drawishness_index: usize,
    /// What drawishness leaves of the score.
    share_left: f32,
}

/// The same sum as the evaluation's own, in floating point.
fn parts(values: &[f32], position: &Position, recorder: &mut Recorder) -> Parts {
    recorder.0.clear();
    hand_crafted::report_all(position, &AttackMap::of(position), recorder);
    let middlegame = position.phase() as f32 / Position::FULL_PHASE as f32;
    let tapered: f32 = recorder
        .0
        .iter()
        .map(|&(index, count)| count * (middlegame * values[index] + (1.0 - middlegame) * values[index + 1]))
        .sum();
    let drawishness_index = 2 * hand_crafted::drawishness_slot(position, tapered > 0.0) + 1;
    Parts { middlegame, tapered, drawishness_index, share_left: 1.0 - values[drawishness_index] / DEAD_DRAW as f32 }
}

impl<'a> Evaluation<'a> {
    /// A sample's loss, and its slope by White's score.
    fn loss(&self, parts: &Parts, sample: &Sample) -> (Metrics, f32) {
        let sign = sample.position.turn().fold_wb(1.0, -1.0);
        let (metrics, slope) =
            of_score_and_slope(sample, sign * parts.tapered * parts.share_left, self.recipe.fit.result_weight);
        (metrics, sign * slope / SCALE)
    }

    pub(super) fn new(recipe: &'a Recipe) -> Self {
        Self {
            recipe,
            owners: TERMS
                .iter()
                .enumerate()
                .flat_map(|(owner, term)| std::iter::repeat_n(owner, 2 * term.length))
                .collect(),
        }
    }
}

impl Fittable for Evaluation<'_> {
    type Ready = Vec<f32>;

    fn weights(&self) -> Vec<Weight> {
        let weight = |(index, (before, &owner)): (usize, (i32, &usize))| {
            let (term, before) = (TERMS[owner], before as f32);
            let is_free = self.recipe.selection.tables.contains(&term.name);
            let from_nothing =
                if term.name == MATERIAL.name { CLASSICAL_VALUES[index / 2 - MATERIAL.offset] } else { 0.0 };
            let (step, range) = if term.name == DRAWISHNESS.name {
                (STEP / 4.0, (-0.5 * DEAD_DRAW as f32, DEAD_DRAW as f32))
            } else {
                (STEP, (-5000.0, 5000.0))
            };
            Weight {
                before,
                start: if is_free && self.recipe.fit.from_zero { from_nothing } else { before },
                step: if is_free { step } else { 0.0 },
                range,
            }
        };
        let fitted = self.recipe.base.setup().eval.hand_crafted().map(EvalWeights::to_numbers).unwrap_or_default();
        fitted.into_iter().zip(&self.owners).enumerate().map(weight).collect()
    }

    fn ready(&self, values: &[f32]) -> Result<Vec<f32>> {
        Ok(values.to_vec())
    }

    fn measure(&self, values: &Vec<f32>, (sample, _): Example<'_>) -> Metrics {
        self.loss(&parts(values, &sample.position.unpack(), &mut Recorder::default()), sample).0
    }

    fn learn(&self, values: &Vec<f32>, samples: &[Example<'_>], _: u64, gradient: &mut [f32]) -> Metrics {
        let mut total = Metrics::default();
        let mut recorder = Recorder::default();
        for &(sample, _) in samples {
            let parts @ Parts { middlegame, tapered, drawishness_index, share_left } =
                parts(values, &sample.position.unpack(), &mut recorder);
            let (metrics, slope) = self.loss(&parts, sample);
            total += metrics;
            gradient[drawishness_index] -= slope * tapered / DEAD_DRAW as f32;
            for &(index, count) in &recorder.0 {
                gradient[index] += slope * share_left * count * middlegame;
                gradient[index + 1] += slope * share_left * count * (1.0 - middlegame);
            }
        }
        total
    }

    fn add_prior(&self, values: &[f32], strength: f32, gradient: &mut [f32]) {
        for ((slope, value), _) in
            gradient.iter_mut().zip(values).zip(&self.owners).filter(|(_, owner)| TERMS[**owner].name != MATERIAL.name)
        {
            *slope += strength * SMALLNESS * value;
        }
    }

    fn gauges(&self, values: &[f32]) -> Vec<(String, f64)> {
        table_sizes(
            "eval.weights",
            &TERMS.iter().map(|term| term.name).collect::<Vec<_>>(),
            &self.recipe.selection.tables,
            &self.owners,
            values,
        )
    }

    fn finish(&self, values: &[f32], note: &str) -> Tuned {
        let numbers: Vec<i32> = values.iter().map(|&value| libm::roundf(value) as i32).collect();
        Tuned {
            weights: vec![("eval.weights", EvalWeights::layout().write(&numbers, note).into())],
            ..Tuned::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::Packed;
    use crate::chess::testing::{random_position, seeded};
    use crate::eval;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn the_tuner_scores_a_packed_position_as_the_engine_does(position in random_position()) {
            prop_assume!(!eval::is_a_hunt(&position));
            let model = eval::Model::load(&eval::EvalParams { evaluator: eval::EvaluatorName::HandWritten, ..Default::default() }).unwrap();
            let values: Vec<f32> = model.hand_crafted().unwrap().to_numbers().into_iter().map(|number| number as f32).collect();
            let found = parts(&values, &Packed::new(&position).unwrap().unpack(), &mut Recorder::default());
            let engine = model.evaluate(&position).raw() * position.turn().fold_wb(1, -1);
            prop_assert!((found.tapered * found.share_left - engine as f32).abs() < 3.0);
        }
    }
}
