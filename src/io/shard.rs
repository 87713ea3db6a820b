//! One machine's part of some numbered work.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, excerpt, refuse};

/// Part `index` of `count`, from 1: the items whose number leaves that remainder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    /// A shard has to pass over the openings of all the others before its first game.
    const MOST: u64 = 10_000;

    /// Whether the item with this number, from 0, is in this part.
    pub(crate) fn owns(self, number: u64) -> bool {
        number % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match Self::try_from(text.to_owned())? {
            shard if shard.count <= Self::MOST => Ok(shard),
            _ => refuse!("a run can have at most {} shards", Self::MOST),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        match text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok())) {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => refuse!("\"{}\" must be I/N, with I from 1 to N", excerpt(&text)),
        }
    }
}
