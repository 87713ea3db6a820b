//! Training one student on one feed, from its checkpoint to the last round.

use std::path::Path;
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::adam::Step;
use super::checkpoint::{self, Milestone, Record};
use super::feed::Feed;
use super::round::Round;
use super::student::{Student, Totals};
use crate::error::Result;
use crate::io::Cancel;
use crate::random;
use crate::tune::TuneContext;

/// About how many points the learning curves have.
const MILESTONES: u64 = 64;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);
/// The share of the run over which the rate first rises, while Adam learns the size of the slopes.
const WARM_UP: f64 = 0.01;

pub(super) struct Session<'a> {
    pub(super) feed: &'a Feed,
    pub(super) batch: usize,
    /// At the highest rate.
    pub(super) step: Step,
    pub(super) threads: &'a ThreadPool,
}

impl Session<'_> {
    /// `unit` is what the meter calls a position.
    pub(super) fn run(
        &self,
        student: &mut impl Student,
        record: &mut Record,
        path: &Path,
        unit: &str,
        context: &mut TuneContext<'_>,
    ) -> Result<()> {
        let (rounds, positions, cancel) = (self.feed.rounds(), self.feed.usable * self.feed.epochs(), context.cancel);
        let done = |record: &Record| (u128::from(positions) * u128::from(record.rounds) / u128::from(rounds)) as u64;
        let (mut round, held_out, mut saved) = (Round::default(), self.feed.held_out_round(), None::<Instant>);
        record.origins.clone_from(&self.feed.origins);
        if record.history.is_empty() {
            self.threads.install(|| self.pass_a_milestone(student, &held_out, record))?;
        }
        context.meter.begin(unit, done(record), positions);
        while record.rounds < rounds {
            let started = Instant::now();
            self.threads.install(|| self.feed.deal(record.rounds, &mut record.games, &mut round, cancel))?;
            let dealt = Instant::now();
            self.threads.install(|| self.learn(student, &round, record, cancel))?;
            record.seconds_on_data += (dealt - started).as_secs_f64();
            record.seconds += dealt.elapsed().as_secs_f64();
            record.rounds += 1;
            record.is_finished = record.rounds == rounds;
            if record.rounds.is_multiple_of(rounds.div_ceil(MILESTONES)) || record.is_finished {
                self.threads.install(|| self.pass_a_milestone(student, &held_out, record))?;
            }
            if record.is_finished || saved.is_none_or(|saved| saved.elapsed() > CHECKPOINT_INTERVAL) {
                checkpoint::save(path, record, student)?;
                saved = Some(Instant::now());
            }
            context
                .meter
                .show(done(record), &record.history.last().map(|own| in_words(own.held_out)).unwrap_or_default());
        }
        Ok(())
    }

    fn pass_a_milestone(&self, student: &mut impl Student, round: &Round, record: &mut Record) -> Result<()> {
        let (mut held_out, training) = (Totals::default(), std::mem::take(&mut record.recent));
        for batch in round.uses.chunks(self.batch) {
            held_out += student.measure(round, batch)?;
        }
        let epochs = record.rounds as f64 / self.feed.rounds_in_an_epoch as f64;
        record.history.push(Milestone {
            samples: record.samples,
            training,
            held_out,
            epochs,
            gauges: student.gauges(),
        });
        Ok(())
    }

    /// One round, in batches of about the schedule's size.
    fn learn(&self, student: &mut impl Student, round: &Round, record: &mut Record, cancel: &Cancel) -> Result<()> {
        let batches = round.uses.len().div_ceil(self.batch);
        for (index, batch) in round.uses.chunks(round.uses.len().div_ceil(batches.max(1)).max(1)).enumerate() {
            cancel.check()?;
            record.steps += 1;
            record.samples += batch.len() as u64;
            // The rate falls in a straight line to nothing, so that the last steps only settle.
            let progress = (record.rounds as f64 + (index as f64 + 0.5) / batches as f64) / self.feed.rounds() as f64;
            let rate = self.step.rate * (progress / WARM_UP).min(1.0 - progress) as f32;
            let seed = random::derive(self.feed.seed, record.steps);
            record.recent += student.learn(round, batch, Step { rate, ..self.step }, seed)?;
        }
        Ok(())
    }
}

fn in_words(held_out: Totals) -> String {
    let top_3 = held_out.of_moves().and_then(|moves| moves.top_3).map(|share| format!(", top 3 {:.1}%", 100.0 * share));
    let loss = held_out.of_scores().or(held_out.of_moves()).map_or(0.0, |metrics| metrics.loss);
    format!("held-out loss {loss:.5}{}", top_3.unwrap_or_default())
}
