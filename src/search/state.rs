//! The search as its callers see it: what it keeps through a game, and one call that chooses a move.

use std::ops::Deref;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::select::{Scope, Selector};
use super::tables::transposition::TranspositionTable;
use super::task::knowledge::Guidance;
use super::task::time::Budget;
use super::task::watch::Watcher;
use super::thread_data::ThreadData;
use super::{Algorithm, Marker, Progress, Report, SelectParams, Setup, Task, smp};
use crate::error::{Error, Result};
use crate::eval::Model;

/// A task, and what all of its searchers share.
pub(super) struct Shared<'a> {
    task: &'a Task<'a>,
    pub(super) table: &'a TranspositionTable,
    pub(super) selector: Selector,
    pub(super) budget: Budget,
    pub(super) guidance: Option<Guidance>,
    pub(super) node_limit: u64,
    /// The pieces read their marks from the very sum that God reads the score from.
    pub(super) shares_the_board: bool,
    /// The nodes of all the searchers, as of each one's last poll.
    pub(super) nodes: AtomicU64,
    pub(super) table_hits: AtomicU64,
    /// The main searcher has finished.
    pub(super) is_over: AtomicBool,
}

impl<'a> Deref for Shared<'a> {
    type Target = Task<'a>;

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
    /// The main thread's, and then the helpers'.
    threads: Vec<ThreadData>,
    /// The evaluation whose scores the tables hold.
    eval: Option<Model>,
}

impl SearchState {
    /// Allocates what a player calls for, so that a search on the clock does not have to, and forgets whatever is true
    /// only of another player.
    pub(crate) fn prepare(&mut self, setup: Setup<'_>) -> Result<()> {
        if self.eval.replace(setup.eval.clone()).is_some_and(|earlier| earlier != *setup.eval) {
            self.clear();
        }
        self.threads.resize_with(setup.search.threads as usize, || ThreadData::new(setup.eval));
        self.table.resize(setup.search.hash as usize)
    }

    /// Forgets everything, so that the next search is the same as that of a new state.
    pub(crate) fn clear(&mut self) {
        self.table.clear();
        self.threads.clear();
    }

    pub(crate) fn think<W: Watcher>(
        &mut self,
        task: &Task<'_>,
        marker: &mut dyn Marker,
        watcher: &mut W,
        on_progress: &mut dyn FnMut(&Progress),
    ) -> Result<Report> {
        let budget = Budget::new(task.limits, task.setup.time, task.game.position().fullmoves());
        let node_limit = task.node_limit();
        let unselective = SelectParams { scope: Scope::None, ..SelectParams::default() };
        let select = if task.is_mating() { &unselective } else { task.setup.select };
        let nodes = Some(node_limit).filter(|&nodes| nodes < u64::MAX);
        let selector = Selector::new(select, task.setup.rulebook.sharpness, budget.expected(), nodes);
        let marks_alone = || task.top_mark().unwrap_or_else(|| task.game_over());
        if task.root.is_empty() || task.setup.search.algorithm == Algorithm::TopMark {
            return Ok(marks_alone());
        }
        if let Some(report) = task.setup.knowledge.book_move(task).filter(|_| !W::IS_WATCHING) {
            return Ok(report);
        }
        let guidance = task.setup.knowledge.guide(task);
        if selector.is_in_a_hurry() && guidance.is_none() && !task.limits.ponder {
            return Ok(marks_alone());
        }
        self.prepare(task.setup)?;
        self.table.grow_older();
        let (nodes, is_over) = (AtomicU64::new(0), AtomicBool::new(false));
        let shares_the_board = task.setup.eval.network().is_some_and(|own| Some(own) == task.setup.rulebook.network());
        let table = &self.table;
        let table_hits = AtomicU64::new(guidance.as_ref().map_or(0, |_| task.root.len() as u64));
        let shared = Shared {
            task,
            table,
            selector,
            budget,
            guidance,
            node_limit,
            shares_the_board,
            nodes,
            table_hits,
            is_over,
        };
        let threads =
            self.threads.split_first_mut().ok_or_else(|| Error::failed("there is no thread to search with"))?;
        Ok(smp::search(&shared, threads, marker, watcher, on_progress))
    }
}
