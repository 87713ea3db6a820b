//! The command line: parse, call, print. No chess knowledge lives here.

mod analyse;
mod args;
mod audit;
mod bench;
mod compare;
mod config;
mod console;
mod diagram;
mod explain;
mod fields;
mod gather;
mod genfens;
mod interrupt;
mod logging;
mod perft;
mod play;
mod progress;
mod reference;
mod report;
mod selfplay;
#[cfg(feature = "web")]
mod serve;
mod study;
mod suite;
mod table;
mod timeline;
mod tune;

use std::io::{self, IsTerminal};
use std::panic;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, Subcommand};

use crate::arena::log::Log;
use crate::config::Player;
use crate::error::{Error, Result};
use crate::formats::fen;
use crate::uci::{self, Speaker};

const EXAMPLES: &str = "\
A PLAYER is a preset, a TOML file or another engine, with any overrides after commas:
  mab-cmgs    my/player.toml    mab-cmgs,select.keep=8    uci:stockfish,Hash=16

Try:
  marchant selfplay                       watch two colonies play
  marchant compare mab-cmgs plain         measure what the paper's pruning costs
  marchant tune quick                     make the paper's marks better
  marchant explain --player march         see how the pieces mark their moves
  marchant play --player level-3          play a game yourself
  marchant serve                          all of that on a board in your browser
  marchant config list                    see the presets";

/// A chess engine in which every piece is an actor, and a lab for measuring what that buys.
///
/// With no command it speaks UCI, as a chess GUI expects.
#[derive(Parser)]
#[command(name = "marchant", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    uci: UciArgs,
    /// Log more: -v each piece's best marks, each iteration and what God pruned, -vv every message at the root, -vvv in the tree too
    #[arg(short, long, global = true, action = clap::ArgAction::Count, display_order = 900)]
    verbose: u8,
    /// Log only warnings, and show no progress
    #[arg(short, long, global = true, display_order = 901)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Play games, with tracing logs
    Selfplay(selfplay::Args),
    /// Play matches, and say who is stronger, by how much, and why
    Compare(Box<compare::Args>),
    /// Fit or tune parameters by a recipe, and write the player
    Tune(tune::Args),
    /// Have a recipe's teachers play its training data, and train nothing
    Gather(gather::Args),
    /// Statistics and a page from runs, PGN files, or the pieces in a log
    Report(report::Args),
    /// Find the moves in a log where pruning lost something
    Audit(audit::Args),
    /// Run test positions: solved, nodes, and best moves lost to pruning
    Suite(suite::Args),
    /// Show the strength maps, and each move's mark term by term
    Explain(explain::Args),
    /// Search one position, and say where a given line was cut
    Analyse(analyse::Args),
    /// Play a game in the terminal
    Play(play::Args),
    /// Play, watch and see the marks in a browser
    #[cfg(feature = "web")]
    Serve(serve::Args),
    /// Run an experiment from a file, or our own that answers the paper's questions
    Study(study::Args),
    /// List, show and check players
    #[command(subcommand)]
    Config(config::Command),
    /// Speak UCI
    Uci(UciArgs),
    /// Measure speed, and print the node count that is this build's signature
    Bench(bench::Args),
    /// Count the legal move sequences of a given length
    Perft(perft::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args, Default, PartialEq)]
struct UciArgs {
    /// The player behind UCI [default: default]
    #[arg(long)]
    player: Option<String>,
    /// Declare every tunable parameter as a UCI option
    #[arg(long)]
    tunable: bool,
}

/// What every command may need.
struct Context {
    log: Log,
    timeline: timeline::Timeline,
    quiet: bool,
}

