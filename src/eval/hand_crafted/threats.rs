//! What one side's pieces report of the enemies that they attack. It counts for more with the move.

use shakmaty::Rank;
use shakmaty::attacks::knight_attacks;

use super::terms::*;
use crate::chess::{
    AttackMap, Bitboard, Color, Position, Role, beside, bishop_attacks, forward, role_index, rook_attacks,
};

#[inline(always)]
pub(super) fn report(position: &Position, attacks: &AttackMap, us: Color, sink: &mut impl EvalSink) {
    let (ours, theirs) = (&attacks.coverage[us], &attacks.coverage[!us]);
    let to_move = usize::from(position.turn() == us);
    let enemies = position.side(!us) & !position.role(Role::King);
    let held = theirs.by_role.pawn | theirs.twice & !ours.twice;

    for square in enemies & ours.any & !(position.role(Role::Pawn) & held) {
        let cheaper =
            [ours.by_role.pawn, ours.by_role.knight, ours.by_role.bishop, ours.by_role.rook, ours.by_role.queen];
        let attacker =
            (cheaper.iter().rev().fold(1u32, |bits, squares| bits << 1 | u32::from(squares.contains(square))))
                .trailing_zeros() as usize;
        let defence = usize::from(theirs.any.contains(square)) + usize::from(held.contains(square));
        let victim = position.role_at(square).map_or(0, role_index).min(4);
        sink.add(us, THREAT, ((to_move * 6 + attacker) * 5 + victim) * 3 + defence, 1);
    }
    let officers = enemies & !position.role(Role::Pawn);
    let in_danger = officers & (ours.by_role.pawn | ours.any & !theirs.any)
        | officers & position.straight_sliders() & (ours.by_role.knight | ours.by_role.bishop);
    sink.add(us, DOUBLE_THREAT, to_move, i32::from(in_danger.more_than_one()));
    sink.add(us, LOOSE_PIECES, to_move, (officers & !theirs.any).count() as i32);

    let one_step = forward(us, position.pieces(us, Role::Pawn)) & !position.occupied();
    let steps =
        one_step | forward(us, one_step & Bitboard::from_rank(us.relative_rank(Rank::Third))) & !position.occupied();
    let safe_steps = steps & !theirs.by_role.pawn & (ours.any | !theirs.any);
    let pushed_attacks = beside(forward(us, safe_steps));
    sink.add(us, PAWN_PUSH_THREAT, to_move, (pushed_attacks & officers).count() as i32);
    sink.add(us, PAWN_MOBILITY, 0, safe_steps.count() as i32);
    sink.add(us, RESTRICTION, 0, (theirs.any & !held & ours.any & !position.occupied()).count() as i32);

    if let Some(queen) = position.pieces(!us, Role::Queen).single_square() {
        let safe = !held & !position.side(us);
        let by_slider = bishop_attacks(queen, position.occupied()) & ours.by_role.bishop
            | rook_attacks(queen, position.occupied()) & ours.by_role.rook;
        sink.add(
            us,
            QUEEN_HARASSMENT,
            to_move * 2,
            (knight_attacks(queen) & ours.by_role.knight & safe).count() as i32,
        );
        sink.add(us, QUEEN_HARASSMENT, to_move * 2 + 1, (by_slider & safe & ours.twice).count() as i32);
    }
}
