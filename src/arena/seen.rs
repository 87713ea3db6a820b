//! What another engine says about its best line during one search.

use std::time::Duration;

use crate::chess::Score;
use crate::formats::uci::Info;
use crate::search::{Iteration, Limits};

#[derive(Default)]
pub(super) struct Seen {
    pub(super) score: Option<Score>,
    pub(super) depth: Option<u64>,
    pub(super) nodes: Option<u64>,
    pub(super) pv: Vec<String>,
    pub(super) iterations: Vec<Iteration>,
    /// The latest line's. It is held back, since the last line of a search may only say where a limit cut it off.
    latest: Option<Iteration>,
}

impl Seen {
    pub(super) fn take(&mut self, info: Info) {
        self.nodes = info.nodes.or(self.nodes);
        // A bound belongs to an unfinished iteration, so the score and the depth stay those of the last finished one.
        if info.is_bound || info.score.is_none() {
            if info.is_bound && !info.pv.is_empty() {
                self.pv = info.pv;
            }
            return;
        }
        (self.score, self.depth, self.pv) =
            (info.score, info.depth.or(self.depth).map(|depth| depth.min(999)), info.pv);
        self.admit_latest();
        let time = Duration::from_millis(info.time.unwrap_or(0));
        self.latest = self.depth.zip(info.nodes).map(|(depth, nodes)| Iteration { depth: depth as u32, nodes, time });
    }

    /// An engine may report a depth several times, and the last is the one that finishes it.
    fn admit_latest(&mut self) {
        if let Some(latest) = self.latest.take() {
            self.iterations.retain(|iteration| iteration.depth < latest.depth);
            self.iterations.push(latest);
        }
    }

    /// The search is over. Its last line is a finished iteration unless it came at a limit of nodes or time.
    pub(super) fn finish(&mut self, limits: &Limits) {
        let (Some(last), earlier) = (self.latest, self.iterations.last().map(|earlier| earlier.depth)) else { return };
        let is_timed = limits.clock.is_some() || limits.movetime.is_some();
        let is_cut = limits.nodes.is_some_and(|most| last.nodes >= most)
            || limits.movetime.is_some_and(|most| last.time >= most.mul_f64(0.9))
            || is_timed && earlier == Some(last.depth);
        if is_cut { self.depth = earlier.map(u64::from).or(self.depth) } else { self.admit_latest() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::uci::Reply;

    fn after(lines: &[&str], limits: &Limits) -> Seen {
        let mut seen = Seen::default();
        for line in lines {
            let Some(Reply::Info(info)) = Reply::parse(&format!("info {line}")) else { panic!() };
            seen.take(info);
        }
        seen.finish(limits);
        seen
    }

    #[test]
    fn a_bound_is_not_taken_for_a_score() {
        let lines = ["depth 7 score cp 20 nodes 50 pv e2e4", "depth 8 score cp 900 lowerbound nodes 70 pv d2d4"];
        let seen = after(&lines, &Limits::depth(8));
        assert_eq!((seen.score, seen.depth, seen.nodes), (Some(Score::estimate(20)), Some(7), Some(70)));
    }

    #[test]
    fn a_last_line_at_the_limit_is_no_finished_iteration() {
        let finished = |last: &str, limits: Limits| {
            let seen = after(&["depth 7 score cp 20 nodes 450 time 45", last], &limits);
            (seen.depth.unwrap(), seen.iterations.last().unwrap().nodes)
        };
        let [again, deeper] = [7, 8].map(|depth| format!("depth {depth} score cp 9 nodes 600 time 60"));
        for last in [&again, &deeper] {
            assert_eq!(finished(last, Limits::nodes(600)), (7, 450));
            assert_eq!(finished(last, Limits::movetime(Duration::from_millis(60))), (7, 450));
        }
        assert_eq!(finished(&deeper, Limits::depth(8)), (8, 600));
    }
}
