//! God's search: iterative deepening over a principal-variation alpha-beta, steered by the marks.
//!
//! The files at the top are its steps: start at [`node`]. [`select`] is what the marks decide, [`conventional`] is
//! the pruning that does without them, [`tables`] is what it remembers, and [`task`] is what goes in and comes out.

mod conventional;
mod depth;
mod draws;
mod extensions;
mod mate;
mod mating_line;
mod move_loop;
mod node;
mod params;
mod picker;
mod queue;
mod quiescence;
mod risk;
mod root;
mod searcher;
pub(crate) mod select;
mod smp;
mod state;
mod tables;
pub(crate) mod task;
#[cfg(test)]
mod tests;
mod thread_data;
mod trace;
mod update;

pub(crate) use conventional::PruningParams;
pub(crate) use depth::{Depth, Reduction};
pub(crate) use params::{Algorithm, SearchParams, orderable, pvs, searches, textbook};
pub(crate) use select::SelectParams;
pub(crate) use select::marker::{ByCall, Marker, Place};
pub use select::verdict::Treatment;
pub(crate) use smp::STACK_SIZE;
pub(crate) use state::SearchState;
pub(crate) use task::knowledge::{Knowledge, KnowledgeParams};
pub(crate) use task::limits::Clock;
pub use task::limits::Limits;
pub(crate) use task::report::{Iteration, Line, Progress, Report, Stats, add_count};
pub(crate) use task::time::{Budget, Control, TimeParams};
pub(crate) use task::{Setup, Task};

/// The search was told to stop, or ran into a limit. It travels up with `?`, so no half-finished score is ever stored.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stopped;

/// The `tracing` target of what the search does at the root.
pub(crate) const SEARCH_TARGET: &str = "marchant::search";
