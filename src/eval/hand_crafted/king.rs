//! What one side's pieces, together, threaten against the enemy king.

use shakmaty::attacks::{between, king_attacks, knight_attacks};

use super::officers::{Siege, king_zone};
use super::terms::*;
use crate::chess::{AttackMap, Color, Position, Role, bishop_attacks, role_index, rook_attacks};

#[inline(always)]
pub(super) fn report_attack(
    position: &Position,
    attacks: &AttackMap,
    us: Color,
    siege: Siege,
    sink: &mut impl EvalSink,
) {
    let (ours, theirs, king) = (&attacks.coverage[us], &attacks.coverage[!us], position.king(!us));
    let (has_queen, to_move) =
        (usize::from(position.pieces(us, Role::Queen).any()), usize::from(position.turn() == us));
    // Squares that only the king or the queen defends, and those from which a check could not simply be taken.
    let weak = ours.any & !theirs.twice & (!theirs.any | theirs.by_role.king | theirs.by_role.queen);
    let safe = !position.side(us) & (!theirs.any | weak & ours.twice);
    let (diagonal, straight) = (bishop_attacks(king, position.occupied()), rook_attacks(king, position.occupied()));
    let checks = [
        knight_attacks(king) & ours.by_role.knight,
        diagonal & ours.by_role.bishop,
        straight & ours.by_role.rook,
        (diagonal | straight) & ours.by_role.queen,
    ];

    let mut safe_checks = 0;
    for (index, squares) in checks.into_iter().enumerate() {
        let case = if (squares & safe).any() {
            2 + usize::from((squares & safe).more_than_one())
        } else {
            usize::from((squares & !position.side(us)).any())
        };
        sink.add(us, CHECKS, ((has_queen * 2 + to_move) * 4 + index) * 4 + case, 1);
        safe_checks += usize::from(case >= 2);
    }
    let weak_squares = (weak & king_zone(king)).count();
    let flights = (king_attacks(king) & !position.side(!us) & !ours.any).count();
    let defenders = (king_zone(king) & (theirs.by_role.knight | theirs.by_role.bishop)).count();
    sink.add(us, WEAK_KING_SQUARES, has_queen * 6 + weak_squares.min(5), 1);
    sink.add(us, KING_FLIGHTS, (has_queen * 2 + usize::from(safe_checks > 0)) * 4 + flights.min(3), 1);
    sink.add(us, KING_EXPOSURE, has_queen * 16 + ((diagonal | straight) & !position.side(!us)).count().min(15), 1);
    // Threats to a king multiply, which a sum of terms cannot show. So a rough count of them all picks a fitted weight.
    let danger =
        (2 * siege.attackers + siege.attacks + 2 * weak_squares + 3 * safe_checks + 2).saturating_sub(defenders.min(2));
    sink.add(us, KING_DANGER, has_queen * 16 + (danger / 2).min(15), 1);

    for sniper in position.snipers(us, king) {
        if let Some(piece) =
            (between(king, sniper) & position.occupied()).single_square().and_then(|square| position.piece_at(square))
        {
            sink.add(us, PINS, usize::from(piece.color == us) * 6 + role_index(piece.role), 1);
        }
    }
}
