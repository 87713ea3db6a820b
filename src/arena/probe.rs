//! Finding out, before a match, whether another engine obeys the kind of limit. Several do not, and say nothing.

use std::time::Duration;

use tracing::warn;

use super::Limit;
use super::external::{External, Seen, Silence};
use crate::chess::Game;
use crate::config::Entrant;
use crate::error::{Result, refuse};
use crate::io::Cancel;
use crate::io::pause::Deadline;

/// Far more than any of the probes needs.
const PATIENCE: Duration = Duration::from_secs(3);

const OUT_OF_BOOK: &str = "r2q1rk1/1b2bpp1/p1np1n1p/1pp1p3/P3P3/1PNP1NPP/1BP1QPB1/R3R1K1 w - - 0 15";

/// Refuses an engine that searches on past the limit, and warns of one that stops far short of it.
/// One that crashes or hangs is left to lose its games.
pub(crate) fn check_obeys(entrant: &Entrant, limit: Limit, cancel: &Cancel) -> Result<()> {
    let Entrant::External(program) = entrant else { return Ok(()) };
    let small = match limit {
        Limit::Clock(_) => return Ok(()),
        Limit::MoveTime(millis) => Limit::MoveTime(millis.min(100)),
        Limit::Nodes(nodes) => Limit::Nodes(nodes.min(5000)),
        Limit::Depth(plies) => Limit::Depth(plies.min(4)),
    };
    let (name, go) = (&program.name, small.to_string().replace('=', " "));
    let mut engine = External::start(program, cancel)?;
    engine.go(&Game::from_fen(OUT_OF_BOOK)?, 0, &go);
    let mut seen = Seen::default();
    let overran = match engine.best_move(Deadline::after(PATIENCE), &mut seen) {
        Ok(_) => false,
        Err(Silence::TimedOut) => {
            engine.send("stop");
            engine.best_move(Deadline::after(PATIENCE / 3), &mut seen).is_ok()
        }
        Err(silence) => return silence.into_forfeit().map(drop),
    };
    let (too_much, too_little) = match (small, seen.nodes, seen.depth) {
        (Limit::Nodes(asked), Some(made), _) => (made > 20 * asked + 20_000, made < asked / 10),
        (Limit::Depth(asked), _, Some(reached)) => (reached > u64::from(asked) + 2, reached + 1 < u64::from(asked)),
        _ => (false, false),
    };
    if overran || too_much {
        refuse!("{name} ignores this kind of limit: it searched on past `go {go}`; use --tc for it");
    }
    if too_little {
        warn!(
            "{name} seems to ignore this kind of limit: it answered `go {go}` at depth {}, and will play far below its strength; use --tc for it",
            seen.depth.unwrap_or(0)
        );
    }
    Ok(())
}
