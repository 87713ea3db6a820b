//! Players of format 1, and what to say to someone who uses a name that has gone. Nothing else knows of either.

use super::Params;
use crate::error::Error;
use crate::params::{Field, Value};

/// What format 1 gave a key that a whole player lacked, wherever that is not today's default.
const FORMAT_1_DEFAULTS: &str = include_str!("../../config/format-1.toml");

const ALWAYS: &str = "the search now always takes that step, so leave it out";
const GONE: [(&str, &str); 7] = [
    ("search.vote", "threads no longer vote, so leave it out"),
    ("search.read_threats", "the threats are read whenever `select.threats.on` is true, so set that instead"),
    ("search.upcoming_repetition", ALWAYS),
    ("search.history.pawns", ALWAYS),
    ("pruning.soft_cutoffs", ALWAYS),
    ("pruning.hindsight.on", ALWAYS),
    ("pruning.late_reductions.checks", ALWAYS),
];

pub(super) fn renamed(key: &str) -> Option<String> {
    key.strip_prefix("marks.terms.old_").map(|term| format!("marks.terms.origin_{term}"))
}

/// Says what has become of a key, if format 1 had it and format 2 does not.
pub(super) fn explain_old_key(key: &str) -> Option<Error> {
    let gone = GONE.iter().find(|(old, _)| *old == key).map(|(_, advice)| format!("`{key}` is gone: {advice}"));
    gone.or_else(|| Some(format!("`{key}` is now `{}`", renamed(key)?))).map(Error::Input)
}

/// Turns the values of a format 1 player into today's. `base` is what they are laid over, and `None` if they are a whole
/// player. A whole player of format 2 comes through unchanged.
pub(super) fn from_format_1(values: Vec<(String, Value)>, base: Option<&Params>) -> Vec<(String, Value)> {
    let kept = values.into_iter().filter(|(key, _)| GONE.iter().all(|(old, _)| old != key));
    let values: Vec<_> = kept.map(|(key, value)| (renamed(&key).unwrap_or(key), value)).collect();
    let mut first = if base.is_some() { Vec::new() } else { whole_defaults() };
    let mut beneath = base.cloned().unwrap_or_default();
    beneath.assign(&first);
    // A key of one rule or evaluator used to bring that with it.
    let all = beneath.parameters();
    let set =
        all.iter().filter(|own| values.iter().any(|(key, value)| *key == own.declared.key && *value != "".into()));
    first.extend(set.filter_map(|own| own.needed_choice(&all)));
    [first, values].concat()
}

fn whole_defaults() -> Vec<(String, Value)> {
    let mut params = Params::default();
    let of_format_1 = toml::from_str::<toml::Table>(FORMAT_1_DEFAULTS).unwrap_or_default().into_iter();
    params.assign(&of_format_1.filter_map(|(key, value)| Some((key, value.try_into().ok()?))).collect::<Vec<_>>());
    params.parameters().into_iter().map(|own| (own.declared.key, own.value)).collect()
}
