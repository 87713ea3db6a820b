//! `marchant report`, and the summary that `compare` prints too.

use std::path::{Path, PathBuf};

use super::console::{self, BOLD, styled};
use super::table::Table;
use crate::error::Result;
use crate::io::{digest, output};
use crate::lab::compare::{GAMES, MANIFEST};
use crate::lab::report::{self, MatchResult, PlayerResult, Sources, Summary};

const MOST_ROWS: usize = 30;
/// A wider cross-table does not fit a terminal.
const MOST_COLUMNS: usize = 12;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Run folders, which are merged if they are shards of one run, or PGN files from anywhere
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Where the page and plots go [default: a single run's own folder, or else one in runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace what --out already holds
    #[arg(long)]
    overwrite: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let sources = Sources::open(&args.paths)?;
    let summary = sources.summarise()?;
    let folder = match (&args.out, &args.paths[..]) {
        (Some(folder), _) => folder.clone(),
        (None, [only]) if only.is_dir() => only.clone(),
        (None, paths) => output::run_folder(&["report"], &digest::of_text(&format!("{paths:?}"))),
    };
    let is_a_source = args.paths.iter().any(|path| {
        path.canonicalize()
            .is_ok_and(|path| folder.canonicalize().is_ok_and(|folder| path == folder || path == folder.join(MANIFEST)))
    });
    let merged = sources.only_run().filter(|_| !is_a_source);
    if args.out.is_some() && !args.overwrite && !(is_a_source && args.paths.len() == 1) {
        let run_files = [GAMES, MANIFEST].into_iter().filter(|_| merged.is_some());
        run_files
            .chain(report::FILES)
            .try_for_each(|name| output::check_unused(&folder.join(name), Some("--overwrite")))?;
    }
    merged.iter().try_for_each(|runs| runs.write_merged(&folder))?;
    report::write(&summary, &folder)?;
    print(&summary, &folder, args.json)
}

pub(super) fn print(summary: &Summary, folder: &Path, json: bool) -> Result<()> {
    summary.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    if json {
        return console::print_json(&summary.document(folder));
    }
    let mut lines = vec![styled(BOLD, summary.verdict.replace(char::is_control, " "))];
    lines.extend(summary.conditions());
    lines.extend(summary.sprt.as_ref().map(|sprt| sprt.in_words()));
    let mut blocks = vec![lines.join("\n") + "\n", matches(&summary.main_results(MOST_ROWS))];
    if summary.players.len() > 2 {
        blocks.push(cross_table(summary));
    }
    let players = summary.leaders(MOST_ROWS);
    if players.iter().any(|player| player.profile.depth.is_some() || player.forfeits.values().any(|&count| count > 0)) {
        blocks.push(why(&players));
    }
    blocks.push(format!("The report is {}\n", folder.join(report::PAGE).display()));
    console::print(&blocks.join("\n"))
}

fn matches(results: &[&MatchResult]) -> String {
    let mut table =
        Table::new(["<first", "<second", "games", "+", "=", "-", "pairs 0 to 2", "Elo of first", "nElo", "LOS"]);
    for result in results {
        let or_unknown = |text: Option<String>| text.unwrap_or_else(|| "n/a".to_owned());
        let counts = [result.games, result.wins, result.draws, result.losses].map(|count| count.to_string());
        let figures = [
            or_unknown(result.pentanomial.map(|pairs| pairs.map(|count| count.to_string()).join(" "))),
            result.estimate.in_words(),
            or_unknown(result.estimate.nelo.map(|nelo| format!("{nelo:+.0}"))),
            or_unknown(result.estimate.los.map(|los| format!("{:.1}%", 100.0 * los))),
        ];
        table.row([result.first.clone(), result.second.clone()].into_iter().chain(counts).chain(figures));
    }
    table.render()
}

fn cross_table(summary: &Summary) -> String {
    let players = summary.leaders(MOST_ROWS);
    let opponents = if players.len() <= MOST_COLUMNS { &players[..] } else { &[] };
    let numbers: Vec<String> = (1..=opponents.len()).map(|number| number.to_string()).collect();
    let mut table =
        Table::new(["", "<player", "rating", "points"].into_iter().chain(numbers.iter().map(String::as_str)));
    for (number, player) in (1..).zip(&players) {
        let own = [
            format!("{number}"),
            player.name.clone(),
            format!("{:+.0} ± {:.0}", player.rating, player.rating_error),
            format!("{}/{}", player.points, player.games),
        ];
        table.row(
            own.into_iter().chain(opponents.iter().map(|opponent| summary.cross_cell(&player.name, &opponent.name))),
        );
    }
    table.render()
}

fn why(players: &[&PlayerResult]) -> String {
    let mut table = Table::new(["<player"].into_iter().chain(PlayerResult::WHY));
    players.iter().for_each(|player| table.row([player.name.clone()].into_iter().chain(player.why())));
    table.render()
}
