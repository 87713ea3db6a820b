//! Hands out a node's moves, most promising first, and does no work before it is needed: most nodes end
//! on the hash move or a capture, and never list or mark their quiet moves.

use super::move_loop::Tally;
use super::node::Node;
use super::queue::{Queue, capture_priority, list_checks, list_noisy, list_quiet};
use super::searcher::Searcher;
use super::select::Threshold;
use super::select::verdict::Reason;
use super::task::watch::{Event, Watcher};
use super::{Depth, Place, Stopped};
use crate::chess::{Checks, MOST_MOVES, Move, MoveList, Position, Stage};
use crate::marks::{Mark, MarkList, Query};

// Bands of priority, far enough apart that history and marks never carry a move out of its own.
const HASH_MOVE: i32 = 3_000_000;
const GOOD_CAPTURE: i32 = 2_000_000;
const KILLER: i32 = 1_000_000;
const BAD_CAPTURE: i32 = -1_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    HashMove,
    ListCaptures,
    GoodCaptures,
    ListTheRest,
    TheRest,
}

pub(super) struct Picker {
    phase: Phase,
    queue: Queue,
    /// Captures that lose material wait for the quiet moves.
    postponed: MoveList,
    /// The killer, if it has been handed out by itself.
    killer: Option<Move>,
    /// Where the quiet moves begin among the rest.
    first_quiet: usize,
    marks: MarkList,
    cut: Option<Threshold>,
    /// The ways to give check, if checks are spared. They are not looked for until the hash move has failed.
    spared: Option<Checks>,
    /// Every move is to be marked before the first is tried.
    all_at_once: bool,
}

/// A move, and its mark if the pieces were asked.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub(super) mv: Move,
    pub(super) marked: Option<(Mark, Threshold)>,
    /// It is a check, and checks are spared.
    pub(super) is_spared: bool,
}

impl Pick {
    pub(super) fn new(
        position: &Position,
        mv: Move,
        marked: Option<(Mark, Threshold)>,
        spared: Option<&Checks>,
    ) -> Self {
        Self { mv, marked, is_spared: spared.is_some_and(|checks| checks.include(position, mv)) }
    }
}

impl Picker {
    pub(super) fn new(all_at_once: bool) -> Self {
        Self {
            phase: if all_at_once { Phase::ListTheRest } else { Phase::HashMove },
            queue: Queue::default(),
            postponed: MoveList::new(),
            killer: None,
            first_quiet: MOST_MOVES,
            marks: MarkList::new(),
            cut: None,
            spared: None,
            all_at_once,
        }
    }

    #[inline(always)]
    pub(super) fn next<W: Watcher>(
        &mut self,
        searcher: &mut Searcher<'_, W>,
        node: &Node<'_>,
        tally: &Tally,
    ) -> Result<Option<Pick>, Stopped> {
        let (position, checks) = (node.position, &searcher.task.setup.search.checks);
        if self.phase == Phase::HashMove {
            self.phase = Phase::ListCaptures;
            if let Some(mv) = node.hash_move.filter(|_| !node.skips_hash_move) {
                return Ok(Some(Pick::new(position, mv, None, None)));
            }
        }
        if self.spared.is_none() {
            self.spared = checks.spared(position);
        }
        let unmarked = |mv: Move, spared: Option<&Checks>| Ok(Some(Pick::new(position, mv, None, spared)));
        if self.phase == Phase::ListCaptures {
            self.phase = Phase::GoodCaptures;
            list_noisy(position, &mut self.queue.moves);
            self.queue.rank(|_, mv| (Some(mv) != node.hash_move).then(|| searcher.promise_of_capture(node, mv)));
        }
        if self.phase == Phase::GoodCaptures {
            while let Some(index) = self.queue.pop() {
                let mv = self.queue.moves[index];
                searcher.task.table.prefetch(position.likely_key_after(mv));
                if position.exchange_wins(mv, 0) {
                    return unmarked(mv, self.spared.as_ref());
                }
                self.postponed.push(mv);
            }
            self.phase = Phase::ListTheRest;
            let is_fresh = |&mv: &Move| Some(mv) != node.hash_move && position.is_legal(mv) && !position.is_noisy(mv);
            self.killer = searcher.thread.stack[node.ply].killer.filter(is_fresh);
            if let Some(mv) = self.killer {
                return unmarked(mv, self.spared.as_ref());
            }
        }
        if self.phase == Phase::ListTheRest {
            self.phase = Phase::TheRest;
            self.list_the_rest(searcher, node, tally)?;
        }
        Ok(self.queue.pop().map(|index| {
            let marked = self.cut.map(|cut| (self.marks[index], cut));
            Pick::new(position, self.queue.moves[index], marked, self.spared.as_ref())
        }))
    }

    /// Drops the quiet moves that are listed and still waiting, apart from any checks that are to be spared.
    pub(super) fn give_up_quiets<W: Watcher>(
        &mut self,
        searcher: &mut Searcher<'_, W>,
        node: &Node<'_>,
        tally: &Tally,
        reason: Reason,
    ) {
        self.queue.drop_from(self.first_quiet, |mv| {
            let is_dropped = !self.spared.is_some_and(|checks| checks.include(node.position, mv));
            if is_dropped {
                searcher.note_pruned(node, tally, mv, reason);
            }
            is_dropped
        });
    }

