//! Which parameters a recipe tunes, and over what ranges.

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::method::Method;
use super::tables::within;
use crate::config::Player;
use crate::error::{Result, excerpt, nearest, refuse};
use crate::eval::hand_crafted;
use crate::lab::compare::Manifest;
use crate::marks::learned;
use crate::params::{Field, Kind, Parameter, Value, matches};

/// An entry of `parameters`: a key or a pattern with `*`, alone or in a table.
pub(super) struct Choice(Details);

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Details {
    key: String,
    min: Option<f64>,
    max: Option<f64>,
    step: Option<f64>,
    start: Option<f64>,
    values: Option<Vec<Value>>,
    /// The keys of a pattern move as one.
    tie: Option<bool>,
}

// By hand, because an untagged enum would hide which key of a table was wrong.
impl<'de> Deserialize<'de> for Choice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Details;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a key, or a table with a `key`")
            }

            fn visit_str<E>(self, key: &str) -> Result<Details, E> {
                Ok(Details { key: key.to_owned(), ..Details::default() })
            }

            fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Details, M::Error> {
                Details::deserialize(MapAccessDeserializer::new(map))
            }
        }
        deserializer.deserialize_any(Either).map(Self)
    }
}

/// A number that a tuner moves.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Knob {
    pub(super) key: String,
    pub(super) is_integer: bool,
    pub(super) min: f64,
    pub(super) max: f64,
    pub(super) step: f64,
    pub(super) start: f64,
}

impl Knob {
    /// The nearest setting to `number` that the parameter takes.
    pub(super) fn setting(&self, number: f64) -> (String, Value) {
        let number = number.clamp(self.min, self.max);
        let rounded = (libm::round(number * 1000.0) / 1000.0).clamp(self.min, self.max);
        (
            self.key.clone(),
            if self.is_integer { Value::Integer(libm::round(number) as i64) } else { Value::Real(rounded) },
        )
    }
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Selection {
    pub(super) knobs: Vec<Knob>,
    /// For a sweep: each key, with the values to try.
    pub(super) axes: Vec<(String, Vec<Value>)>,
    /// For a fit of weights: the terms whose tables may move.
    pub(super) tables: Vec<&'static str>,
}

/// The tables whose numbers `fit-marks` can move. The trails are laid once, as the data is read.
const FITTED: [&str; 3] = ["marks.", "behaviours.", "signals."];

/// The key of the weights that a method fits for this player, and their terms.
fn weights_of(base: &Player, method: Method) -> Option<(&'static str, Vec<&'static str>)> {
    match method {
        Method::FitEval => Some(("eval.weights", hand_crafted::TERMS.iter().map(|term| term.name).collect())),
        Method::FitMarks => {
            base.rulebook().learned().map(|_| ("marks.weights", learned::TERMS.iter().map(|term| term.name).collect()))
        }
        _ => None,
    }
}

impl Selection {
    /// A later entry for a key replaces an earlier one, so a pattern can be followed by its exceptions.
    pub(super) fn add(&mut self, Choice(details): &Choice, base: &Player, method: Method) -> Result<()> {
        if method.trains() {
            refuse!("the method `{method}` trains whole networks, and takes no `parameters`");
        }
        let is_of_learned = ["marks.weights", "marks.terms"].iter().any(|start| details.key.starts_with(start));
        let key =
            if method == Method::FitEval { Some("eval.weights") } else { is_of_learned.then_some("marks.weights") };
        let needed = key.and_then(|key| base.params().find(key).ok()?.needed_choice(&base.params().parameters()));
        if let Some((choice, value)) = needed {
            refuse!("{} lacks what this recipe tunes; write `base = \"{0},{choice}={value}\"`", base.name());
        }
        if let Some((file, terms)) =
            weights_of(base, method).filter(|(file, _)| details.key.starts_with(file) || method == Method::FitEval)
        {
            if let Some(cause) = base.params().why_idle(file).filter(|_| method == Method::FitEval) {
                refuse!(
                    "`fit-eval` fits `{file}`, which {} does not use, because {cause}; `spsa` tunes any parameter",
                    base.name()
                );
            }
            if method == Method::FitMarks && !base.params().marks.pieces.is_empty() {
                refuse!("`{file}` has a table for each role, so fit it with a base that has no `marks.pieces`");
            }
            if details.values.is_some()
                || [details.min, details.max, details.step, details.start].iter().any(Option::is_some)
            {
                refuse!("a table of weights takes no `min`, `max`, `step`, `start` or `values`");
            }
            let pattern = if details.key == file { format!("{file}.*") } else { details.key.clone() };
            let found: Vec<&str> =
                terms.iter().copied().filter(|term| matches(&pattern, &format!("{file}.{term}"))).collect();
            if found.is_empty() {
                refuse!(
                    "`{}` names no weights; the nearest is `{file}.{}`",
                    excerpt(&details.key),
                    nearest(&details.key, terms).unwrap_or_default()
                );
            }
            self.tables.extend(found);
            return Ok(());
        }
        for parameter in details.find(base, method)? {
            let key = &parameter.declared.key;
            self.knobs.retain(|knob| knob.key != *key);
            self.axes.retain(|(other, _)| other != key);
            match (&details.values, method) {
                (Some(values), Method::Sweep) => {
                    let checked = |value: &Value| {
                        let value = parameter.accept(value)?;
                        base.with(&[(key.clone(), value.clone())]).map(|_| value)
                    };
                    self.axes.push((key.clone(), values.iter().map(checked).collect::<Result<_>>()?));
                }
                (Some(_), _) => refuse!("only a sweep takes `values`"),
                (None, Method::Sweep) => self.axes.push((key.clone(), details.grid(&parameter)?)),
                (None, _) => self.knobs.push(details.knob(&parameter)?),
            }
        }
        Ok(())
    }

