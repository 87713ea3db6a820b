//! What the threats on the Board tell the search about a node, before any move is marked.

use crate::chess::{Bitboard, Cp, Position};
use crate::marks::threat;
use crate::params::{Condition, is_on, params};
use crate::search::Reduction;
use crate::search::searcher::Searcher;
use crate::search::task::watch::Watcher;

fn widens_a_margin() -> Condition {
    is_on("pruning.on").and(is_on("pruning.reverse_futility.on"))
}

params! {
    pub(crate) struct ThreatParams {
        /// Let the search read the threats on the Board.
        on: bool = true;
        /// Keep a move's history apart by whether its origin and its target are threatened.
        history: bool = true;
        /// The further lead that reverse futility needs when a piece hangs, in centipawns.
        hanging_margin: i32 = 40, 0..=500, step 10, when widens_a_margin();
        /// How much less it needs when none does.
        calm_margin: i32 = 15, 0..=500, step 8, when widens_a_margin();
        /// The further lead that it needs when the enemy has a queen, times the square of the threats beside the king after the first.
        siege_margin: i32 = 35, 0..=500, step 8, when widens_a_margin();
        /// How much less a quiet move is reduced when a piece hangs, in 1024ths of a ply.
        hanging_relief: i32 = 600, 0..=4096, step 150, when is_on("pruning.on");
        /// How much more when none does.
        calm_reduction: i32 = 200, 0..=4096, step 100, when is_on("pruning.on");
    }
}

/// How far a node's threats change the conventional steps. The default changes nothing.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::search) struct Caution {
    /// How much less than usual the evaluation can be relied on.
    pub(in crate::search) margin: Cp,
    /// Added to the reduction of each quiet move.
    pub(in crate::search) reduction: Reduction,
}

impl<W: Watcher> Searcher<'_, W> {
    /// The squares that the enemy covers and the caution that is due.
    #[inline(always)]
    pub(in crate::search) fn threats(&mut self, position: &Position) -> (Bitboard, Caution) {
        let params = &self.task.setup.select.threats;
        if !params.on {
            return (Bitboard::EMPTY, Caution::default());
        }
        let coverage = &self.thread.stack[self.line.len()].attacks.of(position).coverage;
        let threatened = if params.history { coverage[!position.turn()].any } else { Bitboard::EMPTY };
        let (margin, reduction) = if threat::hanging(position, coverage).any() {
            (params.hanging_margin, -params.hanging_relief)
        } else {
            (-params.calm_margin, params.calm_reduction)
        };
        let siege = (threat::siege(position, coverage) - 1).max(0);
        let margin = Cp(margin + params.siege_margin * siege * siege);
        (threatened, Caution { margin, reduction: Reduction(reduction) })
    }
}
