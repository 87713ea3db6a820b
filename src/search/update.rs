//! What a finished node teaches the killers, the history and the corrections.

use super::node::Node;
use super::searcher::Searcher;
use super::tables::history::Quiet;
use super::tables::transposition::Bound;
use super::task::watch::Watcher;
use crate::chess::{Move, Score};

impl<W: Watcher> Searcher<'_, W> {
    /// `mv` refuted the move before, after `failures` had not.
    pub(super) fn update_on_cutoff(&mut self, node: &Node<'_>, mv: Move, failures: &[Move]) {
        let (params, position, context) = (&self.task.setup.search.history, node.position, &node.context);
        let (bonus, penalty) = (params.scaled(params.bonus, node.depth), params.scaled(params.penalty, node.depth));
        let is_quiet = !position.is_noisy(mv);
        self.thread.stack[node.ply].cutoffs += 1;
        if is_quiet {
            self.thread.stack[node.ply].killer = Some(mv);
        }
        for (mv, change) in failures.iter().map(|&failure| (failure, -penalty)).chain([(mv, bonus)]) {
            if !position.is_noisy(mv) {
                // That a capture was better says nothing against a quiet move.
                if is_quiet {
                    self.thread.history.reward_quiet(context, Quiet::of(position, context, mv), change);
                }
            } else if params.captures {
                self.thread.history.reward_capture(position, context, mv, change);
            }
        }
    }

    /// `best` is the node's best move, if any raised alpha.
    pub(super) fn update_on_result(&mut self, node: &Node<'_>, score: Score, best: Option<Move>) {
        let params = self.task.setup.search;
        let bound = node.window.bound(score);
        let parent = &self.thread.stack[node.ply - 1];
        if let Some(quiet) = parent.quiet_move.filter(|_| bound == Bound::Upper) {
            let (context, bonus) = (parent.context, params.history.scaled(params.history.unanswered, node.depth));
            self.thread.history.reward_quiet(&context, quiet, bonus);
        }
        // The evaluation is not meant to see captures or mates, and a bound may say nothing against it.
        let Some(eval) = node.eval.filter(|_| params.correction.on && !score.is_proven()) else { return };
        let is_telling = if score > eval { bound != Bound::Upper } else { bound != Bound::Lower };
        if is_telling && !best.is_some_and(|mv| node.position.is_noisy(mv)) {
            let correction_keys = self.thread.stack[node.ply].correction_keys;
            self.thread.corrections.learn(correction_keys, score.raw() - eval.raw(), node.depth);
        }
    }
}
