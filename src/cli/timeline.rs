//! `selfplay --timeline`: a Chrome trace, with a process for each colony a track for each of its actors, and an arrow
//! for each message.
//!
//! tracing-chrome draws a track for each thread, and a colony has only one.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Instant;

use serde_json::{Value, json};
use tracing::Event;
use tracing::span::Id;
use tracing_subscriber::Registry;
use tracing_subscriber::layer::Context;

use super::fields::Fields;
use crate::agents::TIMELINE_TARGET;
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
    in_flight: HashMap<(String, String), VecDeque<(Place, Value)>>,
    /// What each actor has sent since its last task ended.
    sent: HashMap<String, Vec<Value>>,
    /// Where the Board was last at work.
    board: Option<Place>,
}

/// A track, and a time in microseconds.
type Place = (usize, f64);

/// When a task began.
struct Began(Instant);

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

    pub(super) fn on_new_span(&self, id: &Id, context: &Context<'_, Registry>) {
        let task = context.span(id).filter(|span| span.metadata().target() == TIMELINE_TARGET);
        task.iter().for_each(|span| span.extensions_mut().insert(Began(Instant::now())));
    }

    pub(super) fn on_message(&self, event: &Event<'_>) {
        self.recording().iter_mut().for_each(|recording| recording.send(&Fields::of_event(event)));
    }

    pub(super) fn on_close(&self, id: &Id, context: &Context<'_, Registry>) {
        let Some(span) = context.span(id) else { return };
        let mut extensions = span.extensions_mut();
        if let (Some(began), Some(recording)) = (extensions.remove::<Began>(), self.recording().as_mut()) {
            recording.record(began, extensions.remove().unwrap_or_default());
        }
    }

    /// Completes the file.
    pub(super) fn finish(&self) -> Result<()> {
        let Some(mut recording) = self.recording().take() else { return Ok(()) };
        recording.failure.map_or_else(|| recording.file.write(&(recording.pending + "\n]\n")), Err)
    }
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
        let [kind, from, to] = ["kind", "from", "to"].map(|name| message.text(name));
        let content = Value::from(message.0.clone());
        if !["God", "Board"].contains(&from) {
            self.colony().sent.entry(from.to_owned()).or_default().push(content.clone());
        }
        if message.0.contains_key("lost") {
            return;
        }
        // It is God that notes the Board's reply, once the Board is done.
        let origin =
            self.colony().board.filter(|_| from == "Board").unwrap_or_else(|| self.place(from, Instant::now()));
        if to == "God" {
            let target = self.place(to, Instant::now());
            self.arrow(kind, origin, target);
        } else {
            self.colony().in_flight.entry((to.to_owned(), kind.to_owned())).or_default().push_back((origin, content));
        }
    }

    fn record(&mut self, Began(began): Began, mut fields: Fields) {
        let [actor, task] = ["actor", "task"].map(|name| fields.text(name).to_owned());
        let (start, (_, end)) = (self.place(&actor, began), self.place(&actor, Instant::now()));
        if fields.0.contains_key("player") && !std::mem::replace(&mut self.colony().is_named, true) {
            let name = format!("Colony of {}", fields.text("player"));
            self.write(json!({ "ph": "M", "name": "process_name", "args": { "name": name } }));
        }
        fields.0.retain(|name, _| name != "actor" && name != "task");
        let cause = self.colony().in_flight.get_mut(&(actor.clone(), task.clone())).and_then(VecDeque::pop_front);
        fields.0.extend(cause.as_ref().map(|(_, content)| ("received".to_owned(), content.clone())));
        fields.0.extend(self.colony().sent.remove(&actor).map(|sent| ("sent".to_owned(), sent.into())));
        self.write(
            json!({ "ph": "X", "tid": start.0, "name": task, "ts": start.1, "dur": end - start.1, "args": fields.0 }),
        );
        let colony = self.colony();
        colony.board = Some(start).filter(|_| actor == "Board").or(colony.board);
        if task.starts_with("round") {
            // Whatever is left was sent to an actor that died.
            colony.in_flight.clear();
        } else if let Some((origin, _)) = cause {
            self.arrow(&task, origin, start);
        }
    }
}
