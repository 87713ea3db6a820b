//! The study that answers the paper's questions, by running Marchant's own commands one after another.

mod figure;
mod questions;
mod runner;

use std::path::{Path, PathBuf};

use runner::Runner;

use super::{Cancel, output};
use crate::error::Result;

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
    /// Gives the path of the results. `announce` hears of each command before it runs.
    pub(crate) fn run(&self, cancel: &Cancel, is_quiet: bool, announce: &dyn Fn(&str)) -> Result<PathBuf> {
        let games = self.games.as_deref().map(questions::game_files).transpose()?.unwrap_or_default();
        let mut runner = Runner::new(self, cancel, is_quiet, announce)?;
        let mut page = format!("# Results\n\nMarchant {} on {}.\n", env!("CARGO_PKG_VERSION"), super::machine::cpu());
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
                write(&self.folder.join(figure.file_name()), &figure.plot())?;
                page += &figure.markdown();
                all.push(figure);
            }
            page += &format!("\n```sh\n{}\n```\n", runner.take_commands().join("\n"));
        }
        write(&self.folder.join("results.json"), &(serde_json::json!({ "figures": all }).to_string() + "\n"))?;
        let path = self.folder.join("results.md");
        write(&path, &page).map(|()| path)
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    output::replace(path, |file| file.write(text))
}
