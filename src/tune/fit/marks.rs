//! Fitting the learned marks to best moves, by softmax regression.

use super::{Metrics, Model, Recipe, Sample, Tuned, Weight, table_sizes};
use crate::chess::{AttackMap, Move, Position};
use crate::error::Result;
use crate::formats::weights::LARGEST_WEIGHT;
use crate::lab::suite::chance_in_top;
use crate::marks::learned::{Learned, LearnedWeights, TERMS};
use crate::marks::{Direct, Mark, Query, Sink};
use crate::random;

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

/// Records which weights each move's mark is the sum of.
#[derive(Default)]
struct Recorder {
    slots: Vec<u32>,
    /// Where the slots of the current piece or move begin.
    start: usize,
    shared: (usize, usize),
    /// For each move: the range of its piece's slots, and of its own.
    moves: Vec<[(usize, usize); 2]>,
}

impl Sink for Recorder {
    fn add(&mut self, _: usize, _: Mark) {}

    #[inline(always)]
    fn weigh(&mut self, _: usize, slot: usize, _: Mark) {
        self.slots.push(slot as u32);
    }

    fn open_piece(&mut self) {}

    fn share(&mut self) {
        self.shared = (std::mem::replace(&mut self.start, self.slots.len()), self.slots.len());
    }

    fn close(&mut self) {
        self.moves.push([self.shared, (std::mem::replace(&mut self.start, self.slots.len()), self.slots.len())]);
    }
}

impl Recorder {
    fn slots_of(&self, index: usize) -> impl Iterator<Item = usize> {
        self.moves[index].into_iter().flat_map(|(start, end)| &self.slots[start..end]).map(|&slot| slot as usize)
    }
}

/// Whether there is a best move to learn, and another to prefer it to.
pub(super) fn has_a_choice(position: &Position, sample: &Sample) -> bool {
    sample.best.is_some() && position.legal_moves().len() > 1
}

/// How well marks in natural units predict the move at index `best`.
pub(super) fn measure(marks: &[f32], best: usize) -> Metrics {
    let top = marks.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = marks.iter().map(|mark| libm::expf(mark - top)).sum();
    let (above, tied) = (
        marks.iter().filter(|&&mark| mark > marks[best]).count(),
        marks.iter().filter(|&&mark| mark == marks[best]).count(),
    );
    Metrics { loss: f64::from(libm::logf(total) + top - marks[best]), top_3: Some(chance_in_top(3, above, tied, 1)) }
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
        sample: &Sample,
        last_move: Option<Move>,
        recorder: &mut Recorder,
    ) -> (Vec<f32>, usize) {
        let position = sample.position.unpack();
        let moves = position.legal_moves();
        recorder.slots.clear();
        recorder.moves.clear();
        recorder.start = 0;
        Direct::default().judge::<false>(
            self.recipe.base.rulebook(),
            Query { position: &position, attacks: &AttackMap::of(&position), last_move, moves: &moves },
            recorder,
        );
        let marks = (0..moves.len()).map(|index| recorder.slots_of(index).map(|slot| weights[slot]).sum()).collect();
        (marks, moves.iter().position(|&mv| Some(mv) == sample.best).unwrap_or(0))
    }
}

impl Model for Marks<'_> {
    /// The weights with their factors multiplied in.
    type Ready = Vec<f32>;

    fn is_usable(&self, position: &Position, sample: &Sample) -> bool {
        has_a_choice(position, sample)
    }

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

    fn measure(&self, weights: &Vec<f32>, sample: &Sample) -> Metrics {
        let (marks, best) = self.judge(weights, sample, sample.last_move, &mut Recorder::default());
        measure(&marks, best)
    }

    fn learn(&self, weights: &Vec<f32>, samples: &[Sample], salt: u64, gradient: &mut [f32]) {
        let mut recorder = Recorder::default();
        for (index, sample) in (0..).zip(samples) {
            // A bare FEN has no last move, so the marks must do without it too.
            let last_move = sample.last_move.filter(|_| !random::derive(salt, index).is_multiple_of(3));
            let (mut odds, best) = self.judge(weights, sample, last_move, &mut recorder);
            let top = odds.iter().copied().fold(f32::MIN, f32::max);
            odds.iter_mut().for_each(|mark| *mark = libm::expf(*mark - top));
            let total: f32 = odds.iter().sum();
            for (index, odds) in odds.into_iter().enumerate() {
                let excess = odds / total - f32::from(u8::from(index == best));
                recorder.slots_of(index).for_each(|slot| gradient[slot] += excess);
            }
        }
        gradient.iter_mut().zip(&self.factors).for_each(|(slope, factor)| *slope *= factor);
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
        Tuned { weights: Some(("marks.weights", LearnedWeights::to_file(weights, note).into())), ..Tuned::default() }
    }
}
