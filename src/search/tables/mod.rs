//! What the search remembers from one node to another.

pub(super) mod correction;
pub(super) mod history;
pub(super) mod transposition;
