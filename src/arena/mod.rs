//! One game: the referee, the seats, other engines, openings, limits and the log.

mod clock;
mod commentary;
pub(crate) mod external;
mod fingerprint;
mod forfeit;
pub(crate) mod human;
mod limit;
pub(crate) mod log;
pub(crate) mod openings;
pub(crate) mod pair;
pub(crate) mod probe;
pub(crate) mod profile;
pub(crate) mod referee;
mod seat;
mod seen;
pub(crate) mod selfplay;
mod transcript;

pub(crate) use clock::TimeControl;
pub(crate) use fingerprint::Fingerprint;
pub(crate) use forfeit::Forfeit;
pub(crate) use limit::Limit;
pub(crate) use seat::{Choice, Resources, Seat, Seats, think};
pub(crate) use transcript::{LoggedMessages, Transcript};
