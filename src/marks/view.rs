//! What a piece has to go on when it marks.

use super::network::Rows;
use super::{Inbox, Mark, Messages, Strengths};
use crate::chess::{Bitboard, ByColor, Color, Coverage, Move, Position, Role, Square};

/// The position, and what the first two steps left on the Board.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub(crate) position: &'a Position,
    pub(crate) last_move: Option<Move>,
    pub(crate) coverage: &'a ByColor<Coverage>,
    pub(crate) strengths: &'a Strengths,
    pub(crate) messages: &'a Messages,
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

// These ask about the role first, which the compiler knows where they are used.
impl Me {
    #[inline(always)]
    pub(crate) fn castles(&self, mv: Move) -> bool {
        self.role == Role::King && mv.is_castle()
    }

    #[inline(always)]
    pub(crate) fn landing(&self, mv: Move) -> Square {
        if self.role == Role::King { mv.landing() } else { mv.to() }
    }

    /// Its role after the move.
    #[inline(always)]
    pub(crate) fn becomes(&self, mv: Move) -> Role {
        if self.role == Role::Pawn { mv.promotion().unwrap_or(Role::Pawn) } else { self.role }
    }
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
    pub(super) fn sight(&self) -> Bitboard {
        self.sight
    }

    /// The vectors on the Board, of which a piece reads those in sight.
    #[inline(always)]
    pub(super) fn messages(&self) -> &Messages {
        self.all.messages
    }

    /// Which way round the board is for the marks network, which every piece knows.
    #[inline(always)]
    pub(super) fn rows(&self) -> Rows {
        Rows::of(self.all.position)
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
    pub(crate) fn side(&self, color: Color) -> Bitboard {
        self.all.position.side(color) & self.sight
    }

    #[inline(always)]
    pub(crate) fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.all.position.pieces(color, role) & self.sight
    }

    /// What a colour's pieces have left on the squares in sight, whether or not they are in sight themselves.
    #[inline(always)]
    pub(crate) fn coverage(&self, color: Color) -> Coverage {
        let Coverage { by_role, any, twice, thrice } = self.all.coverage[color];
        Coverage {
            by_role: by_role.map(|squares| squares & self.sight),
            any: any & self.sight,
            twice: twice & self.sight,
            thrice: thrice & self.sight,
        }
    }

    /// Where the opponent's last move landed.
    #[inline(always)]
    pub(crate) fn last_arrival(&self) -> Option<Square> {
        self.all.last_move.map(Move::landing).filter(|&square| self.sees(square))
    }

    /// The exchange on a target square in sight, as the pieces in sight would play it.
    #[inline(always)]
    pub(crate) fn exchange_wins(&self, mv: Move, threshold: i32) -> bool {
        self.all.position.exchange_wins_among(self.sight, mv, threshold)
    }

    /// How far the game has gone, which every piece knows.
    #[inline(always)]
    pub(crate) fn phase(&self) -> i32 {
        self.all.position.phase()
    }

    pub(super) fn key(&self) -> u64 {
        self.all.position.key()
    }

    /// The role of a piece that is in sight, or that has sent a message.
    #[inline(always)]
    pub(crate) fn role_at(&self, square: Square) -> Role {
        self.all.position.role_at(square).unwrap_or(Role::Pawn)
    }

    #[inline(always)]
    pub(crate) fn victim(&self, me: &Me, mv: Move) -> Option<Role> {
        let square = if me.role == Role::Pawn { mv.victim_square() } else { mv.to() };
        self.all.position.role_at(square).filter(|_| self.sees(square) && !me.castles(mv))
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
