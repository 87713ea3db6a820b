//! What the pieces tell the Board under the network rule, once they have heard who threatens and protects them.

use super::{Inbox, Loss};
use crate::board::Messages;
use crate::chess::{AttackMap, Bitboard, Color, Piece, Position, Square};

#[derive(Debug, Clone, Default)]
pub(crate) struct Reports {
    pub(crate) messages: Messages,
    /// The pieces that have heard from an enemy, and from a friend. Kings count here.
    pub(super) threatened: Bitboard,
    pub(super) protected: Bitboard,
}

impl Reports {
    pub(crate) fn add(&mut self, square: Square, piece: Piece, inbox: Inbox) {
        self.messages.report(square, piece, inbox.threatened_by | inbox.protected_by);
        self.threatened.set(square, inbox.threatened_by.any());
        self.protected.set(square, inbox.protected_by.any());
    }

    /// What [`Reports::add`] would give for every piece.
    pub(super) fn of(position: &Position, attacks: &AttackMap, loss: Loss) -> Self {
        if loss.is_none() {
            let [white, black] = Color::ALL.map(|color| (position.side(color), attacks.coverage[color].any));
            let (threatened, protected) =
                (white.0 & black.1 | black.0 & white.1, white.0 & white.1 | black.0 & black.1);
            return Self { messages: Messages::of(position, attacks), threatened, protected };
        }
        let mut reports = Self::default();
        for (square, piece) in
            position.occupied().into_iter().filter_map(|square| Some((square, position.piece_at(square)?)))
        {
            reports.add(square, piece, Inbox::of(position, piece.color, square, loss));
        }
        reports
    }
}
