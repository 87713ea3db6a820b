//! Forward pruning that reads no marks: the techniques of a modern selective search, each a step with a switch.
//!
//! [`shortcuts`] end a node before its moves are tried, [`cuts`] drop single moves, and [`reductions`]
//! search them less deeply.

mod cuts;
mod reductions;
mod shortcuts;

use cuts::{Exchange, Futility, LateMoves, PoorHistory};
use reductions::{Hindsight, IterativeReduction, LateReductions};
use shortcuts::{NullMove, ProbCut, Razoring, ReverseFutility};

use super::Depth;
use crate::chess::Score;
use crate::params::{is_on, params};

params! {
    pub(crate) struct PruningParams {
        /// Prune and reduce by the conventional techniques, which read no marks. Off, this whole table does nothing.
        on: bool = true;
        /// End a node if a second move besides the hash move refutes the move before, and reduce a hash move that has rivals.
        multi_cut: bool = true, when is_on("search.singular.on");
        /// In quiescence, try no more than this many captures and checks, apart from recaptures.
        quiescence_moves: i32 = 2, 1..=64, when is_on("search.quiescence");
        reverse_futility: ReverseFutility;
        razoring: Razoring;
        null_move: NullMove;
        probcut: ProbCut;
        iterative_reduction: IterativeReduction;
        late_moves: LateMoves;
        futility: Futility;
        poor_history: PoorHistory;
        exchange: Exchange;
        late_reductions: LateReductions;
        hindsight: Hindsight;
    }
}

impl PruningParams {
    /// What a search of `depth` reports for `score`. A shallow one that beats beta by much has seen few of the replies.
    pub(in crate::search) fn soften(&self, score: Score, beta: Score, depth: Depth) -> Score {
        if !self.on || score <= beta || score.is_proven() || beta.is_proven() {
            return score;
        }
        let trust = depth.0.max(1);
        Score::estimate(beta.raw() + (score.raw() - beta.raw()) * trust / (trust + 1))
    }
}
