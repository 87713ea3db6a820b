//! Matches: pairs of games between two players or more, kept in a run folder that survives being killed.

mod folder;
mod games_file;
mod manifest;
mod merge;
mod run;
mod series;
mod standing;
mod tables;

pub(crate) use folder::{GAMES, MANIFEST, RunFolder};
pub(crate) use manifest::{Contestant, Crowding, Manifest, OpeningSource, Setup, difference};
pub(crate) use merge::Runs;
pub(crate) use run::Match;
pub(crate) use series::Series;
pub(crate) use standing::Standing;
