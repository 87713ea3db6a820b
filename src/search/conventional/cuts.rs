//! Dropping single moves near the leaves, where a mistake costs little.

use super::PruningParams;
use crate::chess::Cp;
use crate::params::{is_on, params};
use crate::search::Depth;
use crate::search::move_loop::Trial;
use crate::search::node::Node;
use crate::search::select::verdict::Reason;

params! {
    pub(crate) struct LateMoves {
        /// Late-move pruning (LMP): give up on the quiet moves once enough have failed.
        on: bool = true;
        /// How many, in hundredths of a move. It is half as many if the evaluation has fallen since the last move.
        base: i32 = 387, 0..=5000, step 50;
        /// More for each unit of the depth squared.
        growth: i32 = 60, 0..=1000, step 12;
    }
}

params! {
    pub(crate) struct Futility {
        /// Give up on the quiet moves when the evaluation is far below alpha.
        on: bool = true;
        /// The most depth, after reductions, at which it applies.
        max_depth: i32 = 7, 0..=20;
        /// The deficit that it needs, in centipawns.
        base: i32 = 1, 0..=1000, step 15;
        /// More for each ply.
        per_ply: i32 = 55, 0..=500, step 10;
    }
}

params! {
    pub(crate) struct PoorHistory {
        /// Drop a quiet move that has often failed.
        on: bool = true;
        /// The most depth at which it applies.
        max_depth: i32 = 4, 0..=20;
        /// How far below zero its history must be for each ply.
        per_ply: i32 = 3000, 0..=30000, step 400;
    }
}

params! {
    pub(crate) struct Exchange {
        /// Drop a move that loses material on its target square, by static exchange evaluation (SEE).
        on: bool = true;
        /// What a quiet move may lose for each unit of the reduced depth squared, in centipawns.
        quiet: i32 = 30, 0..=300, step 4;
        /// What a capture may lose for each ply.
        capture: i32 = 90, 0..=500, step 12;
        /// What a check may lose for each ply, under `search.checks.spare`.
        check: i32 = 100, 0..=1000, step 25, when is_on("search.checks.spare");
    }
}

impl PruningParams {
    /// Why no quiet move from the `index`th on is worth trying with `depth` left after reductions, if none is.
    pub(in crate::search) fn gives_up_quiets(&self, node: &Node<'_>, index: usize, depth: Depth) -> Option<Reason> {
        if self.late_moves.applies(node, index) {
            Some(Reason::Late)
        } else {
            self.futility.applies(node, depth).then_some(Reason::Futile)
        }
    }

    /// Why a move is dropped, if it is. `depth` is what it would get after reductions.
    #[inline(always)]
    pub(in crate::search) fn cuts(&self, node: &Node<'_>, trial: Trial, depth: Depth) -> Option<Reason> {
        if !trial.is_noisy && !trial.is_spared {
            if let Some(reason) = self.gives_up_quiets(node, trial.index, depth) {
                return Some(reason);
            }
            if self.poor_history.applies(node, trial) {
                return Some(Reason::PoorHistory);
            }
        }
        self.exchange.applies(node, trial, depth).then_some(Reason::LosesMaterial)
    }
}

impl LateMoves {
    fn applies(&self, node: &Node<'_>, index: usize) -> bool {
        let enough = (self.base + self.growth * node.depth.0 * node.depth.0) >> i32::from(!node.is_improving);
        self.on && 100 * index as i32 >= enough
    }
}

impl Futility {
    fn applies(&self, node: &Node<'_>, depth: Depth) -> bool {
        let margin = Cp(self.base + self.per_ply * depth.0);
        self.on && depth <= self.max_depth && node.eval.is_some_and(|eval| eval + margin <= node.window.alpha)
    }
}

impl PoorHistory {
    fn applies(&self, node: &Node<'_>, trial: Trial) -> bool {
        self.on && node.depth <= self.max_depth && trial.history < -self.per_ply * node.depth.0
    }
}

impl Exchange {
    fn applies(&self, node: &Node<'_>, trial: Trial, depth: Depth) -> bool {
        let allowed = if trial.is_spared {
            self.check * node.depth.0
        } else if trial.is_noisy {
            self.capture * node.depth.0
        } else {
            self.quiet * depth.0 * depth.0
        };
        self.on && !node.position.exchange_wins(trial.mv, -allowed)
    }
}
