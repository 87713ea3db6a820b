//! Which row of the network stands for a piece or a message, and which rows two positions differ by.
//!
//! A piece's *kind* is twice its role's index, and one more for an enemy of the colour whose view it is.

use super::{Inputs, Messages};
use crate::chess::{Bitboard, Color, Square, turning};
use crate::cpu::Simd;

/// One for each kind and square, in each bucket.
pub(crate) const PIECE_ROWS: usize = 12 * 64;
pub(crate) const MESSAGE_ROWS: usize = NUMBERING.rows;

/// For each square of one's own king, as one sees it, the set of rows that the pieces use. Only the files e to h occur.
pub(crate) type Buckets = [u8; 64];

/// The board as one colour sees it: from its own end, and mirrored so that its king is on the right.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Perspective {
    /// What a square is xored with.
    turn: u8,
    /// The same for a kind.
    is_black: u8,
    bucket: u8,
}

impl Perspective {
    /// No position has it.
    pub(super) const NONE: Self = Self { turn: u8::MAX, is_black: 0, bucket: 0 };

    #[inline(always)]
    pub(crate) fn new(buckets: &Buckets, color: Color, king: Square) -> Self {
        let turn = turning(color, king);
        Self { turn: turn as u8, is_black: color.is_black().into(), bucket: buckets[king.xor(turn).to_usize()] }
    }

    /// Each has its own, under four times the number of buckets.
    #[inline(always)]
    pub(super) fn number(self) -> usize {
        usize::from(4 * self.bucket + 2 * self.is_black + self.turn % 2)
    }

    #[inline(always)]
    fn sees(self, kind: usize, square: Square) -> (usize, usize) {
        ((kind ^ usize::from(self.is_black)) % 16, (square.to_usize() ^ usize::from(self.turn)) % 64)
    }

    #[inline(always)]
    fn piece_row(self, kind: usize, square: Square) -> u32 {
        let (kind, square) = self.sees(kind, square);
        (PIECE_ROWS * usize::from(self.bucket) + 64 * kind + square) as u32
    }

    /// `None` for a message that the one in the other direction implies.
    #[inline(always)]
    fn message_row(self, sender: (usize, Square), receiver: (usize, Square)) -> Option<u32> {
        let ((sender, from), (receiver, to)) = (self.sees(sender.0, sender.1), self.sees(receiver.0, receiver.1));
        let first = NUMBERING.firsts[sender][receiver][usize::from(from < to)];
        let route = NUMBERING.routes_before[sender][from] + (NUMBERING.reach[sender][from] << (63 - to)).count_ones();
        (first != IMPLIED).then_some(first.wrapping_add(route) - 1)
    }
}

const IMPLIED: u32 = 1 << 30;

/// A message's row is the first for its two kinds, plus the number of its route among those that the sender can have.
struct Numbering {
    /// By the sender's kind and square: what it attacks on an empty board, and how many routes lower squares have.
    reach: [[u64; 64]; 16],
    routes_before: [[u32; 64]; 16],
    /// By the two kinds, and by whether the receiver's square is the higher.
    firsts: [[[u32; 2]; 16]; 16],
    rows: usize,
}

const PAWN: usize = 0;
const KNIGHT: usize = 1;
const BISHOP: usize = 2;
const ROOK: usize = 3;
const QUEEN: usize = 4;

const fn reaches(kind: usize, from: usize, to: usize) -> bool {
    let (files, ranks) = ((from % 8).abs_diff(to % 8), (from / 8).abs_diff(to / 8));
    let (is_diagonal, is_straight) = (files == ranks && files > 0, (files == 0) != (ranks == 0));
    match kind / 2 {
        PAWN => is_diagonal && files == 1 && (to > from) == kind.is_multiple_of(2) && from >= 8 && from < 56,
        KNIGHT => files * ranks == 2,
        BISHOP => is_diagonal,
        ROOK => is_straight,
        _ => is_diagonal || is_straight,
    }
}

