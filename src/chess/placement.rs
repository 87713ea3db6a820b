//! Where the pieces stand, apart from the rest of a position.

use super::{Bitboard, ByRole, Color, Piece, Role, Square};

/// Any pieces at all, or none. Whatever keeps a sum over the pieces keeps one of these beside it, and then needs no
/// cases for the kinds of move: it looks at the squares that differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Placement {
    pub(super) by_role: ByRole<Bitboard>,
    pub(super) occupied: Bitboard,
    pub(super) black: Bitboard,
    pub(super) roles: [Option<Role>; 64],
}

impl Default for Placement {
    fn default() -> Self {
        Self { by_role: ByRole::default(), occupied: Bitboard::EMPTY, black: Bitboard::EMPTY, roles: [None; 64] }
    }
}

impl Placement {
    #[inline(always)]
    pub(crate) fn occupied(&self) -> Bitboard {
        self.occupied
    }

    #[inline(always)]
    pub(crate) fn role(&self, role: Role) -> Bitboard {
        *self.by_role.get(role)
    }

    #[inline(always)]
    pub(crate) fn piece_at(&self, square: Square) -> Option<Piece> {
        self.roles[square.to_usize()].map(|role| role.of(Color::from_black(self.black.contains(square))))
    }

    /// Twice the [`role_index`](super::role_index) of the piece on an occupied square, and one more if it is black.
    #[inline(always)]
    pub(crate) fn kind_at(&self, square: Square) -> usize {
        let role = self.roles[square.to_usize()].map_or(0, |role| role as usize);
        (2 * role + usize::from(self.black.contains(square))).wrapping_sub(2) % 16
    }

    /// The squares on which the two do not have the same.
    #[inline(always)]
    pub(crate) fn differences(&self, other: &Self) -> Bitboard {
        let by_role = self.by_role.zip(other.by_role).into_iter();
        by_role.fold(self.black ^ other.black, |squares, (ours, theirs)| squares | (ours ^ theirs))
    }

    /// Puts a piece on an empty square.
    pub(crate) fn put(&mut self, square: Square, piece: Piece) {
        self.by_role.get_mut(piece.role).add(square);
        self.occupied.add(square);
        self.black.set(square, piece.color.is_black());
        self.roles[square.to_usize()] = Some(piece.role);
    }
}
