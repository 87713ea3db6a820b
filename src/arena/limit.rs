//! How long a player may think through a game.

use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::clock::{LONGEST_SECONDS, RunningClock, TimeControl};
use crate::config::Entrant;
use crate::error::{Error, Result, excerpt, refuse};
use crate::search::Limits;

/// Written `tc=10+0.1`, `movetime=100`, `nodes=20000` or `depth=8`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) enum Limit {
    Clock(TimeControl),
    /// In milliseconds.
    MoveTime(u64),
    Nodes(u64),
    Depth(u32),
}

impl Limit {
    pub(crate) const MOST_MOVETIME: u64 = LONGEST_SECONDS as u64 * 1000;
    pub(crate) const MOST_DEPTH: u32 = 100;

    /// The player that `spec` names, with this limit unless it has one among its overrides.
    pub(crate) fn unless_own(self, spec: &str, folder: &Path) -> Result<(Entrant, Self)> {
        let is_limit = |part: &&str| ["tc=", "movetime=", "nodes=", "depth="].iter().any(|key| part.starts_with(key));
        let (limits, rest): (Vec<&str>, Vec<&str>) = spec.split(',').partition(is_limit);
        let mut entrant = Entrant::parse(&rest.join(","), folder)?;
        match limits[..] {
            [] => Ok((entrant, self)),
            [limit] => {
                if !rest.iter().any(|part| part.starts_with("name=")) {
                    entrant.rename(format!("{},{limit}", entrant.name()));
                }
                Ok((entrant, limit.parse()?))
            }
            _ => refuse!("{} has more than one limit", entrant.name()),
        }
    }

    /// Whether every machine plays the same moves under it.
    pub(crate) fn is_repeatable(self) -> bool {
        matches!(self, Self::Nodes(_) | Self::Depth(_))
    }

    /// The limits of the first move.
    pub(crate) fn limits(self) -> Limits {
        match self {
            Self::Clock(control) => Limits { clock: Some(control.start().clock), ..Limits::none() },
            Self::MoveTime(millis) => Limits::movetime(Duration::from_millis(millis)),
            Self::Nodes(nodes) => Limits::nodes(nodes),
            Self::Depth(plies) => Limits::depth(plies),
        }
    }

    pub(super) fn start_clock(self) -> Option<RunningClock> {
        if let Self::Clock(control) = self { Some(control.start()) } else { None }
    }

    /// What a move can take on average, if the limit is one of time.
    pub(crate) fn share_of_a_move(self) -> Option<Duration> {
        if let Self::Clock(control) = self { Some(control.share_of_a_move()) } else { self.limits().movetime }
    }

    /// The players' limits, as `depth 4 against depth 6`. One that they share is said once.
    pub(crate) fn all_in_words(limits: impl IntoIterator<Item = Self>) -> String {
        let mut words: Vec<String> = limits.into_iter().map(Self::in_words).collect();
        words.dedup();
        words.join(" against ")
    }

    pub(crate) fn in_words(self) -> String {
        match self {
            Self::Clock(control) => format!("{control} seconds"),
            Self::MoveTime(millis) => format!("{millis} ms a move"),
            Self::Nodes(nodes) => format!("{nodes} nodes a move"),
            Self::Depth(plies) => format!("depth {plies}"),
        }
    }
}

impl FromStr for Limit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (kind, value) = text.split_once('=').map_or((text, ""), |(kind, value)| (kind.trim(), value.trim()));
        let count = |most: u64| match value.replace('_', "").parse() {
            Ok(count) if (1..=most).contains(&count) => Ok(count),
            _ => refuse!("`{kind}` must be a whole number from 1 to {most}"),
        };
        match kind {
            "tc" => value.parse().map(Self::Clock),
            "movetime" => count(Self::MOST_MOVETIME).map(Self::MoveTime),
            "nodes" => count(i64::MAX as u64).map(Self::Nodes),
            "depth" => count(u64::from(Self::MOST_DEPTH)).map(|plies| Self::Depth(plies as u32)),
            _ => refuse!("\"{}\" is not a limit; write tc=10+0.1, movetime=100, nodes=20000 or depth=8", excerpt(text)),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clock(control) => write!(f, "tc={control}"),
            Self::MoveTime(millis) => write!(f, "movetime={millis}"),
            Self::Nodes(nodes) => write!(f, "nodes={nodes}"),
            Self::Depth(plies) => write!(f, "depth={plies}"),
        }
    }
}

impl From<Limit> for String {
    fn from(limit: Limit) -> Self {
        limit.to_string()
    }
}

impl TryFrom<String> for Limit {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_read_and_write_alike() {
        for text in ["tc=10+0.1", "tc=0+0.2", "tc=40/60", "tc=40/1.5+0.02", "movetime=5", "nodes=20000", "depth=8"] {
            assert_eq!(text.parse::<Limit>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in
            ["tc=0+0", "tc=nan", "tc=-5", "tc=1e99", "tc=0/60", "tc=x/60", "nodes=0", "depth=101", "speed=3", ""]
        {
            assert!(text.parse::<Limit>().is_err(), "{text}");
        }
    }
}
