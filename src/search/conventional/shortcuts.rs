//! Ending a node early, on evidence that a full search would only confirm.

use crate::chess::{Cp, Role, Score};
use crate::params::params;
use crate::search::node::{Kind, Node, Window};
use crate::search::queue::{Queue, capture_priority, list_noisy};
use crate::search::searcher::Searcher;
use crate::search::tables::transposition::{Bound, Entry};
use crate::search::task::watch::Watcher;
use crate::search::{Depth, Reduction, Stopped};

params! {
    pub(crate) struct ReverseFutility {
        /// Reverse futility pruning (RFP): near the leaves, end a node whose evaluation is far above beta.
        on: bool = true;
        /// The most depth at which it applies.
        max_depth: i32 = 8, 1..=20, step 1;
        /// The lead that it needs for each ply, in centipawns.
        per_ply: i32 = 52, 0..=400, step 7;
        /// How much less it needs when the evaluation has risen since the last move.
        improving: i32 = 50, 0..=400, step 10;
        /// How much more it needs, as a percentage of the evaluation's correction.
        correction: i32 = 40, 0..=400, step 20;
    }
}

params! {
    pub(crate) struct Razoring {
        /// Near the leaves, go straight to quiescence at a node whose evaluation is far below alpha.
        on: bool = true;
        /// The most depth at which it applies.
        max_depth: i32 = 3, 1..=10;
        /// The deficit that it needs for each ply, in centipawns.
        per_ply: i32 = 190, 0..=1000, step 25;
    }
}

params! {
    pub(crate) struct NullMove {
        /// Null-move pruning (NMP): pass, and end the node if a shallow search still beats beta.
        on: bool = true;
        /// The least depth at which it applies.
        min_depth: i32 = 3, 1..=10;
        /// How much shallower that search is, in 1024ths of a ply.
        base: i32 = 4000, 1024..=8192, step 300;
        /// More for each ply of depth.
        per_ply: i32 = 280, 0..=1024, step 35;
        /// A lead of this many centipawns takes a further ply, up to three.
        lead: i32 = 150, 20..=1000, step 20;
        /// From this depth a shallow search of the real moves must agree, in case of zugzwang.
        verify_depth: i32 = 12, 1..=100;
    }
}

params! {
    pub(crate) struct ProbCut {
        /// End a node if a capture beats beta by a margin in a search four plies shallower. With the marks on, it costs tactics and shows no gain.
        on: bool = false;
        /// That margin, in centipawns.
        margin: i32 = 170, 0..=1000, step 20;
    }
}

const PROBCUT_SAVING: i32 = 4;

impl ReverseFutility {
    /// The lead over beta that ends the node.
    fn margin(&self, node: &Node<'_>) -> Cp {
        let usual = self.per_ply * node.depth.0 - self.improving * i32::from(node.is_improving);
        Cp((usual + self.correction * node.correction().0 / 100 + node.caution.margin.0).max(0))
    }
}

