//! The process's subscriber. It shows what `RUST_LOG` or a flag selects, on the terminal and in any `--log` file, and
//! passes the messages on to the transcript and the timeline.

use std::fmt::Write;
use std::sync::OnceLock;

use serde_json::{Map, Value};
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id};
use tracing::subscriber::Interest;
use tracing::{Event, Level, Metadata};
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::{EnvFilter, Layer, Registry};

use super::console::{self, DIM, ERROR, WARNING, styled};
use super::fields::{Fields, plain};
use super::timeline::Timeline;
use crate::agents::{TIMELINE_TARGET, TREE_TARGET};
use crate::arena::log::{Log, Record};
use crate::arena::selfplay::COMMENTARY;
use crate::arena::{LoggedMessages, Transcript};
use crate::uci::Speaker;

/// These say when and who, so they are kept whatever the filter selects.
const SPANS: [&str; 3] = ["game", "move", "piece"];
/// Fields that the console leaves to a message's own words.
const UNSHOWN: [&str; 7] = ["kind", "performative", "from", "to", "content", "message", "time_ms"];

/// Who wants events besides the console.
pub(super) struct Listeners {
    pub(super) log: Log,
    pub(super) messages: Option<LoggedMessages>,
    pub(super) timeline: Option<Timeline>,
}

/// `RUST_LOG` sets the level unless a flag does.
pub(super) fn start(verbosity: u8, quiet: bool, listeners: Listeners) {
    let of_user = std::env::var("RUST_LOG").ok().filter(|text| !text.trim().is_empty() && verbosity == 0 && !quiet);
    let directives = of_user.clone().unwrap_or_else(|| match verbosity {
        _ if quiet => String::new(),
        0 => "marchant=info".to_owned(),
        1 => "marchant=debug".to_owned(),
        2 => format!("marchant=trace,{TREE_TARGET}=off"),
        _ => "marchant=trace".to_owned(),
    });
    let subscriber = Logging { filter: filter_of(&directives), shows_origins: of_user.is_some(), listeners };
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(subscriber));
}

/// Warnings are shown unless a directive says otherwise.
fn filter_of(directives: &str) -> EnvFilter {
    let mut depth = 0;
    let separates = |letter: char| {
        depth += i32::from(letter == '[') - i32::from(letter == ']');
        letter == ',' && depth == 0
    };
    let add = |filter: EnvFilter, text: &str| match text.parse() {
        Ok(directive) => filter.add_directive(directive),
        Err(cause) => {
            console::note(format_args!("{}: RUST_LOG: ignoring `{text}`: {cause}", styled(WARNING, "warning")));
            filter
        }
    };
    directives.split(separates).map(str::trim).filter(|text| !text.is_empty()).fold(EnvFilter::new("warn"), add)
}

static GUI: OnceLock<Speaker> = OnceLock::new();

/// Sends warnings to a GUI too, which never shows standard error.
pub(super) fn also_warn(gui: Speaker) {
    let _ = GUI.set(gui);
}

struct Logging {
    filter: EnvFilter,
    /// Each line has its level and target, which is what a directive is written from.
    shows_origins: bool,
    listeners: Listeners,
}

impl Logging {
    fn is_always_wanted(&self, about: &Metadata<'_>) -> bool {
        let Listeners { messages, timeline, .. } = &self.listeners;
        let wanted = timeline.as_ref().map(|_| LoggedMessages::All).or(*messages);
        match about.target() {
            TIMELINE_TARGET => timeline.is_some(),
            target if about.is_event() => wanted.is_some_and(|wanted| wanted.include(target)),
            // A span for each piece in each round would slow the search, so it is made only where it may be seen.
            _ => SPANS.contains(&about.name()) && Some(LevelFilter::from_level(*about.level())) <= self.most_shown(),
        }
    }

    fn most_shown(&self) -> Option<LevelFilter> {
        self.filter.max_level_hint().max(Some(LevelFilter::INFO))
    }

