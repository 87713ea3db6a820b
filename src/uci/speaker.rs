//! Writing to the GUI, from the session's thread and the search's.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::formats::uci::Info;
use crate::search::Progress;

#[derive(Clone, Default)]
pub(super) struct Speaker {
    closed: Arc<AtomicBool>,
}

impl Speaker {
    pub(super) fn say(&self, line: impl ToString) {
        let line = line.to_string() + "\n";
        let mut output = io::stdout().lock();
        if output.write_all(line.as_bytes()).and_then(|()| output.flush()).is_err() {
            self.closed.store(true, Relaxed);
        }
    }

    /// Free text, kept to one line so that none of it can pass for a command.
    pub(super) fn remark(&self, text: impl ToString) {
        self.say(format!("info string {}", text.to_string().replace(char::is_control, " ")));
    }

    /// Whether the GUI has stopped listening.
    pub(super) fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    /// An `info` line for each line of the search.
    pub(super) fn report(&self, progress: &Progress, chess960: bool) {
        for (index, line) in progress.lines.iter().enumerate() {
            let depth = Info { depth: Some(u64::from(progress.depth)), score: Some(line.score), ..Info::default() };
            self.say(if line.moves.is_empty() {
                depth
            } else {
                Info {
                    seldepth: Some(u64::from(progress.seldepth)),
                    multipv: Some(index as u64 + 1),
                    nodes: Some(progress.nodes),
                    nps: Some((progress.nodes as f64 / progress.time.as_secs_f64().max(1e-6)) as u64),
                    hashfull: Some(progress.hashfull),
                    time: Some(progress.time.as_millis() as u64),
                    pv: line.moves.iter().map(|mv| mv.uci(chess960)).collect(),
                    ..depth
                }
            });
        }
    }
}
