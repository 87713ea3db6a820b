//! Terms about one move. `terms.rs` says what each means.

use shakmaty::attacks::aligned;

use super::MoveContext;
use super::context::bits;
use crate::chess::{Bitboard, Role, Square, role_index, separation, steps};

#[inline(always)]
pub(in crate::marks) fn target(context: &MoveContext<'_>) -> usize {
    1 + context.scene.number(context.to)
}

#[inline(always)]
pub(in crate::marks) fn direction(&MoveContext { scene, me, mv, to, .. }: &MoveContext<'_>) -> usize {
    if me.castles(mv) {
        return 1 + usize::from(mv.to() < mv.from());
    }
    3 + 8 * (7 + scene.number(to) / 8 - scene.number(me.square) / 8) + separation(me.square, to) % 8
}

#[inline(always)]
pub(in crate::marks) fn contest(context: &MoveContext<'_>) -> usize {
    usize::from(context.scene.contest[context.to.to_usize()]) + 256 * usize::from(context.victim.is_some())
}

#[inline(always)]
pub(in crate::marks) fn exchange(&MoveContext { scene, me, is_safe, .. }: &MoveContext<'_>) -> usize {
    let in_danger = (*scene.perilous.get(me.role) | scene.theirs.cover.any & !scene.ours.cover.any).contains(me.square);
    bits([!is_safe, in_danger])
}

#[inline(always)]
pub(in crate::marks) fn capture(context: &MoveContext<'_>) -> usize {
    context.victim.map_or(0, |victim| {
        1 + 3 * role_index(victim).min(4)
            + usize::from(context.is_safe)
            + usize::from(context.is_safe && context.view.exchange_wins(context.mv, 1))
    })
}

#[inline(always)]
pub(in crate::marks) fn promotion(context: &MoveContext<'_>) -> usize {
    if context.role == context.me.role { 0 } else { 2 * role_index(context.role) - usize::from(context.is_safe) }
}

/// Splits each case but 0 in two, by whether the move is safe.
#[inline(always)]
fn with_safety(context: &MoveContext<'_>, case: usize) -> usize {
    (2 * case).saturating_sub(usize::from(context.is_safe))
}

#[inline(always)]
pub(in crate::marks) fn attack(context: &MoveContext<'_>) -> usize {
    let fresh = context.fresh();
    with_safety(context, bits(context.scene.quarry.map(|enemies| (fresh & enemies).any())))
}

#[inline(always)]
pub(in crate::marks) fn fork(context: &MoveContext<'_>) -> usize {
    let theirs = &context.scene.theirs;
    let dearer = match context.me.role {
        Role::Pawn => theirs.all & !theirs.pieces.pawn,
        Role::Knight | Role::Bishop => theirs.pieces.rook | theirs.pieces.queen,
        Role::Rook => theirs.pieces.queen,
        Role::Queen | Role::King => Bitboard::EMPTY,
    };
    let is_fork = (context.reach & (dearer | theirs.pieces.king | theirs.all & !theirs.cover.any)).more_than_one();
    usize::from(is_fork) << usize::from(context.is_safe)
}

#[inline(always)]
pub(in crate::marks) fn check(&MoveContext { scene, me, reach, to, is_safe, .. }: &MoveContext<'_>) -> usize {
    if me.role == Role::King || (reach & scene.theirs.pieces.king).is_empty() {
        return 0;
    }
    1 + bits([is_safe, scene.king_ring.contains(to)]) + 4 * (scene.king_flights & !reach).count().min(3)
}

#[inline(always)]
pub(in crate::marks) fn pin(context: &MoveContext<'_>) -> usize {
    let (scene, role) = (context.scene, context.me.role);
    with_safety(context, bits([&scene.at_king, &scene.at_queen].map(|pins| pins.by(role).contains(context.to))))
}

#[inline(always)]
pub(in crate::marks) fn discovery(
    &MoveContext { scene, me, to, is_safe, reach, victim, .. }: &MoveContext<'_>,
) -> usize {
    let [on_king, on_queen] = scene.discoverers;
    if !(on_king | on_queen).contains(me.square) {
        return 0;
    }
    let pieces = &scene.theirs.pieces;
    let opens = |blockers: Bitboard, targets: Bitboard| {
        blockers.contains(me.square) && !targets.into_iter().any(|target| aligned(me.square, to, target))
    };
    let target = [opens(on_king, pieces.king), opens(on_queen, pieces.queen)].iter().position(|&opens| opens);
    let does_more = victim.is_some() || (reach & (pieces.king | pieces.queen)).any();
    target.map_or(0, |target| 1 + 4 * target + bits([is_safe, does_more]))
}

