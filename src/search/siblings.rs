//! The loop over a node's moves: judge each, search it, and learn from the one that cuts off.

use arrayvec::ArrayVec;

use super::history::HISTORY_LIMIT;
use super::node::{Kind, Node, Window};
use super::picker::{Pick, Picker};
use super::searcher::Searcher;
use super::select::{Action, Candidate, Reason, Verdict};
use super::watch::{Event, Watcher};
use super::{Depth, Reduction, Stopped};
use crate::chess::{Move, MoveList, Position, Score};
use crate::marks::Mark;

/// How a node's moves have done so far.
struct Tally {
    window: Window,
    best: Score,
    /// The move that last raised alpha.
    best_move: Option<Move>,
    searched: usize,
    /// The first of the moves that were searched without raising alpha.
    failures: ArrayVec<Move, 32>,
}

impl Tally {
    #[inline(always)]
    fn is_cut_off(&self) -> bool {
        self.best >= self.window.beta
    }
}

impl<W: Watcher> Searcher<'_, W> {
    /// The node's score, and its best move if any was good enough to know.
    #[inline(always)]
    pub(super) fn search_moves(&mut self, node: &Node<'_>) -> Result<(Score, Option<Move>), Stopped> {
        let selector = &self.task.selector;
        let mut picker = Picker::new(selector.reads_marks_at(node.ply) && selector.needs_every_mark());
        let mut tally = Tally {
            window: node.window,
            best: -Score::INFINITE,
            best_move: None,
            searched: 0,
            failures: ArrayVec::new(),
        };
        let mut pruned = MoveList::new();
        while !tally.is_cut_off() {
            let (mv, reduction) = if let Some(pick) = picker.next(self, node)? {
                let verdict = self.judge(node, pick);
                if verdict.action == Action::Prune {
                    self.watcher.saw(&self.line, pick.mv, Event::Pruned(verdict.reason));
                    pruned.push(pick.mv);
                    continue;
                }
                (pick.mv, verdict.reduction())
            } else if tally.best.is_loss() && !pruned.is_empty() {
                // Pruning never invents a result: a loss is claimed only over all the legal moves.
                (pruned.remove(0), Reduction(0))
            } else {
                break;
            };
            let score = self.search_move(node, mv, tally.window, reduction, tally.searched == 0)?;
            self.count(node, &mut tally, mv, score);
        }
        self.stats.pruned += pruned.len() as u64;

        if tally.searched == 0 {
            return Ok((if node.position.in_check() { Score::mated_at(node.ply) } else { Score::DRAW }, None));
        }
        if let Some(mv) = tally.best_move.filter(|_| tally.is_cut_off()) {
            self.learn_from_cutoff(node, mv, &tally);
        }
        Ok((tally.best, tally.best_move))
    }

    #[inline(always)]
    pub(super) fn judge(&self, node: &Node<'_>, Pick { mv, marked }: Pick) -> Verdict {
        let Some((mark, cut)) = marked else { return Verdict::search(Reason::NotSelecting) };
        let history =
            if node.position.is_noisy(mv) { 0 } else { self.memory.history.of_quiet(node.position.turn(), mv) };
        let candidate = Candidate {
            mark,
            history: Mark(history * Mark::UNIT / HISTORY_LIMIT),
            depth: node.depth,
            on_pv: node.kind == Kind::Pv,
        };
        self.task.selector.verdict(cut, candidate)
    }

    /// Principal-variation search. The first move is presumed best. Each later one only has to be shown
    /// no better, with the narrowest window and perhaps less depth, and is searched properly if that fails.
    #[inline(always)]
    pub(super) fn search_move(
        &mut self,
        node: &Node<'_>,
        mv: Move,
        window: Window,
        reduction: Reduction,
        is_first: bool,
    ) -> Result<Score, Stopped> {
        self.stats.searched += 1;
        let (score, depth, reduced_by) = self.with_move(node.position, mv, |searcher, child| {
            let depth = node.depth - 1 + searcher.extension(child);
            let narrow = Window::above(window.alpha).reply();
            let reduced = (depth - reduction.plies()).max(Depth(1));
            if !is_first && reduced < depth && !child.in_check() {
                searcher.stats.reduced += 1;
                let score = -searcher.search(child, reduced, narrow, Kind::Cut)?;
                if score <= window.alpha {
                    return Ok((score, reduced, depth.0 - reduced.0));
                }
            }
            if !is_first || node.kind != Kind::Pv {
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
            Event::Searched { depth, reduced_by, score, alpha: window.alpha, beta: window.beta },
        );
        Ok(score)
    }

    /// A check has few answers, so looking one ply further is cheap, and it is where tactics hide.
    #[inline(always)]
    fn extension(&self, child: &Position) -> i32 {
        i32::from(child.in_check() && self.task.setup.search.check_extension)
    }

    #[inline(always)]
    fn count(&mut self, node: &Node<'_>, tally: &mut Tally, mv: Move, score: Score) {
        tally.searched += 1;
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

    fn learn_from_cutoff(&mut self, node: &Node<'_>, mv: Move, tally: &Tally) {
        self.stats.cutoffs += 1;
        self.stats.first_move_cutoffs += u64::from(tally.searched == 1);
        if node.position.is_noisy(mv) {
            return;
        }
        let (us, bonus) = (node.position.turn(), self.task.setup.search.history_bonus * node.depth.0.min(8));
        self.memory.frames[node.ply].killer = Some(mv);
        self.memory.history.reward_quiet(us, mv, bonus);
        for &failure in tally.failures.iter().filter(|&&failure| !node.position.is_noisy(failure)) {
            self.memory.history.reward_quiet(us, failure, -bonus);
        }
    }
}
