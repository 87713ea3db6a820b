//! One step of training, on all cores.
//!
//! First each piece of the batch is run forwards and noted on a tape of its own. Then each row that was touched
//! gathers its gradient from the tapes, in their order, and takes its step. No sum depends on which thread made it, so
//! the network is the same for any number of jobs.

use rayon::prelude::*;

use super::floats::{self, Scaled, Step, Tile};
use super::model::{Model, Tape};
use super::parameters::{Parameters, floats, floats_mut};
use crate::random;
use crate::tune::data::Sample;
use crate::tune::loss::{self, Metrics};

const PIECE: usize = 256;

/// Adam's running mean and mean square of each weight's slope.
pub(super) struct Moments {
    pub(super) rows: Vec<[Tile; 2]>,
    pub(super) scalars: Vec<[Tile; 2]>,
}

impl Moments {
    pub(super) fn new(parameters: &Parameters) -> Self {
        Self {
            rows: vec![[Tile::ZERO; 2]; parameters.rows.len()],
            scalars: vec![[Tile::ZERO; 2]; parameters.scalars.len()],
        }
    }
}

/// The gradient of the latest batch.
pub(super) struct Batch<M: Model> {
    vectors: Vec<Tile>,
    pieces: Vec<(Tape, M::Scratch)>,
}

impl<M: Model> Batch<M> {
    pub(super) fn new() -> Self {
        Self { vectors: Vec::new(), pieces: Vec::new() }
    }

    /// Runs the samples, and gives the sum of their metrics. `seed` is `None` unless they are being trained on.
    pub(super) fn run(&mut self, model: &M, parameters: &Parameters, samples: &[Sample], seed: Option<u64>) -> Metrics {
        let per_sample = M::VECTORS * parameters.length;
        self.vectors.resize(self.vectors.len().max(samples.len() * per_sample), Tile::ZERO);
        self.pieces.resize_with(samples.len().div_ceil(PIECE), Default::default);
        let pieces = (samples.par_chunks(PIECE), self.vectors.par_chunks_mut(PIECE * per_sample), &mut self.pieces);
        let totals: Vec<Metrics> = (pieces.into_par_iter().enumerate())
            .map(|(piece, (samples, vectors, (tape, scratch)))| {
                tape.clear(parameters);
                let numbered = (piece * PIECE..).zip(samples).zip(vectors.chunks_mut(per_sample));
                let total = loss::sum(numbered.map(|((number, sample), vectors)| {
                    tape.first_vector = (number * M::VECTORS) as u32;
                    let luck = seed.map(|seed| random::derive(seed, number as u64));
                    model.learn(parameters, (sample, luck), vectors, tape, scratch)
                }));
                tape.sort();
                total
            })
            .collect();
        loss::sum(totals.into_iter())
    }

    /// Moves the weights against the gradient. A row that no sample touched is left alone.
    pub(super) fn descend(&self, parameters: &mut Parameters, moments: &mut Moments, step: Step) {
        let (architecture, length) = (parameters.architecture, parameters.length);
        let (vectors, tapes): (_, Vec<&Tape>) = (&self.vectors, self.pieces.iter().map(|(tape, _)| tape).collect());
        let rows = parameters.rows.par_chunks_mut(length).zip(moments.rows.par_chunks_mut(length)).enumerate();
        rows.with_min_len(8).for_each_init(
            || (vec![Tile::ZERO; length], Vec::new()),
            |(gradient, terms), (row, (weights, moments))| {
                if gradient_of_row(row, &tapes, vectors, gradient, terms) {
                    let section =
                        if row < architecture.inputs.count { architecture.inputs } else { architecture.outputs };
                    floats::adam(weights, moments, gradient, step, section.largest());
                }
            },
        );
        let gradient = self.gradient_of_scalars(parameters);
        floats::adam(&mut parameters.scalars, &mut moments.scalars, &gradient, step, architecture.scalars.largest());
    }

    fn gradient_of_scalars(&self, parameters: &Parameters) -> Vec<Tile> {
        let mut gradient = vec![Tile::ZERO; parameters.scalars.len()];
        for (tape, _) in &self.pieces {
            floats_mut(&mut gradient).zip(floats(&tape.scalars)).for_each(|(total, part)| *total += part);
        }
        gradient
    }

    /// All of it, in the shape of the parameters.
    #[cfg(test)]
    pub(super) fn gradient(&self, parameters: &Parameters) -> Parameters {
        let mut gradient = Parameters { scalars: self.gradient_of_scalars(parameters), ..parameters.clone() };
        let tapes: Vec<&Tape> = self.pieces.iter().map(|(tape, _)| tape).collect();
        for (row, slopes) in gradient.rows.chunks_mut(parameters.length).enumerate() {
            gradient_of_row(row, &tapes, &self.vectors, slopes, &mut Vec::new());
        }
        gradient
    }
}

/// Sets `gradient`, and says whether any sample touched the row.
fn gradient_of_row(
    row: usize,
    tapes: &[&Tape],
    vectors: &[Tile],
    gradient: &mut [Tile],
    terms: &mut Vec<Scaled>,
) -> bool {
    terms.clear();
    tapes.iter().for_each(|tape| terms.extend_from_slice(tape.of_row(row)));
    floats::combine(gradient, vectors, terms);
    !terms.is_empty()
}
