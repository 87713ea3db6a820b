//! A program that answers each line of JSON with one line of JSON.

use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::de::DeserializeOwned;
use tracing::{Span, dispatcher, info, warn};

use super::Cancel;
use super::process::{Heard, Process};
use super::text::LONGEST_LINE;
use crate::error::{Error, Lapse, Result, excerpt, long_excerpt};

pub(crate) const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
/// The `tracing` target of what a program writes to its standard error.
const PROGRAM_TARGET: &str = "marchant::program";
/// Lines of its standard error that are logged for one question.
const MOST_REMARKS: u32 = 1000;

/// Dropping it ends the program. It must stay on the thread that started it.
pub(crate) struct Dialogue {
    process: Process,
    name: String,
    /// How many lines it has answered with, and the last of them.
    answers: (u64, String),
    /// The span of the latest question, and how many lines of standard error it has had.
    remarks: Arc<Mutex<(Span, u32)>>,
    is_answering: bool,
}

/// A Python file needs neither a first line that names its interpreter, nor a system that reads one.
fn command_for(path: &Path) -> Command {
    let is_a_script = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("py"));
    let names_its_interpreter =
        || which::which(path).is_ok() && std::fs::read(path).is_ok_and(|own| own.starts_with(b"#!"));
    if !is_a_script || cfg!(unix) && names_its_interpreter() {
        return Command::new(path);
    }
    let mut python = Command::new(PYTHON);
    python.arg(path);
    python
}

/// A program that hangs never sees its input end, so it would outlive a Marchant that is killed.
#[cfg(target_os = "linux")]
fn end_with_this_thread(command: &mut Command) {
    // SAFETY: `prctl` is safe to call between `fork` and `exec`, and touches no memory.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

/// One line's object, or what is wrong with it.
pub(crate) fn parse<T: DeserializeOwned>(line: &str) -> Result<T, String> {
    if !line.starts_with('{') {
        return Err("it is not a JSON object, and anything else belongs on standard error".to_owned());
    }
    serde_json::from_str(line).map_err(|cause| long_excerpt(&cause.to_string().replace(" line 1", "")))
}

impl Dialogue {
    pub(crate) fn start(path: &Path) -> Result<Self> {
        let (name, remarks) =
            (path.file_name().unwrap_or_default().display().to_string(), Arc::new(Mutex::new((Span::none(), 0u32))));
        let (speaker, latest, subscriber) = (name.clone(), remarks.clone(), dispatcher::get_default(Clone::clone));
        let log = move |line: &str| {
            let (span, count) = {
                let mut latest = latest.lock().unwrap_or_else(PoisonError::into_inner);
                latest.1 = latest.1.saturating_add(1);
                latest.clone()
            };
            let (_subscribed, _entered) = (dispatcher::set_default(&subscriber), span.enter());
            if count <= MOST_REMARKS {
                info!(target: PROGRAM_TARGET, "{speaker}: {}", line.replace(char::is_control, " "));
            } else if count == MOST_REMARKS + 1 {
                warn!("{speaker} wrote over {MOST_REMARKS} lines to standard error in one turn; the rest are dropped");
            }
        };
        let mut command = command_for(path);
        // Python would otherwise keep its answers in a buffer, and on Windows write them in a code page.
        command.env("PYTHONUNBUFFERED", "1").env("PYTHONUTF8", "1");
        #[cfg(target_os = "linux")]
        end_with_this_thread(&mut command);
        let runner = command.get_program().display().to_string();
        let process =
            Process::spawn(command, log).map_err(|cause| Error::Input(format!("cannot start {runner}: {cause}")))?;
        Ok(Self { process, name, answers: (0, String::new()), remarks, is_answering: true })
    }

    /// Sends `line`, and reads the answer. `about` names the question in an error. While it waits it asks `may_wait`
    /// whether to go on.
    pub(crate) fn ask<T: DeserializeOwned>(
        &mut self,
        about: &dyn std::fmt::Display,
        line: String,
        may_wait: &mut dyn FnMut() -> bool,
    ) -> Result<T> {
        let is_out_of_turn = self.answers.0 > 0 && self.process.has_spoken();
        *self.remarks.lock().unwrap_or_else(PoisonError::into_inner) = (Span::current(), 0);
        if !is_out_of_turn {
            self.process.write(&(line + "\n"));
        }
        let heard = loop {
            match self.process.read_line(Cancel::POLL) {
                Heard::Nothing if may_wait() => {}
                heard => break heard,
            }
        };
        (self.answers.0, self.is_answering) = (self.answers.0 + 1, matches!(heard, Heard::Line(_)));
        match heard {
            Heard::Closed => Err(self.lapse(Lapse::Exited, format!("exited without answering {about}"))),
            Heard::Nothing => Err(self.lapse(Lapse::Silent, format!("did not answer {about} in time"))),
            Heard::TooLong => {
                let cause = format!("answered {about} with a line of over {LONGEST_LINE} bytes");
                Err(self.lapse(Lapse::BadAnswer, cause))
            }
            Heard::Line(line) => {
                let answer = if is_out_of_turn { Err("it came out of turn".to_owned()) } else { parse(&line) };
                self.answers.1 = line;
                answer.map_err(|cause| self.reject(about, &cause))
            }
        }
    }

    /// Why its last line will not do.
    pub(crate) fn reject(&self, about: &dyn std::fmt::Display, cause: &str) -> Error {
        let (number, line) = (self.answers.0, excerpt(&self.answers.1));
        self.lapse(
            Lapse::BadAnswer,
            format!("gave a bad answer to {about}: {cause}; line {number} of its output is `{line}`"),
        )
    }

    fn lapse(&self, lapse: Lapse, what: String) -> Error {
        let said: Vec<String> =
            self.process.complaints().iter().map(|line| format!("\n  {}", long_excerpt(line))).collect();
        let end = if said.is_empty() { "" } else { "; its standard error ends:" };
        Error::Program(lapse, format!("{} {what}{end}{}", excerpt(&self.name), said.concat()))
    }
}

impl Drop for Dialogue {
    /// The end of its input tells it to save whatever it has learned.
    fn drop(&mut self) {
        self.process.close_input();
        self.process.end(Duration::from_secs(self.is_answering.into()));
    }
}
