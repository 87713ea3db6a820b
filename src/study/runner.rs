//! The study's calls on the lab. Each gives what the command of the same name prints with `--json`, and that command
//! is listed in the results, to be run in the study's folder.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::folder::Folder;
use crate::arena::Limit;
use crate::config::{Entrant, Player};
use crate::error::Result;
use crate::io::shell::quoted;
use crate::io::{Cancel, Meter, digest};
use crate::lab::compare::Series;
use crate::lab::report::{self, Sources, Summary};
use crate::lab::{bench, suite};
use crate::tune::{self, Recipe, TuneContext};

/// Whoever is waiting for a study.
pub(crate) trait Audience: Meter {
    /// The work of this command is about to begin.
    fn announce(&mut self, command: &str);
}

pub(super) struct Runner<'a> {
    pub(super) folder: Folder,
    pub(super) is_quick: bool,
    pub(super) jobs: usize,
    pub(super) cancel: &'a Cancel,
    pub(super) audience: &'a mut dyn Audience,
    /// Those that the current question has used.
    pub(super) commands: Vec<String>,
}

impl Runner<'_> {
    fn ask(
        &mut self,
        words: &[&str],
        work: impl FnOnce(&Path, &mut TuneContext<'_>) -> Result<Value>,
    ) -> Result<Value> {
        let command = ["marchant"].iter().chain(words).map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
        self.commands.push(command.clone());
        self.folder.answer(&command, || {
            self.cancel.check()?;
            self.audience.announce(&command);
            let (jobs, data_folder) = (self.jobs, self.folder.path.join("runs/data"));
            work(&self.folder.path, &mut TuneContext { jobs, data_folder, cancel: self.cancel, meter: self.audience })
        })
    }

    /// Gives the match's report, and its folder within the study's.
    pub(super) fn compare(&mut self, players: [&str; 2], limit: Limit, pairs: u64) -> Result<(Value, String)> {
        let words = ["compare", players[0], players[1], &format!("--{limit}"), "--pairs", &pairs.to_string()];
        let out = folder_of(&words);
        let report = self.ask(&[&words[..], &["--out", &out]].concat(), |folder, context| {
            let series = Series {
                entrants: entrants(&players, folder)?,
                gauntlet: false,
                limit,
                pairs,
                openings: None,
                seed: 1,
            };
            let summary = series.play(&folder.join(&out), "pairs", context.jobs, context.cancel, context.meter)?;
            Ok(document(&summary, &out))
        })?;
        Ok((report, out))
    }

    /// One report on several of the study's runs.
    pub(super) fn report(&mut self, runs: &[String]) -> Result<Value> {
        let words: Vec<&str> = ["report"].into_iter().chain(runs.iter().map(String::as_str)).collect();
        let out = folder_of(&words);
        self.ask(&[&words[..], &["--out", &out]].concat(), |folder, _| {
            let paths: Vec<PathBuf> = runs.iter().map(|run| folder.join(run)).collect();
            let summary = Sources::open(&paths)?.summarise()?;
            report::write(&summary, &folder.join(&out)).map(|()| document(&summary, &out))
        })
    }

    pub(super) fn tune(&mut self, recipe: &str, out: &str) -> Result<Value> {
        self.ask(&["tune", recipe, "--out", out], |folder, context| {
            Ok(json!(tune::run(&Recipe::load(recipe)?, &folder.join(out), context)?))
        })
    }

    pub(super) fn bench_dispatch(&mut self) -> Result<Value> {
        self.ask(&["bench", "--dispatch"], |_, context| {
            Ok(json!({ "results": bench::cost_of_dispatch(&Player::load("default")?, context.cancel)? }))
        })
    }

    /// How the players' marks rank the moves of a file's first positions. They hardly search.
    pub(super) fn suite(&mut self, file: &Path, players: &[&str], most: usize) -> Result<Value> {
        let flags: Vec<String> = players.iter().map(|spec| format!("--player={spec}")).collect();
        let start = ["suite", &file.to_string_lossy(), "--nodes=1", "--positions", &most.to_string()];
        let words: Vec<&str> = start.into_iter().chain(flags.iter().map(String::as_str)).collect();
        self.ask(&words, |folder, context| {
            let players = entrants(players, folder)?.into_iter().zip(players.iter().map(ToString::to_string)).collect();
            let plan = suite::Plan { players, limit: Limit::Nodes(1), most, jobs: context.jobs };
            context.meter.begin("positions", 0, suite::count(file, most)?);
            Ok(json!(plan.run(file, context.cancel, |done| context.meter.show(done, ""))?))
        })
    }
}

fn folder_of(words: &[&str]) -> String {
    format!("runs/{}", &digest::of_text(&words.join("\n"))[..12])
}

fn entrants(specs: &[&str], folder: &Path) -> Result<Vec<Entrant>> {
    let mut entrants = specs.iter().map(|spec| Entrant::parse(spec, folder)).collect::<Result<Vec<_>>>()?;
    Entrant::tell_apart(&mut entrants);
    Ok(entrants)
}

fn document(summary: &Summary, out: &str) -> Value {
    summary.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    summary.document(Path::new(out))
}
