//! A move in sixteen bits.

use std::fmt;
use std::num::NonZeroU16;

use arrayvec::ArrayVec;
use shakmaty::CastlingSide;

use super::{Role, Square};

/// No placing of pieces, however unreachable, is known to have more than 271 legal moves.
pub(crate) const MOST_MOVES: usize = 288;

pub(crate) type MoveList = ArrayVec<Move, MOST_MOVES>;

/// Origin, target and kind. Castling is written as the king taking its rook, which is unambiguous in Chess960.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Move(NonZeroU16);

// No kind is zero, so that zero is free to mean "no move".
const PLAIN: u16 = 1;
const CASTLE: u16 = 2;
const EN_PASSANT: u16 = 3;
/// Plus 0 to 3, for knight to queen.
const PROMOTION: u16 = 4;

impl Move {
    #[inline(always)]
    fn pack(kind: u16, from: Square, to: Square) -> Self {
        Self(NonZeroU16::new(kind << 12 | (from as u16) << 6 | to as u16).expect("no kind is zero"))
    }

    #[inline(always)]
    pub(crate) fn plain(from: Square, to: Square) -> Self {
        Self::pack(PLAIN, from, to)
    }

    #[inline(always)]
    pub(crate) fn castle(king: Square, rook: Square) -> Self {
        Self::pack(CASTLE, king, rook)
    }

    #[inline(always)]
    pub(crate) fn en_passant(from: Square, to: Square) -> Self {
        Self::pack(EN_PASSANT, from, to)
    }

    #[inline(always)]
    pub(crate) fn promoting(from: Square, to: Square, role: Role) -> Self {
        Self::pack(PROMOTION + role as u16 - Role::Knight as u16, from, to)
    }

    /// Any bits give a well-formed move or none. Whether it is legal is for the position to say.
    #[inline(always)]
    pub(crate) fn from_bits(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).filter(|_| (PLAIN..PROMOTION + 4).contains(&(bits >> 12))).map(Self)
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u16 {
        self.0.get()
    }

    #[inline(always)]
    fn kind(self) -> u16 {
        self.bits() >> 12
    }

    #[inline(always)]
    pub(crate) fn from(self) -> Square {
        Square::new(u32::from(self.bits() >> 6 & 63))
    }

    /// The target square. For castling it is the rook's: see [`Move::landing`].
    #[inline(always)]
    pub(crate) fn to(self) -> Square {
        Square::new(u32::from(self.bits() & 63))
    }

    /// Where the moving piece ends up.
    #[inline(always)]
    pub(crate) fn landing(self) -> Square {
        if self.is_castle() {
            Square::from_coords(self.castling_side().king_to_file(), self.from().rank())
        } else {
            self.to()
        }
    }

    /// Where the rook of a castling move ends up.
    #[inline(always)]
    pub(crate) fn rook_landing(self) -> Square {
        Square::from_coords(self.castling_side().rook_to_file(), self.from().rank())
    }

    /// Where a captured piece would stand.
    #[inline(always)]
    pub(crate) fn victim_square(self) -> Square {
        if self.is_en_passant() { Square::from_coords(self.to().file(), self.from().rank()) } else { self.to() }
    }

    #[inline(always)]
    fn castling_side(self) -> CastlingSide {
        CastlingSide::from_king_side(self.to() > self.from())
    }

    #[inline(always)]
    pub(crate) fn is_plain(self) -> bool {
        self.kind() == PLAIN
    }

    #[inline(always)]
    pub(crate) fn is_castle(self) -> bool {
        self.kind() == CASTLE
    }

    #[inline(always)]
    pub(crate) fn is_en_passant(self) -> bool {
        self.kind() == EN_PASSANT
    }

    #[inline(always)]
    pub(crate) fn promotion(self) -> Option<Role> {
        (self.kind() >= PROMOTION)
            .then(|| [Role::Knight, Role::Bishop, Role::Rook, Role::Queen][usize::from(self.kind() & 3)])
    }

    #[cfg(test)]
    pub(crate) fn from_shakmaty(mv: shakmaty::Move) -> Option<Self> {
        match mv {
            shakmaty::Move::Normal { from, to, promotion: None, .. } => Some(Self::plain(from, to)),
            shakmaty::Move::Normal { from, to, promotion: Some(role), .. } => Some(Self::promoting(from, to, role)),
            shakmaty::Move::EnPassant { from, to } => Some(Self::en_passant(from, to)),
            shakmaty::Move::Castle { king, rook } => Some(Self::castle(king, rook)),
            shakmaty::Move::Put { .. } => None,
        }
    }

    /// The move in UCI notation, in which Chess960 castles by taking the rook.
    pub(crate) fn uci(self, chess960: bool) -> String {
        let to = if chess960 { self.to() } else { self.landing() };
        let mut text = format!("{}{to}", self.from());
        text.extend(self.promotion().map(Role::char));
        text
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.uci(true))
    }
}
