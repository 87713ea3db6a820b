//! Los Alamos chess (1956), whose 6×6 board is the squares a1 to f6 of the usual one.
//!
//! No line between two of its squares leaves it, so checks and pins are as in chess. Only the moves differ.

use shakmaty::Rank;

use super::{Bitboard, Color, Move, MoveList, Position, Role, Stage};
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

/// The moves of chess that stay on the small board, with no double step and no promotion to a bishop.
#[cold]
#[inline(never)]
pub(super) fn los_alamos_moves(position: &Position, stage: Stage) -> MoveList {
    let (us, variant) = (position.turn(), Variant::LosAlamos);
    let mut moves = MoveList::new();
    position.generate_from(position.side(us), Stage::All, |mv| {
        let (from, to, is_a_pawn) = (mv.from(), mv.to(), position.mover(mv) == Role::Pawn);
        if !variant.board().contains(to) || is_a_pawn && from.distance(to) > 1 {
            return;
        }
        if !is_a_pawn || to.rank() != variant.promotion_rank(us) {
            moves.push(mv);
        } else if mv.promotion().is_none_or(|role| role == Role::Queen) {
            moves.extend([Role::Queen, Role::Knight, Role::Rook].map(|role| Move::promoting(from, to, role)));
        }
    });
    moves.retain(|mv| stage == Stage::All || position.is_noisy(*mv) == (stage == Stage::Noisy));
    moves
}
