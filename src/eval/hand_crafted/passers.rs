//! What a passed pawn reports of the road ahead.

use super::terms::*;
use crate::chess::{AttackMap, Bitboard, Color, Position, Role, Square, ahead_of, forward, relative, steps};

#[inline(always)]
pub(super) fn report(position: &Position, attacks: &AttackMap, us: Color, passers: Bitboard, sink: &mut impl EvalSink) {
    let (ours, theirs) = (&attacks.coverage[us], &attacks.coverage[!us]);
    for square in passers {
        let (here, rank) = (Bitboard::from_square(square), relative(us, square).rank().to_usize());
        let (stop, road) = (forward(us, here), ahead_of(us, here));
        let obstacle = match () {
            () if (stop & position.side(!us)).any() => 0,
            () if (stop & position.side(us)).any() => 1,
            () if (stop & theirs.any).any() => 2,
            () if (road & (theirs.any | position.side(!us))).any() => 3,
            () => 4,
        };
        sink.add(us, PASSER_ROAD, (rank * 5 + obstacle) * 2 + usize::from((stop & ours.any).any()), 1);

        let behind = ahead_of(!us, here) & position.role(Role::Rook);
        sink.add(
            us,
            PASSER_ROOK,
            rank * 2,
            i32::from((behind & position.side(us)).any() && ours.by_role.rook.contains(square)),
        );
        sink.add(
            us,
            PASSER_ROOK,
            rank * 2 + 1,
            i32::from((behind & position.side(!us)).any() && theirs.by_role.rook.contains(square)),
        );

        if (position.side(!us) & !position.role(Role::Pawn) & !position.role(Role::King)).is_empty() {
            // The rule of the square: a king that is too far away never catches the pawn.
            let queening = Square::from_coords(square.file(), (!us).backrank());
            let outruns = steps(position.king(!us), queening) > (7 - rank).min(5) + usize::from(position.turn() != us);
            sink.add(us, UNSTOPPABLE_PAWN, 0, i32::from(outruns && (road & position.occupied()).is_empty()));
        }
    }
}
