//! The closing match of a tuning run, which is an ordinary run in a folder of its own.

use super::{Folder, Recipe, TuneContext};
use crate::arena::Limit;
use crate::config::{Entrant, Player};
use crate::error::Result;
use crate::io::digest;
use crate::lab::compare::Series;
use crate::lab::report::MatchResult;
use crate::random;

const USUAL_PAIRS: u64 = 100;

pub(super) fn limit(recipe: &Recipe) -> Limit {
    recipe.check.limit.unwrap_or(recipe.games.limit)
}

/// The closing match against the base. A fit has its held-out games, and plays one only if the recipe asks.
pub(super) fn play(
    recipe: &Recipe,
    tuned: &Player,
    folder: &Folder,
    context: &mut TuneContext<'_>,
) -> Result<Option<MatchResult>> {
    let is_wanted = !recipe.method.fits() || recipe.check.limit.is_some();
    let pairs = recipe.check.pairs.unwrap_or(if is_wanted { USUAL_PAIRS } else { 0 });
    if pairs == 0 {
        return Ok(None);
    }
    let entrants = vec![Entrant::Own(tuned.clone()), Entrant::Own(recipe.base.clone())];
    // A seed of its own gives openings that played no part in the tuning. It is kept small enough for any reader of JSON.
    let seed = random::derive(recipe.seed, u64::from_be_bytes(*b"checking")) >> 16;
    let series = Series {
        entrants,
        gauntlet: true,
        limit: limit(recipe),
        pairs,
        openings: recipe.check.openings.as_deref(),
        seed,
    };
    // Named for its settings, so that changing only the check keeps the tuning.
    let name = digest::of_text(&serde_json::to_string(&recipe.check).unwrap_or_default());
    let path = folder.file("check").join(&name[..8]);
    Ok(series.play(&path, "pairs of the closing check", context.jobs, context.cancel, context.meter)?.results.pop())
}
