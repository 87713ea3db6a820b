//! Fitting weights or parameters to data. What is fitted is a [`Fittable`].

mod constants;
mod evaluation;
mod marks;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use super::adam::{Scalars, Step};
use super::feed::{Feed, Syllabus};
use super::round::{Round, Use};
use super::session::Session;
use super::student::{Student, Totals};
use super::{checkpoint, curves};
use crate::error::Result;
use crate::marks::Past;
use crate::tune::data::Sample;
use crate::tune::held_out::HeldOut;
use crate::tune::loss::{self, Metrics};
use crate::tune::method::Method;
use crate::tune::{Folder, Recipe, TuneContext, Tuned};

/// A batch is summed in parts of this size and in their order, so the result does not depend on the number of cores.
const PART: usize = 256;
/// A slope, for a whole step of its weight, that is too slight to act on in full.
const FAINT_SLOPE: f32 = 1e-4;

/// One number that is fitted.
#[derive(Debug, Clone, Copy)]
struct Weight {
    /// The base player's value, and the one that the fit starts from.
    before: f32,
    start: f32,
    /// A change that matters. Zero keeps it fixed.
    step: f32,
    range: (f32, f32),
}

/// A sample, with how its position came about.
type Example<'a> = (&'a Sample, Past<'a>);

trait Fittable: Sync {
    /// The values, worked into the form in which samples are judged.
    type Ready: Sync;

