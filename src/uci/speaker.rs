//! Writing to the GUI, from the session's thread and the search's.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use super::wdl;
use crate::chess::Score;
use crate::error::Result;
use crate::formats::uci::Info;
use crate::io::output::Output;
use crate::search::Progress;

#[derive(Clone, Default)]
pub(crate) struct Speaker {
    /// Where both sides of the dialogue are copied.
    transcript: Arc<Mutex<Option<Output>>>,
    closed: Arc<AtomicBool>,
}

/// How a search is to be reported.
#[derive(Clone, Copy, Default)]
pub(super) struct Manner {
    pub(super) chess960: bool,
    pub(super) show_wdl: bool,
}

impl Speaker {
    /// Appends, so that nothing in the file is lost.
    pub(super) fn record_to(&self, path: Option<&Path>) -> Result<()> {
        let output = path.map(Output::share).transpose()?;
        *self.transcript.lock().unwrap_or_else(PoisonError::into_inner) = output;
        Ok(())
    }

    /// Adds to the transcript. A game is not worth losing to a full disk, so a failure passes.
    pub(super) fn record(&self, direction: &str, text: &str) {
        if let Some(file) = self.transcript.lock().unwrap_or_else(PoisonError::into_inner).as_mut() {
            let now = jiff::Timestamp::now();
            let _ = file.write(&text.lines().map(|line| format!("{now:.3} {direction} {line}\n")).collect::<String>());
        }
    }

    pub(super) fn say(&self, line: impl ToString) {
        let line = line.to_string() + "\n";
        self.record("<<", &line);
        let mut output = io::stdout().lock();
        if output.write_all(line.as_bytes()).and_then(|()| output.flush()).is_err() {
            self.closed.store(true, Relaxed);
        }
    }

    /// Free text, kept to one line so that none of it can pass for a command.
    pub(crate) fn remark(&self, text: impl ToString) {
        self.say(format!("info string {}", text.to_string().replace(char::is_control, " ")));
    }

    /// Whether the GUI has stopped listening.
    pub(super) fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    /// An `info` line for each line of the search.
    pub(super) fn report(&self, progress: &Progress, Manner { chess960, show_wdl }: Manner) {
        for (index, line) in progress.lines.iter().enumerate() {
            let depth = Info {
                depth: Some(u64::from(progress.depth)),
                score: Some(line.score),
                wdl: show_wdl.then(|| {
                    wdl::chances(line.score, line.moves.is_empty() || progress.is_solved && line.score == Score::DRAW)
                }),
                ..Info::default()
            };
            self.say(if line.moves.is_empty() {
                depth
            } else {
                Info {
                    seldepth: Some(u64::from(progress.seldepth)),
                    multipv: Some(index as u64 + 1),
                    nodes: Some(progress.nodes),
                    nps: Some((progress.nodes as f64 / progress.time.as_secs_f64().max(1e-6)) as u64),
                    hashfull: Some(progress.hashfull),
                    tbhits: Some(progress.table_hits),
                    time: Some(progress.time.as_millis() as u64),
                    pv: line.moves.iter().map(|mv| mv.uci(chess960)).collect(),
                    ..depth
                }
            });
        }
    }
}
