//! The search as its callers see it: what it keeps through a game, and one call that chooses a move.

use std::ops::Deref;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rand::Rng;
use rand::seq::IndexedRandom;

use super::knowledge::Guidance;
use super::searcher::Memory;
use super::select::{Reason, Scope, Selector, Verdict};
use super::table::Table;
use super::time::Budget;
use super::watch::Watcher;
use super::{
    Algorithm, Control, Depth, Knowledge, Limits, Line, Marker, Progress, PruningParams, Report, SearchParams,
    SelectParams, Stats, TimeParams, team,
};
use crate::chess::{Game, Move, Score};
use crate::error::Result;
use crate::eval::{self, EvalWeights};
use crate::marks::{Mark, Rulebook};
use crate::random;

/// The parts of a player that the search reads.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub(crate) search: &'a SearchParams,
    pub(crate) select: &'a SelectParams,
    pub(crate) pruning: &'a PruningParams,
    pub(crate) time: &'a TimeParams,
    pub(crate) rulebook: &'a Rulebook,
    pub(crate) eval: &'a EvalWeights,
    pub(crate) knowledge: &'a Knowledge,
}

/// One move to choose.
pub(crate) struct Task<'a> {
    pub(crate) setup: Setup<'a>,
    pub(crate) game: &'a Game,
    pub(crate) limits: &'a Limits,
    /// Every legal move, with the mark that its piece gave it.
    pub(crate) root: &'a [(Move, Mark)],
    pub(crate) seed: u64,
    pub(crate) control: &'a Control,
}

impl Task<'_> {
    /// The root moves that may be played.
    pub(crate) fn candidates(&self) -> impl Iterator<Item = (Move, Mark)> + '_ {
        self.root.iter().copied().filter(|(mv, _)| self.limits.only.is_empty() || self.limits.only.contains(mv))
    }

    /// Why a legal move was never considered.
    pub(crate) fn left_out(&self, mv: Move) -> Verdict {
        Verdict::prune(if self.candidates().any(|(asked, _)| asked == mv) { Reason::Tables } else { Reason::Excluded })
    }

    /// A seeded favour for a root move, of up to `variety` centipawns, which lets a nearly equal move be chosen.
    pub(crate) fn luck(&self, mv: Move, variety: i32) -> i32 {
        (random::derive(self.seed ^ self.game.position().key(), u64::from(mv.bits())) % (variety as u64 + 1)) as i32
    }

    /// A seeded generator for this move of this game.
    pub(crate) fn dice(&self) -> impl Rng + use<> {
        random::generator(self.seed, self.game.position().key() ^ self.game.moves().len() as u64)
    }

    /// A weak player still knows how to finish off a bare king.
    fn is_mating(&self) -> bool {
        let position = self.game.position();
        self.setup.search.mating_nodes > 0 && !position.side(!position.turn()).more_than_one()
    }

    /// The lower of the limit and the player's own cap.
    pub(crate) fn node_limit(&self) -> u64 {
        let SearchParams { max_nodes, mating_nodes, .. } = *self.setup.search;
        let cap = if self.is_mating() && max_nodes > 0 { max_nodes.max(mating_nodes) } else { max_nodes };
        self.limits.nodes.into_iter().chain((cap > 0).then_some(cap as u64)).min().unwrap_or(u64::MAX)
    }

    /// The same for depth.
    pub(crate) fn depth_limit(&self) -> Depth {
        let cap = if self.is_mating() { Depth::MAX } else { Depth(self.setup.search.max_depth) };
        self.limits.depth.map_or(cap, |plies| Depth(plies.clamp(1, cap.0 as u32) as i32))
    }

    /// Plays `mv` with no search. `verdict` says what became of each root move.
    pub(crate) fn unsearched(&self, mv: Move, verdict: impl Fn(Move, Mark) -> Verdict) -> Report {
        let line = Line { score: eval::evaluate(self.game.position(), self.setup.eval), moves: vec![mv] };
        let root = self.root.iter().map(|&(mv, mark)| (verdict(mv, mark), None)).collect();
        Report {
            found: Progress::unsearched(line, self.control.elapsed()),
            root,
            iterations: Vec::new(),
            stats: Stats::default(),
        }
    }

    /// MARCH's own last step: one of the highest marks, at random. `None` if the game is over.
    fn top_mark(&self) -> Option<Report> {
        let top = self.candidates().map(|(_, mark)| mark).max()?;
        let best: Vec<Move> = self.candidates().filter(|&(_, mark)| mark == top).map(|(mv, _)| mv).collect();
        let chosen = *best.choose(&mut self.dice())?;
        Some(self.unsearched(chosen, |mv, _| Verdict::by_top_mark(best.contains(&mv))))
    }

    fn game_over(&self) -> Report {
        let score = if self.game.position().in_check() { Score::mated_at(0) } else { Score::DRAW };
        Report {
            found: Progress::unsearched(Line { score, moves: Vec::new() }, self.control.elapsed()),
            root: Vec::new(),
            iterations: Vec::new(),
            stats: Stats::default(),
        }
    }
}

/// A task, and what all of its searchers share.
pub(super) struct Shared<'a> {
    task: &'a Task<'a>,
    pub(super) table: &'a Table,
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
pub(crate) struct Brain {
    table: Table,
    memory: Memory,
    helpers: Vec<Memory>,
}

impl Brain {
    /// Allocates what `params` call for, so that a search on the clock does not have to.
    pub(crate) fn prepare(&mut self, params: &SearchParams) -> Result<()> {
        self.helpers.resize_with(params.threads as usize - 1, Memory::default);
        self.table.resize(params.hash as usize)
    }

    /// Forgets everything, so that the next search is the same as a new brain's.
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
        Ok(team::search(&shared, (&mut self.memory, &mut self.helpers), marker, watcher, on_progress))
    }
}
