//! Time controls, and a player's clock under one.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::Forfeit;
use crate::error::{Error, Result, excerpt, refuse};
use crate::search::Clock;

pub(super) const LONGEST_SECONDS: f64 = 1e7;
const MOST_PERIODS: usize = 3;

/// Written `10+0.1`, `40/60` or `2:30+1`, in seconds, as Cute Chess and fastchess write it. Periods are joined by
/// colons, as in PGN: `40/60:20+0.1`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct TimeControl {
    first: Period,
    later: [Option<Period>; MOST_PERIODS - 1],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Period {
    /// The next period begins after this many moves. The last one begins again.
    moves: Option<u32>,
    base: Duration,
    increment: Duration,
}

/// One player's clock.
#[derive(Debug, Clone, Copy)]
pub(super) struct RunningClock {
    pub(super) clock: Clock,
    /// What is left of the control, from the current period on.
    control: TimeControl,
}

impl TimeControl {
    pub(super) fn start(self) -> RunningClock {
        let Period { moves, base, increment } = self.first;
        // With only an increment, the first move has one too.
        let remaining = if base.is_zero() { increment } else { base };
        RunningClock { clock: Clock { remaining, increment, moves_to_go: moves }, control: self }
    }

    /// What a move can take on average, in a game of about forty.
    pub(super) fn share_of_a_move(self) -> Duration {
        self.first.base / self.first.moves.unwrap_or(40) + self.first.increment
    }
}

impl RunningClock {
    /// Takes a move's time off.
    pub(super) fn charge(&mut self, time: Duration) -> Result<(), Forfeit> {
        let clock = &mut self.clock;
        clock.remaining = clock.remaining.checked_sub(time).ok_or(Forfeit::Time)? + clock.increment;
        clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
        if clock.moves_to_go == Some(0) {
            if let [Some(first), second] = self.control.later {
                self.control = TimeControl { first, later: [second, None] };
            }
            let Period { moves, base, increment } = self.control.first;
            *clock = Clock { remaining: clock.remaining + base, increment, moves_to_go: moves };
        }
        Ok(())
    }
}

/// `90` or `1:30`.
fn seconds(text: &str) -> Option<Duration> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let total = f64::from(minutes.parse::<u32>().ok()?) * 60.0 + seconds.trim().parse::<f64>().ok()?;
    (0.0..=LONGEST_SECONDS).contains(&total).then(|| Duration::from_millis((total * 1000.0).round() as u64))
}

impl Period {
    fn parse(text: &str) -> Option<Self> {
        let (moves, rest) =
            text.split_once('/').map_or((None, text), |(moves, rest)| (Some(moves.parse().unwrap_or(0)), rest));
        let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
        let (base, increment) = (seconds(base)?, seconds(increment)?);
        (!(base + increment).is_zero() && moves != Some(0)).then_some(Self { moves, base, increment })
    }
}

/// Whether its colons part periods. In `40/2:30` and `40/90:00` they part minutes from seconds.
fn has_periods(text: &str) -> bool {
    let Some((before, after)) = text.split_once('/').and_then(|(_, time)| time.split_once(':')) else { return false };
    let seconds = after.split('+').next().and_then(|seconds| seconds.trim().parse::<f64>().ok());
    let reading = before.parse::<u32>().ok().zip(seconds);
    !reading.is_some_and(|(minutes, seconds)| seconds < 60.0 && (minutes < 60 || seconds == 0.0))
}

impl FromStr for TimeControl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.splitn(if has_periods(text) { usize::MAX } else { 1 }, ':');
        match parts.map(Period::parse).collect::<Option<Vec<_>>>().as_deref() {
            Some(all @ [earlier @ .., _])
                if all.len() <= MOST_PERIODS && earlier.iter().all(|period| period.moves.is_some()) =>
            {
                Ok(Self { first: all[0], later: std::array::from_fn(|index| all.get(index + 1).copied()) })
            }
            _ => refuse!(
                "\"{}\" is not a time control; write seconds and an increment, as 10+0.1, moves in seconds, as 40/60, or up to {MOST_PERIODS} periods, as 40/60:20+0.1",
                excerpt(text)
            ),
        }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", seconds(self.base))?;
        if self.increment.is_zero() { Ok(()) } else { write!(f, "+{}", seconds(self.increment)) }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let later: String = self.later.iter().flatten().map(|period| format!(":{period}")).collect();
        let reads_as_minutes = !later.is_empty() && !has_periods(&format!("{}{later}", self.first));
        write!(f, "{}{}{later}", self.first, if reads_as_minutes { "+0" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds left at the start, and after each move of four seconds.
    fn seconds_left<const MOVES: usize>(control: &str) -> [u64; MOVES] {
        let mut running = control.parse::<TimeControl>().unwrap().start();
        std::array::from_fn(|_| {
            let left = running.clock.remaining.as_secs();
            running.charge(Duration::from_secs(4)).unwrap();
            left
        })
    }

    #[test]
    fn the_clock_gains_its_increment_and_each_periods_time() {
        assert_eq!(seconds_left("2/10+1"), [10, 7, 14, 11, 18]);
        assert_eq!(seconds_left("2/60:20+1"), [60, 56, 72, 69, 66]);
        assert_eq!(seconds_left("1/60:1/10:0+2"), [60, 66, 62, 60]);
        assert_eq!(seconds_left("0+5"), [5, 6, 7]);
    }

    #[test]
    fn a_colon_parts_periods_unless_it_reads_as_minutes_and_seconds() {
        for (text, written) in [
            ("2:30+1", "150+1"),
            ("40/2:30+1", "40/150+1"),
            ("40/90:00", "40/5400"),
            ("40/90:0+30", "40/5400+30"),
            ("40/60:20+0.1", "40/60:20+0.1"),
            ("40/10+0:5", "40/10+0:5"),
            ("40/7200:20/3600:900+30", "40/7200:20/3600:900+30"),
        ] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), written);
        }
    }
}
