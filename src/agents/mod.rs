//! The colony: God, the Board, the roster and one actor for every piece, behind the [`Engine`] handle.

mod board;
mod decision;
mod dispatch;
mod engine;
mod explanation;
mod god;
mod influence;
mod message;
mod piece;
pub(crate) mod program;
mod recording;
mod roster;
mod round;
mod terms;
#[cfg(test)]
mod tests;
mod worker;

pub use decision::Decision;
pub use engine::Engine;
pub(crate) use engine::span_of_move;
pub use explanation::{Explanation, MarkedMove};
pub(crate) use explanation::{LostMessage, SentSignal};
pub(crate) use influence::{Evaluation, Influence, Inquiry};
pub(crate) use message::SentMail;
pub(crate) use recording::Recording;

/// The `tracing` target of the messages at the root, and of the roster's.
pub(crate) const MESSAGE_TARGET: &str = "marchant::message";

/// The `tracing` target of messages below the root, which are too many to show unasked.
pub(crate) const TREE_TARGET: &str = "marchant::tree";

/// The `tracing` target of spans that say which `actor` is at which `task`. They are never entered: the work lasts until
/// they close. A task that a message causes has the name of the message's `kind`.
pub(crate) const TIMELINE_TARGET: &str = "marchant::timeline";

macro_rules! at_work {
    ($actor:expr, $task:expr $(, $($more:tt)*)?) => {
        tracing::trace_span!(target: $crate::agents::TIMELINE_TARGET, parent: None, "work", actor = %$actor, task = $task $(, $($more)*)?)
    };
}
use at_work;
