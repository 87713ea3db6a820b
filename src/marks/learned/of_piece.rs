//! Terms about where a piece stands, which all of its moves share. `terms.rs` says what each means.

use super::Stance;
use super::step::bits;

#[inline(always)]
pub(super) fn origin(&Stance { scene, me, .. }: &Stance<'_>) -> usize {
    1 + scene.number(me.square)
}

/// This one is from the inbox alone: a piece that was not told of a threat does not run from it.
#[inline(always)]
pub(super) fn escape(&Stance { view, me, .. }: &Stance<'_>) -> usize {
    let (attackers, defenders) = (me.inbox.threatened_by, me.inbox.protected_by);
    let mut cheapest = 6;
    for attacker in attackers {
        cheapest = cheapest.min([1, 2, 2, 3, 4, 5][crate::chess::role_index(view.role_at(attacker))]);
    }
    cheapest % 6 + 6 * usize::from(attackers.more_than_one()) + 12 * defenders.count().min(2)
}

#[inline(always)]
pub(super) fn old_ground(&Stance { scene, me, .. }: &Stance<'_>) -> usize {
    usize::from(scene.ground[me.square.to_usize()])
}

#[inline(always)]
pub(super) fn old_mobility(&Stance { scene, me, .. }: &Stance<'_>) -> usize {
    1 + scene.mobility(me.role, me.attacks)
}

#[inline(always)]
pub(super) fn old_approach(&Stance { scene, me, .. }: &Stance<'_>) -> usize {
    scene.bearing(me.square)
}

#[inline(always)]
pub(super) fn old_shelter(&Stance { scene, me, .. }: &Stance<'_>) -> usize {
    scene.ours.king.map_or(0, |king| king.distance(me.square) as usize)
}

#[inline(always)]
pub(super) fn old_pressure(&Stance { scene, me, .. }: &Stance<'_>) -> usize {
    let (attacked, pawns) = (me.attacks & scene.theirs.all, scene.theirs.pieces.pawn);
    bits([(attacked & pawns).any(), (attacked & !pawns).any()]) + 4 * (me.attacks & scene.king_ring).count().min(3)
}

#[inline(always)]
pub(super) fn exposure(&Stance { scene, me, .. }: &Stance<'_>) -> usize {
    if scene.shields[0].contains(me.square) { 1 } else { 2 * usize::from(scene.shields[1].contains(me.square)) }
}
