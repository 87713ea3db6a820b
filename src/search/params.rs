//! The `[search]` table.

use super::correction::CorrectionParams;
use super::extensions::SingularParams;
use super::history::HistoryParams;
use crate::params::{choice, params};

choice! {
    pub(crate) enum Algorithm {
        Pvs = "pvs",
        TopMark = "top-mark",
    }
}

params! {
    pub(crate) struct SearchParams {
        /// `pvs` is the fast search. `top-mark` plays one of the highest-marked moves, with no search.
        algorithm: Algorithm = Algorithm::Pvs;
        /// The size of the hash table, in megabytes.
        hash: i32 = 16, 1..=65536;
        /// How many threads search. With more than one, no two searches are quite the same.
        threads: i32 = 1, 1..=256;
        /// Choose at random, by the seed, among root moves within this many centipawns of the best.
        variety: i32 = 0, 0..=1000;
        /// Trust a stored result that is deep enough, in place of searching the position again.
        hash_cutoffs: bool = true;
        /// Follow captures past the horizon until the position is quiet.
        quiescence: bool = true;
        /// In quiescence, skip a capture that would still leave the score this many centipawns short.
        delta_margin: i32 = 150, 0..=2000, step 20;
        /// Search a check one ply deeper.
        check_extension: bool = false;
        /// Half the width of the first window around the last iteration's score, in centipawns. 0 searches with a full window.
        aspiration: i32 = 14, 0..=500, step 3;
        singular: SingularParams;
        history: HistoryParams;
        correction: CorrectionParams;
    }
}
