//! What a search found.

use std::ops::AddAssign;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::chess::{Move, Score};
use crate::search::select::verdict::Verdict;

/// A root move's score, and the play that justifies it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Line {
    pub(crate) score: Score,
    /// Empty only if there is no legal move.
    pub(crate) moves: Vec<Move>,
}

/// The state of a search after an iteration, or at its end.
#[derive(Debug, Clone)]
pub(crate) struct Progress {
    pub(crate) depth: u32,
    /// The longest line looked at.
    pub(crate) seldepth: u32,
    pub(crate) nodes: u64,
    pub(crate) time: Duration,
    /// Thousandths of the hash table in use.
    pub(crate) hashfull: u64,
    /// How often the endgame tables have answered.
    pub(crate) table_hits: u64,
    /// The rules or the tables say that a level score is a draw, and no mere estimate.
    pub(crate) is_solved: bool,
    /// Best first. There is always at least one.
    pub(crate) lines: Vec<Line>,
}

impl Progress {
    /// A choice made with no search.
    pub(crate) fn unsearched(line: Line, time: Duration) -> Self {
        Self { depth: 0, seldepth: 0, nodes: 0, time, hashfull: 0, table_hits: 0, is_solved: false, lines: vec![line] }
    }

    pub(crate) fn best(&self) -> Option<Move> {
        self.lines[0].moves.first().copied()
    }

    pub(crate) fn score(&self) -> Score {
        self.lines[0].score
    }
}

/// What it had cost, from the start of the search, to finish a depth.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Iteration {
    pub(crate) depth: u32,
    pub(crate) nodes: u64,
    pub(crate) time: Duration,
}

#[derive(Debug, Clone)]
pub(crate) struct Report {
    pub(crate) found: Progress,
    pub(crate) iterations: Vec<Iteration>,
    /// For each root move of the task, in order: what was done with it, and the most that it was found to be worth.
    pub(crate) root: Vec<(Verdict, Option<Score>)>,
    pub(crate) stats: Stats,
}

/// Counts from the main search, above quiescence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Stats {
    /// Moves that were searched, reduced or not.
    pub(crate) searched: u64,
    pub(crate) reduced: u64,
    pub(crate) pruned: u64,
    /// The parts of those two that the marks brought about.
    pub(crate) reduced_by_marks: u64,
    pub(crate) pruned_by_marks: u64,
    pub(crate) cutoffs: u64,
    pub(crate) first_move_cutoffs: u64,
    /// Nodes below the root whose moves were marked.
    pub(crate) marked_nodes: u64,
}

/// Counts are read back from files, which may be damaged. This stops where a few totals can still be added up.
pub(crate) fn add_count(total: &mut u64, more: u64) {
    *total = total.saturating_add(more).min(1 << 60);
}

impl AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        add_count(&mut self.searched, other.searched);
        add_count(&mut self.reduced, other.reduced);
        add_count(&mut self.pruned, other.pruned);
        add_count(&mut self.reduced_by_marks, other.reduced_by_marks);
        add_count(&mut self.pruned_by_marks, other.pruned_by_marks);
        add_count(&mut self.cutoffs, other.cutoffs);
        add_count(&mut self.first_move_cutoffs, other.first_move_cutoffs);
        add_count(&mut self.marked_nodes, other.marked_nodes);
    }
}
