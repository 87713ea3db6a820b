//! Running one of Marchant's commands, unless its answer is already in the study's folder.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Study;
use crate::error::{Error, Result, refuse};
use crate::formats::shell::quoted;
use crate::formats::{self, digest, text};
use crate::lab::{Cancel, output};

const FORMAT: u32 = 1;
const ANSWERS: &str = "answers";

#[derive(Serialize, Deserialize)]
struct Answer {
    command: String,
    /// The hash of the binary that gave it.
    binary: String,
    answer: Value,
}

pub(super) struct Runner<'a> {
    pub(super) study: &'a Study,
    binary: String,
    cancel: &'a Cancel,
    is_quiet: bool,
    announce: &'a dyn Fn(&str),
    /// Those that the current question has used.
    commands: Vec<String>,
    _lock: File,
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        study: &'a Study,
        cancel: &'a Cancel,
        is_quiet: bool,
        announce: &'a dyn Fn(&str),
    ) -> Result<Self> {
        let answers = study.folder.join(ANSWERS);
        if !answers.is_dir() && fs::read_dir(&study.folder).is_ok_and(|mut entries| entries.next().is_some()) {
            refuse!("{} holds something other than a study; choose another folder with --out", study.folder.display());
        }
        fs::create_dir_all(&answers).map_err(Error::writing(&answers))?;
        let binary = digest::of_file(&std::env::current_exe().map_err(Error::failed)?)?;
        Ok(Self {
            study,
            binary,
            cancel,
            is_quiet,
            announce,
            commands: Vec::new(),
            _lock: output::lock(&answers.join("lock"))?,
        })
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
        let folder = Self::folder_of(words);
        let words =
            [words, &["--out", &folder][..if ["compare", "report"].contains(&words[0]) { 2 } else { 0 }]].concat();
        let command = ["marchant"].iter().chain(&words).map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
        self.commands.push(command.clone());
        let path = self.study.folder.join(ANSWERS).join(format!("{}.json", &digest::of_text(&command)[..12]));
        if path.exists() {
            let stored: Answer = formats::parse_versioned(&text::read_own(&path)?, "an answer of a study", FORMAT)
                .map_err(|cause| cause.at(path.display()))?;
            if stored.binary != self.binary {
                refuse!(
                    "{} holds a study by another build of Marchant; choose another folder with --out",
                    self.study.folder.display()
                );
            }
            return Ok(stored.answer);
        }
        self.cancel.check()?;
        (self.announce)(&command);
        let mut child = Command::new(std::env::current_exe().map_err(Error::failed)?);
        child.args(&words).arg("--json").args(self.is_quiet.then_some("--quiet"));
        if ["compare", "tune", "suite"].contains(&words[0]) {
            child.arg("--jobs").arg(self.study.jobs.to_string());
        }
        // What it prints goes to a file, so that there is no pipe to drain while waiting.
        let printed = path.with_extension("printed");
        let file = File::create(&printed).map_err(Error::writing(&printed))?;
        let mut child =
            child.current_dir(&self.study.folder).stdin(Stdio::null()).stdout(file).spawn().map_err(Error::failed)?;
        let status = loop {
            match child.try_wait().map_err(Error::failed)? {
                Some(status) => break status,
                // Everything that a command stores is made to survive this.
                None if self.cancel.is_raised() => drop(child.kill()),
                None => std::thread::sleep(Cancel::POLL),
            }
        };
        let answer = text::read_own(&printed)?;
        fs::remove_file(&printed).map_err(Error::writing(&printed))?;
        match status.code() {
            Some(0) => {}
            Some(130) | None => return Err(Error::Interrupted),
            Some(2) => refuse!("the study cannot run `{command}`"),
            Some(_) => return Err(Error::Failed(format!("`{command}` failed"))),
        }
        let stored = Answer {
            command,
            binary: self.binary.clone(),
            answer: serde_json::from_str(&answer).map_err(Error::failed)?,
        };
        super::write(&path, &formats::versioned_line(&stored, FORMAT))?;
        Ok(stored.answer)
    }
}
