//! What the material says as a whole: how hard it is to win with, and how to finish off a bare king.

use crate::chess::{Bitboard, Color, Position, Role, Score, Square};

/// The number of kinds of material that [`kind`] tells apart, and of pawn counts for each.
pub(super) const KINDS: usize = 10;
pub(super) const PAWN_COUNTS: usize = 7;

/// A side's officers, in pawns.
#[inline(always)]
fn force(position: &Position, color: Color) -> i32 {
    let count = |role: Role| position.pieces(color, role).count() as i32;
    3 * (count(Role::Knight) + count(Role::Bishop)) + 5 * count(Role::Rook) + 9 * count(Role::Queen)
}

/// Which kind of material `leader` has to win with, and how many pawns.
#[inline(always)]
pub(super) fn kind(position: &Position, leader: Color) -> usize {
    let (ours, theirs) = (force(position, leader), force(position, !leader));
    let pawns = position.pieces(leader, Role::Pawn);
    let bishops = position.role(Role::Bishop);
    let are_opposite = bishops.count() == 2
        && [position.side(leader), Bitboard::LIGHT_SQUARES].iter().all(|&half| (bishops & half).count() == 1);
    let only_two_knights = ours == 6 && position.pieces(leader, Role::Knight).more_than_one();
    let is_on_one_wing = [0x0f0f_0f0f_0f0f_0f0f, 0xf0f0_f0f0_f0f0_f0f0]
        .into_iter()
        .any(|wing| (position.role(Role::Pawn) & Bitboard(wing)).is_empty());
    let kind = match () {
        () if pawns.is_empty() && (ours <= 3 || only_two_knights) => 0,
        () if ours > theirs + 3 => 1,
        () if ours + theirs == 0 => 2,
        () if are_opposite && ours + theirs == 6 => 3,
        () if are_opposite => 4,
        () if ours + theirs > 24 => 5,
        () if ours == 5 && theirs == 5 => 6 + usize::from(is_on_one_wing),
        () => 8 + usize::from(is_on_one_wing),
    };
    kind * PAWN_COUNTS + pawns.count().min(PAWN_COUNTS - 1)
}

/// For White: a reward for driving a bare king to the edge and following it there. Games are over long
/// before this, so no fit would learn it.
#[inline(always)]
pub(super) fn hunt(position: &Position) -> i32 {
    let Some(prey) = Color::ALL.into_iter().find(|&color| !position.side(color).more_than_one()) else { return 0 };
    let (king, bishops) = (position.king(prey), position.role(Role::Bishop));
    let has_both_shades = (bishops & Bitboard::LIGHT_SQUARES).any() && (bishops & Bitboard::DARK_SQUARES).any();
    let steps = |from: Square, to: Square| (from.file().distance(to.file()) + from.rank().distance(to.rank())) as i32;
    let corners: &[Square] = if position.straight_sliders().any() || has_both_shades {
        &[Square::A1, Square::H8, Square::A8, Square::H1]
    } else if bishops.is_empty() || position.role(Role::Knight).is_empty() {
        return 0;
    } else if (bishops & Bitboard::DARK_SQUARES).any() {
        // Bishop and knight mate only in a corner of the bishop's shade.
        &[Square::A1, Square::H8]
    } else {
        &[Square::A8, Square::H1]
    };
    let to_corner = corners.iter().map(|&corner| steps(king, corner)).min().unwrap_or(0);
    prey.fold_wb(-1, 1) * (900 - 50 * to_corner - 20 * steps(king, position.king(!prey)))
}

/// The whole score of a position in which a bare king is being hunted down. It is above what a network gives to most
/// of the positions that lead there, so that the hunter takes the last piece.
#[inline]
pub(super) fn score_of_a_hunt(position: &Position) -> Option<Score> {
    let reward = Some(hunt(position)).filter(|&reward| reward != 0)?;
    let material = |color: Color| 150 * (force(position, color) + position.pieces(color, Role::Pawn).count() as i32);
    let for_white = reward + material(Color::White) - material(Color::Black);
    Some(Score::estimate(position.turn().fold_wb(for_white, -for_white)))
}

/// Whether a bare king is being hunted down, which a formula scores and no weight.
pub(crate) fn is_a_hunt(position: &Position) -> bool {
    hunt(position) != 0
}
