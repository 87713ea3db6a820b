//! Step 2: a threatened piece adds its own value to its colour's strength on the squares between it and
//! each attacker. This is what makes friends interpose.

use shakmaty::attacks;

use crate::chess::{Bitboard, Color, Position, Square};

/// What a piece has been told in one round, by the squares of the senders.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Inbox {
    pub(crate) threatened_by: Bitboard,
    pub(crate) protected_by: Bitboard,
}

impl Inbox {
    /// What the `color` piece on `square` would be told if every message arrived.
    #[inline(always)]
    pub(super) fn complete(position: &Position, color: Color, square: Square) -> Self {
        let senders = position.attackers(square, position.occupied());
        Self { threatened_by: senders & position.side(!color), protected_by: senders & position.side(color) }
    }
}

/// The squares on which the piece on `square` wants a friend. No two attackers share one, since each has its own ray.
#[inline(always)]
pub(crate) fn interpositions(square: Square, inbox: &Inbox) -> Bitboard {
    inbox
        .threatened_by
        .into_iter()
        .fold(Bitboard::EMPTY, |squares, attacker| squares | attacks::between(square, attacker))
}
