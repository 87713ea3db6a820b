//! Training one network on one stream, from its checkpoint to the last round.

use std::path::Path;
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::batch::Batch;
use super::checkpoint::{Checkpoint, Milestone};
use super::floats::Step;
use super::model::Model;
use super::stream::Stream;
use crate::error::Result;
use crate::io::Cancel;
use crate::random;
use crate::tune::TuneContext;
use crate::tune::data::Sample;
use crate::tune::loss::{self, Metrics};
use crate::tune::tables::Schedule;

/// About how many points the learning curves have.
const MILESTONES: u64 = 40;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);
/// The share of the run over which the rate first rises, while Adam learns the size of the slopes.
const WARM_UP: f64 = 0.01;

pub(super) struct Session<'a, M> {
    pub(super) model: &'a M,
    pub(super) schedule: &'a Schedule,
    pub(super) stream: &'a Stream,
    pub(super) seed: u64,
    pub(super) threads: &'a ThreadPool,
}

impl<M: Model> Session<'_, M> {
    fn rounds(&self) -> u64 {
        self.stream.rounds_in_an_epoch() * self.schedule.epochs
    }

    /// `unit` is what the meter calls a position.
    pub(super) fn run(
        &self,
        state: &mut Checkpoint,
        path: &Path,
        unit: &str,
        context: &mut TuneContext<'_>,
    ) -> Result<()> {
        let (rounds, positions, cancel) = (self.rounds(), self.stream.positions * self.schedule.epochs, context.cancel);
        let done =
            |state: &Checkpoint| (u128::from(positions) * u128::from(state.record.rounds) / u128::from(rounds)) as u64;
        let (mut batch, mut samples, mut saved) = (Batch::new(), Vec::new(), Instant::now());
        context.meter.begin(unit, done(state), positions);
        while state.record.rounds < rounds {
            let started = Instant::now();
            self.threads.install(|| {
                self.stream.round(state.record.rounds, &mut samples)?;
                self.learn_from(&samples, state, &mut batch, cancel)
            })?;
            state.record.rounds += 1;
            state.record.seconds += started.elapsed().as_secs_f64();
            state.record.is_finished = state.record.rounds == rounds;
            let is_due = state.record.rounds.is_multiple_of(rounds.div_ceil(MILESTONES)) || state.record.is_finished;
            if is_due && state.record.recent.0 > 0 {
                self.threads.install(|| self.pass_a_milestone(state, &mut batch));
            }
            if is_due || saved.elapsed() > CHECKPOINT_INTERVAL {
                state.save(path)?;
                saved = Instant::now();
            }
            let latest = state.record.history.last().map(|milestone| in_words(milestone.held_out));
            context.meter.show(done(state), &latest.unwrap_or_default());
        }
        Ok(())
    }

    /// One round, in batches of about the schedule's size.
    fn learn_from(
        &self,
        samples: &[Sample],
        state: &mut Checkpoint,
        batch: &mut Batch<M>,
        cancel: &Cancel,
    ) -> Result<()> {
        let (Checkpoint { record, parameters, moments }, batches) =
            (state, samples.len().div_ceil(self.schedule.batch));
        for (index, samples) in samples.chunks(samples.len().div_ceil(batches.max(1)).max(1)).enumerate() {
            cancel.check()?;
            record.steps += 1;
            record.samples += samples.len() as u64;
            let metrics = batch.run(self.model, parameters, samples, Some(random::derive(self.seed, record.steps)));
            record.recent = (record.recent.0 + samples.len(), loss::sum([record.recent.1, metrics].into_iter()));
            // The rate falls in a straight line to nothing, so that the last steps only settle.
            let progress = (record.rounds as f64 + (index as f64 + 0.5) / batches as f64) / self.rounds() as f64;
            let rate = self.schedule.learning_rate * (progress / WARM_UP).min(1.0 - progress);
            batch.descend(parameters, moments, Step::new(record.steps, rate, self.schedule.decay));
        }
        Ok(())
    }

    fn pass_a_milestone(&self, Checkpoint { record, parameters, .. }: &mut Checkpoint, batch: &mut Batch<M>) {
        let held_out = self.stream.held_out.concat();
        let measure = |samples: &[Sample]| (samples.len(), batch.run(self.model, parameters, samples, None));
        let held_out = loss::mean(&held_out.chunks(self.schedule.batch).map(measure).collect::<Vec<_>>());
        let training = loss::mean(&[std::mem::take(&mut record.recent)]);
        record.history.push(Milestone { samples: record.samples, training, held_out });
    }
}

fn in_words(held_out: Metrics) -> String {
    let top_3 = held_out.top_3.map(|share| format!(", top 3 {:.1}%", 100.0 * share));
    format!("held-out loss {:.5}{}", held_out.loss, top_3.unwrap_or_default())
}
