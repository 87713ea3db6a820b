//! Fitting to data, by Adam on small batches. What is fitted is a [`Model`].

mod adam;
mod constants;
mod dataset;
mod evaluation;
mod marks;
#[cfg(test)]
mod tests;

use adam::Adam;
use dataset::{Dataset, Example};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::data::Sample;
use super::held_out::HeldOut;
use super::loss::{Metrics, mean, sum};
use super::method::Method;
use super::outcome::Path;
use super::{Folder, Recipe, TuneContext, Tuned};
use crate::chess::Position;
use crate::error::{Result, refuse};
use crate::io::{text, versioned};
use crate::random;
use crate::render::plot::{Chart, Point, Shape};

const CHECKPOINT: &str = "checkpoint.json";
const FORMAT: u32 = 1;
/// A batch is summed in pieces of this size and in their order, so the result does not depend on the number of cores.
const PIECE: usize = 256;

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

trait Model: Sync {
    /// The values, worked into the form in which samples are judged.
    type Ready: Sync;

    fn is_usable(&self, position: &Position, sample: &Sample) -> bool;
    fn weights(&self) -> Vec<Weight>;
    fn ready(&self, values: &[f32]) -> Result<Self::Ready>;
    fn measure(&self, ready: &Self::Ready, example: &Example) -> Metrics;

    /// Adds the gradient of the samples' total loss to `gradient`. `salt` changes from batch to batch.
    fn learn(&self, ready: &Self::Ready, samples: &[Example], salt: u64, gradient: &mut [f32]);

    /// Adds the gradient of whatever is believed before any data, with the weight of `strength` samples.
    fn add_prior(&self, _values: &[f32], _strength: f32, _gradient: &mut [f32]) {}

    /// The figures to follow through the fit, by name.
    fn gauges(&self, values: &[f32]) -> Vec<(String, f64)>;
    fn finish(&self, values: &[f32], note: &str) -> Tuned;
}

/// The fit at the end of an epoch.
#[derive(Serialize, Deserialize)]
struct Checkpoint {
    values: Vec<f32>,
    adam: Adam,
    /// Before the first epoch, and after each.
    history: Vec<Milestone>,
}

#[derive(Serialize, Deserialize)]
struct Milestone {
    training_loss: f64,
    held_out_loss: f64,
    gauges: Vec<(String, f64)>,
}

pub(super) fn run(recipe: &Recipe, folder: &Folder, context: &mut TuneContext<'_>) -> Result<Tuned> {
    match recipe.method {
        Method::FitEval => fit(&evaluation::Evaluation::new(recipe), recipe, folder, context),
        _ if recipe.selection.tables.is_empty() => fit(&constants::Constants::new(recipe), recipe, folder, context),
        _ => fit(&marks::Marks::new(recipe), recipe, folder, context),
    }
}

fn fit<M: Model>(model: &M, recipe: &Recipe, folder: &Folder, context: &mut TuneContext<'_>) -> Result<Tuned> {
    let mut data = Dataset::load(recipe, |position, sample| model.is_usable(position, sample), context)?;
    let threads = context.threads()?;
    let (settings, weights) = (&recipe.fit, model.weights());
    let milestone = |values: &[f32], data: &Dataset| -> Result<Milestone> {
        // As many of the training samples as are held out, which is enough to show overfitting.
        let some = &data.training[..data.training.len().min(data.held_out.iter().map(Vec::len).sum())];
        let [training, held_out] =
            [some.chunks(PIECE).collect::<Vec<_>>(), data.held_out.iter().map(Vec::as_slice).collect()]
                .map(|groups| threads.install(|| measure_groups(model, values, &groups)));
        Ok(Milestone {
            training_loss: mean(&training?).loss,
            held_out_loss: mean(&held_out?).loss,
            gauges: model.gauges(values),
        })
    };
    let mut state = match load_checkpoint(folder, weights.len())? {
        Some(state) => state,
        None => {
            let values: Vec<f32> = weights.iter().map(|weight| weight.start).collect();
            Checkpoint { history: vec![milestone(&values, &data)?], adam: Adam::new(values.len()), values }
        }
    };

    let batches = data.training.len().div_ceil(settings.batch) as u64;
    let total = batches * u64::from(settings.epochs);
    context.meter.begin("batches", state.adam.steps(), total);
    for epoch in 1..=settings.epochs as usize {
        // A resumed fit shuffles through the epochs that it has done, to come to the same order.
        data.training.shuffle(&mut random::generator(recipe.seed, epoch as u64));
        if epoch < state.history.len() {
            continue;
        }
        for batch in data.training.chunks(settings.batch) {
            context.cancel.check()?;
            let (ready, salt) = (model.ready(&state.values)?, random::derive(recipe.seed, state.adam.steps()));
            let mut gradient = threads.install(|| gradient_of(model, &ready, batch, salt, weights.len()));
            model.add_prior(
                &state.values,
                (settings.decay * batch.len() as f64 / data.training.len() as f64) as f32,
                &mut gradient,
            );
            // The rate falls along a cosine to nothing, so that the last steps only settle.
            let rate = settings.learning_rate
                * 0.5
                * (1.0 + libm::cos(std::f64::consts::PI * state.adam.steps() as f64 / total as f64));
            state.adam.step(&mut state.values, &gradient, &weights, rate as f32);
            context
                .meter
                .show(state.adam.steps(), &format!("held-out loss {:.5}", state.history[epoch - 1].held_out_loss));
        }
        state.history.push(milestone(&state.values, &data)?);
        folder.write(CHECKPOINT, &versioned::line(&state, FORMAT))?;
    }

    let sources: Vec<String> = recipe.data.iter().map(|source| source.in_words()).collect();
    let tuned = model.finish(
        &state.values,
        &format!("Fitted by `marchant tune`, method {}, to {}.", recipe.method, sources.join("; ")),
    );
    let before: Vec<f32> = weights.iter().map(|weight| weight.before).collect();
    let held_out = threads.install(|| compare(model, &before, &state.values, &data))?;
    Ok(Tuned {
        unit: "epochs",
        paths: paths(&state.history),
        charts: vec![losses(&state.history)],
        held_out: Some(held_out),
        ..tuned
    })
}

