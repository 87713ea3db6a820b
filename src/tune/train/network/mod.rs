//! The network as a student. A batch is cut into parts, each of which makes a [`pass`], and then every row that they used
//! takes its step in the [`descent`].

mod descent;
mod parameters;
mod pass;
mod tape;

use descent::Gradient;
use parameters::Parameters;
use pass::{Lesson, PART, Part, Scratch};
use rayon::prelude::*;
use tape::Tape;

use super::adam::Step;
use super::round::{Round, Use};
use super::student::{Student, Totals};
use crate::board::{HEADS, MESSAGE_ROWS, PIECE_ROWS, Weights};
use crate::cpu::{Bytes, dispatch};
use crate::error::Result;
use crate::nnue::Matrix;

/// The root mean square that the sums' slopes are scaled to before they are rounded to bytes. Most are 0 and a few are
/// very large, so this leaves room above.
const USUAL_SLOPE: f32 = 3.0;

pub(super) struct NetworkStudent {
    parameters: Parameters,
    /// What the parameters round to.
    network: Weights,
    result_weight: f64,
    marks_weight: f64,
    /// What the next batch's slopes are multiplied by, and the number of sums that have been learned from.
    running: [f32; 2],
    parts: Vec<Part>,
    tapes: Vec<Tape<u32>>,
    slopes: Matrix<Bytes>,
}

impl NetworkStudent {
    /// It goes on from `earlier`, if there is one, which must be no wider.
    pub(super) fn new(
        width: usize,
        has_messages: bool,
        earlier: Option<&Weights>,
        [result_weight, marks_weight]: [f64; 2],
        seed: u64,
    ) -> Self {
        let mut parameters = Parameters::random(width, has_messages, seed);
        earlier.into_iter().for_each(|network| parameters.adopt(network));
        let (network, slopes) = (parameters.rounded(), Matrix::zeros(0, width));
        Self {
            parameters,
            network,
            result_weight,
            marks_weight,
            running: [1000.0, 0.0],
            parts: Vec::new(),
            tapes: Vec::new(),
            slopes,
        }
    }

    /// The network as its file is to have it.
    pub(super) fn finished(&self) -> Weights {
        self.parameters.compact(self.running[1])
    }

    /// Cuts a batch into parts, runs them, and gives how many there are.
    fn run(&mut self, round: &Round, batch: &[Use], seed: u64) -> usize {
        let (mut open, mut count) = ([usize::MAX; HEADS + 1], 0);
        for own in batch {
            let place = &mut open[own.head().unwrap_or(HEADS)];
            if self.parts.get(*place).is_none_or(|part| part.samples.len() == PART) {
                (*place, count) = (count, count + 1);
                self.parts.resize_with(count.max(self.parts.len()), Part::default);
                let part = &mut self.parts[*place];
                (part.head, part.first_sum) = (own.head(), (2 * PART * *place) as u32);
                part.samples.clear();
            }
            self.parts[*place].samples.push(own.index() as u32);
        }
        let (width, length) = (self.parameters.width(), 2 * PART * self.slopes.row_length());
        if self.slopes.blocks().len() < count * length {
            self.slopes = Matrix::zeros(2 * PART * (count + HEADS), width);
        }
        let (network, parameters, result_weight) = (&self.network, &self.parameters, self.result_weight);
        let move_weight = (self.marks_weight * round.scores_for_a_move()) as f32;
        let lesson = Lesson { network, parameters, result_weight, move_weight, slope_scale: self.running[0], seed };
        let parts = self.parts[..count].par_iter_mut().zip(self.slopes.blocks_mut().par_chunks_mut(length));
        parts.for_each_init(
            || Scratch::new(width),
            |scratch, (part, slopes)| dispatch!(|simd| part.run(simd, lesson, &round.samples, slopes, scratch)),
        );
        count
    }

    fn totals(&self, parts: usize) -> Totals {
        let mut totals = Totals::default();
        self.parts[..parts].iter().for_each(|part| totals.add(part.head.is_none(), part.samples.len(), part.metrics));
        totals
    }
}

impl Student for NetworkStudent {
    fn measure(&mut self, round: &Round, batch: &[Use]) -> Result<Totals> {
        let parts = self.run(round, batch, 0);
        Ok(self.totals(parts))
    }

    fn learn(&mut self, round: &Round, batch: &[Use], step: Step, seed: u64) -> Result<Totals> {
        let count = self.run(round, batch, seed);
        let (parts, shards) = (&self.parts[..count], rayon::current_num_threads().min(count));
        self.tapes.resize_with(shards, Tape::default);
        self.tapes.par_iter_mut().enumerate().for_each(|(shard, tape)| {
            let entries = parts[shard..].iter().step_by(shards).flat_map(Part::inputs);
            tape.sort(Weights::BUCKETS * PIECE_ROWS + 1 + MESSAGE_ROWS, entries);
        });
        let [slope_scale, sums] = &mut self.running;
        Gradient { parts, inputs: &self.tapes, slopes: &self.slopes, slope_scale: *slope_scale }.descend(
            &mut self.parameters,
            &mut self.network,
            step,
        );
        let squares: f32 = parts.iter().map(|part| part.squares).sum();
        *slope_scale = USUAL_SLOPE / ((squares / (2 * batch.len() * self.parameters.width()) as f32).sqrt() + 1e-12);
        *sums += 2.0 * batch.len() as f32;
        Ok(self.totals(count))
    }

    fn state(&mut self) -> Vec<&mut [f32]> {
        self.parameters.state().chain([&mut self.running[..]]).collect()
    }

    fn resume(&mut self) {
        self.network = self.parameters.rounded();
    }
}
