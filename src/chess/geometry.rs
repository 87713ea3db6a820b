//! Squares, sets of squares and roles, seen from one side's end of the board.

use shakmaty::attacks;

use super::{Bitboard, Color, Piece, Role, Square, bishop_attacks, rook_attacks};

const FILE_A: Bitboard = Bitboard(0x0101_0101_0101_0101);
const FILE_H: Bitboard = Bitboard(0x8080_8080_8080_8080);

/// The squares that a piece attacks. Unlike shakmaty's function, this one is inlined into kernels.
#[inline(always)]
pub(crate) fn attacks_of(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.role {
        Role::Pawn => attacks::pawn_attacks(piece.color, square),
        Role::Knight => attacks::knight_attacks(square),
        Role::Bishop => bishop_attacks(square, occupied),
        Role::Rook => rook_attacks(square, occupied),
        Role::Queen => bishop_attacks(square, occupied) | rook_attacks(square, occupied),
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

/// The squares one file to either side.
#[inline(always)]
pub(crate) fn beside(squares: Bitboard) -> Bitboard {
    west(squares) | east(squares)
}

/// The square as `color` sees it, with its own back rank first.
#[inline(always)]
pub(crate) fn relative(color: Color, square: Square) -> Square {
    square.xor(color.fold_wb(Square::A1, Square::A8))
}

/// What a square is xored with to turn the board so that `color` plays up it, with its king on the right.
#[inline(always)]
pub(crate) fn turning(color: Color, king: Square) -> Square {
    Square::new(color.fold_wb(0, 56) | if king.file() < shakmaty::File::E { 7 } else { 0 })
}

/// For two squares: eight times the ranks between them plus the files, and the king steps.
static APART: [[[u8; 2]; 64]; 64] = {
    let mut table = [[[0; 2]; 64]; 64];
    let mut pair = 0usize;
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        let (ranks, files) = ((from / 8).abs_diff(to / 8) as u8, (from % 8).abs_diff(to % 8) as u8);
        table[from][to] = [8 * ranks + files, if ranks > files { ranks } else { files }];
        pair += 1;
    }
    table
};

/// Eight times the ranks between two squares, plus the files.
#[inline(always)]
pub(crate) fn separation(from: Square, to: Square) -> usize {
    usize::from(APART[from.to_usize()][to.to_usize()][0])
}

/// The king steps between two squares. A look-up is quicker than shakmaty's arithmetic.
#[inline(always)]
pub(crate) fn steps(from: Square, to: Square) -> usize {
    usize::from(APART[from.to_usize()][to.to_usize()][1])
}

/// Pawn 0 to king 5, for tables of weights and history.
#[inline(always)]
pub(crate) const fn role_index(role: Role) -> usize {
    role as usize - 1
}

pub(crate) fn role_name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role_index(role)]
}

pub(crate) fn role_named(name: &str) -> Option<Role> {
    Role::ALL.into_iter().find(|&role| role_name(role) == name)
}

/// The squares at most `radius` king steps from `centre`.
pub(crate) fn within(centre: Square, radius: u32) -> Bitboard {
    Square::ALL.into_iter().filter(|square| square.distance(centre) <= radius).collect()
}

/// Every square in front of these, as `color` advances.
#[inline(always)]
pub(crate) fn ahead_of(color: Color, squares: Bitboard) -> Bitboard {
    let mut bits = forward(color, squares).0;
    for shift in [8, 16, 32] {
        bits |= color.fold_wb(bits << shift, bits >> shift);
    }
    Bitboard(bits)
}

/// The whole files that these squares are on.
#[inline(always)]
pub(crate) fn files_of(squares: Bitboard) -> Bitboard {
    let mut bits = squares.0;
    for shift in [32, 16, 8] {
        bits |= bits >> shift;
    }
    Bitboard((bits & 0xff) * FILE_A.0)
}

/// Each bit of the index moved to the bottom of a byte of its own.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1;
    while bits < 256 {
        table[bits] = table[bits >> 1] << 8 | (bits & 1) as u64;
        bits += 1;
    }
    table
};

/// Turns up to eight sets into a byte for each square, in which bit `n` says whether it is in set `n`.
#[inline(always)]
pub(crate) fn by_square<const N: usize>(sets: [Bitboard; N]) -> [u8; 64] {
    let mut bytes = [0; 64];
    for (rank, eight) in bytes.chunks_exact_mut(8).enumerate() {
        let mut spread = 0;
        for (bit, set) in sets.iter().enumerate() {
            spread |= SPREAD[usize::from((set.0 >> (8 * rank)) as u8)] << bit;
        }
        eight.copy_from_slice(&spread.to_le_bytes());
    }
    bytes
}
