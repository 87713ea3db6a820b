//! What a piece is worth for what it is and where it stands.

use super::Sink;
use super::terms::{MATERIAL, PLACEMENT};
use crate::chess::{Move, Piece, Position, Square, relative, role_index};

#[inline(always)]
fn of_piece(piece: Piece, square: Square, count: i32, sink: &mut impl Sink) {
    sink.add(piece.color, MATERIAL, role_index(piece.role), count);
    sink.add(piece.color, PLACEMENT, role_index(piece.role) * 64 + relative(piece.color, square).to_usize(), count);
}

pub(super) fn of_all(position: &Position, sink: &mut impl Sink) {
    for square in position.occupied() {
        if let Some(piece) = position.piece_at(square) {
            of_piece(piece, square, 1, sink);
        }
    }
}

/// The difference that a move makes to [`of_all`].
#[inline(always)]
pub(super) fn change(before: &Position, mv: Move, after: &Position, sink: &mut impl Sink) {
    let (us, role) = (before.turn(), before.mover(mv));
    of_piece(role.of(us), mv.from(), -1, sink);
    of_piece(mv.promotion().unwrap_or(role).of(us), mv.landing(), 1, sink);
    if let Some(victim) = before.victim(mv) {
        of_piece(victim.of(after.turn()), mv.victim_square(), -1, sink);
    } else if mv.is_castle() {
        of_piece(us.rook(), mv.to(), -1, sink);
        of_piece(us.rook(), mv.rook_landing(), 1, sink);
    }
}
