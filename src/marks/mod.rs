//! What one piece sees and says, as pure functions: no actors, and no allocation in a search.
//!
//! The paper's three steps:
//!
//! 1. [`strength`]: each piece strengthens the squares that it attacks.
//! 2. [`threat`]: a threatened piece calls friends to interpose. Under the network rule it also [`reports`] whom it
//!    has heard from.
//! 3. The mark. [`Rulebook::mark`] has a [`rule`] hand each move's terms to a [`Sink`], and the user's [`behaviours`]
//!    add theirs. The rule of `default` is [`network`].
//!
//! The piece actors call these functions with what they were told. [`Direct`] calls them with the same facts read off
//! the position. [`learned`] and [`vectors`] are frozen: stored players need them, and `default` does not use them.

pub(crate) mod behaviours;
mod controls;
mod direct;
mod individuals;
pub(crate) mod learned;
mod loss;
mod march;
mod mark;
pub(crate) mod network;
mod params;
mod past;
mod reports;
mod rule;
mod rule_name;
mod rulebook;
mod sink;
pub(crate) mod strength;
#[cfg(test)]
mod tests;
pub(crate) mod threat;
mod vectors;
mod view;
mod weights;

pub use behaviours::Prospect;
pub(crate) use direct::{Direct, Query};
pub(crate) use individuals::key_of_role;
pub(crate) use loss::{Channel, Loss};
pub(crate) use mark::{Mark, MarkList};
pub(crate) use params::MarksParams;
pub(crate) use past::{GameContext, Goals, Identity, Past};
pub(crate) use reports::Reports;
pub(crate) use rule_name::RuleName;
pub use rule_name::register_rule;
pub(crate) use rulebook::Rulebook;
pub(crate) use sink::{Breakdown, Objective, Sink, Slots, Sum, Term};
pub(crate) use strength::Strengths;
pub(crate) use threat::Inbox;
pub(crate) use view::{Me, Movers, Surroundings, View};
pub(crate) use weights::MarksWeights;
