//! Los Alamos chess (1956), whose 6×6 board is the squares a1 to f6 of the usual one.
//!
//! No line between two of its squares leaves it, so checks and pins are as in chess. Only the moves differ.

use super::{Move, MoveList, Position, Role, Stage, Variant};

/// The moves of chess that stay on the small board, with no double step and no promotion to a bishop.
#[cold]
#[inline(never)]
pub(super) fn los_alamos_moves(position: &Position, stage: Stage) -> MoveList {
    let (us, variant) = (position.turn(), Variant::LosAlamos);
    let mut moves = MoveList::new();
    position.generate_from(position.side(us), Stage::All, |mv| {
        let (from, to, is_a_pawn) = (mv.from(), mv.to(), position.mover(mv) == Role::Pawn);
        if !variant.board().contains(to) || is_a_pawn && from.distance(to) > 1 {
            return;
        }
        if !is_a_pawn || to.rank() != variant.promotion_rank(us) {
            moves.push(mv);
        } else if mv.promotion().is_none_or(|role| role == Role::Queen) {
            moves.extend([Role::Queen, Role::Knight, Role::Rook].map(|role| Move::promoting(from, to, role)));
        }
    });
    moves.retain(|mv| stage == Stage::All || position.is_noisy(*mv) == (stage == Stage::Noisy));
    moves
}
