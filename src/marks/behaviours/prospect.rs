//! One piece and one of its moves, as a behaviour or a rule in Rust is shown them.

use std::fmt;

use super::facts::Lexicon;
use super::signals::Heard;
use crate::chess::{Bitboard, Color, Move, Position, Role, Square};
use crate::error::{Error, Result};
use crate::marks::{Identity, Mark, Me, Objective, Surroundings, View};

/// All that a piece knows of itself. The built-in rules need only its [`Me`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Agent {
    pub(in crate::marks) me: Me,
    pub(in crate::marks) color: Color,
    pub(in crate::marks) identity: Identity,
    pub(in crate::marks) heard: Heard,
    pub(crate) sight: Bitboard,
    pub(in crate::marks) objectives: [Mark; Objective::ALL.len()],
}

/// One legal move, and what the piece that would make it can see and has been told.
///
/// Squares are numbered from a1 = 0, b1 = 1 to h8 = 63. Pieces are their FEN letters, with White's in capitals.
/// What lies beyond the piece's perception radius looks empty.
#[derive(Clone, Copy)]
pub struct Prospect<'a> {
    pub(super) all: &'a Surroundings<'a>,
    pub(super) lexicon: &'a Lexicon,
    pub(super) agent: &'a Agent,
    /// A piece that is asked about no move is shown as staying where it is.
    pub(super) mv: Move,
    pub(super) landing: Square,
    /// The lanes that hold this piece's prospects.
    pub(super) fellows: u64,
}

impl Prospect<'_> {
    /// The piece that is marking.
    pub fn piece(&self) -> char {
        self.agent.me.role.of(self.view().us()).char()
    }

    /// Where it stands.
    pub fn origin(&self) -> usize {
        self.agent.me.square.to_usize()
    }

    /// Where it would land.
    pub fn target(&self) -> usize {
        self.landing.to_usize()
    }

    /// The piece that it would capture.
    pub fn victim(&self) -> Option<char> {
        self.view().victim(&self.agent.me, self.mv).map(|role| role.of(!self.view().us()).char())
    }

    /// The piece that a pawn would become.
    pub fn promotion(&self) -> Option<char> {
        self.mv.promotion().map(|role| role.of(self.view().us()).char())
    }

    /// The piece on a square.
    pub fn piece_at(&self, square: usize) -> Option<char> {
        let square = *Square::ALL.get(square)?;
        let color = Color::ALL.into_iter().find(|&color| self.view().side(color).contains(square))?;
        Some(self.view().role_at(square).of(color).char())
    }

    /// Its own colour's strength on a square, less the enemy's.
    pub fn strength(&self, square: usize) -> f64 {
        Square::ALL.get(square).map_or(0.0, |&square| self.view().diff(square).natural())
    }

    /// How many enemies have told it that it is threatened.
    pub fn threats(&self) -> usize {
        self.agent.me.inbox.threatened_by.count()
    }

    /// How many friends have told it that it is protected.
    pub fn protectors(&self) -> usize {
        self.agent.me.inbox.protected_by.count()
    }

    /// Any fact that a behaviour in a file can read, such as `to.rank` or `heard.help`. A truth is 1 or 0.
    /// `marchant config facts` lists them, and the error for an unknown one names the nearest.
    pub fn fact(&self, name: &str) -> Result<f64> {
        Ok(self.lexicon.fact(name).map_err(Error::Input)?.of(self).natural())
    }

    #[inline(always)]
    pub(super) fn view(&self) -> View<'_> {
        View::of(self.agent.color, self.all, self.agent.sight)
    }

    #[inline(always)]
    pub(super) fn position(&self) -> &Position {
        self.all.position
    }

    #[inline(always)]
    pub(super) fn value(&self, role: Role) -> Mark {
        *self.lexicon.values.get(role)
    }
}

impl fmt::Debug for Prospect<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Prospect({} {})", self.piece(), self.mv.uci(false))
    }
}
