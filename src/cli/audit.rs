//! `marchant audit`

use std::path::PathBuf;

use super::args::{self, JobsArgs, LimitArgs};
use super::explain::short;
use super::progress::Progress;
use super::table::Table;
use super::{Context, console, interrupt};
use crate::arena::Limit;
use crate::error::Result;
use crate::lab::audit::{self, Plan};

#[derive(clap::Args)]
#[command(after_help = "With no limit, the judge gets 100000 nodes for each search.")]
pub(super) struct Args {
    /// A log from `selfplay --log` or `compare --log`
    log: PathBuf,
    /// Who decides which move was best
    #[arg(long, value_name = "PLAYER", default_value = "full-width")]
    judge: String,
    /// The least loss that is listed, in centipawns
    #[arg(long, value_name = "CP", default_value_t = 50, value_parser = clap::value_parser!(i32).range(1..))]
    min_loss: i32,
    /// List better moves that were reduced, as well as those that were pruned
    #[arg(long)]
    reduced: bool,
    #[command(flatten)]
    jobs: JobsArgs,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limit: LimitArgs,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<()> {
    let limit = args.limit.given().unwrap_or(Limit::Nodes(100_000));
    let plan = Plan {
        judge: args::entrant(&args.judge)?,
        limit,
        least_loss: args.min_loss,
        with_reduced: args.reduced,
        jobs: args.jobs.count(),
    };
    let mut progress = Progress::new(context, "moves", 0, audit::count_moves(&args.log)?);
    let audit = plan.run(&args.log, &interrupt::catch()?, |done| progress.show(done, ""))?;
    drop(progress);
    if args.json {
        return console::print_json(&audit);
    }
    let mut table = Table::new([
        "game",
        "ply",
        "<player",
        "<played",
        "<better",
        "loss",
        "<marked low by",
        "mark",
        "rank",
        "<terms to blame",
    ]);
    for found in &audit.findings {
        let blame: Vec<String> =
            found.blame.iter().map(|blame| format!("{} {}", blame.term, short(blame.difference, 2))).collect();
        table.row([
            found.game.to_string(),
            found.ply.to_string(),
            found.player.clone(),
            format!("{} {}", found.played_san, found.played_score),
            format!("{} {}", found.better_san, found.better_score),
            format!("{:.2}", f64::from(found.loss) / 100.0),
            found.piece.clone(),
            short(found.mark, 2),
            found.rank.to_string(),
            blame.join(", "),
        ]);
    }
    if !audit.findings.is_empty() {
        console::print_line(table.render())?;
    }
    let cut = if args.reduced { "pruned or reduced" } else { "pruned" };
    if audit.judged == 0 {
        let hint = if args.reduced { "" } else { " --reduced looks at reduced moves too." };
        return console::print_line(format_args!("No root move was {cut} in these {} moves.{hint}", audit.moves));
    }
    console::print_line(format_args!(
        "Root moves were {cut} at {} of {} moves. At {} of those, {} at {} found one of them better by {} centipawns or more.",
        audit.judged,
        audit.moves,
        audit.findings.len(),
        plan.judge.name(),
        limit.in_words(),
        args.min_loss
    ))
}
