//! Fitting the learned marks to best moves, by softmax regression.

use super::{Example, Fittable, Metrics, Recipe, Tuned, Weight, table_sizes};
use crate::chess::{AttackMap, Move};
use crate::error::Result;
use crate::formats::weights::LARGEST_WEIGHT;
use crate::marks::learned::{Learned, LearnedWeights, TERMS};
use crate::marks::{Direct, Mark, Query, Slots};
use crate::random;
use crate::tune::loss;

/// The weights are fitted in natural units, in which a step is a tenth.
const STEP: f32 = 0.1;
/// With a `decay` of 1: the belief that a weight is near zero, and near its fellows in the other stages.
const SMALLNESS: f32 = 1.0;
const SAMENESS: f32 = 8.0;

pub(super) struct Marks<'a> {
    recipe: &'a Recipe,
    /// The base's objective weights and term factors, by which each weight is multiplied in play.
    factors: Vec<f32>,
    owners: Vec<usize>,
}

impl<'a> Marks<'a> {
    pub(super) fn new(recipe: &'a Recipe) -> Self {
        let factors = Learned::factors(&recipe.base.params().marks).into_iter().map(|factor| factor as f32).collect();
        Self { recipe, factors, owners: Learned::owners() }
    }

    /// Records a sample's moves, and gives their marks and the index of the best.
    fn judge(
        &self,
        weights: &[f32],
        (sample, past): Example<'_>,
        last_move: Option<Move>,
        recorder: &mut Slots,
    ) -> (Vec<f32>, usize) {
        let position = sample.position.unpack();
        let moves = position.legal_moves();
        recorder.clear();
        Direct::default().judge(
            self.recipe.base.rulebook(),
            Query {
                position: &position,
                attacks: &AttackMap::of(&position),
                sums: None,
                last_move,
                past,
                moves: &moves,
            },
            recorder,
        );
        let fitted = |index: usize| recorder.of(index).map(|slot| weights[slot]).sum::<f32>();
        let marks = (0..moves.len()).map(|index| fitted(index) + recorder.fixed(index).natural() as f32).collect();
        (marks, moves.iter().position(|&mv| Some(mv) == sample.best).unwrap_or(0))
    }
}

impl Fittable for Marks<'_> {
    /// The weights with their factors multiplied in.
    type Ready = Vec<f32>;

    fn weights(&self) -> Vec<Weight> {
        let (fitted, largest) = (
            self.recipe.base.rulebook().learned().map_or(&[][..], |weights| &weights.fitted),
            Mark(LARGEST_WEIGHT).natural() as f32,
        );
        let weight = |((&weight, &owner), &factor): ((&i32, &usize), &f32)| {
            let (before, is_free) = (
                Mark(weight).natural() as f32,
                factor > 0.0 && self.recipe.selection.tables.contains(&TERMS[owner].name),
            );
            Weight {
                before,
                start: if is_free && self.recipe.fit.from_zero { 0.0 } else { before },
                step: if is_free { STEP } else { 0.0 },
                range: (-largest, largest),
            }
        };
        fitted.iter().zip(&self.owners).zip(&self.factors).map(weight).collect()
    }

    fn ready(&self, values: &[f32]) -> Result<Vec<f32>> {
        Ok(values.iter().zip(&self.factors).map(|(value, factor)| value * factor).collect())
    }

    fn measure(&self, weights: &Vec<f32>, example: Example<'_>) -> Metrics {
        let (mut marks, best) = self.judge(weights, example, example.0.last_move, &mut Slots::default());
        loss::of_marks_and_slopes(&mut marks, best)
    }

    fn learn(&self, weights: &Vec<f32>, samples: &[Example<'_>], seed: u64, gradient: &mut [f32]) -> Metrics {
        let mut total = Metrics::default();
        let mut recorder = Slots::default();
        for (index, &example) in (0..).zip(samples) {
            // A bare FEN has no last move, so the marks must do without it too.
            let last_move = example.0.last_move.filter(|_| !random::derive(seed, index).is_multiple_of(3));
            let (mut marks, best) = self.judge(weights, example, last_move, &mut recorder);
            total += loss::of_marks_and_slopes(&mut marks, best);
            for (index, slope) in marks.into_iter().enumerate() {
                recorder.of(index).for_each(|slot| gradient[slot] += slope);
            }
        }
        gradient.iter_mut().zip(&self.factors).for_each(|(slope, factor)| *slope *= factor);
        total
    }

    fn add_prior(&self, values: &[f32], strength: f32, gradient: &mut [f32]) {
        for fellows in Learned::across_stages() {
            let mean = fellows.iter().map(|&index| values[index]).sum::<f32>() / fellows.len() as f32;
            fellows.into_iter().for_each(|index| {
                gradient[index] += strength * (SMALLNESS * values[index] + SAMENESS * (values[index] - mean))
            });
        }
    }

    fn gauges(&self, values: &[f32]) -> Vec<(String, f64)> {
        table_sizes(
            "marks.weights",
            &TERMS.iter().map(|term| term.name).collect::<Vec<_>>(),
            &self.recipe.selection.tables,
            &self.owners,
            values,
        )
    }

    fn finish(&self, values: &[f32], note: &str) -> Tuned {
        let weights: Vec<i32> = values.iter().map(|&value| Mark::from_natural(value.into()).0).collect();
        Tuned { weights: vec![("marks.weights", LearnedWeights::to_file(weights, note).into())], ..Tuned::default() }
    }
}
