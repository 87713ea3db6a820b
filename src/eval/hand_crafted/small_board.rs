//! Every fitted term is for the 8×8 board. On any other, a position is worth its material and its mobility.

use crate::chess::{AttackMap, Color, Position, Role, Score};

const VALUES: [(Role, usize); 4] = [(Role::Pawn, 100), (Role::Knight, 300), (Role::Rook, 500), (Role::Queen, 900)];
/// For each square that a piece attacks and no friend holds.
const MOBILITY: usize = 10;

#[cold]
pub(super) fn evaluate(position: &Position, attacks: &AttackMap) -> Score {
    let worth = |color: Color| {
        let open = position.variant().board() & !position.side(color);
        let of_role = |(role, value): (Role, usize)| {
            let reach = move |square| (attacks.from(square) & open).count();
            position.pieces(color, role).into_iter().map(move |square| value + MOBILITY * reach(square))
        };
        VALUES.into_iter().flat_map(of_role).sum::<usize>() as i32
    };
    Score::estimate(worth(position.turn()) - worth(!position.turn()))
}
