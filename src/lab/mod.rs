//! The lab: games, logs and measurements.

pub(crate) mod bench;
mod cancel;
mod external;
mod limit;
pub(crate) mod log;
pub(crate) mod openings;
pub(crate) mod output;
pub(crate) mod referee;
mod seat;
pub(crate) mod selfplay;

pub(crate) use cancel::Cancel;
pub(crate) use limit::{Limit, TimeControl};
pub(crate) use seat::{Choice, Forfeit, Seat, think};