static NUMBERING: Numbering = {
    let mut all =
        Numbering { reach: [[0; 64]; 16], routes_before: [[0; 64]; 16], firsts: [[[IMPLIED; 2]; 16]; 16], rows: 0 };
    let mut sender = 0;
    while sender / 2 <= QUEEN {
        let (mut routes, mut pair) = (0, 0);
        while pair < 64 * 64 {
            let (from, to) = (pair / 64, pair % 64);
            if to == 0 {
                all.routes_before[sender][from] = routes;
            }
            if reaches(sender, from, to) {
                all.reach[sender][from] |= 1 << to;
                routes += 1;
            }
            pair += 1;
        }
        let mut receiver = 0;
        while receiver / 2 <= QUEEN {
            // Such a receiver always attacks the sender too, and that message has the row.
            if !matches!((sender / 2, receiver / 2), (PAWN, BISHOP) | (PAWN | BISHOP | ROOK, QUEEN)) {
                // So do like pieces, unless they are pawns of one side. The message up the board has the row.
                let is_mutual = sender / 2 == receiver / 2 && (sender / 2 != PAWN || sender != receiver);
                all.firsts[sender][receiver] = [if is_mutual { IMPLIED } else { all.rows as u32 }, all.rows as u32];
                all.rows += routes as usize;
            }
            receiver += 1;
        }
        sender += 1;
    }
    all
};

/// Rows by number. It has room for every message of a board full of queens.
#[derive(Debug, Clone)]
pub(crate) struct RowList {
    length: usize,
    rows: [u32; 512],
}

impl RowList {
    const EMPTY: Self = Self { length: 0, rows: [0; 512] };

    #[inline(always)]
    pub(crate) fn rows(&self) -> &[u32] {
        &self.rows[..self.length % 512]
    }
}

/// What to add to one position's sum, and then what to take from it, to get another's.
#[derive(Debug, Clone)]
pub(crate) struct Changes {
    pub(crate) pieces: [RowList; 2],
    pub(crate) messages: [RowList; 2],
}

impl Default for Changes {
    fn default() -> Self {
        Self { pieces: [RowList::EMPTY; 2], messages: [RowList::EMPTY; 2] }
    }
}

impl Changes {
    /// Lists the way from `old` to `new` for each perspective, and starts fetching the rows.
    #[inline(always)]
    pub(crate) fn list<const N: usize>(
        simd: impl Simd,
        inputs: &Inputs,
        [old, new]: [&Messages; 2],
        views: [Perspective; N],
        changes: &mut [Self; N],
    ) {
        let changed = old.pieces.differences(&new.pieces);
        if let Some(matrix) = &inputs.messages {
            let senders = old.other_senders(simd, new, changed) | changed;
            for (list, (own, other)) in [(new, old), (old, new)].into_iter().enumerate() {
                let mut lengths = [0; N];
                for from in senders & own.pieces.occupied() {
                    let kept = if changed.contains(from) { Bitboard::EMPTY } else { other.receivers(from) & !changed };
                    let sender = (own.pieces.kind_at(from), from);
                    for to in own.receivers(from) & !kept {
                        for side in 0..N {
                            // With no branch, since which messages are implied cannot be predicted.
                            let row = views[side].message_row(sender, (own.pieces.kind_at(to), to));
                            changes[side].messages[list].rows[lengths[side] % 512] = row.unwrap_or(0);
                            lengths[side] += usize::from(row.is_some());
                            matrix.prefetch(row.unwrap_or(0) as usize);
                        }
                    }
                }
                for side in 0..N {
                    changes[side].messages[list].length = lengths[side];
                }
            }
        }
        for (list, (own, other)) in [(new, old), (old, new)].into_iter().enumerate() {
            let squares = own.present & (changed | !other.present);
            for (index, square) in squares.into_iter().enumerate() {
                for side in 0..N {
                    let row = views[side].piece_row(own.pieces.kind_at(square), square);
                    changes[side].pieces[list].rows[index % 512] = row;
                }
            }
            for changes in changes.iter_mut() {
                changes.pieces[list].length = squares.count();
            }
        }
    }
}
