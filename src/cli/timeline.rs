//! `selfplay --timeline`: a Chrome trace, with a process for each colony and a track for each of its actors.
//!
//! tracing-chrome draws a track for each thread, and a colony has only one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Instant;

use serde_json::{Value, json};
use tracing::Subscriber;
use tracing::span::{Attributes, Id};
use tracing_subscriber::Layer;
use tracing_subscriber::layer::Context;
use tracing_subscriber::registry::LookupSpan;

use super::logging::Fields;
use crate::error::{Error, Result};
use crate::io::output::Output;

/// Events are written once there are this many bytes of them.
const BATCH: usize = 1 << 16;

/// Until a file is attached, it records nothing.
#[derive(Clone, Default)]
pub(super) struct Timeline(Arc<Mutex<Option<Recording>>>);

struct Recording {
    file: Output,
    pending: String,
    failure: Option<Error>,
    started: Instant,
    colonies: HashMap<ThreadId, Colony>,
}

#[derive(Default)]
struct Colony {
    number: usize,
    is_named: bool,
    tracks: HashMap<String, usize>,
}

struct Work {
    began: Instant,
    fields: Fields,
}

impl Timeline {
    fn recording(&self) -> MutexGuard<'_, Option<Recording>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn attach(&self, file: Output) {
        let pending =
            format!("[{}", json!({ "ph": "M", "pid": 0, "name": "process_name", "args": { "name": "Marchant" } }));
        *self.recording() =
            Some(Recording { file, pending, failure: None, started: Instant::now(), colonies: HashMap::new() });
    }

    /// Completes the file.
    pub(super) fn finish(&self) -> Result<()> {
        let Some(mut recording) = self.recording().take() else { return Ok(()) };
        recording.failure.map_or_else(|| recording.file.write(&(recording.pending + "\n]\n")), Err)
    }
}

impl Recording {
    fn record(&mut self, Work { began, fields: Fields(mut fields) }: Work) {
        let [actor, task] = ["actor", "task"].map(|name| fields.shift_remove(name).unwrap_or_default());
        let number = self.colonies.len() + 1;
        let colony =
            self.colonies.entry(thread::current().id()).or_insert_with(|| Colony { number, ..Colony::default() });
        let (pid, mut events) = (colony.number, Vec::new());
        if let Some(player) = fields.get("player").and_then(Value::as_str).filter(|_| !colony.is_named) {
            colony.is_named = true;
            events.push(json!({ "ph": "M", "pid": pid, "name": "process_name", "args": { "name": format!("Colony of {player}") } }));
        }
        let next = 100 * pid + if actor == "God" { 0 } else { colony.tracks.len() + 1 };
        let tid = *colony.tracks.entry(actor.to_string()).or_insert_with(|| {
            events
                .push(json!({ "ph": "M", "pid": pid, "tid": next, "name": "thread_name", "args": { "name": actor } }));
            next
        });
        let micros = |time: std::time::Duration| time.as_nanos() as f64 / 1000.0;
        let (start, length) = (micros(began.duration_since(self.started)), micros(began.elapsed()));
        events.push(
            json!({ "ph": "X", "pid": pid, "tid": tid, "name": task, "ts": start, "dur": length, "args": fields }),
        );
        self.pending.extend(events.iter().map(|event| format!(",\n{event}")));
        if self.pending.len() >= BATCH {
            let written = self.file.write(&std::mem::take(&mut self.pending));
            self.failure = self.failure.take().or(written.err());
        }
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Timeline {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let mut fields = Fields::default();
        attributes.record(&mut fields);
        if let Some(span) = context.span(id) {
            span.extensions_mut().insert(Work { began: Instant::now(), fields });
        }
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        let work = context.span(&id).and_then(|span| span.extensions_mut().remove::<Work>());
        if let (Some(work), Some(recording)) = (work, self.recording().as_mut()) {
            recording.record(work);
        }
    }
}