    fn list_the_rest<W: Watcher>(
        &mut self,
        searcher: &mut Searcher<'_, W>,
        node: &Node<'_>,
        tally: &Tally,
    ) -> Result<(), Stopped> {
        let (position, selector, pruning) = (node.position, &searcher.task.selector, searcher.task.setup.pruning);
        self.queue.clear();
        self.queue.moves.extend(self.postponed.iter().copied());
        if self.all_at_once {
            list_noisy(position, &mut self.queue.moves);
        }
        self.first_quiet = self.queue.moves.len();
        let hopeless = pruning
            .gives_up_quiets(node, tally.seen, node.depth - 1)
            .filter(|_| searcher.is_pruning() && !self.all_at_once);
        if let Some(reason) = hopeless.filter(|_| node.may_prune(tally)) {
            if let Some(checks) = &self.spared {
                list_checks(position, checks, &mut self.queue.moves);
            }
            let event = Event::Pruned { reason, depth: node.depth, alpha: tally.window.alpha };
            searcher.report_quiets_unlisted(node, self.killer, &self.queue.moves, event);
        } else {
            list_quiet(position, &mut self.queue.moves);
        }
        if selector.reads_marks_at(node.ply) && self.queue.moves.len() > 1 && hopeless.is_none() {
            searcher.ask_for_marks(position, node.depth, &self.queue.moves, &mut self.marks)?;
            self.cut = Some(selector.cut(&self.marks));
        }

        if self.all_at_once {
            self.rank_all(searcher, node);
        } else {
            self.rank_the_rest(searcher, node);
        }
        Ok(())
    }

    /// Orders the quiet moves and the captures that lose material.
    fn rank_the_rest<W: Watcher>(&mut self, searcher: &Searcher<'_, W>, node: &Node<'_>) {
        let (position, selector, history) = (node.position, &searcher.task.selector, &searcher.thread.history);
        let cut = self.cut.filter(|_| selector.orders);
        self.queue.rank(
            #[inline(always)]
            |index, mv| {
                let by_marks = cut.map(|cut| selector.priority(cut, self.marks[index]));
                if Some(mv) == node.hash_move || Some(mv) == self.killer {
                    None
                } else if index >= self.first_quiet {
                    Some(history.of_quiet(position, &node.context, mv) + by_marks.unwrap_or(0))
                } else if let Some(by_marks) = by_marks {
                    // The marks can tell a sacrifice from a blunder, so it takes its place among the quiet moves.
                    Some(history.of_capture(position, &node.context, mv) + by_marks)
                } else {
                    Some(BAD_CAPTURE + searcher.promise_of_capture(node, mv))
                }
            },
        );
    }

    /// Orders every move at once, in bands that stand for the phases.
    fn rank_all<W: Watcher>(&mut self, searcher: &Searcher<'_, W>, node: &Node<'_>) {
        let (position, selector, history) = (node.position, &searcher.task.selector, &searcher.thread.history);
        let (cut, killer) = (self.cut.filter(|_| selector.orders), searcher.thread.stack[node.ply].killer);
        self.queue.rank(|index, mv| {
            if Some(mv) == node.hash_move {
                (!node.skips_hash_move).then_some(HASH_MOVE)
            } else if index >= self.first_quiet {
                let by_marks = cut.map_or(0, |cut| selector.priority(cut, self.marks[index]));
                let band = if Some(mv) == killer { KILLER } else { 0 };
                Some(band + history.of_quiet(position, &node.context, mv) + by_marks)
            } else {
                let band = if position.exchange_wins(mv, 0) { GOOD_CAPTURE } else { BAD_CAPTURE };
                Some(band + searcher.promise_of_capture(node, mv))
            }
        });
    }
}

impl<W: Watcher> Searcher<'_, W> {
    fn promise_of_capture(&self, node: &Node<'_>, mv: Move) -> i32 {
        2 * capture_priority(node.position, mv) + self.thread.history.of_capture(node.position, &node.context, mv)
    }

    /// Tells a watcher of the quiet moves that are dropped without so much as being listed.
    fn report_quiets_unlisted(&mut self, node: &Node<'_>, killer: Option<Move>, listed: &[Move], event: Event) {
        if W::IS_WATCHING {
            node.position.generate(Stage::Quiet, |mv| {
                if ![node.hash_move, killer].contains(&Some(mv)) && !listed.contains(&mv) {
                    self.watcher.saw(&self.line, mv, event);
                }
            });
        }
    }

    pub(super) fn ask_for_marks(
        &mut self,
        position: &Position,
        depth: Depth,
        moves: &[Move],
        marks: &mut MarkList,
    ) -> Result<(), Stopped> {
        let (last_move, past) = (self.line.last().copied().flatten(), self.task.context.after(&self.line));
        let (ply, evaluator) = (self.line.len(), &mut self.thread.evaluator);
        let attacks = &mut self.thread.stack[ply].attacks;
        let sums = if self.task.shares_the_board { evaluator.sums(ply, position, attacks) } else { None };
        let query = Query { position, attacks: attacks.of(position), sums, last_move, past, moves };
        self.stats.marked_nodes += 1;
        self.marker.mark(query, Place { depth, nodes: self.nodes }, marks)
    }
}
