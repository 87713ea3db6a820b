//! Terms about where a piece stands, which all of its moves share. `terms.rs` says what each means.

use super::PieceContext;
use super::context::bits;
use crate::chess::{Role, role_index};

#[inline(always)]
pub(in crate::marks) fn origin(&PieceContext { scene, me, .. }: &PieceContext<'_>) -> usize {
    1 + scene.number(me.square)
}

/// This one is from the inbox alone: a piece that was not told of a threat does not run from it.
#[inline(always)]
pub(in crate::marks) fn escape(&PieceContext { view, me, .. }: &PieceContext<'_>) -> usize {
    let (attackers, defenders) = (me.inbox.threatened_by, me.inbox.protected_by);
    let cheapest = attackers.into_iter().map(|attacker| [0u8, 1, 1, 2, 3, 4][role_index(view.role_at(attacker))]).min();
    cheapest.map_or(0, |cheapest| {
        1 + usize::from(cheapest) + 5 * usize::from(attackers.more_than_one()) + 10 * defenders.count().min(2)
    })
}

#[inline(always)]
pub(in crate::marks) fn origin_ground(&PieceContext { scene, me, .. }: &PieceContext<'_>) -> usize {
    usize::from(scene.ground[me.square.to_usize()])
}

#[inline(always)]
pub(in crate::marks) fn origin_mobility(&PieceContext { scene, me, .. }: &PieceContext<'_>) -> usize {
    1 + scene.mobility(me.role, me.attacks)
}

#[inline(always)]
pub(in crate::marks) fn origin_approach(&PieceContext { scene, me, .. }: &PieceContext<'_>) -> usize {
    scene.bearing(me.square)
}

#[inline(always)]
pub(in crate::marks) fn origin_pressure(&PieceContext { scene, me, .. }: &PieceContext<'_>) -> usize {
    let (attacked, pawns) = (me.attacks & scene.theirs.all, scene.theirs.pieces.pawn);
    bits([(attacked & pawns).any(), (attacked & !pawns).any()]) + 4 * (me.attacks & scene.king_ring).count().min(3)
}

#[inline(always)]
pub(in crate::marks) fn development(&PieceContext { scene, me, .. }: &PieceContext<'_>) -> usize {
    1 + scene.backwardness + 8 * (scene.number(me.square) / 8).min(2)
}

#[inline(always)]
pub(in crate::marks) fn origin_obstruction(&PieceContext { scene, me, .. }: &PieceContext<'_>) -> usize {
    let (ours, theirs) = (&scene.ours.cover, &scene.theirs.cover);
    let covers = [ours.by_role.pawn, ours.by_role.bishop, ours.by_role.rook, ours.by_role.queen]
        .map(|squares| squares.contains(me.square));
    let guards = me.attacks & scene.ours.all & theirs.any;
    bits(covers)
        + 16 * bits([
            guards.any(),
            (guards & !ours.twice).any(),
            (me.attacks & scene.ours.all & !ours.twice & !scene.ours.pieces.king).any(),
        ])
}

#[inline(always)]
pub(in crate::marks) fn origin_dispute(&PieceContext { scene, me, .. }: &PieceContext<'_>) -> usize {
    let [theirs, ours] = scene.disputed.map(|squares| (me.attacks & squares).count().min(3));
    4 * theirs + ours + 16 * usize::from((me.attacks & scene.quarry[1]).any())
}

#[inline(always)]
pub(in crate::marks) fn origin_pawn_chain(&PieceContext { scene, me, .. }: &PieceContext<'_>) -> usize {
    if me.role == Role::Pawn { bits(scene.among_pawns.map(|squares| squares.contains(me.square))) } else { 0 }
}
