//! `marchant analyse`

use serde_json::json;

use super::Context;
use super::args::{LimitArgs, PositionArgs, VariantArgs};
use super::console::{self, BOLD, grouped, styled};
use super::interrupt;
use super::table::Table;
use crate::agents::Engine;
use crate::arena::{self, Limit};
use crate::config::Player;
use crate::error::{Result, refuse};
use crate::formats::notation;
use crate::lab::line;
use crate::search::{Algorithm, Progress};

#[derive(clap::Args)]
#[command(after_help = "With no limit, it searches for one second.")]
pub(super) struct Args {
    /// Who searches [default: default]
    #[arg(long)]
    player: Option<String>,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    rules: VariantArgs,
    /// Say at which ply this line was pruned, reduced or refuted, as in --line "e4 e5 Nf3"
    #[arg(long, value_name = "MOVES", num_args = 1..)]
    line: Vec<String>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limit: LimitArgs,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<()> {
    let (player, game) =
        (Player::load(args.rules.player(&args.player, "default"))?, args.position.game(args.rules.variant)?);
    let search = &player.params().search;
    if !args.line.is_empty() && search.algorithm != Algorithm::Pvs {
        refuse!(
            "--line follows only the fast search, and the `search.algorithm` of {} is {}",
            player.name(),
            search.algorithm
        );
    }
    if matches!(args.limit.given(), Some(Limit::Depth(plies)) if plies > search.max_depth as u32) {
        tracing::warn!("{} stops at depth {}, which is its `search.max_depth`", player.name(), search.max_depth);
    }
    let watch = if args.line.is_empty() { Vec::new() } else { line::parse(&game, &args.line.join(" "), "--line")? };
    let limits = args.limit.given().unwrap_or(Limit::MoveTime(1000)).limits().for_analysis();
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
    let mut engine = Engine::new(player)?;
    engine.recording.line.clone_from(&watch);
    let decision = arena::think(&mut engine, &game, &limits, &interrupt::catch()?, show)?;
    let (found, (kept, legal)) = (decision.found(), decision.kept());
    let account = (!args.line.is_empty())
        .then(|| line::account(game.position(), &watch, decision.trail(), &found.lines[0].moves));
    if args.json {
        return console::print_json(&json!({
            "best": decision.best_move(),
            "score": found.score(),
            "depth": found.depth,
            "nodes": found.nodes,
            "time_ms": found.time.as_secs_f64() * 1000.0,
            "pv": decision.pv(),
            "messages": decision.messages(),
            "marked_nodes": decision.stats().marked_nodes,
            "consultations": decision.consultations(),
            "kept": kept,
            "legal": legal,
            "line": account,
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
    ))?;
    let Some(account) = account else { return Ok(()) };
    let mut table = Table::new(["ply", "<move", "<fate", "<the last time that the search came this way"]);
    account
        .plies
        .into_iter()
        .for_each(|ply| table.row([ply.ply.to_string(), ply.san, ply.fate.to_string(), ply.detail]));
    console::print(&format!("\nYour line: {}.\n\n{}", styled(BOLD, account.summary), table.render()))
}
