//! What a piece is worth for what it can do.

use super::Sink;
use super::terms::{BISHOP_PAIR, MOBILITY, PASSED_PAWN, TEMPO};
use crate::chess::{AttackMap, Color, Position, Role, east, forward, relative, role_index, west};

#[inline(always)]
pub(super) fn of_all(position: &Position, attacks: &AttackMap, sink: &mut impl Sink) {
    of_side(position, attacks, Color::White, sink);
    of_side(position, attacks, Color::Black, sink);
    sink.add(position.turn(), TEMPO, 0, 1);
}

#[inline(always)]
fn of_side(position: &Position, attacks: &AttackMap, us: Color, sink: &mut impl Sink) {
    let safe = !position.side(us) & !attacks.coverage[!us].by_role.pawn;
    for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
        for square in position.pieces(us, role) {
            sink.add(us, MOBILITY, (role_index(role) - 1) * 28 + (attacks.of_officer(square) & safe).count(), 1);
        }
    }
    sink.add(us, BISHOP_PAIR, 0, i32::from(position.pieces(us, Role::Bishop).more_than_one()));

    let mut guarded = forward(!us, position.pieces(!us, Role::Pawn));
    for _ in 0..5 {
        guarded |= forward(!us, guarded);
    }
    for square in position.pieces(us, Role::Pawn) & !(guarded | west(guarded) | east(guarded)) {
        sink.add(us, PASSED_PAWN, relative(us, square).rank().to_usize(), 1);
    }
}
