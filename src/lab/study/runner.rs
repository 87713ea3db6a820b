//! Running one of Marchant's commands, unless its answer is already in the study's folder.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Study;
use crate::error::{Error, Result, refuse};
use crate::formats::{self, digest, text};
use crate::lab::output;
use crate::lab::suite::quoted;

const FORMAT: u32 = 1;
const ANSWERS: &str = "answers";

#[derive(Serialize, Deserialize)]
struct Answer {
    command: String,
    answer: Value,
}

pub(super) struct Runner<'a> {
    pub(super) study: &'a Study,
    is_quiet: bool,
    announce: &'a dyn Fn(&str),
    /// Those that the current question has used.
    commands: Vec<String>,
    _lock: File,
}

impl<'a> Runner<'a> {
    pub(super) fn new(study: &'a Study, is_quiet: bool, announce: &'a dyn Fn(&str)) -> Result<Self> {
        let answers = study.folder.join(ANSWERS);
        if !answers.is_dir() && fs::read_dir(&study.folder).is_ok_and(|mut entries| entries.next().is_some()) {
            refuse!("{} holds something other than a study; choose another folder with --out", study.folder.display());
        }
        fs::create_dir_all(&answers).map_err(Error::writing(&answers))?;
        Ok(Self { study, is_quiet, announce, commands: Vec::new(), _lock: output::lock(&answers.join("lock"))? })
    }

    pub(super) fn take_commands(&mut self) -> Vec<String> {
        std::mem::take(&mut self.commands)
    }

    /// The folder, within the study's, of the run that these words make.
    pub(super) fn folder_of(words: &[&str]) -> String {
        format!("runs/{}", &digest::of_text(&words.join("\n"))[..12])
    }

    /// What `marchant WORDS --json` prints. Matches and tuning resume by themselves, in their own folders.
    pub(super) fn ask(&mut self, words: &[&str]) -> Result<Value> {
        let command = ["marchant"].iter().chain(words).map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
        self.commands.push(command.clone());
        let path = self.study.folder.join(ANSWERS).join(format!("{}.json", &digest::of_text(&command)[..12]));
        if path.exists() {
            let stored: Answer = formats::parse_versioned(&text::read_own(&path)?, "an answer of a study", FORMAT)
                .map_err(|cause| cause.at(path.display()))?;
            return Ok(stored.answer);
        }
        (self.announce)(&command);
        let mut child = Command::new(std::env::current_exe().map_err(Error::failed)?);
        child.args(words).arg("--json").args(self.is_quiet.then_some("--quiet"));
        if ["compare", "tune", "suite"].contains(&words[0]) {
            child.arg("--jobs").arg(self.study.jobs.to_string());
        }
        if ["compare", "report"].contains(&words[0]) {
            child.arg("--out").arg(Self::folder_of(words));
        }
        let done = child
            .current_dir(&self.study.folder)
            .stdin(Stdio::null())
            .stderr(Stdio::inherit())
            .output()
            .map_err(Error::failed)?;
        match done.status.code() {
            Some(0) => {}
            Some(130) | None => return Err(Error::Interrupted),
            Some(2) => refuse!("the study cannot run `{command}`"),
            Some(_) => return Err(Error::Failed(format!("`{command}` failed"))),
        }
        let stored = Answer { command, answer: serde_json::from_slice(&done.stdout).map_err(Error::failed)? };
        super::write(&path, &formats::versioned_line(&stored, FORMAT))?;
        Ok(stored.answer)
    }
}
