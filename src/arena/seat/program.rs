//! Asking another engine for a move, and holding it to the clock and the rules.

use std::time::{Duration, Instant};

use super::{Choice, Forfeit, Request};
use crate::arena::external::{External, Silence};
use crate::arena::seen::Seen;
use crate::error::{Result, excerpt};
use crate::formats::notation;
use crate::io::pause::Deadline;

/// How long an engine that is out of time gets to answer `stop`, before it counts as hung and not as late.
const GRACE: Duration = Duration::from_secs(1);

pub(super) fn ask(
    process: &mut External,
    name: &str,
    request: Request<'_>,
    started: Instant,
) -> Result<Result<Choice, Forfeit>> {
    let Request { game, limits, timeout, .. } = request;
    let recent = if request.is_brief { game.position().halfmoves().into() } else { usize::MAX };
    process.go(game, recent, &go_arguments(request));
    let allowed = limits.time_allowed();
    let mut seen = Seen::default();
    let text = match process.best_move(Deadline::after(allowed.unwrap_or(timeout)), &mut seen) {
        Ok(text) => text,
        Err(Silence::TimedOut) if allowed.is_some() => {
            process.send("stop");
            return process
                .best_move(Deadline::after(GRACE), &mut seen)
                .map_or_else(Silence::into_forfeit, |_| Ok(Forfeit::Time))
                .map(Err);
        }
        Err(silence) => return silence.into_forfeit().map(Err),
    };
    let time = started.elapsed();
    let Some(mv) = notation::parse_uci(game.position(), &text) else {
        tracing::warn!("{name} played \"{}\", which is not legal in {}", excerpt(&text), game.fen());
        return Ok(Err(Forfeit::IllegalMove));
    };
    seen.finish(limits);
    // Under a `Skill Level` the line is that of the best move, and another is played.
    if notation::parse_line(game.position(), &seen.pv).first().is_some_and(|&first| first != mv) {
        seen.pv.clear();
    }
    let legal_plies = notation::parse_line(game.position(), &seen.pv).len();
    if legal_plies < seen.pv.len() {
        tracing::warn!("{name} gave an illegal principal variation in {}: {}", game.fen(), excerpt(&seen.pv.join(" ")));
        seen.pv.truncate(legal_plies);
    }
    Ok(Ok(Choice {
        mv,
        score: seen.score,
        depth: seen.depth.map(|depth| depth as u32),
        nodes: seen.nodes,
        time,
        pv: seen.pv,
        iterations: seen.iterations,
        decision: None,
    }))
}

fn go_arguments(Request { game, limits, opponent_clock, .. }: Request<'_>) -> String {
    let mut words = Vec::new();
    if let Some(own) = limits.clock {
        let other = opponent_clock.unwrap_or(own);
        let (white, black) = game.position().turn().fold_wb((own, other), (other, own));
        let times = [
            ("wtime", white.remaining),
            ("btime", black.remaining),
            ("winc", white.increment),
            ("binc", black.increment),
        ];
        // Some engines read a clock of 0 as no clock at all.
        words.extend(
            times.map(|(name, time)| format!("{name} {}", time.as_millis().max(u128::from(name.ends_with("time"))))),
        );
        words.extend(own.moves_to_go.map(|moves| format!("movestogo {moves}")));
    }
    words.extend(limits.movetime.map(|time| format!("movetime {}", time.as_millis())));
    words.extend(limits.nodes.map(|nodes| format!("nodes {nodes}")));
    words.extend(limits.depth.map(|plies| format!("depth {plies}")));
    words.join(" ")
}
