//! `marchant suite`

use std::path::PathBuf;

use super::Context;
use super::args::{self, JobsArgs, LimitArgs};
use super::console::{self, grouped};
use super::interrupt;
use super::progress::Progress;
use super::table::Table;
use crate::arena::Limit;
use crate::config::Entrant;
use crate::error::Result;
use crate::lab::suite::{self, Plan, PlayerResults, Results, TOP};

#[derive(clap::Args)]
#[command(after_help = "With no limit, each position gets 100 ms.")]
pub(super) struct Args {
    /// Test positions in EPD, with `bm`, `am` or a distance to mate; or games in PGN, whose moves are the answers
    file: PathBuf,
    /// Who is tested; give it again for each player
    #[arg(long = "player", value_name = "PLAYER", default_value = "default")]
    players: Vec<String>,
    /// Use only the first N positions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    positions: Option<u32>,
    #[command(flatten)]
    jobs: JobsArgs,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limit: LimitArgs,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<()> {
    let mut entrants = args.players.iter().map(|spec| args::entrant(spec)).collect::<Result<Vec<_>>>()?;
    Entrant::tell_apart(&mut entrants);
    let limit = args.limit.given().unwrap_or(Limit::MoveTime(100));
    let most = args.positions.map_or(usize::MAX, |most| most as usize);
    let plan = Plan {
        players: entrants.into_iter().zip(args.players.clone()).collect(),
        limit,
        most,
        jobs: args.jobs.count(),
    };
    let mut progress = Progress::new(context, "positions", 0, suite::count(&args.file, most)?);
    let results = plan.run(&args.file, &interrupt::catch()?, |done| progress.show(done, ""))?;
    drop(progress);
    if args.json {
        return console::print_json(&results);
    }
    // The long lists go first, so that the figures are what stays on the screen.
    for player in results.results.iter().filter(|player| !player.pruned.is_empty()) {
        console::print_line(format_args!(
            "{} pruned the best move of {} position(s):",
            player.player,
            player.pruned.len()
        ))?;
        for lost in &player.pruned {
            console::print_line(format_args!(
                "  {}: {}, ranked {}\n    {}",
                lost.id.replace(char::is_control, " "),
                lost.best_san.join(" or "),
                lost.rank,
                lost.command
            ))?;
        }
        console::print_line("")?;
    }
    let mut blocks: Vec<String> = results.results.iter().filter_map(misses).collect();
    blocks.extend([format!("{} at {}\n", args.file.display(), limit.in_words()), scores(&results)]);
    blocks.extend(results.results.iter().any(|player| player.top.is_some()).then(|| ranks(&results)));
    blocks.extend((results.results.len() > 1).then(|| comparison(&results)));
    console::print(&blocks.join("\n"))
}

fn misses(player: &PlayerResults) -> Option<String> {
    const SHOWN: usize = 20;
    let mut ids: Vec<_> = player.missed.iter().take(SHOWN).map(|id| id.replace(char::is_control, " ")).collect();
    ids.extend((player.missed.len() > SHOWN).then(|| format!("and {} more", player.missed.len() - SHOWN)));
    (!ids.is_empty()).then(|| format!("{} missed {}.\n", player.player, ids.join("; ")))
}

fn scores(results: &Results) -> String {
    let first = &results.results[0];
    let extra = [("STS points", first.sts_max_points > 0), ("mates seen", first.mates > 0)];
    let headings = extra.iter().filter(|(_, shown)| *shown).map(|(heading, _)| *heading);
    let mut table = Table::new(["<player", "solved"].into_iter().chain(headings).chain(["depth", "nodes", "seconds"]));
    for player in &results.results {
        let counts = [
            (player.solved, player.positions),
            (player.sts_points, player.sts_max_points),
            (player.mates_found, player.mates),
        ];
        let counts = counts.into_iter().filter(|(_, of)| *of > 0).map(|(count, of)| format!("{count}/{of}"));
        table.row([player.player.clone()].into_iter().chain(counts).chain([
            format!("{:.1}", player.depth),
            grouped(player.nodes),
            format!("{:.2}", player.time_ms / 1000.0),
        ]));
    }
    table.render()
}

fn ranks(results: &Results) -> String {
    let tops = TOP.map(|places| format!("top {places}"));
    let mut table =
        Table::new(["<best move among the marks"].into_iter().chain(tops.iter().map(String::as_str)).chain(["pruned"]));
    for (player, top) in results.results.iter().filter_map(|player| Some((player, player.top.as_ref()?))) {
        table.row(
            [player.player.clone()]
                .into_iter()
                .chain(top.values().map(|share| format!("{:.1}%", 100.0 * share)))
                .chain([player.pruned.len().to_string()]),
        );
    }
    table.render()
}

fn comparison(results: &Results) -> String {
    let mut text = String::new();
    if let Some(depth) = results.same_depth {
        let heading = format!("<to the same depth, {depth:.1} on average");
        let mut table = Table::new([heading.as_str(), "nodes", "seconds"]);
        for player in &results.results {
            table.row([
                player.player.clone(),
                grouped(player.nodes_to_same_depth),
                format!("{:.2}", player.time_ms_to_same_depth / 1000.0),
            ]);
        }
        text = table.render() + "\n";
    }
    let positions = results.results[0].positions;
    text.extend(results.agreement.iter().map(|both| {
        format!("{} and {} chose the same move in {} of {positions}.\n", both.first, both.second, both.same)
    }));
    text
}
