//! What a colony is asked to keep of a search, besides its result.

use crate::chess::Move;

#[derive(Debug, Clone, Default)]
pub(crate) struct Recording {
    /// A line from the root whose fate is wanted. Empty means none.
    pub(crate) line: Vec<Move>,
    /// How many of the moves that are pruned or reduced below the root are to be drawn at random.
    pub(crate) cuts: usize,
}
