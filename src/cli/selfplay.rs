//! `marchant selfplay`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::args::{self, LimitArgs, PositionArgs, VariantArgs};
use super::{Context, console, interrupt};
use crate::arena::LoggedMessages;
use crate::arena::selfplay::{Plan, Selfplay};
use crate::arena::{Limit, openings};
use crate::chess::{ByColor, Outcome};
use crate::error::Result;

#[derive(clap::Args)]
#[command(
    after_help = "With no limit, each move gets 100 ms. A player can have its own, as in --white default,nodes=500."
)]
pub(super) struct Args {
    /// The player of the white pieces [default: default]
    #[arg(long, value_name = "PLAYER")]
    white: Option<String>,
    /// The player of the black pieces [default: default]
    #[arg(long, value_name = "PLAYER")]
    black: Option<String>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    rules: VariantArgs,
    /// Start each game from a position or game in this EPD, FEN or PGN file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "moves"])]
    openings: Option<PathBuf>,
    /// Decides the openings and the choice among nearly equal moves
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Play the best move from the first ply on, and not one of the nearly equal moves at random
    #[arg(long)]
    no_variety: bool,
    /// Write the games here, and not to standard output
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Write a log of every move and its marks, as JSON lines
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Write the messages between actors to that log too: `all` of them, or those at the `root`
    #[arg(long, value_name = "WHICH", requires = "log", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    pub(super) messages: Option<LoggedMessages>,
    /// Write a Chrome trace, in which Perfetto shows God and the pieces at work
    #[arg(long, value_name = "FILE")]
    pub(super) timeline: Option<PathBuf>,
    /// Replace output files that already exist
    #[arg(long)]
    overwrite: bool,
    /// Print one JSON document, with each game's result and PGN
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limit: LimitArgs,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<()> {
    let usual = args.limit.given().unwrap_or(Limit::MoveTime(100));
    let entrant = |named| usual.unless_own(args.rules.player(named, "default"), Path::new(""));
    let (white, black) = (entrant(&args.white)?, entrant(&args.black)?);
    let (players, limits) = (ByColor { white: white.0, black: black.0 }, ByColor { white: white.1, black: black.1 });
    let openings = match &args.openings {
        Some(path) => openings::read(path, args.rules.variant, args.games as usize, args.seed)?,
        None => vec![args.position.game(args.rules.variant)?],
    };
    let plan = Plan { players, openings, games: args.games, seed: args.seed, limits, is_varied: !args.no_variety };
    let mut selfplay = Selfplay::new(plan, &interrupt::catch()?)?;
    let [mut pgn_file, log_file, timeline_file] =
        args::create_outputs([&args.pgn, &args.log, &args.timeline], args.overwrite)?;
    timeline_file.into_iter().for_each(|file| context.timeline.attach(file));
    log_file.into_iter().for_each(|file| context.log.attach(file));

    let (mut documents, mut tally) = (Vec::new(), [0u64; 3]);
    let played = selfplay.run(&context.log, |pgn, finish| {
        tally
            [[Outcome::WhiteWins, Outcome::Draw].iter().position(|&outcome| outcome == finish.outcome).unwrap_or(2)] +=
            1;
        if args.json {
            documents.push(json!({ "result": finish.outcome, "termination": finish.termination.word(), "pgn": pgn }));
        }
        match &mut pgn_file {
            Some(file) => file.write(pgn),
            None if args.json => Ok(()),
            None => console::print(pgn),
        }
    });
    let played = played.and(context.timeline.finish());
    // Whatever stopped it, the games that were finished are not lost.
    if args.json && (played.is_ok() || !documents.is_empty()) {
        console::print_json(&json!({ "games": documents }))?;
    }
    if args.json || played.is_err() {
        return played;
    }
    let [white, draws, black] = tally;
    let summary = format!("White won {white}, Black won {black}, {draws} drawn.");
    if let Some(path) = &args.pgn {
        console::print_line(format_args!("{summary} The games are in {}.", path.display()))?;
    } else if args.games > 1 && !context.quiet {
        console::note(summary);
    }
    Ok(())
}
