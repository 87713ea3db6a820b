//! What the pieces have sent the Board, and what one of them reads there.

use super::rows::Rows;
use super::weights::{MarksNetwork, WIDEST};
use crate::chess::{Bitboard, ByColor, Color, Coverage, Position, Role, Square};
use crate::io::Interned;
use crate::marks::{Inbox, Loss};
use crate::nnue::{Activations, Words};

/// A piece's message to the Board. All share one network, so the numbers travel as a reference to their row.
#[derive(Debug, Clone)]
pub(crate) struct Vector {
    pub(super) network: Interned<MarksNetwork>,
    pub(crate) row: u16,
}

/// Each sender's vector, and their sum. Integers add up alike in any order, so it makes no difference who spoke first.
#[derive(Debug, Clone)]
pub(crate) struct Messages {
    pub(super) senders: Bitboard,
    rows: [u16; 64],
    sum: Sum,
}

type Sum = [Words; WIDEST / 32];
/// A sum, clipped and squared.
pub(super) type Reading = [Activations; WIDEST / 64];

impl Default for Messages {
    fn default() -> Self {
        Self { senders: Bitboard::EMPTY, rows: [0; 64], sum: Sum::default() }
    }
}

/// The pieces that have been told that they are threatened, and that they are protected.
#[derive(Debug, Clone, Copy)]
pub(in crate::marks) struct News {
    threatened: Bitboard,
    protected: Bitboard,
}

impl News {
    #[inline(always)]
    pub(in crate::marks) fn of(position: &Position, coverage: &ByColor<Coverage>, loss: Loss) -> Self {
        let (white, black) = (position.side(Color::White), position.side(Color::Black));
        let news = Self {
            threatened: white & coverage.black.any | black & coverage.white.any,
            protected: white & coverage.white.any | black & coverage.black.any,
        };
        if loss.is_none() { news } else { news.after(position, loss) }
    }

    #[inline(never)]
    fn after(mut self, position: &Position, loss: Loss) -> Self {
        for color in Color::ALL {
            for square in position.side(color) & (self.threatened | self.protected) {
                let inbox = Inbox::of(position, color, square, loss);
                self.threatened.set(square, inbox.threatened_by.any());
                self.protected.set(square, inbox.protected_by.any());
            }
        }
        self
    }
}

/// Each piece's square and row.
#[inline(always)]
pub(super) fn for_each_message(position: &Position, news: News, mut take: impl FnMut(Square, u16)) {
    let (rows, News { threatened, protected }) = (Rows::of(position), news);
    for color in Color::ALL {
        for square in position.side(color) {
            let piece = position.role_at(square).unwrap_or(Role::Pawn).of(color);
            take(square, rows.message(piece, square, threatened.contains(square), protected.contains(square)));
        }
    }
}

impl MarksNetwork {
    #[inline(always)]
    fn add(&self, sum: &mut Sum, rows: &[u16]) {
        self.kernel.add_rows(&mut sum[..2 * self.inputs.row_length()], &self.inputs, rows);
    }
}

impl Messages {
    pub(crate) fn add(&mut self, sender: Square, vector: &Vector) {
        self.senders.add(sender);
        self.rows[sender.to_usize()] = vector.row;
        vector.network.add(&mut self.sum, &[vector.row]);
    }

    /// Starts afresh from what [`Messages::add`] would give for every piece.
    #[inline(always)]
    pub(in crate::marks) fn fill(&mut self, network: &MarksNetwork, position: &Position, news: News) {
        let (mut rows, mut count) = ([0; 64], 0);
        for_each_message(position, news, |square, row| {
            (self.rows[square.to_usize()], rows[count % 64]) = (row, row);
            count += 1;
        });
        self.senders = position.occupied();
        self.sum[..2 * network.inputs.row_length()].fill(Words::default());
        network.add(&mut self.sum, &rows[..count]);
    }

    /// What a piece makes of the messages from within `sight`, and of the row for the last move.
    #[inline(always)]
    pub(super) fn read(&self, network: &MarksNetwork, sight: Bitboard, last_move: u16) -> Reading {
        let mut reading = Reading::default();
        if (self.senders & !sight).is_empty() {
            network.kernel.activate(&mut reading, &self.sum, network.inputs.row(last_move));
        } else {
            network.kernel.activate(&mut reading, &self.sum_within(network, sight), network.inputs.row(last_move));
        }
        reading
    }

    fn sum_within(&self, network: &MarksNetwork, sight: Bitboard) -> Sum {
        let (senders, mut rows, mut sum) = (self.senders & sight, [0; 64], Sum::default());
        rows.iter_mut().zip(senders).for_each(|(row, sender)| *row = self.rows[sender.to_usize()]);
        network.add(&mut sum, &rows[..senders.count()]);
        sum
    }
}
