//! Which rows of the marks network a piece sends and reads.

use crate::chess::{Color, Move, Piece, Position, Role, Square, role_index, turning};

/// One for each side, role and square, threatened or not and protected or not.
const MESSAGES: usize = 2 * 6 * 64 * 4;
/// After those, one for each role and square that the last move can have left a piece on, and one for not knowing.
pub(super) const INPUTS: usize = MESSAGES + 6 * 64 + 1;
/// For each role and square, one for leaving it and one for going there.
pub(super) const OUTPUTS: usize = 6 * 64 * 2;

/// The board as the side to move sees it: from its own end, and mirrored so that its king is on the right. Like the
/// phase of the game, that is known to every piece, however short its sight.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rows {
    us: Color,
    turn: Square,
}

impl Rows {
    #[inline(always)]
    pub(crate) fn of(position: &Position) -> Self {
        Self { us: position.turn(), turn: turning(position.turn(), position.king(position.turn())) }
    }

    #[inline(always)]
    fn place(self, role: Role, square: Square) -> usize {
        64 * role_index(role) + square.xor(self.turn).to_usize()
    }

    #[inline(always)]
    pub(crate) fn message(self, piece: Piece, square: Square, is_threatened: bool, is_protected: bool) -> u16 {
        let place = 6 * 64 * usize::from(piece.color != self.us) + self.place(piece.role, square);
        (4 * place + 2 * usize::from(is_threatened) + usize::from(is_protected)) as u16
    }

    #[inline(always)]
    pub(super) fn last_move(self, arrival: Option<(Role, Square)>) -> u16 {
        (MESSAGES + arrival.map_or(6 * 64, |(role, square)| self.place(role, square))) as u16
    }

    #[inline(always)]
    pub(super) fn origin(self, role: Role, square: Square) -> u16 {
        2 * self.place(role, square) as u16
    }

    /// Castling takes the row of a pawn that goes to the king's square, which no pawn can.
    #[inline(always)]
    pub(super) fn target(self, role: Role, mv: Move) -> u16 {
        let is_castling = role == Role::King && mv.is_castle();
        1 + if is_castling { self.origin(Role::Pawn, mv.landing()) } else { self.origin(role, mv.to()) }
    }
}
