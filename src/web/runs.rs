//! The folder of `serve --runs`: its matches, tunings and studies. Nothing outside it is read, even through a link.

use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::replay;
use crate::chess::Variant;
use crate::error::{Error, Result, excerpt, refuse};
use crate::io::Cancel;
use crate::io::text::{self, Lines};
use crate::lab::compare::{GAMES, MANIFEST};
use crate::lab::report::PAGE;

const DEEPEST: usize = 4;
const MOST_RUNS: usize = 2000;
const LARGEST_FILE: usize = 64 << 20;

pub(crate) struct RunsFolder(PathBuf);

/// A run's folder, from the top one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Place {
    path: String,
    /// The first game that is wanted, from 0.
    #[serde(default)]
    first: usize,
}

#[derive(Serialize)]
struct Listing {
    path: String,
    kind: &'static str,
    /// What it found, once it has finished.
    summary: Option<String>,
    has_report: bool,
    /// Each of its folders that has games to replay.
    matches: Vec<Games>,
}

#[derive(Serialize)]
struct Games {
    path: String,
    title: String,
}

fn joined(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

impl RunsFolder {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        path.read_dir().and_then(|_| path.canonicalize()).map(Self).map_err(Error::reading(path))
    }

    /// One answer serves for a file that is missing and for one that lies outside, so that neither tells anything.
    fn file(&self, folder: &str, name: &str) -> Result<PathBuf> {
        let goes_down = Path::new(folder).components().all(|part| matches!(part, Component::Normal(_)));
        let found = goes_down.then(|| self.0.join(folder).join(name).canonicalize().ok()).flatten();
        match found.filter(|path| path.starts_with(&self.0) && path.is_file()) {
            Some(path) => Ok(path),
            None => refuse!("the runs have no {}", excerpt(&joined(folder, name))),
        }
    }

    /// The newest first. Links are not followed.
    fn folders_in(&self, folder: &str) -> Vec<String> {
        let inside = self.0.join(folder).canonicalize().ok().filter(|path| path.starts_with(&self.0));
        let entries = inside.and_then(|path| path.read_dir().ok()).into_iter().flatten().flatten();
        let mut folders: Vec<fs::DirEntry> =
            entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).collect();
        folders.sort_by_cached_key(|entry| {
            (std::cmp::Reverse(entry.metadata().and_then(|found| found.modified()).ok()), entry.file_name())
        });
        folders.iter().filter_map(|entry| Some(joined(folder, entry.file_name().to_str()?))).collect()
    }

    /// Null if it cannot be read.
    fn json(&self, folder: &str, name: &str) -> Value {
        let written = self.file(folder, name).and_then(|path| text::read_whole(&path, LARGEST_FILE));
        written.ok().and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    }

    /// The page has only the 8×8 board.
    fn can_replay(&self, folder: &str) -> bool {
        self.file(folder, GAMES).is_ok() && self.json(folder, MANIFEST)["variant"] != json!(Variant::LosAlamos)
    }

    fn describe(&self, folder: &str) -> Option<Listing> {
        let kinds = [("study.json", "study"), ("tuning.json", "tuning"), (MANIFEST, "match"), (PAGE, "report")];
        let (_, kind) = kinds.into_iter().find(|(name, _)| self.file(folder, name).is_ok())?;
        let results = self.json(folder, "results.json");
        let titled = |title: &str| {
            let title = title.to_owned();
            move |path: String| Games { path, title: title.clone() }
        };
        let mut matches: Vec<Games> = match kind {
            "study" => {
                self.folders_in(&joined(folder, "runs")).into_iter().map(|path| of_study(path, &results)).collect()
            }
            "tuning" => {
                let checks = self.folders_in(&joined(folder, "check")).into_iter().map(titled("The closing match"));
                checks.chain([titled("The sweep")(joined(folder, "sweep"))]).collect()
            }
            _ => vec![titled("Its games")(folder.to_owned())],
        };
        matches.retain(|games| self.can_replay(&games.path));
        matches.sort_by(|one, other| one.title.cmp(&other.title));
        let titles = || {
            results["questions"]
                .as_array()
                .map(|all| all.iter().filter_map(|own| own["title"].as_str()).collect::<Vec<_>>().join(" "))
        };
        let summary = results["verdict"].as_str().or(results["summary"].as_str()).map(str::to_owned).or_else(titles);
        Some(Listing { path: folder.to_owned(), kind, summary, has_report: self.file(folder, PAGE).is_ok(), matches })
    }

    pub(super) fn list(&self) -> Value {
        let (mut runs, mut pending) = (Vec::new(), vec![(String::new(), 0)]);
        while let Some((folder, depth)) = pending.pop().filter(|_| runs.len() < MOST_RUNS) {
            match self.describe(&folder) {
                Some(listing) => runs.push(listing),
                None if depth < DEEPEST => {
                    pending.extend(self.folders_in(&folder).into_iter().rev().map(|inner| (inner, depth + 1)))
                }
                None => {}
            }
        }
        json!({ "is_cut_short": runs.len() == MOST_RUNS, "runs": runs })
    }

    pub(super) fn report(&self, place: &Place) -> Result<String> {
        text::read_whole(&self.file(&place.path, PAGE)?, LARGEST_FILE)
    }

    pub(super) fn games(&self, place: &Place, cancel: &Cancel) -> Result<Value> {
        let (path, name) = (self.file(&place.path, GAMES)?, joined(&place.path, GAMES));
        replay::page_of(
            Lines::new(File::open(&path).map_err(Error::reading(Path::new(&name)))?, Path::new(&name))?,
            Some(place.first),
            cancel,
        )
    }
}

/// A study's results say who played in each.
fn of_study(path: String, results: &Value) -> Games {
    fn items<'a>(owner: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
        owner[key].as_array().into_iter().flatten()
    }
    let name = Path::new(&path).file_name().unwrap_or_default();
    let title = items(results, "questions").flat_map(|question| items(question, "results")).find_map(|cell| {
        let run = items(cell, "runs")
            .find(|run| Path::new(run["folder"].as_str().unwrap_or_default()).file_name() == Some(name))?;
        Some(format!(
            "{} against {}, {}, seed {}",
            cell["first"].as_str()?,
            cell["second"].as_str()?,
            cell["limit"].as_str()?,
            run["seed"]
        ))
    });
    Games { title: title.unwrap_or_else(|| name.display().to_string()), path }
}
