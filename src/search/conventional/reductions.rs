//! Searching less deeply what is unlikely to matter. A reduced move that turns out well is searched again in full.

use super::PruningParams;
use crate::chess::{Cp, Score};
use crate::params::{is_on, params};
use crate::search::Reduction;
use crate::search::depth::log;
use crate::search::move_loop::Trial;
use crate::search::node::{Kind, Node};

params! {
    pub(crate) struct IterativeReduction {
        /// Internal iterative reduction (IIR): take a ply from a node that should have a hash move and has none. It is soon searched again with one.
        on: bool = true;
        /// The least depth at which it applies.
        min_depth: i32 = 6, 2..=20;
    }
}

params! {
    pub(crate) struct LateReductions {
        /// Late-move reductions (LMR): reduce a move by how late it comes. The numbers here are in 1024ths of a ply.
        on: bool = true;
        /// For any quiet move but the first.
        quiet_base: i32 = 949, -4096..=4096, step 130;
        /// More for each unit of ln depth times ln of its place in the order.
        quiet_rate: i32 = 387, 0..=2048, step 40;
        /// The same two for a capture.
        capture_base: i32 = -100, -4096..=4096, step 150;
        /// See `capture_base`.
        capture_rate: i32 = 330, 0..=2048, step 40;
        /// Less for each 8192 of history.
        history: i32 = 398, 0..=4096, step 100;
        /// More at a node that is expected to cut off.
        cut_node: i32 = 1521, 0..=4096, step 180;
        /// More when the evaluation has fallen since the last move.
        worsening: i32 = 600, 0..=4096, step 150;
        /// More when the hash move is a capture.
        hash_capture: i32 = 700, 0..=4096, step 180;
        /// More when several of the moves before it were refuted.
        refuted_siblings: i32 = 600, 0..=4096, step 150;
        /// Less at a node that is or has been on the principal variation.
        pv: i32 = 1000, 0..=4096, step 180;
        /// More for a quiet move for each pawn that the evaluation is below alpha, and less if it is above.
        deficit: i32 = 400, 0..=4096, step 120;
        /// Less for each pawn by which the evaluation was corrected.
        correction: i32 = 700, 0..=4096, step 300;
        /// Less for a check that `search.checks.spare` keeps from being dropped.
        check_relief: i32 = 1024, 0..=8192, step 250, when is_on("search.checks.spare");
        /// A reduced move that beats the best by this many centipawns is searched again with a ply extra.
        deeper_margin: i32 = 50, 0..=1000, step 8;
        /// One that beats it by less than this is searched again with a ply fewer.
        shallower_margin: i32 = 8, 0..=200, step 2;
    }
}

params! {
    pub(crate) struct Hindsight {
        /// A move that lost this many plies or more gets one back if it turns out to raise the evaluation.
        min_reduction: i32 = 3, 1..=10, step 1;
    }
}

impl IterativeReduction {
    /// The plies that a node loses for having no hash move.
    pub(in crate::search) fn plies(&self, node: &Node<'_>) -> i32 {
        i32::from(self.on && node.depth >= self.min_depth && node.hash_move.is_none() && node.kind != Kind::All)
    }
}

impl PruningParams {
    /// The late-move reductions, if they are on.
    pub(in crate::search) fn reductions(&self) -> Option<&LateReductions> {
        (self.on && self.late_reductions.on).then_some(&self.late_reductions)
    }

    /// The plies that a node gets back, when the move that led to it lost `reduction`.
    pub(in crate::search) fn hindsight(&self, node: &Node<'_>, reduction: i32) -> i32 {
        let applies = self.on && reduction >= self.hindsight.min_reduction;
        i32::from(applies && node.last_gain.is_some_and(|gain| gain.0 > 0))
    }
}

impl LateReductions {
    /// The part that depends on the move.
    #[inline(always)]
    pub(in crate::search) fn of_move(&self, node: &Node<'_>, trial: Trial) -> Reduction {
        let (base, rate) =
            if trial.is_noisy { (self.capture_base, self.capture_rate) } else { (self.quiet_base, self.quiet_rate) };
        let lateness = node.depth.log() * log(trial.index + 1) / Reduction::PLY;
        let by_lateness = base + rate * lateness / Reduction::PLY - self.history * trial.history / 8192;
        let by_deficit = i32::from(!trial.is_noisy) * self.deficit * node.deficit().0 / 100;
        Reduction(by_lateness + by_deficit - i32::from(trial.is_spared) * self.check_relief)
    }

    /// The part that depends on the node. `refuted` of its moves have met a cutoff.
    #[inline(always)]
    pub(in crate::search) fn of_node(&self, node: &Node<'_>, refuted: u32) -> Reduction {
        let reasons = [
            (node.kind == Kind::Cut, self.cut_node),
            (!node.is_improving && node.ply > 0, self.worsening),
            (node.hash_move.is_some_and(|mv| node.position.is_noisy(mv)), self.hash_capture),
            (refuted > 3, self.refuted_siblings),
            (node.was_pv, -self.pv),
        ];
        let by_reasons: i32 = reasons.into_iter().map(|(holds, amount)| i32::from(holds) * amount).sum();
        Reduction(by_reasons - self.correction * node.correction().0 / 100)
    }

    /// The plies to add to the second search of a reduced move that scored `score`, when the best so far is `best`.
    pub(in crate::search) fn research_depth(&self, score: Score, best: Score) -> i32 {
        i32::from(score > best + Cp(self.deeper_margin)) - i32::from(score < best + Cp(self.shallower_margin))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Game, Move, Square};

    fn quiet() -> Trial {
        Trial { mv: Move::plain(Square::G1, Square::F3), is_noisy: false, is_spared: false, history: 0, index: 5 }
    }

    #[test]
    fn a_quiet_move_is_reduced_more_below_alpha_and_less_above_it_or_if_it_checks() {
        let (game, late) =
            (Game::new(), LateReductions { deficit: 400, check_relief: 700, ..LateReductions::default() });
        let at = |eval, trial| {
            late.of_move(&Node { eval: Some(Score::estimate(eval)), ..Node::level(game.position()) }, trial).0
        };
        assert_eq!([-900, -100, 50, 900].map(|eval| at(eval, quiet()) - at(0, quiet())), [600, 400, -200, -400]);
        assert_eq!(at(0, Trial { is_spared: true, ..quiet() }) - at(0, quiet()), -700);
        let capture = Trial { is_noisy: true, ..quiet() };
        assert_eq!(at(-100, capture), at(0, capture));
    }

    #[test]
    fn a_correction_either_way_lessens_the_reduction() {
        let (game, late) = (Game::new(), LateReductions { correction: 1000, ..LateReductions::default() });
        let at = |raw| late.of_node(&Node { raw_eval: Score::estimate(raw), ..Node::level(game.position()) }, 0).0;
        assert_eq!([-30, 30].map(|raw| at(raw) - at(0)), [-300, -300]);
    }

    #[test]
    fn only_a_much_reduced_move_that_gained_gets_a_ply_back() {
        let game = Game::new();
        let pruning = PruningParams { hindsight: Hindsight { min_reduction: 3 }, ..PruningParams::default() };
        let back = |(gain, reduction): (Option<i32>, i32)| {
            pruning.hindsight(&Node { last_gain: gain.map(Cp), ..Node::level(game.position()) }, reduction)
        };
        assert_eq!([(Some(10), 3), (Some(10), 2), (Some(-10), 3), (None, 3)].map(back), [1, 0, 0, 0]);
    }
}
