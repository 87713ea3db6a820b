//! A study's folder, which keeps each answer so that none is worked out twice.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, Result, refuse};
use crate::io::output::Output;
use crate::io::{digest, output, text, versioned};

pub(super) const FORMAT: u32 = 1;
const ANSWERS: &str = "answers";
const MANIFEST: &str = "study.json";

/// What makes a folder a study's.
#[derive(Serialize, Deserialize)]
struct Manifest {
    /// The hash of the binary that gives every answer.
    binary: String,
}

#[derive(Serialize, Deserialize)]
struct Answer {
    command: String,
    answer: Value,
}

pub(super) struct Folder {
    pub(super) path: PathBuf,
    _lock: Output,
}

/// Makes a new or empty folder this binary's study, and refuses any other that is not already.
fn claim(folder: &Path, binary: String) -> Result<Output> {
    let path = folder.join(MANIFEST);
    if path.exists() {
        let earlier: Manifest = versioned::parse(&text::read_own(&path)?, "a study's manifest", FORMAT)
            .map_err(|cause| cause.at(path.display()))?;
        if earlier.binary != binary {
            refuse!(
                "{} holds a study by another build of Marchant; choose another folder with --out",
                folder.display()
            );
        }
    } else if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        refuse!("{} holds something other than a study; choose another folder with --out", folder.display());
    } else {
        output::replace_with(&path, &versioned::line(&Manifest { binary }, FORMAT))?;
    }
    let answers = folder.join(ANSWERS);
    fs::create_dir_all(&answers).map_err(Error::writing(&answers))?;
    Output::claim(&path)
}

impl Folder {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let binary = digest::of_file(&std::env::current_exe().map_err(Error::failed)?)?;
        Ok(Self { path: path.to_owned(), _lock: claim(path, binary)? })
    }

    /// The answer that is kept for `command`, or else what `work` gives.
    pub(super) fn answer(&self, command: &str, work: impl FnOnce() -> Result<Value>) -> Result<Value> {
        let path = self.path.join(ANSWERS).join(format!("{}.json", &digest::of_text(command)[..12]));
        if path.exists() {
            let stored: Answer = versioned::parse(&text::read_own(&path)?, "an answer of a study", FORMAT)
                .map_err(|cause| cause.at(path.display()))?;
            return Ok(stored.answer);
        }
        let stored = Answer { command: command.to_owned(), answer: work()? };
        output::replace_with(&path, &versioned::line(&stored, FORMAT))?;
        Ok(stored.answer)
    }
}
