//! The parts of a study that play no match.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::figure::Figure;
use super::file::Measure;
use super::folder::Folder;
use super::plan::{Load, Part};
use crate::arena::Limit;
use crate::config::Entrant;
use crate::error::{Error, Result, refuse};
use crate::io::{Cancel, Meter, digest};
use crate::lab::depths::{self, OnPositions};
use crate::lab::{bench, stats, suite};

const HUMAN_POSITIONS: usize = 10_000;
const QUICK_POSITIONS: usize = 300;

pub(super) struct Instruments<'a, 'b> {
    pub(super) folder: &'a Folder,
    pub(super) human_games: &'a [PathBuf],
    pub(super) is_quick: bool,
    pub(super) jobs: usize,
    pub(super) load: &'a mut Load<'b>,
    pub(super) cancel: &'a Cancel,
    pub(super) meter: &'a mut dyn Meter,
}

/// What an answer is kept under. It changes if any of the players does.
fn command(what: &str, players: &[(Entrant, String)]) -> String {
    let stored: Vec<_> = players.iter().map(|(entrant, _)| entrant.to_stored()).collect();
    format!("{what} {}", digest::of_text(&json!(stored).to_string()))
}

impl Instruments<'_, '_> {
    /// Has the players of each cell search the part's positions, if it has any.
    pub(super) fn search_positions(&mut self, part: &mut Part) -> Result<()> {
        let Some(set) = &part.positions else { return Ok(()) };
        let games = depths::positions(set.file.as_deref())?;
        let games = &games[..set.count.min(games.len())];
        for index in 0..part.cells.len() {
            let (cell, label) = (&part.cells[index], part.label(&part.cells[index]));
            let players = cell.load(self.load)?;
            let found = self.folder.answer(&format!("positions {}", cell.runs[0].name), || {
                self.meter.begin("positions", 0, games.len() as u64);
                Ok(json!(OnPositions::search(&players, games, self.jobs, self.cancel, |done| self
                    .meter
                    .show(done, &label))?))
            })?;
            part.cells[index].searched = Some(serde_json::from_value(found).map_err(Error::input)?);
        }
        Ok(())
    }

    /// `None` if the part has no `measure`.
    pub(super) fn measure(&mut self, part: &Part) -> Result<Option<Figure>> {
        let Some((measure, players)) = &part.measure else { return Ok(None) };
        let mut load = |overrides: &str| -> Result<Vec<(Entrant, String)>> {
            let one = |(label, spec): &(String, String)| {
                Ok(((self.load)(&format!("{spec}{overrides}"), Limit::Nodes(1))?.0, label.clone()))
            };
            players.iter().map(one).collect()
        };
        match measure {
            Measure::DispatchSpeed => load("").and_then(|players| self.dispatch_speed(part, &players)).map(Some),
            Measure::HumanMoves if self.human_games.is_empty() => {
                let mut figure = Figure::new(&part.name, &part.title, "");
                figure.notes.push("This needs `--human-games`.".to_owned());
                Ok(Some(figure))
            }
            Measure::HumanMoves => {
                load(",select.scope=none,search.hash=1").and_then(|players| self.human_moves(part, &players)).map(Some)
            }
        }
    }

    fn dispatch_speed(&mut self, part: &Part, players: &[(Entrant, String)]) -> Result<Figure> {
        let [(Entrant::Own(player), _)] = players else {
            refuse!("`dispatch-speed` needs one of Marchant's own players as its `base`")
        };
        let speeds = self.folder.answer(&command("bench --dispatch", players), || {
            Ok(json!(bench::cost_of_dispatch(player, self.cancel)?))
        })?;
        let number = |mode: usize, key: &str| speeds[mode][key].as_f64().unwrap_or_default();
        let mut figure = Figure::new(&part.name, &part.title, "% of root's nodes a second");
        for (mode, name) in ["root", "upper", "all"].into_iter().enumerate() {
            let detail = format!(
                "{:.0} rounds below the root in 100 ms; {:.1}% of the time in actors",
                number(mode, "consultations") / number(mode, "searches"),
                100.0 * number(mode, "actors_ms") / number(mode, "time_ms")
            );
            figure.add(name, 100.0 * number(mode, "nps") / number(0, "nps"), 0.0, detail);
        }
        Ok(figure)
    }

    /// How often the players' marks rank the moves of each file's first positions highly. They hardly search.
    fn human_moves(&mut self, part: &Part, players: &[(Entrant, String)]) -> Result<Figure> {
        let most = if self.is_quick { QUICK_POSITIONS } else { HUMAN_POSITIONS };
        let mut figure = Figure::new(&part.name, &part.title, "% of positions, with its 95% interval");
        figure
            .notes
            .push("The intervals take the positions as independent, which those of one game are not.".to_owned());
        for file in self.human_games {
            let found =
                self.folder.answer(&command(&format!("suite {} {most}", digest::of_file(file)?), players), || {
                    let plan = suite::Plan { players: players.to_vec(), limit: Limit::Nodes(1), most, jobs: self.jobs };
                    self.meter.begin("positions", 0, suite::count(file, most)?);
                    Ok(json!(plan.run(file, self.cancel, |done| self.meter.show(done, ""))?))
                })?;
            for (index, (_, label)) in players.iter().enumerate() {
                let result = &found["results"][index];
                let [first, three, ten] =
                    ["1", "3", "10"].map(|places| 100.0 * result["top"][places].as_f64().unwrap_or_default());
                let error = stats::Z * (three * (100.0 - three) / result["positions"].as_f64().unwrap_or(1.0)).sqrt();
                let detail = format!("{} positions; top 1: {first:.1}%, top 10: {ten:.1}%", result["positions"]);
                figure.add(
                    format!("{}: {label}", file.file_stem().unwrap_or_default().display()),
                    three,
                    error,
                    detail,
                );
            }
        }
        Ok(figure)
    }
}

/// The file itself, or the four largest PGN files under a folder.
pub(super) fn game_files(path: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut pending) = (Vec::new(), vec![(std::path::absolute(path).map_err(Error::reading(path))?, 0)]);
    while let Some((path, depth)) = pending.pop() {
        let found = path.metadata().map_err(Error::reading(&path))?;
        if found.is_dir() && depth < 4 {
            pending.extend(
                path.read_dir().map_err(Error::reading(&path))?.flatten().map(|entry| (entry.path(), depth + 1)),
            );
        } else if depth == 0
            || path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains(".pgn"))
        {
            files.push((std::cmp::Reverse(found.len()), path));
        }
    }
    if files.is_empty() {
        refuse!("there is no PGN file in {}", path.display());
    }
    files.sort();
    // A bad file is found now, and not after hours of games.
    let checked = |(_, path): (_, PathBuf)| suite::count(&path, HUMAN_POSITIONS).map(|_| path);
    files.into_iter().take(4).map(checked).collect()
}