/// Runs Marchant's command line on this process's arguments, and gives the status to exit with.
///
/// It sets up the process's logging and its panic hook, so call it once, from `main`. Any rule that
/// [`register_rule`](crate::register_rule) has named by then works in every command. It needs the feature `cli`.
pub fn main() -> ExitCode {
    let genfens = genfens::among_arguments();
    let cli = if genfens.is_some() { Cli::parse_from(["marchant"]) } else { parse() };
    let context = Context { log: Log::default(), timeline: timeline::Timeline::default(), quiet: cli.quiet };
    let (messages, wants_timeline) = match &cli.command {
        Some(Command::Selfplay(args)) => (args.messages, args.timeline.is_some()),
        Some(Command::Compare(args)) => (args.messages, false),
        #[cfg(feature = "web")]
        Some(Command::Serve(_)) => (Some(crate::arena::LoggedMessages::Root), false),
        _ => (None, false),
    };
    let timeline = wants_timeline.then(|| context.timeline.clone());
    logging::start(cli.verbose, cli.quiet, logging::Listeners { log: context.log.clone(), messages, timeline });
    // A piece actor that panics is replaced and play goes on, so a panic is reported like any other fault.
    panic::set_hook(Box::new(|panic| {
        if !crate::error::is_panic_expected() {
            tracing::error!("internal fault, please report it: {}", panic.to_string().replace('\n', " "));
        }
    }));
    let work = || genfens.as_deref().map_or_else(|| run(cli, &context), genfens::run);
    let Ok(result) = panic::catch_unwind(panic::AssertUnwindSafe(work)) else {
        return ExitCode::FAILURE;
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Write { path, cause })
            if cause.kind() == io::ErrorKind::BrokenPipe && path.as_os_str() == console::STANDARD_OUTPUT =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            console::complain(&error);
            ExitCode::from(match error {
                Error::Input(_) => 2,
                Error::Interrupted => 130,
                Error::Write { .. } | Error::Failed(_) | Error::Program(..) => 1,
            })
        }
    }
}

/// Exits with a message if the arguments are wrong.
fn parse() -> Cli {
    Cli::try_parse().unwrap_or_else(|mut error| {
        if error.get(ContextKind::InvalidArg) == Some(&ContextValue::String("--variant".to_owned())) {
            let tip = format!("this command plays only standard chess; Los Alamos chess needs {}", fen::NEEDS_VARIANT);
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            error.remove(ContextKind::SuggestedArg);
        }
        error.exit()
    })
}

fn run(cli: Cli, context: &Context) -> Result<()> {
    let Some(command) = cli.command else { return speak_uci(&cli.uci) };
    if cli.uci != UciArgs::default() {
        return Err(Error::input("put the command first, and its options after it"));
    }
    match command {
        Command::Selfplay(args) => selfplay::run(&args, context),
        Command::Compare(args) => compare::run(&args, context),
        Command::Tune(args) => tune::run(&args, context),
        Command::Gather(args) => gather::run(&args, context),
        Command::Report(args) => report::run(&args),
        Command::Audit(args) => audit::run(&args, context),
        Command::Suite(args) => suite::run(&args, context),
        Command::Explain(args) => explain::run(&args),
        Command::Analyse(args) => analyse::run(&args, context),
        Command::Play(args) => play::run(&args),
        #[cfg(feature = "web")]
        Command::Serve(args) => serve::run(&args),
        Command::Study(args) => study::run(&args, context),
        Command::Config(command) => config::run(&command),
        Command::Uci(args) => speak_uci(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Perft(args) => perft::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "marchant", &mut script);
            console::print(&String::from_utf8_lossy(&script))
        }
    }
}

fn speak_uci(args: &UciArgs) -> Result<()> {
    let player = Player::load(args.player.as_deref().unwrap_or("default"))?;
    let speaker = Speaker::default();
    logging::also_warn(speaker.clone());
    if io::stdin().is_terminal() {
        console::note(
            "Marchant is waiting for UCI commands. Type `quit` to leave, and see `marchant --help` for the rest.",
        );
    }
    uci::run(player, args.tunable || cfg!(feature = "tunable"), speaker)
}
