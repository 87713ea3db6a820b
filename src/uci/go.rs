//! From the words of a `go` to the limits of a search.

use std::time::Duration;

use crate::chess::{Game, Move};
use crate::formats::notation;
use crate::formats::uci::Go;
use crate::search::{Clock, Limits};

/// The limits, and any `searchmoves` that are not legal here.
pub(crate) fn limits<'a>(go: &'a Go, game: &Game) -> (Limits, Vec<&'a str>) {
    let time = |millis: i64| Duration::from_millis(millis.clamp(0, 1 << 40) as u64);
    let count = |number: i64| number.clamp(1, i64::from(u32::MAX)) as u32;
    let (own, other, increment) =
        game.position().turn().fold_wb((go.wtime, go.btime, go.winc), (go.btime, go.wtime, go.binc));
    // Given only the other side's clock, a timed move is still what was meant.
    let clock = own.or(other).map(|remaining| Clock {
        remaining: time(remaining),
        increment: time(increment.unwrap_or(0)),
        moves_to_go: go.movestogo.filter(|&moves| moves > 0).map(count),
    });
    let read = |text: &str| -> Option<Move> { notation::parse_uci(game.position(), text) };
    let limits = Limits {
        depth: go.depth.map(count),
        nodes: go.nodes.map(|nodes| nodes.max(1) as u64),
        movetime: go.movetime.map(time),
        clock,
        mate: go.mate.map(count),
        only: go.searchmoves.iter().filter_map(|text| read(text)).collect(),
        infinite: go.infinite,
        ponder: go.ponder,
        ..Limits::none()
    };
    (limits, go.searchmoves.iter().map(String::as_str).filter(|text| read(text).is_none()).collect())
}