fn load_checkpoint(folder: &Folder, weights: usize) -> Result<Option<Checkpoint>> {
    let path = folder.file(CHECKPOINT);
    if !path.exists() {
        if folder.player_path().exists() {
            refuse!("{} is the result of an earlier fit; choose another --out", folder.player_path().display());
        }
        return Ok(None);
    }
    let state: Checkpoint = versioned::parse(&text::read_own(&path)?, "a fit's checkpoint", FORMAT)
        .map_err(|cause| cause.at(path.display()))?;
    if state.values.len() != weights || !state.adam.fits(weights) || state.history.is_empty() {
        refuse!("{} is of a fit with other terms; choose another --out to fit again", path.display());
    }
    Ok(Some(state))
}

fn gradient_of<M: Model>(model: &M, ready: &M::Ready, batch: &[Example], salt: u64, length: usize) -> Vec<f32> {
    let of_piece = |samples: &[Example]| {
        let mut gradient = vec![0.0; length];
        model.learn(ready, samples, salt, &mut gradient);
        gradient
    };
    let pieces: Vec<Vec<f32>> = batch.par_chunks(PIECE.max(batch.len() / 64)).map(of_piece).collect();
    let mut total = vec![0.0; length];
    pieces.iter().for_each(|piece| total.iter_mut().zip(piece).for_each(|(total, part)| *total += part));
    total
}

/// For each group of samples, their number and the sum of their metrics.
fn measure_groups<M: Model>(model: &M, values: &[f32], groups: &[&[Example]]) -> Result<Vec<(usize, Metrics)>> {
    let ready = model.ready(values)?;
    Ok(groups
        .par_iter()
        .map(|group| (group.len(), sum(group.iter().map(|sample| model.measure(&ready, sample)))))
        .collect())
}

fn compare<M: Model>(model: &M, before: &[f32], after: &[f32], data: &Dataset) -> Result<HeldOut> {
    let games: Vec<&[Example]> = data.held_out.iter().map(Vec::as_slice).collect();
    Ok(HeldOut::new(&measure_groups(model, before, &games)?, &measure_groups(model, after, &games)?))
}

fn paths(history: &[Milestone]) -> Vec<Path> {
    let path = |(index, (key, _)): (usize, &(String, f64))| Path {
        key: key.clone(),
        labels: Vec::new(),
        points: (0..)
            .zip(history)
            .filter_map(|(epoch, milestone)| Some((f64::from(epoch), milestone.gauges.get(index)?.1)))
            .collect(),
    };
    history[0].gauges.iter().enumerate().map(path).collect()
}

fn losses(history: &[Milestone]) -> Chart {
    let mut chart = Chart::new("Loss", "epochs", "mean loss", Shape::Line);
    let series = |loss: fn(&Milestone) -> f64| {
        (0..).zip(history).map(|(epoch, milestone)| Point::at(f64::from(epoch), loss(milestone))).collect()
    };
    chart.series = vec![
        ("training".to_owned(), series(|milestone| milestone.training_loss)),
        ("held out".to_owned(), series(|milestone| milestone.held_out_loss)),
    ];
    chart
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
