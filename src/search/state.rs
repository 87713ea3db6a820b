//! The search as its callers see it: what it keeps through a game, and one call that chooses a move.

use std::ops::Deref;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::searcher::Memory;
use super::select::{Scope, Selector};
use super::tables::transposition::TranspositionTable;
use super::task::knowledge::Guidance;
use super::task::time::Budget;
use super::task::watch::Watcher;
use super::{Algorithm, Marker, Progress, Report, SearchParams, SelectParams, Task, smp};
use crate::error::Result;

/// A task, and what all of its searchers share.
pub(super) struct Shared<'a> {
    task: &'a Task<'a>,
    pub(super) table: &'a TranspositionTable,
    pub(super) selector: Selector,
    pub(super) budget: Budget,
    pub(super) guidance: Option<Guidance>,
    pub(super) node_limit: u64,
    /// The nodes of all the searchers, as of each one's last poll.
    pub(super) nodes: AtomicU64,
    /// The main searcher has finished.
    pub(super) is_over: AtomicBool,
}

impl<'a> Deref for Shared<'a> {
    type Target = Task<'a>;

    #[inline(always)]
    fn deref(&self) -> &Task<'a> {
        self.task
    }
}

impl Shared<'_> {
    pub(super) fn is_out_of_time(&self) -> bool {
        self.is_over.load(Relaxed) || self.budget.is_over(self.control)
    }
}

/// The hash table and the history, which last from one move of a game to the next.
#[derive(Default)]
pub(crate) struct SearchState {
    table: TranspositionTable,
    memory: Memory,
    helpers: Vec<Memory>,
}

impl SearchState {
    /// Allocates what `params` call for, so that a search on the clock does not have to.
    pub(crate) fn prepare(&mut self, params: &SearchParams) -> Result<()> {
        self.helpers.resize_with(params.threads as usize - 1, Memory::default);
        self.table.resize(params.hash as usize)
    }

    /// Forgets everything, so that the next search is the same as that of a new state.
    pub(crate) fn clear(&mut self) {
        self.table.clear();
        self.memory = Memory::default();
        self.helpers.fill_with(Memory::default);
    }

    pub(crate) fn think(
        &mut self,
        task: &Task<'_>,
        marker: &mut dyn Marker,
        watcher: &mut impl Watcher,
        on_progress: &mut dyn FnMut(&Progress),
    ) -> Result<Report> {
        let budget = Budget::new(task.limits, task.setup.time);
        let node_limit = task.node_limit();
        let unselective = SelectParams { scope: Scope::None, ..SelectParams::default() };
        let select = if task.is_mating() { &unselective } else { task.setup.select };
        let nodes = Some(node_limit).filter(|&nodes| nodes < u64::MAX);
        let selector = Selector::new(select, task.setup.rulebook.sharpness, budget.expected(), nodes);
        let marks_alone = || task.top_mark().unwrap_or_else(|| task.game_over());
        if task.root.is_empty() || task.setup.search.algorithm == Algorithm::TopMark {
            return Ok(marks_alone());
        }
        if let Some(report) = task.setup.knowledge.book_move(task) {
            return Ok(report);
        }
        let guidance = task.setup.knowledge.guide(task);
        if selector.is_in_a_hurry() && guidance.is_none() && !task.limits.ponder {
            return Ok(marks_alone());
        }
        self.prepare(task.setup.search)?;
        self.table.grow_older();
        let (nodes, is_over) = (AtomicU64::new(0), AtomicBool::new(false));
        let shared = Shared { task, table: &self.table, selector, budget, guidance, node_limit, nodes, is_over };
        Ok(smp::search(&shared, (&mut self.memory, &mut self.helpers), marker, watcher, on_progress))
    }
}
