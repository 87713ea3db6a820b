//! Running one of Marchant's commands, unless its answer is already in the study's folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{FORMAT, Study};
use crate::error::{Error, Result, refuse};
use crate::io::shell::quoted;
use crate::io::{Cancel, digest, output, text, versioned};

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

pub(super) struct Runner<'a> {
    pub(super) study: &'a Study,
    program: PathBuf,
    built: Option<SystemTime>,
    cancel: &'a Cancel,
    is_quiet: bool,
    announce: &'a dyn Fn(&str),
    /// Those that the current question has used.
    commands: Vec<String>,
    _lock: File,
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|found| found.modified()).ok()
}

/// Makes a new or empty folder this binary's study, and refuses any other that is not already.
fn claim(folder: &Path, binary: String) -> Result<File> {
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
    output::lock(&path)
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        study: &'a Study,
        cancel: &'a Cancel,
        is_quiet: bool,
        announce: &'a dyn Fn(&str),
    ) -> Result<Self> {
        let program = std::env::current_exe().map_err(Error::failed)?;
        let (built, _lock) = (modified(&program), claim(&study.folder, digest::of_file(&program)?)?);
        Ok(Self { study, program, built, cancel, is_quiet, announce, commands: Vec::new(), _lock })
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
            let stored: Answer = versioned::parse(&text::read_own(&path)?, "an answer of a study", FORMAT)
                .map_err(|cause| cause.at(path.display()))?;
            return Ok(stored.answer);
        }
        self.cancel.check()?;
        (self.announce)(&command);
        let stored = Answer { answer: self.run(&words, &command, &path.with_extension("printed"))?, command };
        output::replace_with(&path, &versioned::line(&stored, FORMAT))?;
        Ok(stored.answer)
    }

    /// What it prints goes to the file `printed`, so that there is no pipe to drain while waiting.
    fn run(&self, words: &[&str], command: &str, printed: &Path) -> Result<Value> {
        if modified(&self.program) != self.built {
            refuse!("{} has changed during the study, which only the same build can resume", self.program.display());
        }
        let mut child = Command::new(&self.program);
        child.args(words).arg("--json").args(self.is_quiet.then_some("--quiet"));
        child.args((words[0] == "report").then_some("--overwrite"));
        if ["compare", "tune", "suite"].contains(&words[0]) {
            child.arg("--jobs").arg(self.study.jobs.to_string());
        }
        let file = File::create(printed).map_err(Error::writing(printed))?;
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
        let answer = text::read_own(printed)?;
        fs::remove_file(printed).map_err(Error::writing(printed))?;
        match status.code() {
            Some(0) => serde_json::from_str(&answer).map_err(Error::failed),
            code if code == Some(130) || self.cancel.is_raised() => Err(Error::Interrupted),
            Some(2) => refuse!("the study cannot run `{command}`"),
            _ => Err(Error::Failed(format!("`{command}` failed: {status}"))),
        }
    }
}
