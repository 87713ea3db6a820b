//! One thread's search state, and the bookkeeping of walking up and down the tree.

use arrayvec::ArrayVec;

use super::state::Shared;
use super::tables::correction::{CorrectionKeys, Corrections};
use super::tables::history::{History, HistoryContext, PieceTo, Quiet};
use super::tables::mark_cache::MarkCache;
use super::task::watch::{Event, Watcher};
use super::{Depth, Marker, Stats, Stopped};
use crate::chess::{AttackMap, MAX_PLY, Move, Position, Score};
use crate::eval::{Evaluator, HandCrafted, PawnCache};

/// The clock and the stop flag are read once in this many nodes, which is well under a millisecond.
const POLL_INTERVAL: u64 = 512;

/// The furthest back that the history looks, in plies.
const LOOK_BACK: usize = 4;

/// What is known at one ply of the current line.
#[derive(Default)]
pub(super) struct StackEntry {
    attacks: AttackMap,
    /// The key of the position that `attacks` describes.
    surveyed: u64,
    /// The quiet move that last caused a cutoff at this ply.
    pub(super) killer: Option<Move>,
    /// The cutoffs at this ply since the node above it was entered.
    pub(super) cutoffs: u32,
    pub(super) eval: Option<Score>,
    pub(super) correction_keys: CorrectionKeys,
    pub(super) context: HistoryContext,
    /// The move that is being searched from here, if it is quiet.
    pub(super) quiet_move: Option<Quiet>,
    /// The best line from here.
    pub(super) pv: ArrayVec<Move, MAX_PLY>,
}

impl StackEntry {
    /// The attack map, worked out at most once for the evaluation and the marks together.
    #[inline(always)]
    pub(super) fn attacks(&mut self, position: &Position) -> &AttackMap {
        if self.surveyed != position.key() {
            self.surveyed = position.key();
            self.attacks.survey(position);
        }
        &self.attacks
    }
}

/// What a searcher keeps from one move of a game to the next.
#[derive(Default)]
pub(super) struct Memory {
    lessons: Lessons,
    pawns: PawnCache,
}

/// The part of a [`Memory`] that the search itself reads and writes.
pub(super) struct Lessons {
    pub(super) history: History,
    pub(super) corrections: Corrections,
    pub(super) mark_cache: MarkCache,
    pub(super) stack: Vec<StackEntry>,
}

impl Default for Lessons {
    fn default() -> Self {
        Self {
            history: History::default(),
            corrections: Corrections::default(),
            mark_cache: MarkCache::default(),
            stack: (0..MAX_PLY + 2).map(|_| StackEntry::default()).collect(),
        }
    }
}

