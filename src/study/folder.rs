//! A study's folder: its plan, a run folder for each match, and whatever else it has worked out.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::plan::Plan;
use crate::error::{Error, Result, refuse};
use crate::io::machine::Build;
use crate::io::{Shard, digest, output, text, versioned};
use crate::lab::compare::{self, RunFolder, Runs};

pub(super) const FORMAT: u32 = 1;
const ANSWERS: &str = "answers";
const LOCK: &str = "study.lock";
const MANIFEST: &str = "study.json";
const PLAN: &str = "plan.json";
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
    pub(crate) fn is_at(path: &Path) -> bool {
        path.join(MANIFEST).exists()
    }

    pub(super) fn load(path: &Path) -> Result<Self> {
        if !Self::is_at(path) {
            refuse!("{} is not a study's folder, and a study is reported by itself", path.display());
        }
        let Manifest { binary } = read(&path.join(MANIFEST), "a study's manifest")?;
        Ok(Self { path: path.to_owned(), build: binary })
    }

    /// Refuses a folder that is neither empty nor a study of this build.
    pub(super) fn check(path: &Path, build: &Build) -> Result<()> {
        let is_ours = |entry: &fs::DirEntry| [LOCK, "study.json.part"].iter().any(|name| entry.file_name() == *name);
        // Another shard may be making it a study's just now, and writes the manifest first.
        let is_used = fs::read_dir(path).is_ok_and(|entries| entries.flatten().any(|entry| !is_ours(&entry)));
        if Self::is_at(path) {
            if Self::load(path)?.build.differs_from(build) {
                refuse!(
                    "{} holds a study by another build of Marchant; choose another folder with --out",
                    path.display()
                );
            }
        } else if is_used || path.is_file() {
            refuse!("{} holds something other than a study; choose another folder with --out", path.display());
        }
        Ok(())
    }

    pub(super) fn open(path: &Path, build: Build) -> Result<Self> {
        Self::check(path, &build)?;
        let folder = Self { path: path.to_owned(), build };
        if !Self::is_at(path) {
            folder.alone(|| {
                folder.write(MANIFEST, &versioned::line(&Manifest { binary: folder.build.clone() }, FORMAT))
            })?;
        }
        Ok(folder)
    }

    /// Has any other shard in this folder wait until `work` is done.
    pub(super) fn alone<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let path = self.path.join(LOCK);
        let lock = fs::create_dir_all(&self.path).and_then(|()| File::create(&path)).map_err(Error::writing(&path))?;
        // Some network file systems cannot lock at all, and there each shard needs a folder of its own.
        let _ = lock.lock();
        work()
    }

    pub(super) fn write(&self, name: &str, text: &str) -> Result<()> {
        output::replace_with(&self.path.join(name), text)
    }

    pub(super) fn save_plan(&self, plan: &Plan) -> Result<()> {
        self.alone(|| self.write(PLAN, &versioned::line(plan, FORMAT)))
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
        self.alone(|| {
            if path.exists() {
                return read(&path, "an answer of a study").map(|stored: Answer| stored.answer);
            }
            let stored = Answer { command: command.to_owned(), answer: work()? };
            output::replace_with(&path, &versioned::line(&stored, FORMAT)).map(|()| stored.answer)
        })
    }

    /// Where a run is played, whole or in part.
    pub(super) fn of_run(&self, name: &str, shard: Option<Shard>) -> PathBuf {
        let part = shard.map(|Shard { index, count }| format!(".{index}-of-{count}")).unwrap_or_default();
        self.path.join(RUNS).join(format!("{name}{part}"))
    }
}

/// The run folders that some studies' folders have, by the name of the run. A whole run comes before its shards.
pub(super) struct RunIndex(HashMap<String, Vec<PathBuf>>);

impl RunIndex {
    pub(super) fn of<'a>(studies: impl IntoIterator<Item = &'a Path>) -> Self {
        let entries = studies.into_iter().flat_map(|study| study.join(RUNS).read_dir().into_iter().flatten().flatten());
        let mut paths: Vec<PathBuf> =
            entries.map(|entry| entry.path()).filter(|path| path.join(compare::MANIFEST).exists()).collect();
        paths.sort_by_key(|path| path.file_name().map(ToOwned::to_owned));
        let mut index: HashMap<String, Vec<PathBuf>> = HashMap::new();
        for path in paths {
            index.entry(path.file_stem().unwrap_or_default().display().to_string()).or_default().push(path);
        }
        Self(index)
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
