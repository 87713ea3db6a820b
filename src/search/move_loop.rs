//! The loop over a node's moves: judge each, search it, and count the result.

use arrayvec::ArrayVec;

use super::node::{Kind, Node, Window};
use super::picker::{Pick, Picker};
use super::searcher::Searcher;
use super::select::Candidate;
use super::select::verdict::{Action, Reason, Verdict};
use super::tables::history::Quiet;
use super::task::watch::{Event, Watcher};
use super::{Depth, Reduction, Stopped};
use crate::chess::{Move, MoveList, Score};

/// A move, and what is known of it before it is searched.
#[derive(Debug, Clone, Copy)]
pub(super) struct Trial {
    pub(super) mv: Move,
    pub(super) is_noisy: bool,
    /// It is a check, and checks are spared.
    pub(super) is_spared: bool,
    pub(super) history: i32,
    /// How many moves came up before it.
    pub(super) index: usize,
}

/// How a node's moves have done so far.
pub(super) struct Tally {
    pub(super) window: Window,
    pub(super) best: Score,
    /// The move that last raised alpha.
    best_move: Option<Move>,
    /// The moves that have come up, searched or not.
    pub(super) seen: usize,
    /// The first of the moves that were searched without raising alpha.
    failures: ArrayVec<Move, 32>,
}

impl Tally {
    pub(super) fn new(window: Window) -> Self {
        Self { window, best: -Score::INFINITE, best_move: None, seen: 0, failures: ArrayVec::new() }
    }

    fn is_cut_off(&self) -> bool {
        self.best >= self.window.beta
    }

    fn is_empty(&self) -> bool {
        self.best == -Score::INFINITE
    }
}