impl<W: Watcher> Searcher<'_, W> {
    /// The node's score, if one of the shortcuts settles it.
    pub(in crate::search) fn take_a_shortcut(&mut self, node: &Node<'_>) -> Result<Option<Score>, Stopped> {
        // An estimate can neither prove nor disprove a mate.
        let is_allowed = self.is_pruning() && node.kind != Kind::Pv && !node.window.beta.is_proven();
        let Some(estimate) = node.estimate().filter(|_| is_allowed) else { return Ok(None) };
        let (score, cause) = if let Some(score) = self.reverse_futility(node, estimate) {
            (score, "reverse futility")
        } else if let Some(score) = self.razor(node, estimate)? {
            (score, "razoring")
        } else if let Some(score) = self.null_move(node, estimate)? {
            (score, "a null move")
        } else if let Some(score) = self.probcut(node, estimate)? {
            (score, "ProbCut")
        } else {
            return Ok(None);
        };
        Ok(Some(self.settled(score, cause)))
    }

    /// With few plies left, the opponent will hardly make up a large deficit.
    fn reverse_futility(&self, node: &Node<'_>, estimate: Score) -> Option<Score> {
        let (params, beta) = (&self.task.setup.pruning.reverse_futility, node.window.beta);
        (params.on && node.depth <= params.max_depth && estimate - params.margin(node) >= beta)
            .then(|| Score::estimate((estimate.raw() + beta.raw()) / 2))
    }

    /// Nor will we, unless by a capture or a check.
    fn razor(&mut self, node: &Node<'_>, estimate: Score) -> Result<Option<Score>, Stopped> {
        let (params, alpha) = (&self.task.setup.pruning.razoring, node.window.alpha);
        if !params.on || node.depth > params.max_depth || estimate + Cp(params.per_ply * node.depth.0) > alpha {
            return Ok(None);
        }
        Ok(Some(self.quiesce(node.position, node.window, node.kind, true)?).filter(|&score| score <= alpha))
    }

    /// Some move is nearly always better than none. With only pawns left that is often untrue.
    fn null_move(&mut self, node: &Node<'_>, estimate: Score) -> Result<Option<Score>, Stopped> {
        let (params, position, beta) = (&self.task.setup.pruning.null_move, node.position, node.window.beta);
        let has_officers = (position.side(position.turn()) & !position.role(Role::Pawn)).more_than_one();
        let may_pass = self.line.last() != Some(&None) && node.ply >= self.null_move_from_ply && has_officers;
        if !params.on || node.depth < params.min_depth || estimate < beta || !may_pass {
            return Ok(None);
        }
        let for_the_lead = ((estimate.raw() - beta.raw()) / params.lead).min(3);
        let depth = node.depth - Reduction(params.base + params.per_ply * node.depth.0).plies() - for_the_lead;
        let window = node.window.reply();
        let score =
            -self.with_null_move(position, |searcher, child| searcher.search(child, depth, window, Kind::All))?;
        if score < beta {
            return Ok(None);
        }
        if node.depth >= params.verify_depth && self.null_move_from_ply == 0 {
            self.null_move_from_ply = node.ply + 1 + 3 * depth.0.max(0) as usize / 4;
            let verified = self.search(position, depth, node.window, Kind::All);
            self.null_move_from_ply = 0;
            if verified? < beta {
                return Ok(None);
            }
        }
        // A mate that follows a pass is no proof.
        Ok(Some(if score.is_proven() { beta } else { score }))
    }

    /// A shallow search predicts a deep one well, to within a margin (Buro, 1995).
    fn probcut(&mut self, node: &Node<'_>, estimate: Score) -> Result<Option<Score>, Stopped> {
        let (params, position) = (&self.task.setup.pruning.probcut, node.position);
        let (bar, depth) = (node.window.beta + Cp(params.margin), node.depth - PROBCUT_SAVING);
        let is_known_to_fail = node.entry.is_some_and(|entry| entry.depth > depth && entry.score < bar);
        if !params.on || depth < 1 || is_known_to_fail || bar.is_proven() {
            return Ok(None);
        }
        let window = Window::above(bar - Cp(1)).reply();
        let mut queue = Queue::default();
        list_noisy(position, &mut queue.moves);
        let needed = (bar.raw() - estimate.raw()).max(0);
        queue.rank(|_, mv| position.exchange_wins(mv, needed).then(|| capture_priority(position, mv)));
        while let Some(mv) = queue.pop().map(|index| queue.moves[index]) {
            let score = -self.with_move(position, mv, |searcher, child| {
                let score = searcher.quiesce(child, window, Kind::All, false)?;
                if -score >= bar { searcher.search(child, depth, window, Kind::All) } else { Ok(score) }
            })?;
            if score >= bar {
                let depth: Depth = depth + 1;
                let entry =
                    Entry { mv: Some(mv), score, eval: node.raw_eval, depth, bound: Bound::Lower, was_pv: node.was_pv };
                self.task.table.store(position.key(), node.ply, entry);
                return Ok(Some(if score.is_proven() { score } else { score - Cp(params.margin) }));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;

    #[test]
    fn a_corrected_evaluation_needs_a_larger_lead_and_a_rising_one_a_smaller() {
        let params = ReverseFutility { per_ply: 60, improving: 50, correction: 200, ..ReverseFutility::default() };
        let game = Game::new();
        let node = Node { depth: Depth(2), ..Node::level(game.position()) };
        let nodes = [node, Node { raw_eval: Score::estimate(30), ..node }, Node { is_improving: true, ..node }];
        assert_eq!(nodes.map(|node| params.margin(&node).0), [120, 180, 70]);
    }
}
