//! The lab: games, matches, statistics, suites, audits and reports.

pub(crate) mod audit;
pub(crate) mod bench;
pub(crate) mod compare;
mod external;
pub(crate) mod habits;
mod html;
mod limit;
pub(crate) mod line;
pub(crate) mod log;
pub(crate) mod openings;
mod pair;
pub(crate) mod picture;
mod plot;
pub(crate) mod probe;
pub(crate) mod referee;
pub(crate) mod report;
mod seat;
pub(crate) mod selfplay;
mod sheet;
pub(crate) mod sitting;
pub(crate) mod stats;
pub(crate) mod study;
pub(crate) mod suite;
pub(crate) mod tune;

pub(crate) use limit::{Limit, TimeControl};
pub(crate) use seat::{Choice, Forfeit, Seat, think};
