//! Step 2: a threatened piece adds its own value to its colour's strength on the squares between it and
//! each attacker. This is what makes friends interpose. Also what the threats on the Board add up to, for the search.

use shakmaty::attacks;

use super::{Channel, Loss};
use crate::chess::{Bitboard, ByColor, Color, Coverage, Position, Role, Square};

/// What a piece has been told in one round, by the squares of the senders.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Inbox {
    pub(crate) threatened_by: Bitboard,
    pub(crate) protected_by: Bitboard,
}

impl Inbox {
    /// What the `color` piece on `square` is told.
    #[inline(always)]
    pub(super) fn of(position: &Position, color: Color, square: Square, loss: Loss) -> Self {
        let senders = loss.arrivals(Channel::Threats, position.attackers(square, position.occupied()), square);
        Self { threatened_by: senders & position.side(!color), protected_by: senders & position.side(color) }
    }
}

/// The squares on which the piece on `square` wants a friend. No two attackers share one, since each has its own ray.
#[inline(always)]
pub(crate) fn interpositions(square: Square, inbox: &Inbox) -> Bitboard {
    inbox
        .threatened_by
        .into_iter()
        .fold(Bitboard::EMPTY, |squares, attacker| squares | attacks::between(square, attacker))
}

/// The officers of the side to move that a cheaper enemy threatens, or that are threatened and not protected.
#[inline(always)]
pub(crate) fn hanging(position: &Position, coverage: &ByColor<Coverage>) -> Bitboard {
    let (us, theirs) = (position.turn(), &coverage[!position.turn()]);
    let officers = position.side(us) & !position.role(Role::Pawn) & !position.role(Role::King);
    officers
        & (theirs.by_role.pawn
            | theirs.any & !coverage[us].any
            | position.straight_sliders() & (theirs.by_role.knight | theirs.by_role.bishop)
            | position.role(Role::Queen) & theirs.by_role.rook)
}

/// The threats on the squares beside the king of the side to move, at most two a square. Without an enemy queen there are none.
#[inline(always)]
pub(crate) fn siege(position: &Position, coverage: &ByColor<Coverage>) -> i32 {
    let (them, ring) = (!position.turn(), attacks::king_attacks(position.king(position.turn())));
    let threats = (ring & coverage[them].any).count() + (ring & coverage[them].twice).count();
    threats as i32 * i32::from((position.role(Role::Queen) & position.side(them)).any())
}
