//! Which rows of the value network a position uses.

use crate::chess::{Color, Piece, Square, role_index, turning};

/// The row that every accumulator starts from. Before it is one for each role, side and square.
pub(crate) const BIAS: u16 = 2 * 6 * 64;
pub(super) const BUCKETS: usize = 8;

/// The board as one colour sees it: from its own end, and mirrored so that its king is on the right.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Perspective {
    color: Color,
    turn: Square,
}

impl Perspective {
    #[inline]
    pub(crate) fn new(color: Color, king: Square) -> Self {
        Self { color, turn: turning(color, king) }
    }

    #[inline]
    pub(crate) fn row(self, piece: Piece, square: Square) -> u16 {
        let kind = 6 * usize::from(piece.color != self.color) + role_index(piece.role);
        (64 * kind + square.xor(self.turn).to_usize()) as u16
    }
}

/// Which of the output layers scores a position with this many pieces.
#[inline]
pub(crate) fn bucket(pieces: usize) -> u16 {
    (pieces.saturating_sub(1) / 4).min(BUCKETS - 1) as u16
}
