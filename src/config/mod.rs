//! Players: presets, files and overrides, checked and composed into one value.

mod check;
mod colony;
mod file;
mod params;
mod player;
pub(crate) mod presets;
mod program;
mod spec;
mod stored;
#[cfg(test)]
mod tests;
mod upgrade;

pub(crate) use check::check_player;
pub(crate) use colony::{AgentsParams, Dispatch};
pub(crate) use file::checked_name;
pub(crate) use params::Params;
pub use player::Player;
pub(crate) use program::{AgentProgram, Greeting};
pub(crate) use spec::{Entrant, Program};
pub(crate) use stored::StoredEntrant;
