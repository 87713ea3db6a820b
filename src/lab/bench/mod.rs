//! Benchmarks. Each figure is a ratio of two things measured in turn in one run, so that it means the
//! same on a faster or a busier machine.

mod marks;
mod positions;

use std::time::Duration;

pub(crate) use marks::cost_of_marks;
pub(crate) use positions::all as positions;
use serde::Serialize;

use crate::arena::Seat;
use crate::config::{Entrant, Player};
use crate::error::Result;
use crate::io::Cancel;
use crate::search::Limits;

/// The limits of the searches whose node count is the signature. The cap on nodes is for players that prune little.
pub(crate) fn signature_limits() -> Limits {
    Limits { depth: Some(13), ..Limits::nodes(1_000_000) }
}

/// Totals over some searches.
#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Speed {
    pub(crate) player: String,
    pub(crate) searches: u64,
    pub(crate) nodes: u64,
    pub(crate) time_ms: f64,
    pub(crate) nps: u64,
    /// Nodes below the root whose moves were marked, and how many of those by message.
    pub(crate) marked_nodes: u64,
    pub(crate) consultations: u64,
    /// The time outside the search proper: in rounds of messages, the root's too.
    pub(crate) actors_ms: f64,
    /// The fewest consultations in any one search.
    pub(crate) fewest_consultations: Option<u64>,
}

/// Searches every bench position with each player, `rounds` times over. The players take turns position
/// by position, so that a slow spell of the machine falls on all alike.
pub(crate) fn race(entrants: &[Entrant], limits: &Limits, rounds: usize, cancel: &Cancel) -> Result<Vec<Speed>> {
    let mut seats = entrants.iter().map(|entrant| Seat::new(entrant, cancel)).collect::<Result<Vec<_>>>()?;
    let mut speeds: Vec<Speed> =
        entrants.iter().map(|entrant| Speed { player: entrant.name().to_owned(), ..Speed::default() }).collect();
    let games = positions::all()?;
    for game in games.iter().cycle().take(rounds * games.len()) {
        for (seat, speed) in seats.iter_mut().zip(&mut speeds) {
            let choice = seat.analyse(game, limits)?;
            speed.searches += 1;
            speed.nodes += choice.nodes.unwrap_or(0);
            speed.time_ms += choice.time.as_secs_f64() * 1000.0;
            speed.nps = (speed.nodes as f64 * 1000.0 / speed.time_ms.max(0.001)) as u64;
            if let Some(decision) = choice.decision {
                speed.actors_ms += choice.time.saturating_sub(decision.searching()).as_secs_f64() * 1000.0;
                speed.marked_nodes += decision.stats().marked_nodes;
                speed.consultations += decision.consultations();
                speed.fewest_consultations =
                    speed.fewest_consultations.into_iter().chain([decision.consultations()]).min();
            }
        }
    }
    Ok(speeds)
}

/// The same player under `root`, `upper` and `all` dispatch, in searches of 100 ms.
pub(crate) fn cost_of_dispatch(player: &Player, cancel: &Cancel) -> Result<Vec<Speed>> {
    let under = |mode: &str| {
        let mut player = player.clone();
        player.name = mode.to_owned();
        player.set("agents.dispatch", mode).map(|()| Entrant::Own(player))
    };
    race(&[under("root")?, under("upper")?, under("all")?], &Limits::movetime(Duration::from_millis(100)), 8, cancel)
}
