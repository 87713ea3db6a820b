//! The study that answers the paper's questions: many matches, one after another, and a page of their results.

mod figure;
mod folder;
mod questions;
mod runner;

use std::path::{Path, PathBuf};

use folder::{FORMAT, Folder};
pub(crate) use runner::Audience;
use runner::Runner;
use serde_json::json;

use crate::error::{Error, Result, refuse};
use crate::io::{Cancel, machine, output, versioned};
use crate::lab::suite;

pub(crate) const QUESTIONS: usize = 7;

pub(crate) struct Study {
    pub(crate) folder: PathBuf,
    /// Far fewer and shorter games, to see that it all works.
    pub(crate) is_quick: bool,
    /// A PGN file of people's games, or a folder of them.
    pub(crate) games: Option<PathBuf>,
    /// Counted from 1.
    pub(crate) questions: Vec<usize>,
    pub(crate) jobs: usize,
}

impl Study {
    /// Gives the path of the results.
    pub(crate) fn run(&self, cancel: &Cancel, audience: &mut dyn Audience) -> Result<PathBuf> {
        let games = self.games.as_deref().map(game_files).transpose()?.unwrap_or_default();
        let (folder, Self { is_quick, jobs, .. }) = (Folder::open(&self.folder)?, self);
        let mut runner = Runner { folder, is_quick: *is_quick, jobs: *jobs, cancel, audience, commands: Vec::new() };
        let (version, cpu, path) = (env!("CARGO_PKG_VERSION"), machine::cpu(), self.folder.join("results.md"));
        let mut page = format!("# Results\n\nMarchant {version} on {cpu}.\n");
        let mut all = Vec::new();
        for (number, (question, answer)) in
            (1..).zip(questions::ALL).filter(|(number, _)| self.questions.contains(number))
        {
            page += &format!("\n## {number}. {question}\n");
            let figures = answer(&mut runner, &games)?;
            if figures.is_empty() {
                page += "\nThis needs `--human-games`.\n";
            }
            for figure in figures {
                output::replace_with(&self.folder.join(figure.file_name()), &figure.plot())?;
                page += &figure.markdown();
                all.push(figure);
            }
            page += &format!("\n```sh\n{}\n```\n", std::mem::take(&mut runner.commands).join("\n"));
            let results = json!({ "version": version, "cpu": cpu, "quick": self.is_quick, "figures": all });
            output::replace_with(&self.folder.join("results.json"), &versioned::line(&results, FORMAT))?;
            output::replace_with(&path, &page)?;
        }
        Ok(path)
    }
}

/// The file itself, or the four largest PGN files under a folder.
fn game_files(path: &Path) -> Result<Vec<PathBuf>> {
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
    let checked = |(_, path): (_, PathBuf)| suite::count(&path, questions::HUMAN_POSITIONS).map(|_| path);
    files.into_iter().take(4).map(checked).collect()
}
