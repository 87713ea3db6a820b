//! The games that can be played, and their boards.

use shakmaty::Rank;

use super::{Bitboard, Color};
use crate::params::choice;

choice! {
    #[derive(Default)]
    pub(crate) enum Variant {
        #[default]
        Standard = "standard",
        LosAlamos = "los-alamos",
    }
}

impl Variant {
    /// What Fairy-Stockfish calls Los Alamos chess, and so do its PGN files.
    pub(crate) const LOS_ALAMOS: &'static str = "losalamos";

    pub(crate) fn is_standard(&self) -> bool {
        *self == Self::Standard
    }

    /// The files of its board, which has as many ranks.
    pub(crate) fn size(self) -> u32 {
        if self.is_standard() { 8 } else { 6 }
    }

    pub(crate) fn board(self) -> Bitboard {
        if self.is_standard() { Bitboard::FULL } else { Bitboard(0x3f3f_3f3f_3f3f) }
    }

    pub(crate) fn promotion_rank(self, color: Color) -> Rank {
        Rank::new(color.fold_wb(self.size() - 1, 0))
    }
}
