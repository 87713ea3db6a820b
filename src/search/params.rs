//! The `[search]` table.

use super::extensions::{CheckParams, SingularParams};
use super::tables::correction::CorrectionParams;
use super::tables::history::HistoryParams;
use crate::params::{Condition, choice, is, is_any, is_on, params};

choice! {
    pub(crate) enum Algorithm {
        Pvs = "pvs",
        TopMark = "top-mark",
        Minimax = "minimax",
        AlphaBeta = "alpha-beta",
        Negascout = "negascout",
        Mtdf = "mtdf",
        Sss = "sss",
        Aspiration = "aspiration",
        ShannonB = "shannon-b",
        Turochamp = "turochamp",
        Torres = "torres",
        Random = "random",
    }
}

impl Algorithm {
    /// Whether it lives in `classic`.
    pub(crate) fn is_classic(self) -> bool {
        !matches!(self, Self::Pvs | Self::TopMark)
    }
}

/// The fast search is the one in use.
pub(crate) fn pvs() -> Condition {
    is("search.algorithm", Algorithm::Pvs)
}

/// One of the textbook searches is.
pub(crate) fn textbook() -> Condition {
    use Algorithm::{AlphaBeta, Aspiration, Minimax, Mtdf, Negascout, Sss};
    is_any("search.algorithm", [Minimax, AlphaBeta, Negascout, Mtdf, Sss, Aspiration])
}

/// A search whose moves the marks can put in order is.
pub(crate) fn orderable() -> Condition {
    pvs().or(textbook()).or(is("search.algorithm", Algorithm::ShannonB))
}

/// Any search at all is.
pub(crate) fn searches() -> Condition {
    orderable().or(is("search.algorithm", Algorithm::Turochamp))
}

params! {
    pub(crate) struct SearchParams {
        /// `pvs` is the fast search. `top-mark` plays one of the highest-marked moves, with no search. The rest are the textbook and historical ones.
        algorithm: Algorithm = Algorithm::Pvs;
        /// The size of the hash table, in megabytes.
        hash: i32 = 16, 1..=65536, when is_any("search.algorithm", [Algorithm::Pvs, Algorithm::Mtdf, Algorithm::Sss]);
        /// How many threads search. With more than one, no two searches are quite the same.
        threads: i32 = 1, 1..=256, when pvs();
        /// It never searches deeper than this, whatever the limit.
        max_depth: i32 = 100, 1..=100, when searches();
        /// It never makes more nodes than this for a move. 0 is no cap.
        max_nodes: i32 = 0, 0..=2000000000, when searches();
        /// Against a bare king `max_nodes` rises to this, and neither `max_depth` nor the marks hold it back. 0 makes no exception.
        bare_king_nodes: i32 = 0, 0..=2000000000, when searches();
        /// Among root moves within this many centipawns of the best, prefer the one whose most natural replies lose. 0 takes no risks.
        risk: i32 = 0, 0..=1000, step 15, when pvs();
        /// Choose at random, by the seed, among root moves within this many centipawns of the best.
        variety: i32 = 0, 0..=1000, when searches();
        /// Trust a stored result that is deep enough, in place of searching the position again.
        hash_cutoffs: bool = true, when pvs();
        /// Follow captures past the horizon until the position is quiet.
        quiescence: bool = true, when pvs();
        /// In quiescence, skip a capture that would still leave the score this many centipawns short.
        delta_margin: i32 = 160, 0..=2000, step 20, when pvs().and(is_on("search.quiescence"));
        /// What a capture is taken to win there, as a percentage of the classical values. The fitted evaluation thinks more of a piece.
        delta_scale: i32 = 140, 50..=400, step 12, when pvs().and(is_on("search.quiescence"));
        /// After this many nodes, or once a longer mate is known, search once for a mate in two with nothing reduced or dropped. Each further move waits for 40 times the nodes. 0 is never.
        mate_search_after: i32 = 100000, 0..=2000000000, when pvs();
        /// Half the width of the first window around the last iteration's score, in centipawns. 0 searches with a full window.
        aspiration: i32 = 14, 0..=500, step 3, when is_any("search.algorithm", [Algorithm::Pvs, Algorithm::Aspiration]);
        checks: CheckParams, when pvs();
        singular: SingularParams, when pvs();
        history: HistoryParams, when pvs();
        correction: CorrectionParams, when pvs();
    }
}