    /// Chooses for a fit that names no parameters, and refuses what cannot be run.
    pub(super) fn complete(&mut self, base: &Player, method: Method) -> Result<()> {
        if self.knobs.is_empty() && self.axes.is_empty() && self.tables.is_empty() && !method.trains() {
            let key = match (weights_of(base, method), method) {
                (_, Method::FitMarks) if !base.params().behaviours.is_empty() => "behaviours.*.weight",
                (Some((file, _)), _) => file,
                (None, Method::FitMarks) => "marks.*",
                (None, _) => refuse!("the method `{method}` needs `parameters`"),
            };
            self.add(&Choice(Details { key: key.to_owned(), ..Details::default() }), base, method)?;
            // A behaviour that was switched off stays so, unless there is no other.
            let is_off = |knob: &Knob| knob.key.starts_with("behaviours.") && knob.start == 0.0;
            if !self.knobs.iter().all(is_off) {
                self.knobs.retain(|knob| !is_off(knob));
            }
        }
        if !self.tables.is_empty() && !self.knobs.is_empty() {
            refuse!(
                "one recipe fits either weights or parameters; fit one, and use the result as the base of the other"
            );
        }
        let points = self.axes.iter().fold(1usize, |points, (_, values)| points.saturating_mul(values.len()));
        if !(1..Manifest::MOST_PLAYERS).contains(&points) {
            refuse!(
                "a sweep needs 1 to {} points, and this has {points}; `tie = true` makes one axis of a pattern",
                Manifest::MOST_PLAYERS - 1
            );
        }
        Ok(())
    }
}

impl Details {
    fn find(&self, base: &Player, method: Method) -> Result<Vec<Parameter>> {
        // A fit judges the marks themselves, whatever the search does with them.
        let fitted = base.with(&[
            ("select.scope".to_owned(), Value::Text("every-ply".to_owned())),
            ("select.order".to_owned(), Value::Switch(true)),
        ])?;
        let base = if method == Method::FitMarks { &fitted } else { base };
        let can_fit = |key: &str| method != Method::FitMarks || FITTED.iter().any(|table| key.starts_with(table));
        let is_taken = |found: &Parameter| matches(&self.key, &found.declared.key);
        let tunables: Vec<Parameter> = base.tunables().into_iter().filter(is_taken).collect();
        // Keys with no step, such as the radii, are of use only when tied.
        if self.key.contains('*') && !self.tie.unwrap_or(tunables.is_empty()) {
            let found: Vec<Parameter> = tunables.into_iter().filter(|found| can_fit(&found.declared.key)).collect();
            if found.is_empty() {
                refuse!("`{}` matches no tunable parameter that affects {}", excerpt(&self.key), base.name());
            }
            return Ok(found);
        }
        let parameter = base.params().find(&self.key)?;
        base.params().check_table(&self.key, &[])?;
        match base.params().why_idle(&self.key) {
            _ if !can_fit(&self.key) && self.key.starts_with("trails.") => {
                refuse!("a fit lays the trails once, so it cannot move `{}`; `sweep` and `spsa` can", self.key)
            }
            _ if !can_fit(&self.key) => {
                refuse!("`{}` does not change the marks, so it cannot be fitted to moves", self.key)
            }
            // One axis of a sweep may switch another on.
            Some(cause) if method == Method::Sweep => {
                tracing::warn!("`{}` has no effect on the base, because {cause}", self.key)
            }
            Some(cause) => refuse!("`{}` has no effect, because {cause}", self.key),
            None => {}
        }
        Ok(vec![parameter])
    }