pub(super) struct Searcher<'a, W> {
    pub(super) task: &'a Shared<'a>,
    pub(super) memory: &'a mut Lessons,
    pub(super) marker: &'a mut dyn Marker,
    pub(super) watcher: &'a mut W,
    evaluator: HandCrafted<'a>,
    /// The moves from the root, with `None` for a pass.
    pub(super) line: ArrayVec<Option<Move>, MAX_PLY>,
    /// The same moves as the history knows them, after a few from before the root.
    played: [PieceTo; LOOK_BACK + MAX_PLY],
    /// The keys of the game's positions that could still repeat, and then of the line's.
    keys: Vec<u64>,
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
        memory: &'a mut Memory,
        marker: &'a mut dyn Marker,
        watcher: &'a mut W,
        is_main: bool,
    ) -> Self {
        let (positions, root) = (task.game.positions(), task.game.position());
        let recent = &positions[positions.len().saturating_sub(usize::from(root.halfmoves()) + 1)..];
        let mut keys = Vec::with_capacity(recent.len() + MAX_PLY);
        keys.extend(recent.iter().map(Position::key));
        let Memory { lessons: memory, pawns } = memory;
        let mut evaluator = HandCrafted::new(task.setup.eval, pawns);
        evaluator.start(root);
        memory.stack.iter_mut().for_each(|frame| frame.killer = None);
        memory.stack[0].correction_keys = CorrectionKeys::of(root, [PieceTo::NONE; 2]);
        let next_poll = POLL_INTERVAL.min(task.node_limit);
        Self {
            task,
            memory,
            marker,
            watcher,
            evaluator,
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
        self.evaluator.push(position, mv, &child);
        self.descend(&child, Some(mv), PieceTo::of(position, mv), search)
    }

    /// The same for a pass, which is no move and so no node.
    #[inline(always)]
    pub(super) fn with_null_move<T>(
        &mut self,
        position: &Position,
        search: impl FnOnce(&mut Self, &Position) -> T,
    ) -> T {
        let child = position.after_null_move();
        self.task.table.prefetch(child.key());
        self.evaluator.push_null_move();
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
        self.memory.stack[self.line.len()].quiet_move = None;
        self.played[LOOK_BACK + self.line.len()] = piece_to;
        self.keys.push(child.key());
        self.line.push(mv);
        let correction_keys = CorrectionKeys::of(child, [piece_to, self.piece_to(2)]);
        self.memory.corrections.prefetch(correction_keys);
        self.memory.stack[self.line.len()].correction_keys = correction_keys;
        let result = search(self, child);
        self.line.pop();
        self.keys.pop();
        self.evaluator.pop();
        result
    }

    #[inline(always)]
    fn piece_to(&self, plies_ago: usize) -> PieceTo {
        self.played[LOOK_BACK + self.line.len() - plies_ago]
    }

    /// The moves that the history treats the next as a sequel to.
    #[inline(always)]
    pub(super) fn continuations(&self) -> [PieceTo; 3] {
        if self.task.setup.search.history.continuation {
            [1, 2, LOOK_BACK].map(|ago| self.piece_to(ago))
        } else {
            [PieceTo::NONE; 3]
        }
    }

    /// Whether the conventional steps may reduce or drop anything.
    #[inline(always)]
    pub(super) fn is_pruning(&self) -> bool {
        self.task.setup.pruning.on && !self.is_exhaustive
    }

    #[inline(always)]
    pub(super) fn corrected(&self, position: &Position, eval: Score) -> Score {
        let params = &self.task.setup.search.correction;
        if params.on {
            self.memory.corrections.apply(params, position, self.memory.stack[self.line.len()].correction_keys, eval)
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

    #[inline(always)]
    pub(super) fn evaluate(&mut self, position: &Position) -> Score {
        let attacks = self.memory.stack[self.line.len()].attacks(position);
        self.evaluator.evaluate(position, attacks)
    }

    /// Whether the line's last position is drawn by rule. Mate outranks the fifty-move rule.
    #[inline(always)]
    pub(super) fn is_draw(&self, position: &Position) -> bool {
        position.is_dead()
            || self.repeats(position)
            || (position.halfmoves() >= 100 && (!position.in_check() || position.has_legal_move()))
    }

    /// Inside the tree one repetition is enough, since whoever chose it can choose it again.
    /// A position from the game itself has to come up a third time.
    #[inline(always)]
    fn repeats(&self, position: &Position) -> bool {
        let reach = usize::from(position.halfmoves()).min(self.keys.len() - 1);
        let mut seen = false;
        for distance in (4..=reach).step_by(2) {
            if self.keys[self.keys.len() - 1 - distance] == position.key() {
                if seen || distance < self.line.len() {
                    return true;
                }
                seen = true;
            }
        }
        false
    }

    /// The best line from `ply` is now `mv`, and then the best line after it.
    #[inline(always)]
    pub(super) fn extend_pv(&mut self, ply: usize, mv: Move) {
        if let [here, next, ..] = &mut self.memory.stack[ply..] {
            here.pv.clear();
            here.pv.push(mv);
            here.pv.extend(next.pv.iter().copied());
        }
    }

    /// Tells the watcher why the current position's moves were never looked at.
    #[inline(always)]
    pub(super) fn settled(&mut self, score: Score, cause: &'static str) -> Score {
        if let Some((&Some(last), before)) = self.line.split_last() {
            self.watcher.saw(before, last, Event::Settled(cause));
        }
        score
    }
}
