//! Searching forced lines more deeply.

use super::node::{Kind, Node, Window};
use super::searcher::Searcher;
use super::tables::transposition::Bound;
use super::task::watch::Watcher;
use super::{Depth, Stopped};
use crate::chess::{Checks, Cp, Position, Score};
use crate::params::{is_on, params};

params! {
    pub(crate) struct CheckParams {
        /// Search a check one ply deeper.
        extend: bool = false;
        /// Never drop a check for being unlikely, late or futile, nor reduce it for its mark.
        spare: bool = true;
        /// In the first ply of quiescence, try the quiet checks that lose nothing.
        quiescence: bool = false, when is_on("search.quiescence");
    }
}

impl CheckParams {
    /// The ways to give check in a position, if checks are spared.
    pub(crate) fn spared(&self, position: &Position) -> Option<Checks> {
        self.spare.then(|| Checks::of(position))
    }
}

params! {
    pub(crate) struct SingularParams {
        /// Extend a hash move if a shallow search shows every other move to be worse.
        on: bool = true;
        /// The least depth at which it applies.
        min_depth: i32 = 5, 3..=30;
        /// How much worse, in sixteenths of a centipawn for each ply.
        margin: i32 = 20, 1..=400, step 4;
        /// If they are worse by this many centipawns more, it is extended by two plies.
        double_margin: i32 = 18, 0..=2000, step 4;
        /// If they are worse by this many more again, a quiet one is extended by three. 0 is never.
        triple_margin: i32 = 80, 0..=2000, step 15;
    }
}

impl SingularParams {
    /// The extension of a hash move whose best rival is `shortfall` below the bar.
    fn plies(&self, node: &Node<'_>, shortfall: Cp) -> i32 {
        let is_double = node.kind != Kind::Pv && shortfall.0 > self.double_margin;
        let is_triple = is_double
            && self.triple_margin > 0
            && shortfall.0 > self.double_margin + self.triple_margin
            && node.hash_move.is_some_and(|mv| !node.position.is_noisy(mv));
        1 + i32::from(is_double) + i32::from(is_triple)
    }
}

/// What the search of a hash move's rivals showed.
pub(super) enum Singularity {
    /// The hash move is to be searched with this many plies more, which may be none or fewer.
    Extend(i32),
    /// Another move refutes the move before too, with this score, so the node is all but sure to cut off.
    MultiCut(Score),
}

impl<W: Watcher> Searcher<'_, W> {
    /// If everything hangs on one move, an error in its score is an error in the node's (Anantharaman, Campbell and Hsu, 1988).
    pub(super) fn test_singularity(&mut self, node: &Node<'_>) -> Result<Singularity, Stopped> {
        let params = &self.task.setup.search.singular;
        // Extensions can feed each other without end, so they stop at twice the nominal depth.
        let applies = params.on
            && node.depth >= params.min_depth
            && node.hash_move.is_some()
            && self.iteration.0 * 2 > node.ply as i32;
        let Some(entry) = node.entry.filter(|entry| {
            applies && entry.bound != Bound::Upper && entry.depth >= node.depth - 3 && !entry.score.is_proven()
        }) else {
            return Ok(Singularity::Extend(0));
        };
        let bar = entry.score - Cp(params.margin * node.depth.0 / 16);
        let rivals = Node {
            depth: Depth((node.depth.0 - 1) / 2),
            window: Window::above(bar - Cp(1)),
            kind: if node.kind == Kind::Cut { Kind::Cut } else { Kind::All },
            skips_hash_move: true,
            ..*node
        };
        let (best_rival, _) = self.search_rivals(&rivals)?;
        let may_cut = self.is_pruning() && self.task.setup.pruning.multi_cut;
        Ok(if best_rival < bar {
            Singularity::Extend(params.plies(node, Cp(bar.raw() - best_rival.raw())))
        } else if may_cut && node.kind != Kind::Pv && best_rival >= node.window.beta && !best_rival.is_proven() {
            Singularity::MultiCut(best_rival)
        } else {
            Singularity::Extend(-2 * i32::from(may_cut && (entry.score >= node.window.beta || node.kind == Kind::Cut)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;
    use crate::chess::{Move, Square};

    #[test]
    fn only_a_quiet_move_far_ahead_of_its_rivals_and_off_the_principal_variation_gets_three_plies() {
        let params = SingularParams { double_margin: 20, triple_margin: 50, ..SingularParams::default() };
        let position = position("4k3/8/8/4p3/8/5N2/8/4K3 w - - 0 1");
        let plies = |to, kind| {
            let node = Node { hash_move: Some(Move::plain(Square::F3, to)), kind, ..Node::level(&position) };
            [20, 21, 70, 71].map(|shortfall| params.plies(&node, Cp(shortfall)))
        };
        assert_eq!(plies(Square::G5, Kind::Cut), [1, 2, 2, 3]);
        assert_eq!(plies(Square::E5, Kind::Cut), [1, 2, 2, 2]);
        assert_eq!(plies(Square::G5, Kind::Pv), [1; 4]);
    }
}
