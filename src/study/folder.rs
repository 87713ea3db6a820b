//! A study's folder: its plan, a run folder for each match, and whatever else it has worked out.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::StudyFile;
use super::plan::{Part, Plan};
use crate::error::{Error, Result, refuse};
use crate::io::folder::{Kind, ResultFolder};
use crate::io::machine::Build;
use crate::io::{Shard, digest, output, text, versioned};
use crate::lab::compare::{self, RunFolder, Runs};
use crate::lab::report::PAGE;

pub(super) const FORMAT: u32 = 1;
const ANSWERS: &str = "answers";
const EARLIER: &str = "earlier";
const PLAN: &str = "plan.json";
pub(super) const REPORTS: [&str; 5] = ["depths.csv", "results.md", "results.json", "results.csv", PAGE];
const RUNS: &str = "runs";

/// What makes a folder a study's.
#[derive(Serialize, Deserialize)]
struct Manifest {
    /// The binary that gives every answer.
    binary: Build,
}

#[derive(Serialize, Deserialize)]
struct Answer {
    command: String,
    answer: Value,
}

pub(crate) struct Folder {
    pub(super) path: PathBuf,
    pub(super) build: Build,
}

fn read<T: serde::de::DeserializeOwned>(path: &Path, what: &str) -> Result<T> {
    versioned::parse(&text::read_whole(path, 64 << 20)?, what, FORMAT).map_err(|cause| cause.at(path.display()))
}

impl Folder {
    /// Refuses a log that the study could write over.
    pub(super) fn check_is_apart(&self, log: &Path) -> Result<()> {
        let parent = std::path::absolute(log).ok().and_then(|log| log.parent()?.canonicalize().ok());
        let below = parent
            .zip(self.path.canonicalize().ok())
            .and_then(|(parent, own)| Some(parent.strip_prefix(own).ok()?.to_owned()));
        if below.is_some_and(|below| !below.as_os_str().is_empty() || log.extension().is_none_or(|end| end != "jsonl"))
        {
            refuse!(
                "inside the study's folder, --log must be at the top and end in .jsonl, which {} does not",
                log.display()
            );
        }
        Ok(())
    }

    pub(super) fn load(path: &Path) -> Result<Self> {
        if Kind::of(path) != Some(Kind::Study) {
            refuse!("{} is not a study's folder, and a study is reported by itself", path.display());
        }
        let Manifest { binary } = Kind::Study.read(&path.join(Kind::Study.manifest()), FORMAT)?;
        Ok(Self { path: path.to_owned(), build: binary })
    }

    /// Refuses a folder that is neither empty nor a study of this build.
    pub(super) fn open(path: &Path, build: Build) -> Result<Self> {
        let locked = ResultFolder::wait_for(path, Kind::Study)?;
        let fresh = versioned::line(&Manifest { binary: build.clone() }, FORMAT);
        if locked.manifest::<Manifest>(FORMAT, |_| true)?.is_none() {
            locked.begin(&fresh)?;
        }
        locked.check_build(&Self::load(path)?.build, &build).map(|()| Self { path: path.to_owned(), build })
    }

    /// Has any other shard in this folder wait until `work` is done.
    pub(super) fn alone<T>(&self, work: impl FnOnce(&ResultFolder) -> Result<T>) -> Result<T> {
        work(&ResultFolder::wait_for(&self.path, Kind::Study)?)
    }

    pub(super) fn write(&self, name: &str, text: &str) -> Result<()> {
        output::replace_with(&self.path.join(name), text)
    }

    /// Takes a plan that has grown from the folder's own. Another study's is refused unless it may `replace` this one.
    /// Where cells have gone, the report that had them is kept.
    pub(super) fn save_plan(&self, plan: &Plan, replace: bool) -> Result<()> {
        self.alone(|locked| {
            let earlier = self.path.join(PLAN).exists().then(|| self.plan()).transpose()?;
            if let Some(earlier) = earlier.filter(|earlier| !plan.covers(earlier)) {
                if !replace && !plan.is_an_edit_of(&earlier) {
                    return Err(locked.refusal("holds another study"));
                }
                self.keep_report()?;
            }
            self.write(PLAN, &versioned::line(plan, FORMAT))
        })
    }

