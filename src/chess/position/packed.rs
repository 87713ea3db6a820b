//! Positions made small.

use super::Position;
use crate::chess::{Bitboard, Color, Piece, Role, Square, role_index};

/// A position in forty bytes, for holding millions. Its key is of the pieces alone.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Packed {
    occupied: Bitboard,
    /// Four bits for each piece in the order of the squares: its role, and then whether it is white.
    pieces: [u64; 2],
    castling: Bitboard,
    en_passant: Option<Square>,
    turn: Color,
    halfmoves: u16,
    fullmoves: u32,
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
            halfmoves: position.halfmoves,
            fullmoves: position.fullmoves,
        })
    }

    pub(crate) fn unpack(&self) -> Position {
        let Self { castling, en_passant, halfmoves, fullmoves, .. } = *self;
        let mut position = Position { castling, en_passant, halfmoves, fullmoves, ..Position::empty(self.turn) };
        self.pieces().for_each(|(square, piece)| position.put(square, piece));
        position.find_checks_and_pins();
        position
    }

    pub(crate) fn count(&self) -> usize {
        self.occupied.count()
    }

    pub(crate) fn turn(&self) -> Color {
        self.turn
    }

    #[inline]
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied.into_iter().enumerate().map(|(index, square)| {
            let bits = self.pieces[index / 16] >> (4 * (index % 16));
            (square, Role::ALL[bits as usize & 7].of(Color::from_white(bits & 8 != 0)))
        })
    }

    /// For a scratch file. This is no stored format, and [`Packed::from_words`] trusts what it is given.
    pub(crate) fn to_words(self) -> [u64; 5] {
        let rest = self.en_passant.map_or(64, |square| square as u64) << 1 | u64::from(self.turn.is_white());
        let rest = rest | u64::from(self.halfmoves) << 16 | u64::from(self.fullmoves) << 32;
        [self.occupied.0, self.pieces[0], self.pieces[1], self.castling.0, rest]
    }

    pub(crate) fn from_words([occupied, low, high, castling, rest]: [u64; 5]) -> Self {
        let (en_passant, turn) =
            (Square::ALL.get(usize::from(rest as u8 >> 1)).copied(), Color::from_white(rest & 1 == 1));
        Self {
            occupied: Bitboard(occupied),
            pieces: [low, high],
            castling: Bitboard(castling),
            en_passant,
            turn,
            halfmoves: (rest >> 16) as u16,
            fullmoves: (rest >> 32) as u32,
        }
    }
}
