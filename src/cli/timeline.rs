//! `selfplay --timeline`: a Chrome trace, with a process for each colony a track for each of its actors, and an arrow
//! for each message.
//!
//! tracing-chrome draws a track for each thread, and a colony has only one.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Instant;
use tracing::{Event, Subscriber};

use serde_json::{Value, json};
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
    arrows: u64,
}

#[derive(Default)]
struct Colony {
    number: usize,
    is_named: bool,
    tracks: HashMap<String, usize>,
    /// The messages that wait in each mailbox, by their receiver and their kind.
    in_flight: HashMap<(String, String), VecDeque<Place>>,
    /// Where the Board was last at work.
    board: Option<Place>,
}

/// A track, and a time in microseconds.
type Place = (usize, f64);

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
        *self.recording() = Some(Recording {
            file,
            pending,
            failure: None,
            started: Instant::now(),
            colonies: HashMap::new(),
            arrows: 0,
        });
    }

    /// Completes the file.
    pub(super) fn finish(&self) -> Result<()> {
        let Some(mut recording) = self.recording().take() else { return Ok(()) };
        recording.failure.map_or_else(|| recording.file.write(&(recording.pending + "\n]\n")), Err)
    }
}

fn text<'a>(fields: &'a Fields, name: &str) -> &'a str {
    fields.0.get(name).and_then(Value::as_str).unwrap_or_default()
}

impl Recording {
    fn colony(&mut self) -> &mut Colony {
        let number = self.colonies.len() + 1;
        self.colonies.entry(thread::current().id()).or_insert_with(|| Colony { number, ..Colony::default() })
    }

    fn write(&mut self, mut event: Value) {
        event["pid"] = self.colony().number.into();
        self.pending += &format!(",\n{event}");
        if self.pending.len() >= BATCH {
            let written = self.file.write(&std::mem::take(&mut self.pending));
            self.failure = self.failure.take().or(written.err());
        }
    }

    fn place(&mut self, actor: &str, time: Instant) -> Place {
        let colony = self.colony();
        let track = colony.tracks.get(actor).copied().unwrap_or_else(|| {
            let next = 100 * self.colony().number + if actor == "God" { 0 } else { self.colony().tracks.len() + 1 };
            self.colony().tracks.insert(actor.to_owned(), next);
            self.write(json!({ "ph": "M", "tid": next, "name": "thread_name", "args": { "name": actor } }));
            next
        });
        (track, time.duration_since(self.started).as_nanos() as f64 / 1000.0)
    }

    fn arrow(&mut self, kind: &str, from: Place, to: Place) {
        self.arrows += 1;
        for (phase, (tid, ts)) in [("s", from), ("f", to)] {
            self.write(json!({ "ph": phase, "bp": "e", "cat": "message", "name": kind, "id": self.arrows, "tid": tid, "ts": ts }));
        }
    }

    /// God is at work throughout a round, so a reply's arrow ends at once. Any other ends when its receiver takes it up.
    fn send(&mut self, message: &Fields) {
        let [kind, from, to] = ["kind", "from", "to"].map(|name| text(message, name));
        // It is God that notes the Board's reply, once the Board is done.
        let origin =
            self.colony().board.filter(|_| from == "Board").unwrap_or_else(|| self.place(from, Instant::now()));
        if to == "God" {
            let target = self.place(to, Instant::now());
            self.arrow(kind, origin, target);
        } else {
            self.colony().in_flight.entry((to.to_owned(), kind.to_owned())).or_default().push_back(origin);
        }
    }

    fn record(&mut self, Work { began, mut fields }: Work) {
        let [actor, task] = ["actor", "task"].map(|name| text(&fields, name).to_owned());
        let (start, (_, end)) = (self.place(&actor, began), self.place(&actor, Instant::now()));
        if fields.0.contains_key("player") && !std::mem::replace(&mut self.colony().is_named, true) {
            let name = format!("Colony of {}", text(&fields, "player"));
            self.write(json!({ "ph": "M", "name": "process_name", "args": { "name": name } }));
        }
        fields.0.retain(|name, _| name != "actor" && name != "task");
        self.write(
            json!({ "ph": "X", "tid": start.0, "name": task, "ts": start.1, "dur": end - start.1, "args": fields.0 }),
        );
        let colony = self.colony();
        colony.board = Some(start).filter(|_| actor == "Board").or(colony.board);
        if task.starts_with("round") {
            // Whatever is left was sent to an actor that died.
            colony.in_flight.clear();
        } else if let Some(origin) = colony.in_flight.get_mut(&(actor, task.clone())).and_then(VecDeque::pop_front) {
            self.arrow(&task, origin, start);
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

    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut fields = Fields::default();
        event.record(&mut fields);
        self.recording().iter_mut().for_each(|recording| recording.send(&fields));
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        let work = context.span(&id).and_then(|span| span.extensions_mut().remove::<Work>());
        if let (Some(work), Some(recording)) = (work, self.recording().as_mut()) {
            recording.record(work);
        }
    }
}
