//! Tuning: a recipe goes in, and a player comes out, with a check of whether it is any better.

mod check;
mod context;
mod data;
mod folder;
mod held_out;
mod loss;
mod method;
mod outcome;
mod page;
mod recipe;
pub(crate) mod recipes;
mod selection;
mod spsa;
mod sweep;
mod tables;
mod train;

use std::path::Path;

pub(crate) use context::TuneContext;
pub(crate) use data::Gathered;
use folder::Folder;
use method::Method;
pub(crate) use outcome::Outcome;
use outcome::Tuned;
pub(crate) use recipe::Recipe;

use crate::error::{Result, refuse};
use crate::io::Shard;

/// Runs a recipe into the folder at `path`, or takes up the run that is there.
pub(crate) fn run(recipe: &Recipe, path: &Path, context: &mut TuneContext<'_>) -> Result<Outcome> {
    // Before the folder is made, so that it does not hold a recipe that has to be changed.
    if !matches!(recipe.method, Method::FitMarks | Method::TrainMarks) {
        recipe.data.iter().try_for_each(|source| source.check_labels(context.cancel))?;
    }
    let folder = Folder::open(path, recipe)?;
    let tuned = match recipe.method {
        Method::Sweep => sweep::run(recipe, &folder, context)?,
        Method::Spsa => spsa::run(recipe, &folder, context)?,
        Method::FitMarks | Method::FitEval => train::fit::run(recipe, &folder, context)?,
        Method::Train | Method::TrainMarks | Method::TrainEval => train::generations::run(recipe, &folder, context)?,
    };
    let player = folder.save_player(recipe, &tuned)?;
    let played = if tuned.is_a_change(recipe) { check::play(recipe, &player, &folder, context)? } else { None };
    let outcome = Outcome::new(recipe, tuned, &player, played, &folder);
    outcome.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    folder.save_report(&outcome).map(|()| outcome)
}

/// Has the recipe's teachers play a shard's part of the games that the cache lacks, and trains nothing.
pub(crate) fn gather(recipe: &Recipe, shard: Shard, context: &mut TuneContext<'_>) -> Result<Vec<Gathered>> {
    let files: Vec<Gathered> =
        recipe.data.iter().filter_map(|source| source.gather(shard, context).transpose()).collect::<Result<_>>()?;
    if files.is_empty() {
        refuse!("there is nothing to gather: the recipe has no [[data]] table with a `teacher`");
    }
    Ok(files)
}
