//! What a part of a study varies.

use serde::{Deserialize, Serialize};

use super::file::Entry;
use crate::arena::Limit;
use crate::error::{Error, Result, excerpt, refuse};
use crate::io::process;
use crate::params::{self, Value};

const MOST_LEVELS: usize = 1000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Factor {
    pub(super) name: String,
    pub(super) levels: Vec<Value>,
    /// Its levels are values of a key, and not labels.
    pub(super) is_a_key: bool,
    #[serde(skip)]
    pub(super) effects: Vec<Effect>,
}

/// What one level does to a match.
#[derive(Debug, Clone)]
pub(super) enum Effect {
    Base(String),
    Against(String),
    Both([String; 2]),
    Overrides(String),
    Limit(Limit),
}

impl Factor {
    fn new(name: &str, is_a_key: bool, levels: Vec<(Value, Effect)>) -> Result<Self> {
        let (levels, effects): (Vec<Value>, _) = levels.into_iter().unzip();
        if levels.is_empty() {
            refuse!("`{}` is empty", excerpt(name));
        }
        if let Some(twice) = (1..levels.len().min(MOST_LEVELS)).find(|&index| levels[..index].contains(&levels[index]))
        {
            refuse!("`{}` has {} twice", excerpt(name), excerpt(&levels[twice].to_toml()));
        }
        Ok(Self { name: name.to_owned(), levels, is_a_key, effects })
    }

    fn of_matches(matches: impl Iterator<Item = [String; 2]>) -> Result<Self> {
        let level = |players: [String; 2]| (Value::Text(players.join(" against ")), Effect::Both(players));
        Self::new("match", false, matches.map(level).collect())
    }

    pub(super) fn labels(&self) -> Vec<String> {
        self.levels.iter().map(Value::to_string).collect()
    }

    pub(super) fn label(&self, level: usize) -> String {
        let value = &self.levels[level];
        if self.is_a_key { format!("{}={value}", self.name) } else { value.to_string() }
    }

    /// What an axis of it is called, and each level's place there. `None` unless all are numbers, or limits of one kind.
    pub(super) fn axis(&self) -> Option<(String, Vec<f64>)> {
        let place = |level: &Value| {
            let limit = match self.name.as_str() {
                "limit" => level.to_string(),
                "tc" => format!("tc={level}"),
                name => return Some((name, level.as_number()?)),
            };
            Some(match limit.parse().ok()? {
                Limit::Nodes(nodes) => ("nodes", nodes as f64),
                Limit::Depth(plies) => ("depth", f64::from(plies)),
                timed => ("milliseconds a move", 1000.0 * timed.share_of_a_move()?.as_secs_f64()),
            })
        };
        let (names, places): (Vec<&str>, Vec<f64>) = self.levels.iter().map(place).collect::<Option<_>>()?;
        names.iter().all(|name| *name == names[0]).then(|| Some(((*names.first()?).to_owned(), places)))?
    }
}

/// A string, a list of them, or a table of them under their labels.
pub(super) fn labelled(key: &str, written: &toml::Value) -> Result<Vec<(String, String)>> {
    let pair = |label: Option<&String>, text: &toml::Value| {
        text.as_str().map(|text| (label.map_or(text, String::as_str).to_owned(), text.to_owned()))
    };
    let pairs = match written {
        toml::Value::Array(list) => list.iter().map(|text| pair(None, text)).collect(),
        toml::Value::Table(table) => table.iter().map(|(label, text)| pair(Some(label), text)).collect(),
        text => pair(None, text).map(|pair| vec![pair]),
    };
    pairs.ok_or_else(|| {
        Error::Input(format!("`{key}` must be a string, a list of strings, or a table of them by label"))
    })
}

/// The values of `{ min = 2, max = 8, step = 3 }`. With no `step` it is 1.
fn of_range(range: &toml::Table) -> Result<Vec<toml::Value>> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Range {
        min: f64,
        max: f64,
        step: Option<f64>,
    }
    let Range { min, max, step } = range.clone().try_into().map_err(|cause| Error::input(cause.message()))?;
    let step = step.unwrap_or(1.0);
    // A sum of tenths can fall just short of the end.
    let steps = ((max - min) / step + 1e-9).floor();
    if !(step > 0.0 && (0.0..MOST_LEVELS as f64).contains(&steps)) {
        refuse!("a range needs `min` up to `max`, and a `step` above 0 that gives at most {MOST_LEVELS} values");
    }
    let is_whole = min.fract() == 0.0 && step.fract() == 0.0;
    let value = |index: u64| match min + index as f64 * step {
        number if is_whole => toml::Value::Integer(number as i64),
        number => toml::Value::Float((number * 1e9).round() / 1e9),
    };
    Ok((0..=steps as u64).map(value).collect())
}

