//! Terms about one move. `terms.rs` says what each means.

use shakmaty::attacks::aligned;

use super::Step;
use super::step::bits;
use crate::chess::{Bitboard, Role, Square, role_index, separation, steps};

#[inline(always)]
pub(super) fn target(step: &Step<'_>) -> usize {
    1 + step.scene.number(step.to)
}

#[inline(always)]
pub(super) fn direction(&Step { scene, me, mv, to, .. }: &Step<'_>) -> usize {
    if me.castles(mv) {
        return 1 + usize::from(mv.to() < mv.from());
    }
    3 + 8 * (7 + scene.number(to) / 8 - scene.number(me.square) / 8) + separation(me.square, to) % 8
}

#[inline(always)]
pub(super) fn contest(step: &Step<'_>) -> usize {
    usize::from(step.scene.contest[step.to.to_usize()]) + 256 * usize::from(step.victim.is_some())
}

#[inline(always)]
pub(super) fn exchange(&Step { scene, me, is_safe, .. }: &Step<'_>) -> usize {
    let in_danger = (*scene.perilous.get(me.role) | scene.theirs.cover.any & !scene.ours.cover.any).contains(me.square);
    bits([!is_safe, in_danger])
}

#[inline(always)]
pub(super) fn capture(step: &Step<'_>) -> usize {
    step.victim.map_or(0, |victim| {
        1 + 3 * role_index(victim).min(4)
            + usize::from(step.is_safe)
            + usize::from(step.is_safe && step.view.exchange_wins(step.mv, 1))
    })
}

#[inline(always)]
pub(super) fn promotion(step: &Step<'_>) -> usize {
    if step.role == step.me.role { 0 } else { 2 * role_index(step.role) - usize::from(step.is_safe) }
}

/// Splits each case but 0 in two, by whether the move is safe.
#[inline(always)]
fn with_safety(step: &Step<'_>, case: usize) -> usize {
    (2 * case).saturating_sub(usize::from(step.is_safe))
}

#[inline(always)]
pub(super) fn attack(step: &Step<'_>) -> usize {
    let fresh = step.fresh();
    with_safety(step, bits(step.scene.quarry.map(|enemies| (fresh & enemies).any())))
}

#[inline(always)]
pub(super) fn fork(step: &Step<'_>) -> usize {
    let theirs = &step.scene.theirs;
    let dearer = match step.me.role {
        Role::Pawn => theirs.all & !theirs.pieces.pawn,
        Role::Knight | Role::Bishop => theirs.pieces.rook | theirs.pieces.queen,
        Role::Rook => theirs.pieces.queen,
        Role::Queen | Role::King => Bitboard::EMPTY,
    };
    let is_fork = (step.reach & (dearer | theirs.pieces.king | theirs.all & !theirs.cover.any)).more_than_one();
    usize::from(is_fork) << usize::from(step.is_safe)
}

#[inline(always)]
pub(super) fn check(&Step { scene, me, reach, to, is_safe, .. }: &Step<'_>) -> usize {
    if me.role == Role::King || (reach & scene.theirs.pieces.king).is_empty() {
        return 0;
    }
    1 + bits([is_safe, scene.king_ring.contains(to)]) + 4 * (scene.king_flights & !reach).count().min(3)
}

#[inline(always)]
pub(super) fn pin(step: &Step<'_>) -> usize {
    let (scene, role) = (step.scene, step.me.role);
    with_safety(step, bits([&scene.at_king, &scene.at_queen].map(|pins| pins.by(role).contains(step.to))))
}

#[inline(always)]
pub(super) fn discovery(&Step { scene, me, to, is_safe, reach, victim, .. }: &Step<'_>) -> usize {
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
pub(super) fn king_attack(step: &Step<'_>) -> usize {
    if matches!(step.me.role, Role::Pawn | Role::King) {
        return 0;
    }
    let (scene, ring) = (step.scene, step.scene.king_ring);
    let joint = step.fresh() & ring & scene.ours.cover.any;
    with_safety(
        step,
        (step.reach & ring).count().min(3)
            + 4 * (usize::from(joint.any()) + usize::from((joint & !scene.theirs.cover.twice).any())),
    )
}

#[inline(always)]
pub(super) fn approach(step: &Step<'_>) -> usize {
    step.scene.bearing(step.to)
}

#[inline(always)]
pub(super) fn protect(step: &Step<'_>) -> usize {
    let Step { scene, me, reach, to, .. } = *step;
    let (ours, theirs) = (&scene.ours, &scene.theirs);
    let attacked = (ours.all & !ours.pieces.king & theirs.cover.any).without(me.square);
    let outnumbered = attacked & (!ours.cover.any | theirs.cover.twice & !ours.cover.twice);
    let helped = step.fresh() & outnumbered;
    let abandoned =
        me.attacks & !reach & attacked & (!ours.cover.twice | theirs.cover.twice & !ours.cover.by_role.pawn);
    let pawns = ours.pieces.pawn;
    with_safety(
        step,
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
pub(super) fn mobility(step: &Step<'_>) -> usize {
    if step.me.role == Role::Pawn { 0 } else { 1 + step.scene.mobility(step.me.role, step.reach) }
}

#[inline(always)]
pub(super) fn dispute(step: &Step<'_>) -> usize {
    let [theirs, ours] = step.scene.disputed.map(|squares| (step.fresh() & squares).count().min(3));
    let loose = step.scene.ours.all & !step.scene.ours.cover.any;
    4 * theirs + ours + 16 * usize::from((step.reach & loose.without(step.me.square)).any())
}

#[inline(always)]
pub(super) fn ground(step: &Step<'_>) -> usize {
    usize::from(step.scene.ground[step.to.to_usize()])
}

#[inline(always)]
pub(super) fn pawn_chain(&Step { scene, me, to, .. }: &Step<'_>) -> usize {
    if me.role == Role::Pawn { bits(scene.among_pawns.map(|squares| squares.contains(to))) } else { 0 }
}

#[inline(always)]
pub(super) fn passed_pawn(&Step { scene, me, to, is_safe, .. }: &Step<'_>) -> usize {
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
pub(super) fn last_move(step: &Step<'_>) -> usize {
    step.view.last_arrival().map_or(0, |arrival| {
        let facts = [
            step.is_safe,
            step.fresh().contains(arrival),
            step.me.inbox.threatened_by.contains(arrival),
            step.victim.is_some(),
        ];
        1 + bits(facts) + 16 * steps(arrival, step.to).min(3)
    })
}
