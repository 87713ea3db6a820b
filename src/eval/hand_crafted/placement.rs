//! What a piece is worth for what it is and where it stands.
//!
//! The board is turned so that its own king is on the right, and there are two sets of squares: one for
//! kings on the same wing, and one for opposite wings.

use super::EvalSink;
use super::terms::{MATERIAL, PLACEMENT};
use crate::chess::{Bitboard, ByColor, Placement, Position, Square, relative, role_index};

/// The pieces, and for each king whether it is on the left.
#[derive(Default)]
pub(super) struct Standing {
    pieces: Placement,
    wings: ByColor<bool>,
}

impl Standing {
    #[inline(always)]
    pub(super) fn of(position: &Position) -> Self {
        Self {
            pieces: position.placement(),
            wings: ByColor::new_with(|color| position.king(color).to_usize() & 4 == 0),
        }
    }

    #[inline(always)]
    fn report(&self, square: Square, count: i32, sink: &mut impl EvalSink) {
        let Some(piece) = self.pieces.piece_at(square) else { return };
        let turned = relative(piece.color, square).to_usize() ^ (7 * usize::from(self.wings[piece.color]));
        let table = usize::from(self.wings.white != self.wings.black) * 6 + role_index(piece.role);
        sink.add(piece.color, MATERIAL, role_index(piece.role), count);
        sink.add(piece.color, PLACEMENT, table * 64 + turned, count);
    }
}

pub(super) fn of_all(position: &Position, sink: &mut impl EvalSink) {
    change(&Standing::default(), &Standing::of(position), sink);
}

/// The difference that going from one position to another makes to [`of_all`].
#[inline(always)]
pub(super) fn change(old: &Standing, new: &Standing, sink: &mut impl EvalSink) {
    let changed = if old.wings == new.wings { old.pieces.differences(&new.pieces) } else { Bitboard::FULL };
    (changed & old.pieces.occupied()).into_iter().for_each(|square| old.report(square, -1, sink));
    (changed & new.pieces.occupied()).into_iter().for_each(|square| new.report(square, 1, sink));
}