    fn weights(&self) -> Vec<Weight>;
    fn ready(&self, values: &[f32]) -> Result<Self::Ready>;
    fn measure(&self, ready: &Self::Ready, example: Example<'_>) -> Metrics;

    /// Adds the gradient of the samples' total loss to `gradient`. `seed` changes from batch to batch.
    fn learn(&self, ready: &Self::Ready, samples: &[Example<'_>], seed: u64, gradient: &mut [f32]) -> Metrics;

    /// Adds the gradient of whatever is believed before any data, with the weight of `strength` samples.
    fn add_prior(&self, _values: &[f32], _strength: f32, _gradient: &mut [f32]) {}

    /// The figures to follow through the fit, by name.
    fn gauges(&self, values: &[f32]) -> Vec<(String, f64)>;
    fn finish(&self, values: &[f32], note: &str) -> Tuned;
}

struct Fit<'a, F> {
    subject: &'a F,
    feed: &'a Feed,
    weights: Vec<Weight>,
    /// How many of its steps each weight is from its start.
    moved: Scalars,
    /// The prior's strength for each sample.
    prior: f32,
}

pub(in crate::tune) fn run(recipe: &Recipe, folder: &Folder, context: &mut TuneContext<'_>) -> Result<Tuned> {
    match recipe.method {
        Method::FitEval => fit(&evaluation::Evaluation::new(recipe), recipe, folder, context),
        _ if recipe.selection.tables.is_empty() => fit(&constants::Constants::new(recipe), recipe, folder, context),
        _ => fit(&marks::Marks::new(recipe), recipe, folder, context),
    }
}

fn fit<F: Fittable>(subject: &F, recipe: &Recipe, folder: &Folder, context: &mut TuneContext<'_>) -> Result<Tuned> {
    let (settings, threads, folder) = (&recipe.fit, context.threads()?, folder.file("train"));
    // A parameter that is fitted may be the first to set a piece apart.
    let starts: Vec<_> = recipe.selection.knobs.iter().map(|knob| knob.setting(knob.start)).collect();
    let (player, is_of_marks) = (recipe.base.with(&starts)?, recipe.method == Method::FitMarks);
    let syllabus = Syllabus {
        epochs: [!is_of_marks, is_of_marks].map(|is_learned| u64::from(is_learned) * settings.epochs),
        held_out: settings.held_out,
        rulebook: Some(&**player.rulebook()).filter(|own| is_of_marks && own.reads_the_past()),
        seed: recipe.seed,
    };
    let (feed, weights) = (Feed::open(&recipe.data, syllabus, &folder, &threads, context)?, subject.weights());
    let (moved, prior) = (Scalars::new(vec![0.0; weights.len()]), (settings.decay / feed.usable as f64) as f32);
    let (mut student, path) = (Fit { subject, feed: &feed, weights, moved, prior }, folder.join("fit.checkpoint"));
    let mut record = checkpoint::load(&path, &mut student)?;
    let step = Step { rate: settings.learning_rate as f32, decay: 0.0, floor: FAINT_SLOPE };
    Session { feed: &feed, batch: settings.batch, step, threads: &threads }.run(
        &mut student,
        &mut record,
        &path,
        "positions",
        context,
    )?;

    let values = student.values();
    let note = format!("Fitted by `marchant tune`, method {}, to {}.", recipe.method, record.origins.join("; "));
    let before: Vec<f32> = student.weights.iter().map(|weight| weight.before).collect();
    let ready = [subject.ready(&before)?, subject.ready(&values)?];
    let measure = |which: usize, sample: &Sample| Some(subject.measure(&ready[which], (sample, feed.past(sample))));
    let held_out = threads.install(|| HeldOut::of(&feed.held_out, measure));
    let (charts, paths) = (curves::charts(["Loss"; 2], &record.history), curves::gauges(&record.history));
    Ok(Tuned { unit: "epochs", charts, paths, held_out, ..subject.finish(&values, &note) })
}

impl<F: Fittable> Fit<'_, F> {
    fn values(&self) -> Vec<f32> {
        self.weights.iter().zip(&self.moved.weights).map(|(weight, steps)| weight.start + weight.step * steps).collect()
    }

    /// What `work` makes of each part of a batch, in order.
    fn by_parts<T: Send>(&self, round: &Round, batch: &[Use], work: impl Fn(&[Example<'_>]) -> T + Sync) -> Vec<T> {
        let examples: Vec<Example<'_>> = batch
            .iter()
            .map(|own| &round.samples[own.index()])
            .map(|sample| (sample, self.feed.past(sample)))
            .collect();
        examples.par_chunks(PART.max(batch.len() / 64)).map(&work).collect()
    }
}

fn totals(batch: &[Use], parts: impl Iterator<Item = Metrics>) -> Totals {
    let mut totals = Totals::default();
    totals.add(batch[0].head().is_none(), batch.len(), loss::sum(parts));
    totals
}

impl<F: Fittable> Student for Fit<'_, F> {
    fn measure(&mut self, round: &Round, batch: &[Use]) -> Result<Totals> {
        let ready = self.subject.ready(&self.values())?;
        let of_part =
            |part: &[Example<'_>]| loss::sum(part.iter().map(|&example| self.subject.measure(&ready, example)));
        Ok(totals(batch, self.by_parts(round, batch, of_part).into_iter()))
    }

    fn learn(&mut self, round: &Round, batch: &[Use], step: Step, seed: u64) -> Result<Totals> {
        let values = self.values();
        let (ready, mut slopes) = (self.subject.ready(&values)?, vec![0.0; values.len()]);
        let parts = self.by_parts(round, batch, |part| {
            let mut gradient = vec![0.0; values.len()];
            (self.subject.learn(&ready, part, seed, &mut gradient), gradient)
        });
        parts.iter().for_each(|(_, part)| slopes.iter_mut().zip(part).for_each(|(total, slope)| *total += slope));
        self.subject.add_prior(&values, self.prior * batch.len() as f32, &mut slopes);
        slopes.iter_mut().zip(&self.weights).for_each(|(slope, weight)| *slope *= weight.step);
        self.moved.step(&slopes, step, f32::MAX);
        for (steps, &Weight { start, step, range: (min, max), .. }) in self.moved.weights.iter_mut().zip(&self.weights)
        {
            *steps = if step > 0.0 { steps.clamp((min - start) / step, (max - start) / step) } else { 0.0 };
        }
        Ok(totals(batch, parts.into_iter().map(|(metrics, _)| metrics)))
    }

    fn gauges(&self) -> Vec<(String, f64)> {
        self.subject.gauges(&self.values())
    }

    fn state(&mut self) -> Vec<&mut [f32]> {
        self.moved.state().into()
    }
}

/// The root mean square of each chosen table of weights. `owners` gives each value's table.
fn table_sizes(file: &str, names: &[&str], chosen: &[&str], owners: &[usize], values: &[f32]) -> Vec<(String, f64)> {
    let mut sums = vec![(0.0, 0.0); names.len()];
    for (&owner, &value) in owners.iter().zip(values) {
        sums[owner] = (sums[owner].0 + f64::from(value) * f64::from(value), sums[owner].1 + 1.0);
    }
    names
        .iter()
        .zip(sums)
        .filter(|(name, _)| chosen.contains(name))
        .map(|(name, (squares, count))| (format!("{file}.{name}"), (squares / count).sqrt()))
        .collect()
}