    fn show(&self, event: &Event<'_>, context: &Context<'_, Registry>) {
        let (about, own) = (event.metadata(), Fields::of_event(event));
        let (mut record, mut names, mut path) = (Map::new(), Vec::new(), String::new());
        for span in context.event_scope(event).into_iter().flat_map(|scope| scope.from_root()) {
            let fields = span.extensions().get::<Fields>().map(|fields| fields.0.clone()).unwrap_or_default();
            let listed = fields
                .iter()
                .filter(|(name, _)| *name != "colony")
                .map(|(name, value)| format!("{name}={}", plain(value)));
            let _ = write!(path, "{}{{{}}}:", span.name(), listed.collect::<Vec<_>>().join(" "));
            names.push(span.name());
            record.extend(fields);
        }
        let level = *about.level();
        let start = match level {
            _ if self.shows_origins => {
                format!("{level:>5} {} ", styled(DIM, format!("{} {path}", about.target()).trim_end()))
            }
            Level::ERROR => styled(ERROR, "error") + ": ",
            Level::WARN => styled(WARNING, "warning") + ": ",
            Level::INFO => String::new(),
            _ => format!("  {} ", styled(DIM, path)),
        };
        let colony =
            record.get("colony").filter(|_| level > Level::INFO).map(|colony| format!(" colony={}", plain(colony)));
        console::note(start + &in_words(&own) + &colony.unwrap_or_default());
        if let Some(gui) = GUI.get().filter(|_| level <= Level::WARN) {
            gui.remark(format_args!("warning: {}", own.text("message")));
        }
        // The commentary only repeats the log's own records.
        if about.target() != COMMENTARY && self.listeners.log.is_open() {
            let (level, time) = (level.as_str().to_lowercase(), jiff::Timestamp::now().to_string());
            let origin = [
                ("time", time.into()),
                ("level", level.into()),
                ("target", about.target().into()),
                ("spans", Value::from(names)),
            ];
            record.extend(origin.map(|(name, value)| (name.to_owned(), value)).into_iter().chain(own.0));
            // A log that cannot be written fails the run at its next move record.
            let _ = self.listeners.log.write(|| Record::Trace(record));
        }
    }
}

impl Layer<Registry> for Logging {
    fn register_callsite(&self, about: &'static Metadata<'static>) -> Interest {
        match Layer::<Registry>::register_callsite(&self.filter, about) {
            _ if self.is_always_wanted(about) => Interest::always(),
            _ if about.target() == TIMELINE_TARGET => Interest::never(),
            interest => interest,
        }
    }

    fn enabled(&self, about: &Metadata<'_>, context: Context<'_, Registry>) -> bool {
        self.is_always_wanted(about) || about.target() != TIMELINE_TARGET && self.filter.enabled(about, context)
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        let Listeners { messages, timeline, .. } = &self.listeners;
        if messages.is_some() || timeline.is_some() { Some(LevelFilter::TRACE) } else { self.most_shown() }
    }

    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, Registry>) {
        context.span(id).iter().for_each(|span| span.extensions_mut().insert(Fields::of_span(attributes)));
        self.listeners.timeline.iter().for_each(|timeline| timeline.on_new_span(id, &context));
        self.filter.on_new_span(attributes, id, context);
    }

    // The filter goes by the spans that a thread has entered. A colony's thread enters a move's, and not its game's.
    fn on_enter(&self, id: &Id, context: Context<'_, Registry>) {
        context.span_scope(id).into_iter().flatten().for_each(|span| self.filter.on_enter(&span.id(), context.clone()));
    }

    fn on_exit(&self, id: &Id, context: Context<'_, Registry>) {
        context.span_scope(id).into_iter().flatten().for_each(|span| self.filter.on_exit(&span.id(), context.clone()));
    }

    fn on_close(&self, id: Id, context: Context<'_, Registry>) {
        self.listeners.timeline.iter().for_each(|timeline| timeline.on_close(&id, &context));
        self.filter.on_close(id, context);
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, Registry>) {
        let (about, Listeners { messages, timeline, .. }) = (event.metadata(), &self.listeners);
        if messages.is_some_and(|wanted| wanted.include(about.target())) {
            Transcript::note(event, context.event_scope(event).into_iter().flatten());
        }
        timeline
            .iter()
            .filter(|_| LoggedMessages::All.include(about.target()))
            .for_each(|timeline| timeline.on_message(event));
        if self.filter.enabled(about, context.clone()) {
            self.show(event, &context);
        }
    }
}

/// A message is its kind, its receiver and what it says. The span names its sender, unless that is God.
fn in_words(fields: &Fields) -> String {
    let is_a_message = fields.0.contains_key("kind");
    let head = if is_a_message { format!("{} -> {}: ", fields.text("kind"), fields.text("to")) } else { String::new() };
    let shown =
        fields.0.iter().filter(|(name, _)| *name != "message" && !(is_a_message && UNSHOWN.contains(&name.as_str())));
    head + fields.text("message") + &shown.map(|(name, value)| format!(" {name}={}", plain(value))).collect::<String>()
}
