//! The closing match of a tuning run, which is an ordinary run in a folder of its own.

use std::path::PathBuf;

use super::tables::Check;
use super::{Folder, Recipe, TuneContext};
use crate::arena::Limit;
use crate::config::{Entrant, Player};
use crate::error::Result;
use crate::io::digest;
use crate::lab::compare::{RunFolder, Series};
use crate::lab::report::Summary;
use crate::random;

const USUAL_PAIRS: u64 = 100;
const MOST_UNDER_SPRT: u64 = 20_000;

pub(super) fn limit(recipe: &Recipe) -> Limit {
    recipe.check.limit.unwrap_or(recipe.games.limit)
}

/// Named for its settings, so that changing only the check keeps the tuning. More `pairs` extend the same match.
fn place(check: &Check, folder: &Folder) -> PathBuf {
    let settings = serde_json::to_string(&Check { pairs: None, ..check.clone() }).unwrap_or_default();
    folder.file("check").join(&digest::of_text(&settings)[..8])
}

/// The closing match against the base. A fit has its held-out games, and plays one only if the recipe asks.
pub(super) fn play(
    recipe: &Recipe,
    tuned: &Player,
    folder: &Folder,
    context: &mut TuneContext<'_>,
) -> Result<Option<Summary>> {
    let is_wanted = !recipe.method.fits() || recipe.check.limit.is_some();
    let usual = if is_wanted { USUAL_PAIRS } else { 0 };
    let pairs = recipe.check.pairs.unwrap_or(if recipe.check.sprt.is_some() { MOST_UNDER_SPRT } else { usual });
    if pairs == 0 {
        return Ok(None);
    }
    let entrants = vec![Entrant::Own(tuned.clone()), Entrant::Own(recipe.base.clone())];
    // A seed of its own gives openings that played no part in the tuning. It is kept small enough for any reader of JSON.
    let seed = random::derive(recipe.seed, u64::from_be_bytes(*b"checking")) >> 16;
    let mut series = Series {
        entrants,
        limit: limit(recipe),
        pairs,
        quotas: Vec::new(),
        sprt: recipe.check.sprt,
        openings: recipe.check.openings.as_deref(),
        seed,
    };
    let path = place(&recipe.check, folder);
    // A run never shrinks.
    series.pairs = RunFolder::load(&path).map_or(pairs, |earlier| earlier.manifest.pairs.max(pairs));
    let mut run = series.open(&path, context.cancel)?;
    run.play_metered("pairs of the closing check", context.jobs, context.cancel, context.meter)?;
    run.conclude().map(Some)
}
