//! The colony: God, the Board, the roster and one actor for every piece, behind the [`Engine`] handle.

mod board;
mod decision;
mod dispatch;
mod engine;
mod explanation;
mod god;
mod piece;
mod roster;
mod round;
#[cfg(test)]
mod tests;
mod worker;

pub use decision::Decision;
pub use engine::Engine;
pub use explanation::{Explanation, MarkedMove};

/// The `tracing` target of messages below the root, which are too many to show unasked.
pub(crate) const TREE_TARGET: &str = "marchant::tree";
