//! Step 3 by a function that a user of the library supplies.

use std::fmt;
use std::sync::Arc;

use super::{Mark, Me, Objective, Rule, Sink, Term, View};
use crate::chess::{Color, Move, Square};

/// A mark is kept within this, so that no sum of them can overflow.
const LARGEST: f64 = 10_000.0;

/// One legal move, and what the piece that would make it can see and has been told.
///
/// Squares are numbered from a1 = 0, b1 = 1 to h8 = 63. Pieces are their FEN letters, with White's in capitals.
/// What lies beyond the piece's perception radius looks empty.
#[derive(Clone, Copy)]
pub struct Prospect<'a> {
    view: &'a View<'a>,
    me: &'a Me,
    mv: Move,
}

impl Prospect<'_> {
    /// The piece that is marking.
    pub fn piece(&self) -> char {
        self.me.role.of(self.view.us()).char()
    }

    /// Where it stands.
    pub fn origin(&self) -> usize {
        self.me.square.to_usize()
    }

    /// Where it would land.
    pub fn target(&self) -> usize {
        self.me.landing(self.mv).to_usize()
    }

    /// The piece that it would capture.
    pub fn victim(&self) -> Option<char> {
        self.view.victim(self.me, self.mv).map(|role| role.of(!self.view.us()).char())
    }

    /// The piece that a pawn would become.
    pub fn promotion(&self) -> Option<char> {
        self.mv.promotion().map(|role| role.of(self.view.us()).char())
    }

    /// The piece on a square.
    pub fn piece_at(&self, square: usize) -> Option<char> {
        let square = *Square::ALL.get(square)?;
        let color = Color::ALL.into_iter().find(|&color| self.view.side(color).contains(square))?;
        Some(self.view.role_at(square).of(color).char())
    }

    /// Its own colour's strength on a square, less the enemy's.
    pub fn strength(&self, square: usize) -> f64 {
        Square::ALL.get(square).map_or(0.0, |&square| self.view.diff(square).natural())
    }

    /// How many enemies have told it that it is threatened.
    pub fn threats(&self) -> usize {
        self.me.inbox.threatened_by.count()
    }

    /// How many friends have told it that it is protected.
    pub fn protectors(&self) -> usize {
        self.me.inbox.protected_by.count()
    }
}

impl fmt::Debug for Prospect<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Prospect({} {})", self.piece(), self.mv.uci(false))
    }
}

#[derive(Clone)]
pub(crate) struct Custom(pub(crate) Arc<dyn Fn(&Prospect<'_>) -> f64 + Send + Sync>);

impl Custom {
    pub(super) const TERMS: [Term; 1] = [Term { name: "custom", objective: Objective::Control }];
}

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Custom")
    }
}

impl Rule for Custom {
    type Scene = ();

    fn scene(&self, _: &View<'_>) {}

    fn judge(&self, view: &View<'_>, (): &(), me: &Me, moves: &[Move], sink: &mut impl Sink) {
        for &mv in moves {
            sink.add(0, Mark::from_natural(self.0(&Prospect { view, me, mv }).clamp(-LARGEST, LARGEST)));
            sink.close();
        }
    }
}
