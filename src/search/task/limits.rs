//! When a search must end.

use std::time::Duration;

use crate::chess::Move;

/// When a search must end.
///
/// ```
/// let limits = marchant::Limits::movetime(std::time::Duration::from_millis(500));
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Limits {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) movetime: Option<Duration>,
    pub(crate) clock: Option<Clock>,
    /// Stop on finding a mate in this many moves or fewer.
    pub(crate) mate: Option<u32>,
    /// Search only these root moves. Empty means all.
    pub(crate) only: Vec<Move>,
    /// How many of the best moves get an exact score and a line.
    pub(crate) lines: usize,
    /// Raises `search.variety` for this move.
    pub(crate) variety: i32,
    /// A search is wanted, and no move from a book.
    pub(crate) is_analysis: bool,
    /// Keep the answer back until told to stop.
    pub(crate) infinite: bool,
    /// Ignore time, and keep the answer back, until told that the expected move was played.
    pub(crate) ponder: bool,
}

/// The clock of the side to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Clock {
    pub(crate) remaining: Duration,
    pub(crate) increment: Duration,
    pub(crate) moves_to_go: Option<u32>,
}

impl Limits {
    /// No limit at all. Not public, since [`Engine::think`](crate::Engine::think) would never return.
    pub(crate) fn none() -> Self {
        Self {
            depth: None,
            nodes: None,
            movetime: None,
            clock: None,
            mate: None,
            only: Vec::new(),
            lines: 1,
            variety: 0,
            is_analysis: false,
            infinite: false,
            ponder: false,
        }
    }

    /// How long another program may take before it is late. Engines treat a move time as a target, so only a gross
    /// overrun counts.
    pub(crate) fn time_allowed(&self) -> Option<Duration> {
        self.clock.map(|clock| clock.remaining).or(self.movetime.map(|time| 2 * time + Duration::from_millis(500)))
    }

    pub(crate) fn for_analysis(self) -> Self {
        Self { is_analysis: true, ..self }
    }

    /// Search this many plies deep. The result is the same on every machine.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::none() }
    }

    /// Make at most this many moves on the board. The result is the same on every machine.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::none() }
    }

    /// Search for this long.
    pub fn movetime(time: Duration) -> Self {
        Self { movetime: Some(time), ..Self::none() }
    }
}
