//! What bishops and rooks attack, by "kindergarten" multiplication.
//!
//! shakmaty's magic table takes fewer instructions, but its 700 kB compete for the cache with the history and the
//! weights. These tables take 10 kB.

use super::{Bitboard, Square};

const FILE_A: u64 = 0x0101_0101_0101_0101;
/// Multiplying by these gathers the six inner squares of a line, or of the a-file, into the top six bits.
const GATHER_ACROSS: u64 = FILE_A << 1;
const GATHER_UP: u64 = 0x0004_0810_2040_8000;

/// The squares that a slider reaches along a line of eight from `place`, with blockers on the six `inner` squares.
const fn reach(place: usize, inner: usize) -> u64 {
    let (blockers, mut squares, mut other) = (inner << 1, 0, 0);
    while other < 8 {
        let (low, high) = if other < place { (other, place) } else { (place, other) };
        if other != place && blockers & ((1 << high) - (2 << low)) == 0 {
            squares |= 1 << other;
        }
        other += 1;
    }
    squares
}

/// By file and blockers, the files reached, on every rank. By rank and blockers, the squares of the a-file reached.
static REACH: [[[u64; 64]; 8]; 2] = {
    let (mut table, mut case) = ([[[0; 64]; 8]; 2], 0);
    while case < 8 * 64 {
        let (place, inner) = (case / 64, case % 64);
        let squares = reach(place, inner);
        table[0][place][inner] = squares * FILE_A;
        let mut rank = 0;
        while rank < 8 {
            table[1][place][inner] |= (squares >> rank & 1) << (8 * rank);
            rank += 1;
        }
        case += 1;
    }
    table
};

/// For each square: its two diagonals, its rank and its file, without the square itself.
static LINES: [[u64; 4]; 64] = {
    let (mut table, mut pair) = ([[0; 4]; 64], 0);
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        let (ranks, files) = ((to / 8) as i32 - (from / 8) as i32, (to % 8) as i32 - (from % 8) as i32);
        let (is_on, mut line) = ([ranks == files, ranks == -files, ranks == 0, files == 0], 0);
        while line < 4 {
            table[from][line] |= ((is_on[line] && from != to) as u64) << to;
            line += 1;
        }
        pair += 1;
    }
    table
};

/// Along a line that has at most one square on each file.
#[inline(always)]
fn across(square: Square, line: usize, occupied: Bitboard) -> u64 {
    let line = LINES[square.to_usize()][line];
    line & REACH[0][square.to_usize() % 8][((line & occupied.0).wrapping_mul(GATHER_ACROSS) >> 58) as usize]
}

#[inline(always)]
pub(crate) fn bishop_attacks(square: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(across(square, 0, occupied) | across(square, 1, occupied))
}

#[inline(always)]
pub(crate) fn rook_attacks(square: Square, occupied: Bitboard) -> Bitboard {
    let (rank, file) = (square.to_usize() / 8, square.to_usize() % 8);
    let blockers = (occupied.0 >> file & FILE_A).wrapping_mul(GATHER_UP) >> 58;
    Bitboard(across(square, 2, occupied) | REACH[1][rank][blockers as usize] << file)
}

/// What a bishop and what a rook would attack on an empty board.
#[inline(always)]
pub(crate) fn rays(square: Square) -> (Bitboard, Bitboard) {
    let [up, down, rank, file] = LINES[square.to_usize()];
    (Bitboard(up | down), Bitboard(rank | file))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use shakmaty::attacks;

    use super::*;
    use crate::chess::testing::seeded;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn sliders_attack_what_shakmaty_says(dense: u64, mask: u64) {
            for (square, occupied) in Square::ALL.into_iter().flat_map(|square| [dense, dense & mask].map(|bits| (square, Bitboard(bits)))) {
                prop_assert_eq!(bishop_attacks(square, occupied), attacks::bishop_attacks(square, occupied));
                prop_assert_eq!(rook_attacks(square, occupied), attacks::rook_attacks(square, occupied));
                prop_assert_eq!(rays(square), (attacks::bishop_attacks(square, Bitboard::EMPTY), attacks::rook_attacks(square, Bitboard::EMPTY)));
            }
        }
    }
}
