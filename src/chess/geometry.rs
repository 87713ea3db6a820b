//! Squares, sets of squares and roles, seen from one side's end of the board.

use shakmaty::attacks;

use super::{Bitboard, Color, Piece, Role, Square};

const FILE_A: Bitboard = Bitboard(0x0101_0101_0101_0101);
const FILE_H: Bitboard = Bitboard(0x8080_8080_8080_8080);

/// The squares that a piece attacks. Unlike shakmaty's function, this one is inlined into kernels.
#[inline(always)]
pub(crate) fn attacks_of(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.role {
        Role::Pawn => attacks::pawn_attacks(piece.color, square),
        Role::Knight => attacks::knight_attacks(square),
        Role::Bishop => attacks::bishop_attacks(square, occupied),
        Role::Rook => attacks::rook_attacks(square, occupied),
        Role::Queen => attacks::queen_attacks(square, occupied),
        Role::King => attacks::king_attacks(square),
    }
}

/// The set moved one rank towards the enemy of `color`.
#[inline(always)]
pub(crate) fn forward(color: Color, squares: Bitboard) -> Bitboard {
    Bitboard(color.fold_wb(squares.0 << 8, squares.0 >> 8))
}

#[inline(always)]
pub(crate) fn west(squares: Bitboard) -> Bitboard {
    Bitboard((squares & !FILE_A).0 >> 1)
}

#[inline(always)]
pub(crate) fn east(squares: Bitboard) -> Bitboard {
    Bitboard((squares & !FILE_H).0 << 1)
}

/// The square as `color` sees it, with its own back rank first.
#[inline(always)]
pub(crate) fn relative(color: Color, square: Square) -> Square {
    square.xor(color.fold_wb(Square::A1, Square::A8))
}

/// Pawn 0 to king 5, for tables of weights and history.
#[inline(always)]
pub(crate) const fn role_index(role: Role) -> usize {
    role as usize - 1
}

pub(crate) fn role_name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role_index(role)]
}

/// The squares at most `radius` king steps from `centre`.
pub(crate) fn within(centre: Square, radius: u32) -> Bitboard {
    Square::ALL.into_iter().filter(|square| square.distance(centre) <= radius).collect()
}
