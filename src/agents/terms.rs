//! The named parts of a mark, written as one JSON object.
//!
//! A log has hundreds for each move, so the names share one string. A map spends most of a report's time allocating.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Terms {
    names: String,
    /// Each with where its name ends.
    values: Vec<(usize, f64)>,
}

/// To thousandths, like a mark. Adding zero turns a negative zero into a plain one.
pub(super) fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0 + 0.0
}

impl Terms {
    fn with_room() -> Self {
        Self { names: String::with_capacity(96), values: Vec::with_capacity(12) }
    }

    fn push(&mut self, name: &str, value: f64) {
        self.names.push_str(name);
        self.values.push((self.names.len(), value));
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        let mut start = 0;
        self.values.iter().map(move |&(end, value)| (&self.names[std::mem::replace(&mut start, end)..end], value))
    }
}

impl<'a> FromIterator<(&'a str, f64)> for Terms {
    fn from_iter<I: IntoIterator<Item = (&'a str, f64)>>(named: I) -> Self {
        let mut terms = Self::with_room();
        named.into_iter().for_each(|(name, value)| terms.push(name, rounded(value)));
        terms
    }
}

impl Serialize for Terms {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Terms {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::with_room())
    }
}

impl<'de> Visitor<'de> for Terms {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of numbers")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        #[derive(Deserialize)]
        struct Name<'a>(#[serde(borrow)] std::borrow::Cow<'a, str>);
        while let Some((Name(name), value)) = map.next_entry()? {
            self.push(&name, value);
        }
        Ok(self)
    }
}
