//! What a study's games show, read from its run folders.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::figure::{Figure, as_markdown};
use super::folder::{FORMAT, Folder, RunIndex};
use super::plan::{Cell, Part, Plan};
use super::{page, plots, spreadsheet};
use crate::arena::Limit;
use crate::arena::profile::Quantity;
use crate::error::Result;
use crate::io::versioned;
use crate::lab::compare::Runs;
use crate::lab::depths::OnPositions;
use crate::lab::measures::Measures;
use crate::lab::report::{MatchResult, PAGE, PlayerResult, Summary, Warning};
use crate::lab::stats::{self, Conclusion, Estimate, Interval};
use crate::render::plot::Finding;

#[derive(Serialize)]
pub(crate) struct Results {
    pub(super) title: String,
    pub(super) version: String,
    pub(super) cpu: String,
    quick: bool,
    /// Every game has been played. It is false for a shard.
    pub(crate) complete: bool,
    pub(crate) folder: PathBuf,
    pub(crate) questions: Vec<Answer>,
    /// Those that have a table.
    figures: Vec<Figure>,
}

#[derive(Serialize)]
pub(crate) struct Answer {
    pub(crate) number: usize,
    pub(crate) title: String,
    /// The least difference that its smallest cell shows four times in five.
    detectable_elo: Option<f64>,
    /// One for each cell that has been begun.
    pub(super) results: Vec<CellResult>,
    warnings: Vec<String>,
    /// Those of all its parts.
    #[serde(skip)]
    pub(crate) figures: Vec<Figure>,
}

/// A cell's games under all of its seeds, or its searches of positions.
#[derive(Serialize)]
pub(super) struct CellResult {
    #[serde(flatten)]
    pub(super) result: Option<MatchResult>,
    #[serde(flatten)]
    pub(super) searched: Option<OnPositions>,
    /// Each factor's level.
    pub(super) values: Map<String, Value>,
    pub(super) part: String,
    pub(super) limit: Limit,
    pub(super) verdict: String,
    conclusion: Option<Conclusion>,
    /// The first player's, and its opponent's.
    #[serde(flatten, serialize_with = "as_figures")]
    pub(super) measures: [Measures; 2],
    /// As `compare` gives them. The searches of positions have their own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    players: Vec<PlayerResult>,
    runs: Vec<RunResult>,
    #[serde(skip)]
    pub(super) names: [String; 2],
    #[serde(skip)]
    pub(super) label: String,
    #[serde(skip)]
    pub(super) levels: Vec<usize>,
}

fn as_figures<S: serde::Serializer>(measures: &[Measures; 2], serializer: S) -> Result<S::Ok, S::Error> {
    let of_player = |(prefix, measures): (&str, &Measures)| {
        Quantity::OF_A_PLAYER
            .map(|quantity| (format!("{prefix}{quantity}"), measures.get(&quantity).map(|own| own.value)))
    };
    serializer.collect_map(["", "opponent_"].into_iter().zip(measures).flat_map(of_player))
}

impl CellResult {
    /// With nothing found yet.
    fn new(part: &Part, cell: &Cell) -> Self {
        let levels = part.factors.iter().zip(&cell.levels);
        Self {
            result: None,
            searched: None,
            values: levels.map(|(factor, &level)| (factor.name.clone(), json!(factor.levels[level]))).collect(),
            part: part.name.clone(),
            limit: cell.limit,
            verdict: String::new(),
            conclusion: None,
            measures: Default::default(),
            players: Vec::new(),
            runs: Vec::new(),
            names: cell.players.clone(),
            label: part.label(cell),
            levels: cell.levels.clone(),
        }
    }

    /// `player` is 0 for the first and 1 for its opponent, which has no Elo or agreement of its own.
    pub(super) fn finding(&self, quantity: Quantity, player: usize) -> Option<Finding> {
        let Interval { value, low, high } = match quantity {
            Quantity::Elo => {
                return self.result.as_ref().filter(|_| player == 0).map(|own| own.finding(self.label.clone()));
            }
            Quantity::Agreement => self.searched.as_ref().filter(|_| player == 0)?.agreement,
            _ => *self.measures[player].get(&quantity)?,
        };
        let games = self.result.as_ref().map(|own| format!("{} games", own.games));
        let detail = games.or(self.searched.as_ref().map(|own| format!("{} positions", own.positions)))?;
        Some(Finding { label: self.label.clone(), value: Some(value), low, high, detail })
    }
}