impl<W: Watcher> Searcher<'_, W> {
    /// The node's score, and its best move if any was good enough to know. The hash move gets `extension` plies extra.
    #[inline(always)]
    pub(super) fn search_moves(&mut self, node: &Node<'_>, extension: i32) -> Result<(Score, Option<Move>), Stopped> {
        let selector = &self.task.selector;
        let mut picker = Picker::new(selector.reads_marks_at(node.ply) && selector.needs_every_mark());
        let (mut tally, mut pruned) = (Tally::new(node.window), MoveList::new());
        while !tally.is_cut_off() {
            let (mv, verdict) = if let Some(pick) = picker.next(self, node, &tally)? {
                self.task.table.prefetch(node.position.likely_key_after(pick.mv));
                let verdict = self.judge(node, &tally, pick);
                tally.seen += 1;
                if verdict.action == Action::Prune {
                    self.note_pruned(node, &tally, pick.mv, verdict.reason);
                    pruned.push(pick.mv);
                    if self.condemns_the_rest(verdict.reason) && !tally.best.is_loss() {
                        picker.give_up_quiets(self, node, &tally, verdict.reason);
                    }
                    continue;
                }
                (pick.mv, verdict)
            } else if tally.best.is_loss() && !pruned.is_empty() {
                // Pruning never invents a result: a loss is claimed only over all the legal moves.
                self.stats.pruned -= 1;
                (pruned.remove(0), Verdict::search(Reason::Rescued))
            } else {
                break;
            };
            let extension = if Some(mv) == node.hash_move { extension } else { 0 };
            let score = self.search_move(node, &tally, mv, node.depth - 1 + extension, verdict)?;
            self.count(node, &mut tally, mv, score);
        }

        if tally.is_empty() {
            let is_stalemate = !node.position.in_check() && !node.skips_hash_move;
            return Ok((if is_stalemate { Score::DRAW } else { Score::mated_at(node.ply) }, None));
        }
        if let Some(mv) = tally.best_move.filter(|_| tally.is_cut_off()) {
            self.stats.cutoffs += 1;
            self.stats.first_move_cutoffs += u64::from(tally.failures.is_empty());
            self.update_on_cutoff(node, mv, &tally.failures);
        }
        Ok((tally.best, tally.best_move))
    }

    #[inline(always)]
    pub(super) fn note_pruned(&mut self, node: &Node<'_>, tally: &Tally, mv: Move, reason: Reason) {
        self.stats.pruned += 1;
        self.stats.pruned_by_marks += u64::from(reason.is_of_the_marks());
        self.watcher.saw(&self.line, mv, Event::Pruned { reason, depth: node.depth, alpha: tally.window.alpha });
    }

    /// [`Searcher::search_moves`] for a node that leaves out its hash move.
    #[inline(never)]
    pub(super) fn search_rivals(&mut self, node: &Node<'_>) -> Result<(Score, Option<Move>), Stopped> {
        self.search_moves(node, 0)
    }

    /// What the marks say of a move, and then the conventional steps.
    #[inline(always)]
    pub(super) fn judge(&self, node: &Node<'_>, tally: &Tally, Pick { mv, marked, is_spared }: Pick) -> Verdict {
        let (position, history, pruning) = (node.position, &self.thread.history, self.task.setup.pruning);
        let is_cut_by_rank = self.task.selector.needs_every_mark() && marked.is_some();
        if ((tally.is_empty() || !pruning.on) && marked.is_none()) || (self.is_exhaustive && !is_cut_by_rank) {
            return Verdict::search(Reason::NotSelecting);
        }
        let is_noisy = position.is_noisy(mv);
        let history = if is_noisy {
            history.of_capture(position, &node.context, mv)
        } else {
            history.of_quiet(position, &node.context, mv)
        };
        let by_marks = marked.map_or(Verdict::search(Reason::NotSelecting), |(mark, cut)| {
            self.task
                .selector
                .verdict(cut, Candidate { mark, history, depth: node.depth, on_pv: node.kind == Kind::Pv, is_spared })
        });
        if !self.is_pruning() || by_marks.action == Action::Prune || tally.is_empty() {
            return by_marks;
        }
        let trial = Trial { mv, is_noisy, is_spared, history, index: tally.seen };
        let mut reduction =
            by_marks.reduction() + pruning.reductions().map_or(Reduction(0), |late| late.of_move(node, trial));
        if node.may_prune(tally)
            && let Some(reason) = pruning.cuts(node, trial, (node.depth - 1 - reduction.plies()).max(Depth(0)))
        {
            return Verdict::prune(reason);
        }
        if is_spared && pruning.reductions().is_none() {
            return Verdict::search(Reason::Check);
        }
        if let Some(late) = pruning.reductions() {
            reduction = reduction + late.of_node(node, self.thread.stack[node.ply + 1].cutoffs);
        }
        if self.task.selector.heeds_threats(marked.is_some(), is_noisy) {
            reduction = reduction + node.caution.reduction;
        }
        let is_late = reduction.plies() > 0 && by_marks.reduction().plies() == 0;
        Verdict { action: Action::Reduce(reduction), reason: if is_late { Reason::Late } else { by_marks.reason } }
    }

    /// Whether what holds against one move holds against every quiet move that is ordered after it.
    fn condemns_the_rest(&self, reason: Reason) -> bool {
        matches!(reason, Reason::Late | Reason::Futile) || (reason == Reason::Unlikely && self.task.selector.orders)
    }

    /// Principal-variation search. The first move is presumed best. Each later one only has to be shown
    /// no better, with the narrowest window and perhaps less depth, and is searched properly if that fails.
    #[inline(always)]
    pub(super) fn search_move(
        &mut self,
        node: &Node<'_>,
        tally: &Tally,
        mv: Move,
        mut depth: Depth,
        verdict: Verdict,
    ) -> Result<Score, Stopped> {
        self.stats.searched += 1;
        let (window, late) = (tally.window, self.task.setup.pruning.reductions());
        let quiet = (!node.position.is_noisy(mv)).then(|| Quiet::of(node.position, &node.context, mv));
        let (score, depth, reduced_by) = self.with_move(node.position, mv, |searcher, child| {
            searcher.thread.stack[node.ply].quiet_move = quiet;
            if child.in_check() && searcher.task.setup.search.checks.extend {
                // A check has few answers, so looking further is cheap, and it is where tactics hide.
                depth = depth.max(node.depth);
            }
            let narrow = Window::above(window.alpha).reply();
            let reduced = (depth - verdict.reduction().plies()).max(Depth(1));
            if !tally.is_empty() && reduced < depth {
                searcher.stats.reduced += 1;
                searcher.stats.reduced_by_marks += u64::from(verdict.reason.is_of_the_marks());
                searcher.thread.stack[node.ply].reduction = depth.0 - reduced.0;
                let score = -searcher.search(child, reduced, narrow, Kind::Cut)?;
                searcher.thread.stack[node.ply].reduction = 0;
                if score <= window.alpha {
                    return Ok((score, reduced, depth.0 - reduced.0));
                }
                depth = depth + late.filter(|_| node.ply > 0).map_or(0, |late| late.research_depth(score, tally.best));
                if depth == reduced && node.kind != Kind::Pv {
                    return Ok((score, depth, 0));
                }
            }
            if !tally.is_empty() || node.kind != Kind::Pv {
                let score = -searcher.search(child, depth, narrow, node.kind.opposite())?;
                if score <= window.alpha || node.kind != Kind::Pv {
                    return Ok((score, depth, 0));
                }
            }
            Ok((-searcher.search(child, depth, window.reply(), Kind::Pv)?, depth, 0))
        })?;
        self.watcher.saw(
            &self.line,
            mv,
            Event::Searched {
                depth,
                reduced_by,
                reason: verdict.reason,
                score,
                alpha: window.alpha,
                beta: window.beta,
            },
        );
        Ok(score)
    }

    fn count(&mut self, node: &Node<'_>, tally: &mut Tally, mv: Move, score: Score) {
        tally.best = tally.best.max(score);
        if score > tally.window.alpha {
            (tally.window.alpha, tally.best_move) = (score, Some(mv));
            if node.kind == Kind::Pv {
                self.extend_pv(node.ply, mv);
            }
        } else if !tally.failures.is_full() {
            tally.failures.push(mv);
        }
    }
}
