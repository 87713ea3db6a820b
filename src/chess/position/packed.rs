//! Positions made small.

use super::Position;
use crate::chess::{Bitboard, Color, Role, Square, role_index};

/// A position in forty bytes, for holding millions. It keeps no move counters, and its key is of the pieces alone.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Packed {
    occupied: Bitboard,
    /// Four bits for each piece in the order of the squares: its role, and then whether it is white.
    pieces: [u64; 2],
    castling: Bitboard,
    en_passant: Option<Square>,
    turn: Color,
}

impl Packed {
    /// `None` for a position with more than 32 pieces.
    pub(crate) fn new(position: &Position) -> Option<Self> {
        let mut pieces = [0; 2];
        for (index, piece) in position.occupied().into_iter().filter_map(|square| position.piece_at(square)).enumerate()
        {
            *pieces.get_mut(index / 16)? |=
                (role_index(piece.role) as u64 | u64::from(piece.color.is_white()) << 3) << (4 * (index % 16));
        }
        Some(Self {
            occupied: position.occupied(),
            pieces,
            castling: position.castling,
            en_passant: position.en_passant,
            turn: position.turn,
        })
    }

    pub(crate) fn unpack(&self) -> Position {
        let mut position =
            Position { castling: self.castling, en_passant: self.en_passant, ..Position::empty(self.turn) };
        for (index, square) in self.occupied.into_iter().enumerate() {
            let bits = self.pieces[index / 16] >> (4 * (index % 16));
            position.put(square, Role::ALL[bits as usize & 7].of(Color::from_white(bits & 8 != 0)));
        }
        position.find_checks_and_pins();
        position
    }
}