    fn knob(&self, parameter: &Parameter) -> Result<Knob> {
        let key = parameter.declared.key.clone();
        let Some(((lowest, highest), value)) = parameter.declared.range.zip(parameter.value.as_number()) else {
            refuse!("`{key}` is not a number")
        };
        let (min, max) = (self.min.unwrap_or(lowest), self.max.unwrap_or(highest));
        [min, max].into_iter().try_for_each(|bound| parameter.accept(&Value::Real(bound)).map(drop))?;
        if min >= max {
            refuse!("for `{key}`, `min` must be below `max`");
        }
        let (step, start) = (
            self.step.or(parameter.declared.step).unwrap_or((max - min) / 20.0),
            self.start.unwrap_or(value.clamp(min, max)),
        );
        within("step", step, 0.001..=highest - lowest)?;
        within("start", start, min..=max)?;
        Ok(Knob { key, is_integer: parameter.kind == Kind::Integer, min, max, step, start })
    }

    /// Every value of a switch or a choice. For a number, from `min` to `max` by `step`, or in about seven points.
    fn grid(&self, parameter: &Parameter) -> Result<Vec<Value>> {
        match parameter.kind {
            Kind::Switch => return Ok([false, true].map(Value::Switch).to_vec()),
            Kind::Choice(words) => return Ok(words.iter().map(|word| Value::Text((*word).to_owned())).collect()),
            Kind::Integer | Kind::Real | Kind::Path | Kind::Expression | Kind::List => {}
        }
        let mut knob = self.knob(parameter)?;
        // Most ranges are far wider than is useful, so an open end stays near the base's value.
        knob.max = self.max.unwrap_or(knob.max.min(knob.start.max(knob.min) + 12.0 * knob.step));
        knob.min = self.min.unwrap_or(knob.min.max(knob.start.min(knob.max) - 12.0 * knob.step));
        let step = self.step.unwrap_or((knob.max - knob.min) / 6.0);
        let numbers =
            (0..10_000).map(|index| knob.min + f64::from(index) * step).take_while(|number| *number <= knob.max + 1e-9);
        let mut values: Vec<Value> = numbers.map(|number| knob.setting(number).1).collect();
        values.dedup();
        Ok(values)
    }
}
