//! How the search asks for marks.

use crate::marks::{Direct, MarkList, Query, Rulebook};
use crate::search::{Depth, Stopped};

/// Where in the search a question is asked.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) depth: Depth,
    /// Nodes searched so far.
    pub(crate) nodes: u64,
}

/// A source of marks: a direct call here, or messages to the piece actors in `agents`.
pub(crate) trait Marker {
    /// Appends the mark of each of the query's moves.
    fn mark(&mut self, query: Query<'_>, place: Place, marks: &mut MarkList) -> Result<(), Stopped>;

    /// Called several times a millisecond, so that actors which share the search's thread can read their mail.
    fn attend(&mut self) {}
}

pub(crate) struct ByCall<'a> {
    rulebook: &'a Rulebook,
    direct: Direct,
}

impl<'a> ByCall<'a> {
    pub(crate) fn new(rulebook: &'a Rulebook) -> Self {
        Self { rulebook, direct: Direct::default() }
    }
}

impl Marker for ByCall<'_> {
    fn mark(&mut self, query: Query<'_>, _: Place, marks: &mut MarkList) -> Result<(), Stopped> {
        self.direct.mark(self.rulebook, query, marks);
        Ok(())
    }
}
