//! God's search: iterative deepening over a principal-variation alpha-beta, steered by the marks.
//!
//! Start at [`node`] for the steps at one position, at [`select`] for what the marks decide, and at
//! [`conventional`] for the pruning that does without them.

mod brain;
mod conventional;
mod correction;
mod depth;
mod extensions;
mod history;
mod knowledge;
mod lessons;
mod limits;
mod marker;
mod mate;
mod node;
mod notebook;
mod params;
mod picker;
mod queue;
mod quiescence;
mod report;
mod risk;
mod root;
mod searcher;
pub(crate) mod select;
mod siblings;
mod table;
mod task;
mod team;
#[cfg(test)]
mod tests;
mod threats;
mod time;
pub(crate) mod verdict;
pub(crate) mod watch;

pub(crate) use brain::Brain;
pub(crate) use conventional::PruningParams;
pub(crate) use depth::{Depth, Reduction};
pub(crate) use knowledge::{Knowledge, KnowledgeParams};
pub(crate) use limits::Clock;
pub use limits::Limits;
pub(crate) use marker::{ByCall, Marker, Place};
pub(crate) use params::{Algorithm, SearchParams};
pub(crate) use report::{Iteration, Line, Progress, Report, Stats, add_count};
pub(crate) use select::SelectParams;
pub(crate) use task::{Setup, Task};
pub(crate) use team::STACK_SIZE;
pub(crate) use time::{Budget, Control, TimeParams};
pub use verdict::Treatment;

/// The search was told to stop, or ran into a limit. It travels up with `?`, so no half-finished score is ever stored.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stopped;
