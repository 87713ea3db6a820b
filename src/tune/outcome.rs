//! What a tuning run found, and whether that is any better than what it began with.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::held_out::HeldOut;
use super::method::Method;
use super::{Folder, Recipe};
use crate::config::Player;
use crate::lab::report::{MatchResult, Summary};
use crate::lab::stats::{Conclusion, Estimate};
use crate::params::Value;
use crate::render::plot::Chart;
use crate::render::sheet::{self, Sheet};

/// A method's result.
#[derive(Default)]
pub(super) struct Tuned {
    /// The parameters to change in the base.
    pub(super) settings: Vec<(String, Value)>,
    /// The key of each new file of weights, and its contents. The pieces' network has none if it is God's.
    pub(super) weights: Vec<(&'static str, Vec<u8>)>,
    /// What a step along a path is.
    pub(super) unit: &'static str,
    /// Each parameter's way from start to end. For a table of weights it is their root mean square.
    pub(super) paths: Vec<Path>,
    pub(super) charts: Vec<Chart>,
    pub(super) points: Vec<SweepPoint>,
    pub(super) held_out: Option<HeldOut>,
    pub(super) networks: Vec<Trained>,
}

impl Tuned {
    /// If it is not, a closing match would set the base against itself.
    pub(super) fn is_a_change(&self, recipe: &Recipe) -> bool {
        !self.weights.is_empty()
            || !recipe.base.with(&self.settings).is_ok_and(|own| own.params() == recipe.base.params())
    }
}

/// One head of the network that a run trained.
#[derive(Debug, Serialize)]
pub(crate) struct Trained {
    pub(super) key: &'static str,
    pub(super) sha256: String,
    pub(super) width: usize,
    /// In the last generation, counting each pass over the data.
    pub(super) samples: u64,
    pub(super) samples_per_second: u64,
    /// How fast the data came: from a stream, or from the disk.
    pub(super) positions_per_second: u64,
    pub(super) held_out: HeldOut,
}

impl Trained {
    fn in_words(&self) -> String {
        let Self { key, width, samples, samples_per_second, held_out, .. } = self;
        format!(
            "`{key}` is {width} wide, and learned from {samples} samples, at {samples_per_second} a second. {}",
            held_out.in_words()
        )
    }
}

pub(super) struct Path {
    pub(super) key: String,
    pub(super) points: Vec<(f64, f64)>,
    /// For a parameter that is not a number: the values for which 0, 1 and so on stand.
    pub(super) labels: Vec<String>,
}

impl Path {
    pub(super) fn new(key: String, points: Vec<(f64, f64)>) -> Self {
        Self { key, points, labels: Vec::new() }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct SweepPoint {
    pub(crate) name: String,
    pub(super) settings: BTreeMap<String, Value>,
    /// None are played by the point that is the opponent itself.
    pub(super) games: u64,
    /// From the point's side.
    #[serde(flatten)]
    pub(super) estimate: Estimate,
}

impl SweepPoint {
    /// Its name, its games and its Elo.
    pub(crate) fn cells(&self) -> Vec<String> {
        let elo = if self.games == 0 { "0: it is the opponent".to_owned() } else { self.estimate.in_words() };
        vec![self.name.clone(), self.games.to_string(), elo]
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Change {
    pub(crate) key: String,
    /// The base's value.
    pub(crate) before: Value,
    /// Where the tuning began, if the recipe chose somewhere else.
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Value>,
    pub(crate) after: Value,
}

impl Change {
    /// The key, and its value before and after.
    pub(crate) fn cells(&self) -> Vec<String> {
        let start = self.start.as_ref().map(|start| format!(" (started at {start})")).unwrap_or_default();
        vec![self.key.clone(), format!("{}{start}", self.before), self.after.to_string()]
    }
}

#[derive(Serialize)]
pub(crate) struct Outcome {
    /// Whether it got better, in a sentence.
    pub(crate) summary: String,
    /// `None` if the check cannot tell.
    pub(crate) improved: Option<bool>,
    /// What that rests on, a sentence each.
    pub(crate) evidence: Vec<String>,
    /// In full, and as the changes to its base.
    pub(crate) player: PathBuf,
    pub(crate) short_player: PathBuf,
    /// What to write for it on a command line: that file, with any agent program and its options.
    pub(crate) spec: String,
    pub(crate) base: String,
    pub(super) method: Method,
    pub(crate) changes: Vec<Change>,
    pub(crate) sweep: Vec<SweepPoint>,
    pub(crate) held_out: Option<HeldOut>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) networks: Vec<Trained>,
    /// The closing match, from the tuned player's side.
    pub(crate) check: Option<MatchResult>,
    /// What that match shows.
    conclusion: Option<Conclusion>,
    pub(super) warnings: Vec<String>,
    #[serde(skip)]
    pub(super) unit: &'static str,
    #[serde(skip)]
    pub(super) paths: Vec<Path>,
    #[serde(skip)]
    pub(super) charts: Vec<Chart>,
}

impl Outcome {
    /// A match has the last word, since play is what the tuning is for.
    pub(super) fn new(
        recipe: &Recipe,
        tuned: Tuned,
        player: &Player,
        played: Option<Summary>,
        folder: &Folder,
    ) -> Self {
        let is_a_change = tuned.is_a_change(recipe);
        let (check, conclusion, sprt, mut warnings) = played.map_or_else(Default::default, |mut played| {
            (
                played.results.pop(),
                played.conclusion,
                played.sprt,
                played.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
            )
        });
        let Tuned { settings, unit, paths, charts, points, held_out, networks, .. } = tuned;
        let (name, base) = (&recipe.name, recipe.base.name().to_owned());
        let by_match = conclusion.map(|conclusion| conclusion.first_is_stronger);
        let advice =
            conclusion.zip(check.as_ref()).and_then(|(conclusion, result)| conclusion.advice(result.estimate.elo));
        let mut verdicts =
            held_out.iter().chain(networks.iter().map(|trained| &trained.held_out)).map(HeldOut::is_better);
        let by_data = verdicts.next().flatten().filter(|&first| verdicts.all(|other| other == Some(first)));
        let summary = match (by_match, by_data) {
            _ if !is_a_change => format!("Nothing changed: {name} has the very values of {base}."),
            (Some(Some(true)), _) => format!("It got better: {name} beats {base}."),
            (Some(Some(false)), _) => format!("It got worse: {name} loses to {base}."),
            (Some(None), Some(true)) => format!(
                "It is not shown to play better: {name} fits the held-out games better than {base}, but the match cannot tell them apart."
            ),
            (None, Some(true)) => format!("It got better: {name} fits the held-out games better than {base}."),
            (None, Some(false)) => format!("It got worse: {name} fits the held-out games worse than {base}."),
            (None, None) if held_out.is_none() && networks.is_empty() => {
                format!("It was not checked: {name} played no closing match against {base}.")
            }
            (_, _) => format!("It is not shown to be better: the check cannot tell {name} from {base}."),
        };
        let summary = advice.map(|advice| format!("{summary} {advice}")).unwrap_or(summary);
        warnings.extend(settings.iter().filter_map(|setting| on_a_bound(recipe, setting)));
        let of_match = |result: &MatchResult| {
            let MatchResult { games, wins, draws, losses, estimate, .. } = result;
            format!(
                "In {games} fresh games at {} it scored +{wins} ={draws} -{losses} against the base: {} Elo.",
                super::check::limit(recipe).in_words(),
                estimate.in_words()
            )
        };
        let of_data = held_out.iter().map(HeldOut::in_words).chain(networks.iter().map(Trained::in_words));
        let evidence = of_data.chain(check.iter().map(of_match)).chain(sprt.map(|sprt| sprt.in_words())).collect();
        let before = |key: &str| recipe.base.value_of(key).unwrap_or(Value::Switch(false));
        let start = |key: &str| {
            let knob = recipe.selection.knobs.iter().find(|knob| knob.key == key)?;
            Some(knob.setting(knob.start).1).filter(|start| *start != before(key))
        };
        let changes = settings
            .into_iter()
            .map(|(key, after)| Change { before: before(&key), start: start(&key), key, after })
            .collect();
        Self {
            summary,
            improved: by_match.unwrap_or(by_data),
            evidence,
            player: folder.player_path(),
            short_player: folder.short_player_path(),
            spec: player.spec_with(&folder.short_player_path()),
            base,
            method: recipe.method,
            changes,
            sweep: points,
            held_out,
            networks,
            check,
            conclusion,
            warnings,
            unit,
            paths,
            charts,
        }
    }

    pub(super) fn paths_as_csv(&self) -> String {
        let mut sheet = Sheet::new(&["key", "step", "value"]);
        for path in &self.paths {
            path.points.iter().for_each(|&(step, value)| {
                let value = path
                    .labels
                    .get(value as usize)
                    .map_or_else(|| sheet::number(Some(value)), |label| sheet::text(label));
                sheet.row([sheet::text(&path.key), step.to_string(), value])
            });
        }
        sheet.finish()
    }
}

/// SPSA's values jitter, so one that presses against a bound ends within a fraction of a step of it.
fn on_a_bound(recipe: &Recipe, (key, value): &(String, Value)) -> Option<String> {
    let knob = recipe.selection.knobs.iter().find(|knob| knob.key == *key && recipe.method == Method::Spsa)?;
    let reach = (knob.step / 10.0).min((knob.max - knob.min) / 50.0);
    let is_near = |&(_, bound): &(&str, f64)| value.as_number().is_some_and(|value| (value - bound).abs() <= reach);
    let (side, bound) = [("min", knob.min), ("max", knob.max)].into_iter().find(is_near)?;
    Some(format!("`{key}` ended on its bound, the `{side}` of {bound}. If the recipe set that bound, try a wider one."))
}
