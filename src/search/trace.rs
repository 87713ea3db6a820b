//! What the main searcher tells `tracing`. Nothing here is called below the root.

use tracing::{debug, trace};

use super::node::Window;
use super::searcher::Searcher;
use super::tables::transposition::Bound;
use super::task::watch::Watcher;
use super::{Depth, Progress, SEARCH_TARGET};
use crate::chess::Score;
use crate::formats::notation;

impl<W: Watcher> Searcher<'_, W> {
    pub(super) fn trace_iteration(&self, found: &Progress) {
        if self.is_main {
            let (depth, nodes, time_ms) = (found.depth, found.nodes, found.time.as_micros() as f64 / 1000.0);
            let line = || notation::san_line(self.task.game.position(), &found.lines[0].moves);
            debug!(target: SEARCH_TARGET, depth, score = %found.score(), nodes, time_ms, "iteration: {}", line());
        }
    }

    pub(super) fn trace_aspiration(&self, depth: Depth, window: Window, score: Score) {
        let side = match window.bound(score) {
            Bound::Upper if self.is_main => "low",
            Bound::Lower if self.is_main => "high",
            _ => return,
        };
        let Window { alpha, beta } = window;
        trace!(target: SEARCH_TARGET, depth = depth.0, %alpha, %beta, %score, "the aspiration window failed {side}");
    }

    pub(super) fn trace_end(&self, reason: &str) {
        if self.is_main {
            let [usual_ms, most_ms] =
                [self.task.budget.usual, self.task.budget.most].map(|time| Some(time?.as_millis() as u64));
            let time_ms = self.task.control.elapsed().as_micros() as f64 / 1000.0;
            debug!(target: SEARCH_TARGET, nodes = self.nodes, time_ms, usual_ms, most_ms, "the search ended: {reason}");
        }
    }

    /// Why an iteration was broken off.
    pub(super) fn why_stopped(&mut self) -> &'static str {
        if self.task.control.is_stopped() {
            "it was told to stop"
        } else if self.nodes_of_all() >= self.task.node_limit {
            "it reached the limit of nodes"
        } else {
            "it reached the most time allowed"
        }
    }
}
