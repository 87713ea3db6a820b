//! `marchant analyse`

use serde_json::json;

use super::Context;
use super::args::{LimitArgs, PositionArgs};
use super::console::{self, BOLD, grouped, styled};
use crate::agents::Engine;
use crate::config::Player;
use crate::error::Result;
use crate::formats::notation;
use crate::lab::{self, Limit};
use crate::search::Progress;

#[derive(clap::Args)]
#[command(after_help = "With no limit, it searches for one second.")]
pub(super) struct Args {
    /// Who searches
    #[arg(long, default_value = "default")]
    player: String,
    #[command(flatten)]
    position: PositionArgs,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limit: LimitArgs,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<()> {
    let (player, game) = (Player::load(&args.player)?, args.position.game()?);
    let limits = args.limit.given().unwrap_or(Limit::MoveTime(1000)).limits();
    let (position, silent) = (game.position().clone(), args.json || context.quiet);
    let show = move |found: &Progress| {
        if !silent {
            let line = notation::san_line(&position, &found.lines[0].moves);
            console::note(format_args!(
                "depth {:>2} {:>7} {:>12} nodes {:>7.2}s  {line}",
                found.depth,
                found.score(),
                grouped(found.nodes),
                found.time.as_secs_f64()
            ));
        }
    };
    let decision = lab::think(&mut Engine::new(player)?, &game, &limits, &context.catch_interrupt()?, show)?;
    let (found, (kept, legal)) = (decision.found(), decision.kept());
    if args.json {
        return console::print_json(&json!({
            "best": decision.best_move(),
            "score": found.score(),
            "depth": found.depth,
            "nodes": found.nodes,
            "time_ms": found.time.as_millis() as u64,
            "pv": decision.pv(),
            "messages": decision.messages(),
            "marked_nodes": decision.stats().marked_nodes,
            "consultations": decision.consultations(),
            "kept": kept,
            "legal": legal,
        }));
    }
    let Some(best) = found.best() else {
        return console::print_line(format_args!(
            "There is no move: it is {}.",
            game.ending().map(|ending| ending.word()).unwrap_or_default()
        ));
    };
    console::print_line(format_args!(
        "Best move  {} ({})\nScore      {} for {}\nLine       {}\nSearch     depth {}, {} nodes in {} ms; kept {kept} of {legal} root moves\nActors     {} messages, at the root and {} of {} marked nodes",
        styled(BOLD, notation::san(game.position(), best)),
        game.uci(best),
        found.score(),
        game.position().turn(),
        notation::san_line(game.position(), &found.lines[0].moves),
        found.depth,
        grouped(found.nodes),
        found.time.as_millis(),
        grouped(decision.messages()),
        grouped(decision.consultations()),
        grouped(decision.stats().marked_nodes),
    ))
}
