//! What a study's games show, read from its run folders.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::figure::{Figure, as_markdown};
use super::folder::{FORMAT, Folder, RunIndex};
use super::plan::{Cell, Part, Plan};
use super::{page, plots};
use crate::arena::Limit;
use crate::error::Result;
use crate::io::versioned;
use crate::lab::compare::Runs;
use crate::lab::report::{MatchResult, PAGE, Summary, Warning};
use crate::lab::stats::{self, Conclusion, Estimate};
use crate::render::sheet::{self, Sheet};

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
    /// One for each part that has anything to show.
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
    /// One for each part.
    #[serde(skip)]
    pub(crate) figures: Vec<Figure>,
}

/// A cell's games under all of its seeds.
#[derive(Serialize)]
pub(super) struct CellResult {
    #[serde(flatten)]
    pub(super) result: MatchResult,
    /// Each factor's level.
    values: Map<String, Value>,
    pub(super) part: String,
    limit: Limit,
    verdict: String,
    conclusion: Option<Conclusion>,
    runs: Vec<RunResult>,
    #[serde(skip)]
    pub(super) levels: Vec<usize>,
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
    fn part(&mut self, part: &Part) -> Result<Figure> {
        let mut figure = part.measured.clone().unwrap_or_else(|| Figure::new(&part.name, &part.title, Figure::ELO));
        figure.notes.extend(part.notes.iter().cloned());
        if part.cells.is_empty() && part.measured.is_none() {
            self.results.complete = false;
            figure.notes.push("This has not been measured yet. `study` without `--shard` does that.".to_owned());
        }
        let mut all = Vec::new();
        for cell in &part.cells {
            let runs = self.cell(part, cell, &mut figure)?;
            all.extend(runs.into_iter().filter(|_| part.is_a_ladder));
        }
        if part.is_a_ladder {
            figure = Figure { notes: figure.notes, ..ratings(part, &Summary::of_runs(&all)?) };
            figure.notes.push("Each player met only its neighbours, so errors add up along the list, and a gap between two that never shared a point is a guess.".to_owned());
        }
        Ok(figure)
    }

    fn cell(&mut self, part: &Part, cell: &Cell, figure: &mut Figure) -> Result<Vec<Runs>> {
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
        figure.findings.push(result.finding(label.clone()));
        for player in &summary.players {
            let forfeits = player.forfeits.iter().filter(|(_, count)| **count > 0);
            figure.notes.extend(
                forfeits
                    .map(|(cause, count)| format!("{} forfeited {count} game(s): {}.", player.name, cause.in_words())),
            );
        }
        let doubts = summary.warnings.iter().filter(|warning| matches!(warning, Warning::Doubt(_)));
        figure.notes.extend(doubts.map(|warning| format!("{label}: {warning}")));
        let values = part
            .factors
            .iter()
            .zip(&cell.levels)
            .map(|(factor, &level)| (factor.name.clone(), json!(factor.levels[level])));
        self.cells.push(CellResult {
            result,
            values: values.collect(),
            part: part.name.clone(),
            limit: cell.limit,
            verdict: summary.verdict,
            conclusion: summary.conclusion,
            runs,
            levels: cell.levels.clone(),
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
            let figures: Vec<Figure> = question.parts.iter().map(|part| reading.part(part)).collect::<Result<_>>()?;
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

    pub(super) fn write(&self, plan: &Plan, folder: &Folder) -> Result<()> {
        let mut markdown = format!("# {}\n\nMarchant {} on {}.\n", as_markdown(&self.title), self.version, self.cpu);
        markdown.extend(self.caveats().map(|caveat| format!("\n{caveat}\n")));
        let mut pictures = Vec::new();
        for (question, answer) in plan.questions.iter().zip(&self.questions) {
            markdown += &format!("\n## {}. {}\n", answer.number, as_markdown(&answer.title));
            let of_part = |(part, figure): (&Part, &Figure)| {
                let (drawn, name) = (plots::of(part, figure, &answer.results), format!("{}.svg", part.name));
                markdown += &figure.markdown(&name);
                drawn.first().iter().try_for_each(|main| folder.write(&name, &format!("{}\n", main.0))).map(|()| drawn)
            };
            pictures.push(question.parts.iter().zip(&answer.figures).map(of_part).collect::<Result<Vec<_>>>()?);
        }
        folder.write("results.md", &markdown)?;
        folder.write("results.json", &versioned::line(self, FORMAT))?;
        folder.write("results.csv", &self.spreadsheet())?;
        folder.write(PAGE, &page::render(self, &pictures))
    }

    /// A row for each cell, and a column for each factor of any question.
    fn spreadsheet(&self) -> String {
        let cells = || self.questions.iter().flat_map(|answer| answer.results.iter().map(move |cell| (answer, cell)));
        let mut factors: Vec<&str> = Vec::new();
        for name in cells().flat_map(|(_, cell)| cell.values.keys()) {
            if name != "limit" && !factors.contains(&name.as_str()) {
                factors.push(name);
            }
        }
        let figures = [
            "limit",
            "first",
            "second",
            "games",
            "wins",
            "draws",
            "losses",
            "elo",
            "elo_error",
            "elo_low",
            "elo_high",
            "p_value",
        ];
        let mut sheet = Sheet::new(&[&["question", "title", "part"], &factors[..], &figures].concat());
        for (answer, CellResult { result, values, part, limit, conclusion, .. }) in cells() {
            let level = |name: &&str| match values.get(*name) {
                Some(Value::String(text)) => sheet::text(text),
                other => other.map(Value::to_string).unwrap_or_default(),
            };
            let Estimate { elo, elo_error, elo_low, elo_high, .. } = result.estimate;
            sheet.row(
                [answer.number.to_string(), sheet::text(&answer.title), part.clone()]
                    .into_iter()
                    .chain(factors.iter().map(level))
                    .chain([limit.to_string(), sheet::text(&result.first), sheet::text(&result.second)])
                    .chain([result.games, result.wins, result.draws, result.losses].map(|count| count.to_string()))
                    .chain([elo, elo_error, elo_low, elo_high, conclusion.map(|own| own.p_value)].map(sheet::number)),
            );
        }
        sheet.finish()
    }
}
