//! How long a player may think through a game.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, excerpt, refuse};
use crate::search::{Clock, Limits};

const LONGEST_SECONDS: f64 = 1e7;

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

/// Written `10+0.1`, `40/60` or `2:30+1`, in seconds, as Cute Chess and fastchess write it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct TimeControl {
    /// `base` is given again after every this many moves.
    pub(crate) moves: Option<u32>,
    pub(crate) base: Duration,
    pub(crate) increment: Duration,
}

impl Limit {
    pub(crate) const MOST_MOVETIME: u64 = LONGEST_SECONDS as u64 * 1000;
    pub(crate) const MOST_DEPTH: u32 = 100;

    /// Whether every machine plays the same moves under it.
    pub(crate) fn is_repeatable(self) -> bool {
        matches!(self, Self::Nodes(_) | Self::Depth(_))
    }

    /// The limits of the first move.
    pub(crate) fn limits(self) -> Limits {
        match self {
            Self::Clock(TimeControl { moves, base, increment }) => {
                Limits { clock: Some(Clock { remaining: base, increment, moves_to_go: moves }), ..Limits::none() }
            }
            Self::MoveTime(millis) => Limits::movetime(Duration::from_millis(millis)),
            Self::Nodes(nodes) => Limits::nodes(nodes),
            Self::Depth(plies) => Limits::depth(plies),
        }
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

impl FromStr for TimeControl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let seconds = |text: &str| {
            let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
            let total = f64::from(minutes.parse::<u32>().ok()?) * 60.0 + seconds.trim().parse::<f64>().ok()?;
            (0.0..=LONGEST_SECONDS).contains(&total).then(|| Duration::from_millis((total * 1000.0).round() as u64))
        };
        let (moves, rest) =
            text.split_once('/').map_or((None, text), |(moves, rest)| (Some(moves.parse().unwrap_or(0)), rest));
        let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
        match (seconds(base), seconds(increment)) {
            (Some(base), Some(increment)) if !base.is_zero() && moves != Some(0) => Ok(Self { moves, base, increment }),
            _ => refuse!(
                "\"{}\" is not a time control; write seconds and an increment, as 10+0.1, or moves in seconds, as 40/60",
                excerpt(text)
            ),
        }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", seconds(self.base))?;
        if self.increment.is_zero() { Ok(()) } else { write!(f, "+{}", seconds(self.increment)) }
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
        for text in ["tc=10+0.1", "tc=40/60", "tc=40/1.5+0.02", "movetime=5", "nodes=20000", "depth=8"] {
            assert_eq!(text.parse::<Limit>().unwrap().to_string(), text);
        }
        assert_eq!("2:30+1".parse::<TimeControl>().unwrap().to_string(), "150+1");
    }

    #[test]
    fn nonsense_is_refused() {
        for text in
            ["tc=0+1", "tc=nan", "tc=-5", "tc=1e99", "tc=0/60", "tc=x/60", "nodes=0", "depth=101", "speed=3", ""]
        {
            assert!(text.parse::<Limit>().is_err(), "{text}");
        }
    }
}
