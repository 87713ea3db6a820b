//! The matches of a tuning run, which are ordinary runs in folders of their own.

use std::path::Path;

use super::recipe::Method;
use super::{Folder, Recipe, TuneContext};
use crate::arena::Limit;
use crate::arena::referee::{Adjudication, Rules};
use crate::config::{Entrant, Player};
use crate::error::Result;
use crate::io::digest;
use crate::lab::compare::{Contestant, Manifest, Match, OpeningSource, Setup};
use crate::lab::report::{MatchResult, Summary};
use crate::random;

const USUAL_PAIRS: u64 = 100;

pub(super) struct Gauntlet<'a> {
    /// The first meets each of the others.
    pub(super) entrants: Vec<Entrant>,
    pub(super) limit: Limit,
    pub(super) pairs: u64,
    pub(super) openings: Option<&'a Path>,
    pub(super) seed: u64,
}

impl Gauntlet<'_> {
    pub(super) fn play(mut self, path: &Path, unit: &str, context: &mut TuneContext<'_>) -> Result<Summary> {
        Entrant::tell_apart(&mut self.entrants);
        let setup = Setup {
            seed: self.seed,
            players: self.entrants.iter().map(|entrant| Contestant::new(entrant, self.limit)).collect(),
            gauntlet: true,
            openings: OpeningSource::new(self.openings, self.seed)?,
            adjudication: Adjudication::USUAL,
            timeout_ms: Rules::TIMEOUT.as_millis() as u64,
            sprt: None,
        };
        let mut run = Match::open(Manifest::new(setup, self.pairs, None)?, self.entrants, path, None, context.cancel)?;
        context.meter.begin(unit, run.standing.done, run.standing.total);
        run.play(context.jobs, context.cancel, |standing| context.meter.show(standing.done, ""))?;
        run.conclude()
    }
}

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
    let is_wanted = matches!(recipe.method, Method::Sweep | Method::Spsa) || recipe.check.limit.is_some();
    let pairs = recipe.check.pairs.unwrap_or(if is_wanted { USUAL_PAIRS } else { 0 });
    if pairs == 0 {
        return Ok(None);
    }
    let entrants = vec![Entrant::Own(tuned.clone()), Entrant::Own(recipe.base.clone())];
    // A seed of its own gives openings that played no part in the tuning. It is kept small enough for any reader of JSON.
    let seed = random::derive(recipe.seed, u64::from_be_bytes(*b"checking")) >> 16;
    let gauntlet = Gauntlet { entrants, limit: limit(recipe), pairs, openings: recipe.check.openings.as_deref(), seed };
    // Named for its settings, so that changing only the check keeps the tuning.
    let name = digest::of_text(&serde_json::to_string(&recipe.check).unwrap_or_default());
    Ok(gauntlet.play(&folder.file("check").join(&name[..8]), "pairs of the closing check", context)?.results.pop())
}
