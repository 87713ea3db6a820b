//! `marchant audit`

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::args::{self, JobsArgs, LimitArgs};
use super::explain::short;
use super::progress::Progress;
use super::table::Table;
use super::{Context, console, interrupt};
use crate::arena::Limit;
use crate::error::Result;
use crate::lab::audit::{Audit, Finding, Inventory, Mistakes, Overrulings, Plan, Total, TreeAudit};

/// `--json` has them all.
const MOST_GROUPS: usize = 8;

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
    /// How many moves that were cut inside the tree to search in full. A twentieth as many overrulings are judged
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(..=10_000_000))]
    sample: u32,
    /// Decides those samples
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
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
        sample: args.sample as usize,
        seed: args.seed,
        jobs: args.jobs.count(),
    };
    let inventory = Inventory::of(&args.log)?;
    let mut progress = Progress::new(context, "moves", 0, inventory.moves);
    let audit = plan.run(&args.log, &inventory, &interrupt::catch()?, |done| progress.show(done, ""))?;
    drop(progress);
    if args.json {
        return console::print_json(&audit);
    }
    let mut blocks = Vec::new();
    if !audit.findings.is_empty() {
        blocks.push(findings(&audit.findings));
        let groups = [("<piece", &audit.by_piece), ("<role", &audit.by_role), ("<term", &audit.by_term)];
        blocks.extend(groups.map(|(heading, totals)| by_group(heading, totals)));
    }
    blocks.push(at_the_root(&audit, &plan) + &overrulings(&audit.overrulings, plan.least_loss));
    if audit.tree.all.sampled > 0 {
        blocks.extend(in_the_tree(&audit.tree, plan.least_loss));
    }
    console::print(&blocks.join("\n"))
}

fn findings(findings: &[Finding]) -> String {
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
    for found in findings {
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
    table.render()
}

/// The costliest come first.
fn by_group(heading: &str, totals: &BTreeMap<String, Total>) -> String {
    let (mut table, mut totals) = (Table::new([heading, "findings", "pawns lost"]), Vec::from_iter(totals));
    totals.sort_by_key(|(_, total)| -total.loss);
    for (name, total) in totals.into_iter().take(MOST_GROUPS) {
        table.row([name.clone(), total.findings.to_string(), format!("{:.2}", total.loss as f64 / 100.0)]);
    }
    table.render()
}

fn at_the_root(audit: &Audit, plan: &Plan) -> String {
    let cut = if plan.with_reduced { "pruned or reduced" } else { "pruned" };
    if audit.judged == 0 {
        let hint = if plan.with_reduced { "" } else { " --reduced looks at reduced moves too." };
        return format!("No root move was {cut} in these {} moves.{hint}\n", audit.moves);
    }
    format!(
        "Root moves were {cut} at {} of {} moves. At {} of those, {} at {} found one of them better by {} centipawns or more.\n",
        audit.judged,
        audit.moves,
        audit.findings.len(),
        plan.judge.name(),
        plan.limit.in_words(),
        plan.least_loss
    )
}

fn overrulings(&Overrulings { count, judged, right, wrong }: &Overrulings, least_loss: i32) -> String {
    let verdicts = format!(
        " Of {judged} that were judged, it was right by {least_loss} centipawns or more in {right}, and wrong by as much in {wrong}."
    );
    format!("God overruled the top mark at {count} moves.{}\n", if judged > 0 { &verdicts } else { "" })
}

fn in_the_tree(tree: &TreeAudit, least_loss: i32) -> Vec<String> {
    let Mistakes { sampled, mistakes, large, rate } = tree.all;
    let mut blocks = vec![format!(
        "Inside {} searches, {sampled} pruned or reduced moves were given their full depth. {mistakes} ({:.1}%) beat alpha, and {large} did so by {least_loss} centipawns or more.\n",
        tree.searches,
        100.0 * rate
    )];
    let groups = [
        ("<player", &tree.by_player),
        ("<depth", &tree.by_depth),
        ("<reason", &tree.by_reason),
        ("<role", &tree.by_role),
    ];
    for (heading, groups) in groups.into_iter().filter(|(heading, groups)| *heading != "<player" || groups.len() > 1) {
        let mut table = Table::new([heading, "sampled", "mistakes", "rate", "large"]);
        for (name, own) in groups {
            let rate = format!("{:.1}%", 100.0 * own.rate);
            table.row([name.clone(), own.sampled.to_string(), own.mistakes.to_string(), rate, own.large.to_string()]);
        }
        blocks.push(table.render());
    }
    let mut table = Table::new(["game", "ply", "<worst mistakes", "depth", "loss", "<why it was cut", "<after"]);
    for trial in &tree.examples {
        let (loss, why) =
            (format!("{:.2}", f64::from(trial.loss) / 100.0), format!("{}: {}", trial.verdict, trial.reason));
        table.row([
            trial.game.to_string(),
            trial.ply.to_string(),
            trial.san.clone(),
            trial.depth.to_string(),
            loss,
            why,
            trial.line_san.clone(),
        ]);
    }
    blocks.extend((!tree.examples.is_empty()).then(|| table.render()));
    blocks
}