    /// Moves the page, the tables and the plots to `earlier/1`, or the next such folder.
    fn keep_report(&self) -> Result<()> {
        let mut places = (1..).map(|number: u64| self.path.join(EARLIER).join(number.to_string()));
        let place = places.find(|place| !place.exists()).unwrap_or_default();
        let plots = self.plan()?.parts().flat_map(Part::figure_names).map(|name| name + ".svg").collect::<Vec<_>>();
        let names = REPORTS.into_iter().chain(plots.iter().map(String::as_str));
        for name in names.filter(|name| self.path.join(name).exists()) {
            let moved = fs::create_dir_all(&place).and_then(|()| fs::rename(self.path.join(name), place.join(name)));
            moved.map_err(Error::writing(&place))?;
        }
        if place.exists() {
            tracing::warn!("the last report has cells that this one lacks, and is kept in {}", place.display());
        }
        Ok(())
    }

    /// Whether `path` holds a study that was read from another file than `file`.
    pub(crate) fn is_of_another_file(path: &Path, file: &StudyFile) -> bool {
        Self::load(path).and_then(|folder| folder.plan()).is_ok_and(|plan| !plan.source.is_like(&file.source()))
    }

    pub(super) fn plan(&self) -> Result<Plan> {
        let path = self.path.join(PLAN);
        if !path.exists() {
            refuse!(
                "{} has no {PLAN} to report from; a study by the first release has its results in results.md",
                self.path.display()
            );
        }
        Some(read(&path, "a study's plan")?)
            .filter(Plan::is_sound)
            .ok_or_else(|| Error::Input(format!("{} is damaged", path.display())))
    }

    /// The answer that is kept for `command`, or else what `work` gives.
    pub(super) fn answer(&self, command: &str, work: impl FnOnce() -> Result<Value>) -> Result<Value> {
        let path = self.path.join(ANSWERS).join(format!("{}.json", &digest::of_text(command)[..12]));
        self.alone(|_| {
            if path.exists() {
                return read(&path, "an answer of a study").map(|stored: Answer| stored.answer);
            }
            let stored = Answer { command: command.to_owned(), answer: work()? };
            output::replace_with(&path, &versioned::line(&stored, FORMAT)).map(|()| stored.answer)
        })
    }

    /// Where a run is played, whole or in part. It keeps its folder when an edit of the study changes its cell's label.
    pub(super) fn of_run(&self, label: &str, hash: &str, shard: Option<Shard>, index: &RunIndex) -> PathBuf {
        let part = shard.map(|Shard { index, count }| format!(".{index}-of-{count}")).unwrap_or_default();
        let (runs, end) = (self.path.join(RUNS), format!("{hash}{part}"));
        let is_it = |path: &&PathBuf| path.parent() == Some(&runs) && path.to_string_lossy().ends_with(&end);
        index.folders(hash).iter().find(is_it).cloned().unwrap_or_else(|| runs.join(format!("{label}-{end}")))
    }
}

/// The hash in the name of a run's folder, and whether that is a shard's.
fn hash_in(path: &Path) -> (String, bool) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let whole = name.rsplit_once('.').filter(|(_, part)| Shard::try_from(part.replace("-of-", "/")).is_ok());
    (whole.map_or(&*name, |(whole, _)| whole).rsplit('-').next().unwrap_or_default().to_owned(), whole.is_some())
}

/// The run folders that some studies' folders have, by the name of the run. A whole run comes before its shards.
pub(super) struct RunIndex(HashMap<String, Vec<PathBuf>>);

impl RunIndex {
    pub(super) fn of<'a>(studies: impl IntoIterator<Item = &'a Path>) -> Self {
        let entries = studies.into_iter().flat_map(|study| study.join(RUNS).read_dir().into_iter().flatten().flatten());
        let mut paths: Vec<PathBuf> =
            entries.map(|entry| entry.path()).filter(|path| path.join(compare::MANIFEST).exists()).collect();
        paths.sort_by_cached_key(|path| (hash_in(path).1, path.file_name().map(ToOwned::to_owned)));
        let mut index = Self(HashMap::new());
        paths.into_iter().for_each(|path| index.add(path));
        index
    }

    pub(super) fn add(&mut self, path: PathBuf) {
        self.0.entry(hash_in(&path).0).or_default().push(path);
    }

    pub(super) fn folders(&self, name: &str) -> &[PathBuf] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// All that has been played of a run.
    pub(super) fn games(&self, name: &str) -> Result<Option<Runs>> {
        let [first, rest @ ..] = self.folders(name) else { return Ok(None) };
        let mut runs = Runs::new(RunFolder::load(first)?)?;
        rest.iter().try_for_each(|path| runs.add(RunFolder::load(path)?))?;
        // A merged run lies beside its shards, so here that is nothing to remark on.
        runs.duplicates = 0;
        Ok(Some(runs))
    }
}
