//! Sends `tracing` events to the terminal, and to the `--log` file if there is one.

use std::fmt::{Debug, Write};
use std::sync::OnceLock;

use serde_json::{Map, Value};
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::{FilterExt, Targets, filter_fn};
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;
use tracing_subscriber::{EnvFilter, Layer};

use super::console::{self, DIM, ERROR, WARNING, styled};
use super::timeline::Timeline;
use crate::agents::{TIMELINE_TARGET, TREE_TARGET};
use crate::arena::log::{Log, Record};
use crate::arena::selfplay::COMMENTARY;
use crate::uci::Speaker;

/// `RUST_LOG` sets the level unless a flag does.
pub(super) fn start(verbosity: u8, quiet: bool, log: Log, timeline: Option<Timeline>) {
    let directives = match verbosity {
        _ if quiet => "warn".to_owned(),
        0 => std::env::var("RUST_LOG")
            .ok()
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| "warn,marchant=info".to_owned()),
        1 => "warn,marchant=debug".to_owned(),
        2 => format!("warn,marchant=trace,{TREE_TARGET}=off"),
        _ => "warn,marchant=trace".to_owned(),
    };
    let filter = EnvFilter::builder()
        .with_default_directive(Level::WARN.into())
        .parse_lossy(format!("warn,{directives},{TIMELINE_TARGET}=off"));
    // A filter that picks out one piece would otherwise drop the spans that say when it spoke.
    let filter = filter
        .or(filter_fn(|about| about.is_span() && ["game", "move"].contains(&about.name()))
            .with_max_level_hint(Level::INFO));
    let timeline =
        timeline.map(|timeline| timeline.with_filter(Targets::new().with_target(TIMELINE_TARGET, Level::TRACE)));
    let _ = tracing::subscriber::set_global_default(
        tracing_subscriber::registry().with(LogLayer { log }.with_filter(filter)).with(timeline),
    );
}

static GUI: OnceLock<Speaker> = OnceLock::new();

/// Sends warnings to a GUI too, which never shows standard error.
pub(super) fn also_warn(gui: Speaker) {
    let _ = GUI.set(gui);
}

struct LogLayer {
    log: Log,
}

#[derive(Default)]
pub(super) struct Fields(pub(super) Map<String, Value>);

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.record_str(field, &format!("{value:?}"));
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.0.insert(field.name().to_owned(), value.into());
    }

    fn record_bool(&mut self, field: &Field, value: bool) {
        self.0.insert(field.name().to_owned(), value.into());
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        self.0.insert(field.name().to_owned(), value.into());
    }
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for LogLayer {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let mut fields = Fields::default();
        attributes.record(&mut fields);
        if let Some(span) = context.span(id) {
            span.extensions_mut().insert(fields);
        }
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, S>) {
        let level = *event.metadata().level();
        let mut own = Fields::default();
        event.record(&mut own);
        let (mut record, mut names, mut path) = (Map::new(), Vec::new(), String::new());
        for span in context.event_scope(event).into_iter().flat_map(|scope| scope.from_root()) {
            let fields = span.extensions().get::<Fields>().map(|fields| fields.0.clone()).unwrap_or_default();
            let listed: Vec<String> = fields
                .iter()
                .filter(|(name, _)| *name != "colony")
                .map(|(name, value)| format!("{name}={}", plain(value)))
                .collect();
            let _ = write!(path, "{}{{{}}}:", span.name(), listed.join(" "));
            names.push(span.name());
            record.extend(fields);
        }
        let colony =
            record.get("colony").filter(|_| level > Level::INFO).map(|colony| format!(" colony={}", plain(colony)));
        console::note(console_line(level, &path, &own.0) + &colony.unwrap_or_default());
        if let (Some(gui), Some(message), true) = (GUI.get(), own.0.get("message"), level <= Level::WARN) {
            gui.remark(format_args!("warning: {}", plain(message)));
        }
        // The commentary only repeats the log's own records.
        if event.metadata().target() != COMMENTARY {
            record.extend([
                ("level".to_owned(), level.as_str().to_lowercase().into()),
                ("spans".to_owned(), names.into()),
            ]);
            record.extend(own.0);
            // A log that cannot be written fails the run at its next move record.
            let _ = self.log.write(|| Record::Trace(record));
        }
    }
}

fn console_line(level: Level, spans: &str, fields: &Map<String, Value>) -> String {
    let field = |name: &str| fields.get(name).map(plain);
    let mut line = match level {
        Level::ERROR => styled(ERROR, "error") + ": ",
        Level::WARN => styled(WARNING, "warning") + ": ",
        Level::INFO => String::new(),
        _ => format!("  {} ", styled(DIM, spans)),
    };
    line.extend(field("kind").map(|kind| kind + &field("to").map(|to| format!(" -> {to}")).unwrap_or_default() + ": "));
    line.extend(field("message"));
    line.extend(
        fields
            .iter()
            .filter(|(name, _)| !["kind", "from", "to", "message"].contains(&name.as_str()))
            .map(|(name, value)| format!(" {name}={}", plain(value))),
    );
    line
}