/// A key may be written with or without quotes, which TOML reads as tables within tables.
fn of_keys(table: &toml::Table, prefix: &str, factors: &mut Vec<Factor>) -> Result<()> {
    for (name, written) in table {
        let key = format!("{prefix}{name}");
        let values = match written {
            toml::Value::Table(range) if range.contains_key("min") && range.contains_key("max") => {
                of_range(range).map_err(|cause| cause.at(format_args!("`{}`", excerpt(&key))))?
            }
            toml::Value::Table(inner) => {
                of_keys(inner, &format!("{key}."), factors)?;
                continue;
            }
            toml::Value::Array(values) => values.clone(),
            value => vec![value.clone()],
        };
        let level = |written: toml::Value| {
            let value: Value = written.try_into().map_err(|cause| Error::input(cause.message()).at(excerpt(&key)))?;
            let effect = if key == "limit" {
                Effect::Limit(value.to_string().parse()?)
            } else {
                Effect::Overrides(format!("{key}={value}"))
            };
            Ok((value, effect))
        };
        factors.push(Factor::new(&key, key != "limit", values.into_iter().map(level).collect::<Result<_>>()?)?);
    }
    Ok(())
}

/// Each rung meets the next `reach`, since a match that one side sweeps measures little. Engines that are not installed
/// are left out, with a note.
fn of_ladder(rungs: &[String], reach: usize, notes: &mut Vec<String>) -> Result<Factor> {
    let is_at_hand = |spec: &&String| {
        let program = spec.strip_prefix("uci:").and_then(|rest| rest.split(',').next());
        program.is_none_or(|program| process::locate(program).is_some())
    };
    let (rungs, missing): (Vec<&String>, Vec<&String>) = rungs.iter().partition(is_at_hand);
    notes.extend(missing.iter().map(|spec| format!("`{spec}` is not installed.")));
    if rungs.len() < 2 {
        refuse!("a `ladder` needs two players or more");
    }
    let meetings =
        (0..rungs.len()).flat_map(|lower| (lower + 1..rungs.len()).take(reach).map(move |upper| [upper, lower]));
    Factor::of_matches(meetings.map(|meeting| meeting.map(|rung| rungs[rung].clone())))
}

/// All that decides an entry's matches, even where there is only one level.
pub(super) fn of(entry: &Entry, is_quick: bool, notes: &mut Vec<String>) -> Result<Vec<Factor>> {
    let by_label = |key: &str, written: &toml::Value, effect: fn(String) -> Effect| {
        let levels = labelled(key, written)?.into_iter().map(|(label, text)| (Value::Text(label), effect(text)));
        Factor::new(key, false, levels.collect())
    };
    let mut factors =
        Vec::from_iter(entry.with.as_ref().map(|with| by_label("with", with, Effect::Overrides)).transpose()?);
    match entry {
        Entry { ladder: Some(_), matches: Some(_), .. }
        | Entry { base: Some(_), ladder: Some(_), .. }
        | Entry { base: Some(_), matches: Some(_), .. } => refuse!("give only one of `base`, `matches` and `ladder`"),
        Entry { ladder: Some(rungs), .. } => factors.push(of_ladder(rungs, if is_quick { 1 } else { 2 }, notes)?),
        Entry { matches: Some(matches), .. } => factors.push(Factor::of_matches(matches.iter().cloned())?),
        Entry { base: Some(base), against, .. } => {
            factors.push(by_label("base", base, Effect::Base)?);
            factors.extend(against.as_ref().map(|against| by_label("against", against, Effect::Against)).transpose()?);
        }
        _ => refuse!("a question needs a `base`, `matches` or a `ladder`"),
    }
    entry.vary.iter().try_for_each(|vary| of_keys(vary, "", &mut factors))?;
    if entry.ladder.is_some() && factors.iter().any(|own| own.name != "match" && own.levels.len() > 1) {
        refuse!("a `ladder` is one rating list, so nothing can vary beside it; give each level a part of its own");
    }
    let keys = || factors.iter().filter(|own| own.is_a_key).map(|own| own.name.as_str());
    for pattern in keys() {
        if let Some(key) = keys().find(|&key| key != pattern && params::matches(pattern, key)) {
            refuse!("`{}` sets `{}` too, so they cannot both vary", excerpt(pattern), excerpt(key));
        }
    }
    Ok(factors)
}
