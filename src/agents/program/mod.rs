//! Agent programs: pieces with minds of their own, which confer at the root. `docs/agents.md` has the protocol.
//!
//! The program does the pieces' thinking, and their actors still do their seeing and carry their mail. A [`Session`]
//! runs on the colony's thread outside any handler, as the search does, so a slow program holds up no mailbox.

pub(crate) mod answer;
mod conference;
mod mail;
mod patience;
mod session;

pub(super) use patience::Patience;
pub(super) use session::Session;
