//! What a piece is worth for what it is and where it stands.
//!
//! The board is turned so that its own king is on the right, and there are two sets of squares: one for
//! kings on the same wing, and one for opposite wings.

use super::Sink;
use super::terms::{MATERIAL, PLACEMENT};
use crate::chess::{Color, Move, Piece, Position, Role, Square, relative, role_index};

#[inline(always)]
fn is_on_the_left(square: Square) -> bool {
    square.to_usize() & 4 == 0
}

#[inline(always)]
fn of_piece(position: &Position, piece: Piece, square: Square, count: i32, sink: &mut impl Sink) {
    let [own_wing, other_wing] = [piece.color, !piece.color].map(|color: Color| is_on_the_left(position.king(color)));
    let turned = relative(piece.color, square).to_usize() ^ (7 * usize::from(own_wing));
    sink.add(piece.color, MATERIAL, role_index(piece.role), count);
    sink.add(
        piece.color,
        PLACEMENT,
        (usize::from(own_wing != other_wing) * 6 + role_index(piece.role)) * 64 + turned,
        count,
    );
}

pub(super) fn of_all(position: &Position, sink: &mut impl Sink) {
    for square in position.occupied() {
        if let Some(piece) = position.piece_at(square) {
            of_piece(position, piece, square, 1, sink);
        }
    }
}

/// Whether the move takes a king across the middle, which changes every piece's placement.
#[inline(always)]
pub(super) fn changes_wing(before: &Position, mv: Move) -> bool {
    before.mover(mv) == Role::King && is_on_the_left(mv.from()) != is_on_the_left(mv.landing())
}

/// The difference that any other move makes to [`of_all`].
#[inline(always)]
pub(super) fn change(before: &Position, mv: Move, sink: &mut impl Sink) {
    let (us, role) = (before.turn(), before.mover(mv));
    of_piece(before, role.of(us), mv.from(), -1, sink);
    of_piece(before, mv.promotion().unwrap_or(role).of(us), mv.landing(), 1, sink);
    if let Some(victim) = before.victim(mv) {
        of_piece(before, victim.of(!us), mv.victim_square(), -1, sink);
    } else if mv.is_castle() {
        of_piece(before, us.rook(), mv.to(), -1, sink);
        of_piece(before, us.rook(), mv.rook_landing(), 1, sink);
    }
}
