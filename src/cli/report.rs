//! `marchant report`, and the summary that `compare` prints too.

use std::path::{Path, PathBuf};

use super::console::{self, BOLD, styled};
use super::interrupt;
use super::table::Table;
use crate::arena::log;
use crate::error::{Result, refuse};
use crate::io::folder::Kind;
use crate::io::text::Lines;
use crate::io::{digest, output};
use crate::lab::colony::{self, Measures, PieceRecord};
use crate::lab::compare::{GAMES, MANIFEST};
use crate::lab::report::{self, MatchResult, PlayerResult, Sources, Summary, Tuning};
use crate::study;

const MOST_ROWS: usize = 30;
/// Both colours of two players. The page has them all.
const MOST_PIECES: usize = 64;
/// A wider cross-table does not fit a terminal.
const MOST_COLUMNS: usize = 12;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Run folders, tuning folders and PGN files, side by side; or logs, for what each piece did; or a study's folders.
    /// Shards are merged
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

impl Args {
    fn folder(&self) -> PathBuf {
        match (&self.out, &self.paths[..]) {
            (Some(folder), _) => folder.clone(),
            // A tuning run's own report is another.
            (None, [only]) if only.is_dir() && !Tuning::is_in(only) => only.clone(),
            (None, paths) => output::run_folder(&["report"], &digest::of_text(&format!("{paths:?}"))),
        }
    }

    fn check_unused(&self, names: impl IntoIterator<Item = &'static str>) -> Result<()> {
        let Some(folder) = self.out.as_ref().filter(|_| !self.overwrite) else { return Ok(()) };
        names.into_iter().try_for_each(|name| output::check_unused(&folder.join(name), Some("--overwrite")))
    }
}

pub(super) fn run(args: &Args) -> Result<()> {
    // Looking into a pipe would use it up.
    let is_a_log = |path: &&PathBuf| {
        path.is_file() && Lines::open(path).and_then(|mut lines| log::is_a_log(&mut lines)).unwrap_or(false)
    };
    let logs = args.paths.iter().filter(|path| !path.ends_with(MANIFEST)).filter(is_a_log).count();
    if args.paths.iter().any(|path| Kind::of(path) == Some(Kind::Study)) {
        super::study::print(&study::report(&args.paths, &args.folder(), args.overwrite)?, args.json)
    } else if logs == args.paths.len() {
        on_logs(args)
    } else if logs > 0 {
        refuse!("a log is reported piece by piece, so name it apart from run folders and PGN files")
    } else {
        on_games(args)
    }
}

fn on_logs(args: &Args) -> Result<()> {
    args.check_unused(colony::FILES)?;
    let (found, folder) = (colony::Report::of(&args.paths, &interrupt::catch()?)?, args.folder());
    found.write(&folder)?;
    if args.json {
        let mut document = serde_json::json!(found);
        document["folder"] = folder.display().to_string().into();
        return console::print_json(&document);
    }
    let mut colonies = Table::new(["<player"].into_iter().chain(Measures::HEADINGS));
    found.colonies.iter().for_each(|own| colonies.row([own.player.clone()].into_iter().chain(own.whole.in_words())));
    let mut pieces = Table::new(["<player", "<piece"].into_iter().chain(PieceRecord::HEADINGS));
    for own in found.pieces.iter().take(MOST_PIECES) {
        pieces.row([own.player.clone(), own.piece.clone()].into_iter().chain(own.figures()));
    }
    let page = format!("The report is {}\n", folder.join(report::PAGE).display());
    console::print(&[styled(BOLD, &found.summary) + "\n", colonies.render(), pieces.render(), page].join("\n"))
}

fn on_games(args: &Args) -> Result<()> {
    let (sources, folder) = (Sources::open(&args.paths)?, args.folder());
    let summary = sources.summarise()?;
    let is_a_source = args.paths.iter().any(|path| {
        path.canonicalize()
            .is_ok_and(|path| folder.canonicalize().is_ok_and(|folder| path == folder || path == folder.join(MANIFEST)))
    });
    let merged = sources.only_run().filter(|_| !is_a_source);
    if !(is_a_source && sources.only_run().is_some() && args.paths.len() == 1) {
        args.check_unused([GAMES, MANIFEST].into_iter().filter(|_| merged.is_some()).chain(report::FILES))?;
    }
    sources.only_run().filter(|_| is_a_source).iter().try_for_each(|runs| runs.check_whole())?;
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
    let mut blocks = vec![lines.join("\n") + "\n"];
    if !summary.runs.is_empty() {
        blocks.push(side_by_side(summary));
    }
    for tuning in &summary.tunings {
        let sentences = [&tuning.summary].into_iter().chain(&tuning.evidence).map(|sentence| format!("  {sentence}\n"));
        blocks.push(format!("The tuning in {}:\n{}", tuning.folder, sentences.collect::<String>()));
    }
    blocks.extend((!summary.results.is_empty()).then(|| matches(&summary.main_results(MOST_ROWS))));
    if summary.players.len() > 2 && (summary.is_linked || summary.runs.is_empty()) {
        blocks.push(cross_table(summary));
    }
    let players = summary.leaders(MOST_ROWS);
    if players.iter().any(|player| player.profile.depth.is_some() || player.forfeits.values().any(|&count| count > 0)) {
        blocks.push(why(&players));
    }
    blocks.extend(
        Some(summary.remarks())
            .filter(|all| !all.is_empty())
            .map(|all| all.join("\n").replace(|letter: char| letter.is_control() && letter != '\n', " ") + "\n"),
    );
    blocks.push(format!("The report is {}\n", folder.join(report::PAGE).display()));
    console::print(&blocks.join("\n"))
}

fn side_by_side(summary: &Summary) -> String {
    let mut table = Table::new(["<run", "<first", "<second", "games", "Elo of first", "<conditions"]);
    for run in &summary.runs {
        // The machine is in the page and the JSON.
        let conditions = run.conditions.split(';').next().unwrap_or_default();
        for MatchResult { first, second, games, estimate, .. } in run.results.iter().take(MOST_ROWS) {
            table.row(
                [&run.folder, first, second, &games.to_string(), &estimate.in_words(), conditions].map(str::to_owned),
            );
        }
    }
    table.render()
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
            or_unknown(result.estimate.los_in_words()),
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
