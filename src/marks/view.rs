//! What a piece has to go on when it marks.

use super::{Inbox, Mark, Strengths};
use crate::chess::{Bitboard, ByColor, Color, Coverage, Move, Position, Role, Square};

/// The position, and what the first two steps left on the Board.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub(crate) position: &'a Position,
    pub(crate) last_move: Option<Move>,
    pub(crate) coverage: &'a ByColor<Coverage>,
    pub(crate) strengths: &'a Strengths,
}

/// The surroundings within a piece's perception radius. Squares beyond it look empty and have no strength.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    all: Surroundings<'a>,
    sight: Bitboard,
}

/// What a piece knows of itself.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Me {
    pub(crate) square: Square,
    pub(crate) role: Role,
    pub(crate) attacks: Bitboard,
    pub(crate) inbox: Inbox,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub(super) fn new(all: Surroundings<'a>, sight: Bitboard) -> Self {
        Self { all, sight }
    }

    /// The colour that is marking.
    #[inline(always)]
    pub(crate) fn us(&self) -> Color {
        self.all.position.turn()
    }

    #[inline(always)]
    pub(crate) fn sees(&self, square: Square) -> bool {
        self.sight.contains(square)
    }

    #[inline(always)]
    pub(crate) fn occupied(&self) -> Bitboard {
        self.all.position.occupied() & self.sight
    }

    #[inline(always)]
    pub(crate) fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.all.position.pieces(color, role) & self.sight
    }

    #[inline(always)]
    pub(crate) fn victim(&self, mv: Move) -> Option<Role> {
        self.all.position.victim(mv).filter(|_| self.sees(mv.victim_square()))
    }

    /// The paper's `diff`: our strength on a square less theirs.
    #[inline(always)]
    pub(crate) fn diff(&self, square: Square) -> Mark {
        if self.sees(square) {
            self.all.strengths.on(self.us(), square) - self.all.strengths.on(!self.us(), square)
        } else {
            Mark(0)
        }
    }
}