#[inline(always)]
pub(in crate::marks) fn king_attack(context: &MoveContext<'_>) -> usize {
    if matches!(context.me.role, Role::Pawn | Role::King) {
        return 0;
    }
    let (scene, ring) = (context.scene, context.scene.king_ring);
    let joint = context.fresh() & ring & scene.ours.cover.any;
    with_safety(
        context,
        (context.reach & ring).count().min(3)
            + 4 * (usize::from(joint.any()) + usize::from((joint & !scene.theirs.cover.twice).any())),
    )
}

#[inline(always)]
pub(in crate::marks) fn approach(context: &MoveContext<'_>) -> usize {
    context.scene.bearing(context.to)
}

#[inline(always)]
pub(in crate::marks) fn protect(context: &MoveContext<'_>) -> usize {
    let MoveContext { scene, me, reach, to, .. } = *context;
    let (ours, theirs) = (&scene.ours, &scene.theirs);
    let attacked = (ours.all & !ours.pieces.king & theirs.cover.any).without(me.square);
    let outnumbered = attacked & (!ours.cover.any | theirs.cover.twice & !ours.cover.twice);
    let helped = context.fresh() & outnumbered;
    let abandoned =
        me.attacks & !reach & attacked & (!ours.cover.twice | theirs.cover.twice & !ours.cover.by_role.pawn);
    let pawns = ours.pieces.pawn;
    with_safety(
        context,
        bits([
            (helped & pawns).any(),
            (helped & !pawns).any(),
            (abandoned & pawns).any(),
            (abandoned & !pawns).any(),
            scene.interpositions.contains(to),
        ]),
    )
}

#[inline(always)]
pub(in crate::marks) fn mobility(context: &MoveContext<'_>) -> usize {
    if context.me.role == Role::Pawn { 0 } else { 1 + context.scene.mobility(context.me.role, context.reach) }
}

#[inline(always)]
pub(in crate::marks) fn dispute(context: &MoveContext<'_>) -> usize {
    let [theirs, ours] = context.scene.disputed.map(|squares| (context.fresh() & squares).count().min(3));
    let loose = context.scene.ours.all & !context.scene.ours.cover.any;
    4 * theirs + ours + 16 * usize::from((context.reach & loose.without(context.me.square)).any())
}

#[inline(always)]
pub(in crate::marks) fn ground(context: &MoveContext<'_>) -> usize {
    usize::from(context.scene.ground[context.to.to_usize()])
}

#[inline(always)]
pub(in crate::marks) fn pawn_chain(&MoveContext { scene, me, to, .. }: &MoveContext<'_>) -> usize {
    if me.role == Role::Pawn { bits(scene.among_pawns.map(|squares| squares.contains(to))) } else { 0 }
}

#[inline(always)]
pub(in crate::marks) fn passed_pawn(&MoveContext { scene, me, to, is_safe, .. }: &MoveContext<'_>) -> usize {
    match me.role {
        Role::Pawn => {
            let (is_passed, has_neighbour) = (scene.beyond_their_pawns.contains(to), scene.among_pawns[0].contains(to));
            8 * (scene.number(to) / 8) + bits([is_passed, has_neighbour, is_safe])
        }
        Role::King | Role::Knight => {
            // For each side's foremost passed pawn: 1 for nearer to it, 2 for as near, and 3 for further.
            let change = |passer: Option<Square>| {
                passer.map_or(0, |passer| (2 + steps(passer, to).cmp(&steps(passer, me.square)) as i32) as usize)
            };
            change(scene.ours.foremost_passer) + 4 * change(scene.theirs.foremost_passer)
        }
        Role::Bishop | Role::Rook | Role::Queen => 0,
    }
}

#[inline(always)]
pub(in crate::marks) fn last_move(context: &MoveContext<'_>) -> usize {
    context.view.last_arrival().map_or(0, |arrival| {
        let facts = [
            context.is_safe,
            context.fresh().contains(arrival),
            context.me.inbox.threatened_by.contains(arrival),
            context.victim.is_some(),
        ];
        1 + bits(facts) + 16 * steps(arrival, context.to).min(3)
    })
}
