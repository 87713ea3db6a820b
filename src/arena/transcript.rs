//! The subscriber that keeps a move's messages, for the log and the page. It hangs on the move's span.

use std::fmt::{Debug, Write};

use tracing::field::{Field, Visit};
use tracing::{Event, Span};
use tracing_subscriber::Registry;
use tracing_subscriber::registry::{LookupSpan, SpanRef};

use crate::agents::{MESSAGE_TARGET, TREE_TARGET};

/// One move's messages are held until it is played. This many take some 300 MB.
const MOST_MESSAGES: usize = 1_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum LoggedMessages {
    /// Those of the round at the root, and the roster's
    Root,
    /// Those of the rounds inside the search too
    All,
}

impl LoggedMessages {
    pub(crate) fn include(self, target: &str) -> bool {
        target == MESSAGE_TARGET || self == Self::All && target == TREE_TARGET
    }
}

/// Each message as the keys and values of a JSON object, without its braces.
#[derive(Default)]
pub(crate) struct Transcript(Vec<String>);

impl Transcript {
    /// Runs `work` in a move's span, and gives the messages that the process's subscriber has passed on meanwhile.
    pub(crate) fn of<T>(span: &Span, work: impl FnOnce() -> T) -> (T, Vec<String>) {
        let swap = |new: Option<Self>| {
            span.with_subscriber(|(id, subscriber)| {
                let span = subscriber.downcast_ref::<Registry>()?.span(id)?;
                let mut extensions = span.extensions_mut();
                match new {
                    Some(new) => extensions.replace(new),
                    None => extensions.remove::<Self>(),
                }
            })
        };
        swap(Some(Self::default()));
        (span.in_scope(work), swap(None).flatten().unwrap_or_default().0)
    }

    /// Adds a message to the transcript of the span that it lies in, if that has one.
    pub(crate) fn note<'a, R: LookupSpan<'a> + 'a>(event: &Event<'_>, mut scope: impl Iterator<Item = SpanRef<'a, R>>) {
        let Some(span) = scope.find(|span| span.name() == "move") else { return };
        if let Some(Self(messages)) =
            span.extensions_mut().get_mut().filter(|Self(messages)| messages.len() < MOST_MESSAGES)
        {
            let mut members = Members(String::with_capacity(256), false);
            event.record(&mut members);
            messages.push(members.0 + if members.1 { "" } else { ",\"line\":[]" });
        }
    }

    /// Warns if there were more than are kept.
    pub(crate) fn check_whole(messages: &[String]) {
        if messages.len() == MOST_MESSAGES {
            tracing::warn!("a move has over {MOST_MESSAGES} messages, and the rest are not logged");
        }
    }
}

/// The text so far, and whether it has a `line`. Apart from the content, no value needs escaping.
struct Members(String, bool);

impl Members {
    fn add(&mut self, member: std::fmt::Arguments<'_>) {
        self.0.extend((!self.0.is_empty()).then_some(','));
        let _ = self.0.write_fmt(member);
    }
}

impl Visit for Members {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        match field.name() {
            "message" => {}
            name @ ("from" | "to") => self.add(format_args!("\"{name}\":\"{value:?}\"")),
            name => self.add(format_args!("\"{name}\":{value:?}")),
        }
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        match field.name() {
            "content" => value
                .strip_prefix('{')
                .and_then(|own| own.strip_suffix('}'))
                .iter()
                .for_each(|own| self.add(format_args!("{own}"))),
            "line" => {
                self.1 = true;
                self.add(format_args!("\"line\":{:?}", value.split_whitespace().collect::<Vec<_>>()));
            }
            name => self.add(format_args!("\"{name}\":\"{value}\"")),
        }
    }
}
