//! Which piece is which: a piece keeps its identity wherever the moves take it.

use std::fmt;

use super::{Move, Piece, Position, Square, role_name, role_named};

/// A piece, named for what and where it was in the game's first position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PieceId {
    pub(crate) born_as: Piece,
    pub(crate) home: Square,
}

/// Prints as `white-knight-g1`.
impl fmt::Display for PieceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-{}", self.born_as.color, role_name(self.born_as.role), self.home)
    }
}

impl PieceId {
    /// Reads a name as it is printed.
    pub(crate) fn parse(name: &str) -> Option<Self> {
        let (color, rest) = name.split_once('-')?;
        let (role, home) = rest.split_once('-')?;
        Some(Self { born_as: role_named(role)?.of(color.parse().ok()?), home: home.parse().ok()? })
            .filter(|id| id.to_string() == name)
    }
}

/// Who stands on each square.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Lineup([Option<PieceId>; 64]);

impl Lineup {
    /// The pieces of a game's first position, all at home.
    pub(crate) fn at_home(position: &Position) -> Self {
        Self(Square::ALL.map(|home| position.piece_at(home).map(|born_as| PieceId { born_as, home })))
    }

    /// The lineup once legal `moves` have been played.
    pub(crate) fn after(mut self, moves: impl IntoIterator<Item = Move>) -> Self {
        for mv in moves {
            let mover = self.0[mv.from().to_usize()].take();
            let met = self.0[mv.victim_square().to_usize()].take();
            if mv.is_castle() {
                self.0[mv.rook_landing().to_usize()] = met;
            }
            self.0[mv.landing().to_usize()] = mover;
        }
        self
    }

    pub(crate) fn at(&self, square: Square) -> Option<PieceId> {
        self.0[square.to_usize()]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Square, PieceId)> + '_ {
        Square::ALL.into_iter().filter_map(|square| Some((square, self.at(square)?)))
    }
}
