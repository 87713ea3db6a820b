//! When a parameter has an effect.
//!
//! A declaration ends in `when` and a condition on other parameters. Those are named by key, since most belong to a
//! floor above the one that asks. A test checks each name and value, and that a parameter which is said to be idle is.

use super::{Kind, Parameter, Value};

#[derive(Debug, Clone)]
pub(crate) enum Condition {
    /// Whether the key's value is among `values` must be as `is_among` says.
    Value {
        key: &'static str,
        values: Vec<Value>,
        is_among: bool,
    },
    /// The key must have this value, and setting the parameter for a player that has the `rival` is a mistake.
    Chosen {
        key: &'static str,
        value: Value,
        rival: Value,
    },
    /// Some key must begin so.
    HasAny(&'static str),
    /// Some expression must hold one of these words.
    Reads(&'static [&'static str]),
    Both(Box<[Condition; 2]>),
    Either(Box<[Condition; 2]>),
}

pub(crate) fn is(key: &'static str, value: impl Into<Value>) -> Condition {
    is_any(key, [value])
}

pub(crate) fn is_any(key: &'static str, values: impl IntoIterator<Item: Into<Value>>) -> Condition {
    Condition::Value { key, values: values.into_iter().map(Into::into).collect(), is_among: true }
}

pub(crate) fn is_not(key: &'static str, value: impl Into<Value>) -> Condition {
    is_none_of(key, [value])
}

pub(crate) fn is_none_of(key: &'static str, values: impl IntoIterator<Item: Into<Value>>) -> Condition {
    Condition::Value { key, values: values.into_iter().map(Into::into).collect(), is_among: false }
}

pub(crate) fn has_any(start: &'static str) -> Condition {
    Condition::HasAny(start)
}

/// It names no key that could take the blame, so it goes before an `or`.
pub(crate) fn reads(words: &'static [&'static str]) -> Condition {
    Condition::Reads(words)
}

pub(crate) fn chosen<V: Into<Value>>(key: &'static str, value: V, rival: V) -> Condition {
    Condition::Chosen { key, value: value.into(), rival: rival.into() }
}

pub(crate) fn is_on(key: &'static str) -> Condition {
    is(key, true)
}

impl Condition {
    pub(crate) fn and(self, other: Self) -> Self {
        Self::Both(Box::new([self, other]))
    }

    /// If neither holds, it is `other` that gets the blame.
    pub(crate) fn or(self, other: Self) -> Self {
        Self::Either(Box::new([self, other]))
    }

    /// The key that keeps it from holding, if one does.
    fn obstacle(&self, all: &[Parameter]) -> Option<&'static str> {
        match self {
            Self::Value { key, values, is_among } => {
                (value_of(all, key).is_some_and(|value| values.contains(value)) != *is_among).then_some(*key)
            }
            Self::Chosen { key, value, .. } => (value_of(all, key) != Some(value)).then_some(*key),
            Self::HasAny(start) => all.iter().all(|other| !other.declared.key.starts_with(start)).then_some(start),
            Self::Reads(words) => {
                let mut sources = all.iter().filter(|other| other.kind == Kind::Expression);
                sources.all(|source| !words.iter().any(|word| source.value.to_string().contains(word))).then_some("")
            }
            Self::Both(parts) => parts.iter().find_map(|part| part.obstacle(all)),
            Self::Either(parts) => parts[0].obstacle(all).and_then(|_| parts[1].obstacle(all)),
        }
    }

    /// Each key that it names, with each value that it compares that to.
    #[cfg(test)]
    pub(crate) fn mentions(&self) -> Vec<(&'static str, Value)> {
        match self {
            Self::Value { key, values, .. } => values.iter().map(|value| (*key, value.clone())).collect(),
            Self::Chosen { key, value, rival } => vec![(*key, value.clone()), (*key, rival.clone())],
            Self::HasAny(_) | Self::Reads(_) => Vec::new(),
            Self::Both(parts) | Self::Either(parts) => parts.iter().flat_map(Self::mentions).collect(),
        }
    }
}

fn value_of<'a>(all: &'a [Parameter], key: &str) -> Option<&'a Value> {
    all.iter().find(|parameter| parameter.declared.key == key).map(|parameter| &parameter.value)
}

impl Parameter {
    /// The choice that the player with `all` must make for it to have its effect.
    pub(crate) fn needed_choice(&self, all: &[Parameter]) -> Option<(String, Value)> {
        self.declared.conditions.iter().find_map(|condition| match condition() {
            Condition::Chosen { key, value, rival } if value_of(all, key) == Some(&rival) => {
                Some((key.to_owned(), value))
            }
            _ => None,
        })
    }

    /// Why changing it would not change how the player with `all` plays, if it would not. Besides the declared
    /// conditions, a table's `on` switches off the rest of that table.
    pub(crate) fn why_idle(&self, all: &[Parameter]) -> Option<String> {
        let key = &self.declared.key;
        let mut switches = key.match_indices('.').map(|(dot, _)| format!("{}.on", &key[..dot]));
        let cause =
            (self.declared.conditions.iter().find_map(|condition| condition().obstacle(all)).map(str::to_owned))
                .or_else(|| {
                    switches.find(|switch| switch != key && value_of(all, switch) == Some(&Value::Switch(false)))
                })?;
        let Some(value) = value_of(all, &cause).map(Value::to_string) else {
            return (!cause.is_empty()).then(|| format!("the player has no {}", cause.trim_end_matches('.')));
        };
        Some(format!("`{cause}` is {}", if value.is_empty() { "empty" } else { &value }))
    }
}
