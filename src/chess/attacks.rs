//! Who attacks what. Worked out once for a position, and shared by the marks and the evaluation.

use super::{Bitboard, ByColor, ByRole, Color, Piece, Position, Role, Square, attacks_of};
use crate::cpu::dispatch;

/// The squares that one colour attacks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Coverage {
    pub(crate) by_role: ByRole<Bitboard>,
    pub(crate) any: Bitboard,
    pub(crate) twice: Bitboard,
    pub(crate) thrice: Bitboard,
}

impl Coverage {
    /// Adds one piece's attacks.
    #[inline(always)]
    pub(crate) fn add(&mut self, role: Role, squares: Bitboard) {
        *self.by_role.get_mut(role) |= squares;
        self.thrice |= self.twice & squares;
        self.twice |= self.any & squares;
        self.any |= squares;
    }
}

#[derive(Debug, Clone)]
pub(crate) struct AttackMap {
    /// What the piece on each square attacks.
    from: [Bitboard; 64],
    pub(crate) coverage: ByColor<Coverage>,
}

impl Default for AttackMap {
    fn default() -> Self {
        Self { from: [Bitboard::EMPTY; 64], coverage: ByColor::default() }
    }
}

impl AttackMap {
    pub(crate) fn of(position: &Position) -> Self {
        let mut map = Self::default();
        map.survey(position);
        map
    }

    /// Refills the map for `position`.
    pub(crate) fn survey(&mut self, position: &Position) {
        dispatch!(|_| {
            self.from = [Bitboard::EMPTY; 64];
            self.coverage.white = self.survey_side(position, Color::White);
            self.coverage.black = self.survey_side(position, Color::Black);
        });
    }

    #[inline(always)]
    fn survey_side(&mut self, position: &Position, color: Color) -> Coverage {
        let mut coverage = Coverage::default();
        self.survey_role(position, color.pawn(), &mut coverage);
        self.survey_role(position, color.knight(), &mut coverage);
        self.survey_role(position, color.bishop(), &mut coverage);
        self.survey_role(position, color.rook(), &mut coverage);
        self.survey_role(position, color.queen(), &mut coverage);
        self.survey_role(position, color.king(), &mut coverage);
        coverage
    }

    #[inline(always)]
    fn survey_role(&mut self, position: &Position, piece: Piece, coverage: &mut Coverage) {
        for square in position.pieces(piece.color, piece.role) {
            let squares = attacks_of(piece, square, position.occupied());
            self.from[square.to_usize()] = squares;
            coverage.add(piece.role, squares);
        }
    }

    /// What the piece on `square` attacks.
    #[inline(always)]
    pub(crate) fn from(&self, square: Square) -> Bitboard {
        self.from[square.to_usize()]
    }

    #[inline(always)]
    pub(crate) fn by_square(&self) -> &[Bitboard; 64] {
        &self.from
    }
}

/// An attack map that is worked out only if it is read, and then once for the evaluation and the marks together.
#[derive(Default)]
pub(crate) struct LazyAttacks {
    map: AttackMap,
    /// The key of the position that the map describes.
    key: u64,
}

impl LazyAttacks {
    #[inline]
    pub(crate) fn of(&mut self, position: &Position) -> &AttackMap {
        if self.key != position.key() {
            self.key = position.key();
            self.map.survey(position);
        }
        &self.map
    }
}
