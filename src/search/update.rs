//! What a node teaches the killers, the history and the corrections.

use super::node::Node;
use super::searcher::Searcher;
use super::tables::history::Quiet;
use super::tables::transposition::Bound;
use super::task::watch::Watcher;
use crate::chess::{Move, Score};

/// The centipawns that an ordinary quiet move loses by the evaluation, which expects the best one.
const USUAL_LOSS: i32 = 20;

impl<W: Watcher> Searcher<'_, W> {
    /// The evaluation's opinion of the move that led here is weak evidence, but there is some for every move.
    pub(super) fn update_on_arrival(&mut self, node: &Node<'_>) {
        let per_centipawn = self.task.setup.search.history.eval_change;
        let last = self.thread.stack[node.ply - 1].quiet_move.filter(|_| per_centipawn > 0);
        if let Some((quiet, gain)) = last.zip(node.last_gain) {
            self.thread.history.reward_route(quiet, per_centipawn * (gain.0 + USUAL_LOSS).clamp(-100, 100));
        }
    }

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