#[derive(Serialize)]
struct RunResult {
    seed: u64,
    folder: PathBuf,
    games: u64,
    #[serde(flatten)]
    estimate: Estimate,
}

/// Gathers one question's answer, a part at a time.
struct Reading<'a> {
    index: &'a RunIndex,
    results: &'a mut Results,
    cells: Vec<CellResult>,
}

impl Reading<'_> {
    fn part(&mut self, part: &Part) -> Result<Vec<Figure>> {
        let (first, mut notes, mut all) = (self.cells.len(), part.notes.clone(), Vec::new());
        let is_unsearched = part.positions.is_some() && part.cells.iter().any(|cell| cell.searched.is_none());
        if part.cells.is_empty() && part.measured.is_none() || is_unsearched {
            self.results.complete = false;
            notes.push("This has not been measured yet. `study` without `--shard` does that.".to_owned());
        }
        for cell in &part.cells {
            if let Some(found) = &cell.searched {
                let names = found.players.each_ref().map(|own| own.name.clone());
                let (measures, searched) =
                    (found.players.each_ref().map(|own| own.measures.clone()), Some(found.clone()));
                self.cells.push(CellResult {
                    searched,
                    measures,
                    names,
                    verdict: found.in_words(),
                    ..CellResult::new(part, cell)
                });
            } else if part.positions.is_none() {
                all.extend(self.cell(part, cell, &mut notes)?.into_iter().filter(|_| part.is_a_ladder));
            }
        }
        let alone = |figure: Figure| {
            vec![Figure { pictures: figure.findings.first().map(|_| figure.plot()).into_iter().collect(), ..figure }]
        };
        let mut figures = if part.is_a_ladder {
            notes.push("Each player met only its neighbours, so errors add up along the list, and a gap between two that never shared a point is a guess.".to_owned());
            alone(ratings(part, &Summary::of_runs(&all)?))
        } else if part.cells.is_empty() || part.quantities.is_empty() {
            alone(part.measured.clone().unwrap_or_else(|| Figure::new(&part.name, &part.title, "")))
        } else {
            plots::figures(part, &self.cells[first..])
        };
        figures[0].notes.extend(notes);
        Ok(figures)
    }

    fn cell(&mut self, part: &Part, cell: &Cell, notes: &mut Vec<String>) -> Result<Vec<Runs>> {
        let (mut played, mut runs) = (Vec::new(), Vec::new());
        for run in &cell.runs {
            let Some(mut games) = self.index.games(&run.name)? else { continue };
            games.cut_to(part.pairs);
            let alone = Summary::of_runs(std::slice::from_ref(&games))?;
            if let Some(manifest) = alone.manifest.filter(|_| self.results.cpu.is_empty()) {
                (self.results.version, self.results.cpu) = (manifest.version, manifest.cpu);
            }
            let folder = games.path().to_owned();
            runs.extend(alone.results.first().map(|own| RunResult {
                seed: run.seed,
                folder,
                games: own.games,
                estimate: own.estimate,
            }));
            played.push(games);
        }
        let (mut summary, label) = (Summary::of_runs(&played)?, part.label(cell));
        self.results.complete &= runs.iter().map(|run| run.games).sum::<u64>() == 2 * part.pairs_a_cell();
        let Some(result) = summary.results.pop().filter(|result| result.games > 0) else { return Ok(Vec::new()) };
        for player in &summary.players {
            let forfeits = player.forfeits.iter().filter(|(_, count)| **count > 0);
            notes.extend(
                forfeits
                    .map(|(cause, count)| format!("{} forfeited {count} game(s): {}.", player.name, cause.in_words())),
            );
        }
        let doubts = summary.warnings.iter().filter(|warning| matches!(warning, Warning::Doubt(_)));
        notes.extend(doubts.map(|warning| format!("{label}: {warning}")));
        let names = [result.first.clone(), result.second.clone()];
        let measures_of =
            |name: &String| summary.players.iter().find(|own| own.name == *name).map(|own| own.intervals.clone());
        self.cells.push(CellResult {
            measures: names.each_ref().map(|name| measures_of(name).unwrap_or_default()),
            names,
            result: Some(result),
            verdict: summary.verdict,
            conclusion: summary.conclusion,
            players: summary.players,
            runs,
            ..CellResult::new(part, cell)
        });
        Ok(played)
    }
}

