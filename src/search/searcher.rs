//! One thread's search state, and the bookkeeping of walking up and down the tree.

use arrayvec::ArrayVec;

use super::state::Shared;
use super::tables::correction::CorrectionKeys;
use super::tables::history::PieceTo;
use super::task::watch::{Event, Watcher};
use super::thread_data::ThreadData;
use super::{Depth, Marker, Stats, Stopped};
use crate::chess::{MAX_PLY, Move, Position, Score};

/// The clock and the stop flag are read once in this many nodes, which is well under a millisecond.
const POLL_INTERVAL: u64 = 512;

/// The furthest back that the history looks, in plies.
const LOOK_BACK: usize = 4;

pub(super) struct Searcher<'a, W> {
    pub(super) task: &'a Shared<'a>,
    pub(super) thread: &'a mut ThreadData,
    pub(super) marker: &'a mut dyn Marker,
    pub(super) watcher: &'a mut W,
    /// The moves from the root, with `None` for a pass.
    pub(super) line: ArrayVec<Option<Move>, MAX_PLY>,
    /// The same moves as the history knows them, after a few from before the root.
    played: [PieceTo; LOOK_BACK + MAX_PLY],
    /// The keys of the game's positions that could still repeat, and then of the line's.
    pub(super) keys: Vec<u64>,
    pub(super) nodes: u64,
    /// How many of `nodes` have been added to the shared count.
    reported: u64,
    next_poll: u64,
    pub(super) is_main: bool,
    /// The depth of the current iteration.
    pub(super) iteration: Depth,
    /// Nothing is to be reduced or dropped, except by a cut on the rank of the marks.
    pub(super) is_exhaustive: bool,
    /// While a null move is being verified, the first ply at which there may be another.
    pub(super) null_move_from_ply: usize,
    pub(super) seldepth: usize,
    pub(super) stats: Stats,
}

impl<'a, W: Watcher> Searcher<'a, W> {
    pub(super) fn new(
        task: &'a Shared<'a>,
        thread: &'a mut ThreadData,
        marker: &'a mut dyn Marker,
        watcher: &'a mut W,
        is_main: bool,
    ) -> Self {
        let (positions, root) = (task.game.positions(), task.game.position());
        let recent = &positions[positions.len().saturating_sub(usize::from(root.halfmoves()) + 1)..];
        let mut keys = Vec::with_capacity(recent.len() + MAX_PLY);
        keys.extend(recent.iter().map(Position::key));
        thread.stack.iter_mut().for_each(|frame| frame.killer = None);
        thread.stack[0].correction_keys = CorrectionKeys::of(root, [PieceTo::NONE; 2]);
        let next_poll = POLL_INTERVAL.min(task.node_limit);
        Self {
            task,
            thread,
            marker,
            watcher,
            line: ArrayVec::new(),
            played: [PieceTo::NONE; LOOK_BACK + MAX_PLY],
            keys,
            iteration: Depth(0),
            is_exhaustive: false,
            null_move_from_ply: 0,
            nodes: 0,
            reported: 0,
            is_main,
            next_poll,
            seldepth: 0,
            stats: Stats::default(),
        }
    }

    /// Makes a move, runs `search` on the position after it, and takes the move back. This is what counts as a node.
    #[inline(always)]
    pub(super) fn with_move<T>(
        &mut self,
        position: &Position,
        mv: Move,
        search: impl FnOnce(&mut Self, &Position) -> Result<T, Stopped>,
    ) -> Result<T, Stopped> {
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.nodes += 1;
        let child = position.after(mv);
        self.task.table.prefetch(child.key());
        self.descend(&child, Some(mv), PieceTo::of(position, mv), search)
    }

    /// The same for a pass, which is no move and so no node.
    pub(super) fn with_null_move<T>(
        &mut self,
        position: &Position,
        search: impl FnOnce(&mut Self, &Position) -> T,
    ) -> T {
        let child = position.after_null_move();
        self.task.table.prefetch(child.key());
        self.descend(&child, None, PieceTo::NONE, search)
    }

    #[inline(always)]
    fn descend<T>(
        &mut self,
        child: &Position,
        mv: Option<Move>,
        piece_to: PieceTo,
        search: impl FnOnce(&mut Self, &Position) -> T,
    ) -> T {
        let here = &mut self.thread.stack[self.line.len()];
        (here.quiet_move, here.reduction) = (None, 0);
        self.played[LOOK_BACK + self.line.len()] = piece_to;
        self.keys.push(child.key());
        self.line.push(mv);
        let correction_keys = CorrectionKeys::of(child, [piece_to, self.piece_to(2)]);
        self.thread.corrections.prefetch(correction_keys);
        self.thread.stack[self.line.len()].correction_keys = correction_keys;
        let result = search(self, child);
        self.line.pop();
        self.keys.pop();
        result
    }

    fn piece_to(&self, plies_ago: usize) -> PieceTo {
        self.played[LOOK_BACK + self.line.len() - plies_ago]
    }

    /// The moves that the history treats the next as a sequel to.
    pub(super) fn continuations(&self) -> [PieceTo; 3] {
        if self.task.setup.search.history.continuation {
            [self.piece_to(1), self.piece_to(2), self.piece_to(LOOK_BACK)]
        } else {
            [PieceTo::NONE; 3]
        }
    }

    /// Whether the conventional steps may reduce or drop anything.
    pub(super) fn is_pruning(&self) -> bool {
        self.task.setup.pruning.on && !self.is_exhaustive
    }

    pub(super) fn corrected(&self, position: &Position, eval: Score) -> Score {
        let params = &self.task.setup.search.correction;
        if params.on {
            self.thread.corrections.apply(params, position, self.thread.stack[self.line.len()].correction_keys, eval)
        } else {
            eval
        }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        self.marker.attend();
        let left = self.task.node_limit.saturating_sub(self.nodes_of_all());
        self.next_poll = self.nodes + left.min(POLL_INTERVAL);
        if left == 0 || self.task.is_out_of_time() { Err(Stopped) } else { Ok(()) }
    }

    /// Adds this searcher's latest nodes to the shared count, and gives that.
    pub(super) fn nodes_of_all(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        self.task.nodes.fetch_add(fresh, std::sync::atomic::Ordering::Relaxed) + fresh
    }

    pub(super) fn evaluate(&mut self, position: &Position) -> Score {
        let ply = self.line.len();
        let score = self.thread.evaluator.evaluate(ply, position, &mut self.thread.stack[ply].attacks);
        self.watcher.evaluated(position, score);
        score
    }

    /// The best line from `ply` is now `mv`, and then the best line after it.
    pub(super) fn extend_pv(&mut self, ply: usize, mv: Move) {
        if let [here, next, ..] = &mut self.thread.stack[ply..] {
            here.pv.clear();
            here.pv.push(mv);
            here.pv.extend(next.pv.iter().copied());
        }
    }

    /// Tells the watcher why the current position's moves were never looked at.
    pub(super) fn settled(&mut self, score: Score, cause: &'static str) -> Score {
        if let Some((&Some(last), before)) = self.line.split_last() {
            self.watcher.saw(before, last, Event::Settled(cause));
        }
        score
    }
}
