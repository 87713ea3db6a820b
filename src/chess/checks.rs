//! Which moves give check, found without making them.

use shakmaty::attacks::{aligned, between};

use super::{Bitboard, ByRole, Color, Move, Position, Role, Square, attacks_of, bishop_attacks, rook_attacks};

/// The ways in which the side to move can give check. Checks by castling, by en passant and by a new piece are left out.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Checks {
    king: Square,
    /// Where each role would attack the enemy king from.
    posts: ByRole<Bitboard>,
    /// The pieces that stand alone between that king and one of our sliders.
    screens: Bitboard,
}

impl Checks {
    #[inline(always)]
    pub(crate) fn of(position: &Position) -> Self {
        let (them, occupied) = (!position.turn(), position.occupied());
        let king = position.king(them);
        let (pawn, knight) = (attacks_of(them.pawn(), king, occupied), attacks_of(them.knight(), king, occupied));
        let (bishop, rook) = (bishop_attacks(king, occupied), rook_attacks(king, occupied));
        let mut screens = Bitboard::EMPTY;
        for sniper in position.snipers(!them, king) {
            let blockers = between(king, sniper) & occupied;
            if !blockers.more_than_one() {
                screens |= blockers;
            }
        }
        Self {
            king,
            posts: ByRole { pawn, knight, bishop, rook, queen: bishop | rook, king: Bitboard::EMPTY },
            screens,
        }
    }

    #[inline(always)]
    pub(crate) fn include(&self, position: &Position, mv: Move) -> bool {
        self.posts(position.mover(mv)).contains(mv.to()) || self.uncovers(mv)
    }

    #[inline(always)]
    pub(crate) fn posts(&self, role: Role) -> Bitboard {
        *self.posts.get(role)
    }

    /// Whether the move gives a discovered check.
    #[inline(always)]
    pub(crate) fn uncovers(&self, mv: Move) -> bool {
        self.screens.contains(mv.from()) && !aligned(mv.from(), mv.to(), self.king)
    }
}

impl Position {
    /// Whether a legal move gives check, in whatever way.
    pub(crate) fn gives_check(&self, mv: Move) -> bool {
        if !mv.is_plain() {
            return self.after(mv).in_check();
        }
        let (us, king) = (self.turn(), self.king(!self.turn()));
        let occupied = self.occupied().without(mv.from()).with(mv.to());
        let sliders = bishop_attacks(king, occupied) & self.diagonal_sliders()
            | rook_attacks(king, occupied) & self.straight_sliders();
        attacks_of(self.mover(mv).of(us), mv.to(), occupied).contains(king)
            || (sliders & self.side(us) & occupied).any()
    }

    /// The enemy slider that pins the `color` piece on `square` to its king, whoever is to move.
    pub(crate) fn pinner(&self, color: Color, square: Square) -> Option<Square> {
        let king = self.king(color);
        self.snipers(!color, king).into_iter().find(|&sniper| between(king, sniper) & self.occupied() == square.into())
    }
}
