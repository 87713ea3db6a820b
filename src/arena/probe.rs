//! Finding out, before a match, whether another engine has the files that it was given, and obeys the kind of limit.
//! Several play on without, and say little or nothing.

use std::time::Duration;

use tracing::warn;

use super::Limit;
use super::external::{External, Silence};
use super::fingerprint::named_file;
use super::seen::Seen;
use crate::chess::Game;
use crate::config::{Entrant, Program};
use crate::error::{Result, excerpt, refuse};
use crate::io::Cancel;
use crate::io::pause::Deadline;

/// Far more than any of the probes needs.
const PATIENCE: Duration = Duration::from_secs(3);

const OUT_OF_BOOK: &str = "r2q1rk1/1b2bpp1/p1np1n1p/1pp1p3/P3P3/1PNP1NPP/1BP1QPB1/R3R1K1 w - - 0 15";

/// How engines say that a file is of no use to them.
const COMPLAINTS: [&str; 12] = [
    "error",
    "cannot",
    "can't",
    "could not",
    "unable",
    "failed",
    "not found",
    "found 0 ",
    "corrupt",
    "invalid",
    "skipped",
    "without",
];

/// Many engines read a file only when they first search, and then exit if it is damaged.
fn check_files(program: &Program, cancel: &Cancel) -> Result<()> {
    if program.options.is_empty() {
        return Ok(());
    }
    let mut engine = External::start(program, cancel)?;
    let files: Vec<_> = program.options.iter().filter(|(name, value)| engine.needs_a_file(name, value)).collect();
    if files.is_empty() {
        return Ok(());
    }
    engine.go(&Game::from_fen(OUT_OF_BOOK)?, 0, "depth 1");
    let has_exited = matches!(engine.best_move(Deadline::after(PATIENCE), &mut Seen::default()), Err(Silence::Exited));
    cancel.check()?;
    let is_a_complaint = |remark: &String| COMPLAINTS.iter().any(|words| remark.to_lowercase().contains(words));
    let listed: Vec<String> = files.iter().map(|(name, value)| format!("{name}={}", excerpt(value))).collect();
    let fault = match files.iter().find(|(_, value)| named_file(program, value).is_none()) {
        Some((name, value)) => format!("has {name}={}, and there is no such file", excerpt(value)),
        None if has_exited => format!("exits when it searches with {}", listed.join(" and ")),
        None if engine.remarks().iter().any(is_a_complaint) => format!("cannot use {}", listed.join(" or ")),
        None => return Ok(()),
    };
    refuse!("uci:{} {fault}{}", excerpt(&program.command), engine.last_words())
}

/// Refuses an engine that lacks a file or searches on past the limit, and warns of one that stops far short of it.
/// One that crashes or hangs is left to lose its games.
pub(crate) fn check_obeys(entrant: &Entrant, limit: Limit, cancel: &Cancel) -> Result<()> {
    let Entrant::External(program) = entrant else { return Ok(()) };
    check_files(program, cancel)?;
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