/// With the foot of the ladder at 0.
fn ratings(part: &Part, summary: &Summary) -> Figure {
    let mut figure = Figure::new(&part.name, &part.title, "Elo, with its 95% interval against its own opponents");
    let foot =
        summary.results.first().and_then(|lowest| summary.players.iter().find(|player| player.name == lowest.second));
    for player in summary.leaders(usize::MAX) {
        let (rating, detail) = (
            player.rating - foot.map_or(0.0, |foot| foot.rating),
            format!("{} of {} games", player.points, player.games),
        );
        figure.add(&player.name, rating, player.rating_error, detail);
    }
    figure
}

impl Results {
    pub(super) fn read(plan: &Plan, folder: &Folder) -> Result<Self> {
        let index = RunIndex::of([&*folder.path]);
        let mut results = Self {
            title: plan.title.clone(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            cpu: String::new(),
            quick: plan.quick,
            complete: true,
            folder: folder.path.clone(),
            questions: Vec::new(),
            figures: Vec::new(),
        };
        for question in &plan.questions {
            let mut reading = Reading { index: &index, results: &mut results, cells: Vec::new() };
            let figures = question.parts.iter().map(|part| reading.part(part)).collect::<Result<Vec<_>>>()?.concat();
            let answer = Answer {
                number: question.number,
                title: question.title.clone(),
                detectable_elo: question
                    .parts
                    .iter()
                    .map(Part::pairs_a_cell)
                    .filter(|&pairs| pairs > 0)
                    .min()
                    .and_then(stats::detectable_elo),
                results: reading.cells,
                warnings: figures.iter().flat_map(|figure| figure.notes.clone()).collect(),
                figures,
            };
            results.figures.extend(answer.figures.iter().filter(|figure| !figure.findings.is_empty()).cloned());
            results.questions.push(answer);
        }
        if results.cpu.is_empty() {
            results.cpu = crate::io::machine::cpu();
        }
        Ok(results)
    }

    /// What a reader must know before any figure.
    pub(super) fn caveats(&self) -> impl Iterator<Item = &'static str> {
        let quick = "This was a quick run, of two pairs for each cell. It shows only that the study works.";
        let incomplete = "The study is not complete. These are the games so far.";
        self.quick.then_some(quick).into_iter().chain((!self.complete).then_some(incomplete))
    }

    pub(super) fn write(&self, folder: &Folder) -> Result<()> {
        let mut markdown = format!("# {}\n\nMarchant {} on {}.\n", as_markdown(&self.title), self.version, self.cpu);
        markdown.extend(self.caveats().map(|caveat| format!("\n{caveat}\n")));
        for answer in &self.questions {
            markdown += &format!("\n## {}. {}\n", answer.number, as_markdown(&answer.title));
            for figure in &answer.figures {
                markdown += &figure.markdown();
                figure
                    .pictures
                    .first()
                    .iter()
                    .try_for_each(|main| folder.write(&figure.file(), &format!("{}\n", main.svg)))?;
            }
        }
        folder.write("results.md", &markdown)?;
        folder.write("results.json", &versioned::line(self, FORMAT))?;
        folder.write("results.csv", &spreadsheet::results(self))?;
        spreadsheet::depths(self).iter().try_for_each(|sheet| folder.write("depths.csv", sheet))?;
        folder.write(PAGE, &page::render(self))
    }
}
