//! A game: a first position and the moves since, with the rules that need that history.

use shakmaty::CastlingMode;

use super::{Color, Lineup, Move, Position, Variant};
use crate::params::choice;

/// A game of chess: its first position and every move since.
///
/// ```
/// let mut game = marchant::Game::new();
/// for mv in ["f3", "e5", "g2g4", "Qh4#"] {
///     game.play(mv)?;
/// }
/// assert_eq!(game.result(), Some("0-1"));
/// # Ok::<(), marchant::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Game {
    /// One more than `moves`: the first position, then the one after each move.
    positions: Vec<Position>,
    moves: Vec<Move>,
    chess960: bool,
}

choice! {
    /// How the rules end a game.
    pub(crate) enum Ending {
        Checkmate = "checkmate",
        Stalemate = "stalemate",
        InsufficientMaterial = "insufficient material",
        FiftyMoves = "fifty-move rule",
        Repetition = "threefold repetition",
    }
}

choice! {
    pub(crate) enum Outcome {
        WhiteWins = "1-0",
        BlackWins = "0-1",
        Draw = "1/2-1/2",
    }
}

impl Outcome {
    pub(crate) fn won_by(color: Color) -> Self {
        color.fold_wb(Self::WhiteWins, Self::BlackWins)
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new()
    }
}

impl Game {
    /// A game at the standard starting position.
    pub fn new() -> Self {
        Self::starting_at(Position::default())
    }

    /// It is a game of Chess960 if the castling rights allow nothing else.
    pub(crate) fn starting_at(position: Position) -> Self {
        let chess960 = CastlingMode::detect(&position.setup()).is_chess960();
        Self { positions: vec![position], moves: Vec::new(), chess960 }
    }

    pub(crate) fn is_chess960(&self) -> bool {
        self.chess960
    }

    pub(crate) fn variant(&self) -> Variant {
        self.start().variant()
    }

    /// Chooses Chess960's notation for castling, which a position that needs it keeps anyway.
    pub(crate) fn in_chess960(self, chess960: bool) -> Self {
        Self { chess960: self.chess960 || chess960, ..self }
    }

    pub(crate) fn start(&self) -> &Position {
        &self.positions[0]
    }

    pub(crate) fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The first position, and then the one after each move.
    pub(crate) fn positions(&self) -> &[Position] {
        &self.positions
    }

    pub(crate) fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub(crate) fn lineup(&self) -> Lineup {
        Lineup::at_home(self.start()).after(self.moves.iter().copied())
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn push(&mut self, mv: Move) {
        debug_assert!(self.position().is_legal(mv));
        self.positions.push(self.position().after(mv));
        self.moves.push(mv);
    }

    /// Takes moves back until only `plies` are left.
    pub(crate) fn truncate(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.positions.truncate(self.moves.len() + 1);
    }

    /// Why the game is over, if it is. Draws that a player could claim count, and mate outranks them.
    pub(crate) fn ending(&self) -> Option<Ending> {
        let position = self.position();
        let recent = self.positions.iter().rev().take(usize::from(position.halfmoves()) + 1);
        if !position.has_legal_move() {
            Some(if position.in_check() { Ending::Checkmate } else { Ending::Stalemate })
        } else if position.is_dead() {
            Some(Ending::InsufficientMaterial)
        } else if position.halfmoves() >= 100 {
            Some(Ending::FiftyMoves)
        } else if recent.filter(|earlier| earlier.key() == position.key()).count() >= 3 {
            Some(Ending::Repetition)
        } else {
            None
        }
    }

    pub(crate) fn outcome_of(&self, ending: Ending) -> Outcome {
        if ending == Ending::Checkmate { Outcome::won_by(!self.position().turn()) } else { Outcome::Draw }
    }

    /// `1-0`, `0-1` or `1/2-1/2` once the game is over. Repetition and the fifty-move rule end it unclaimed.
    pub fn result(&self) -> Option<&'static str> {
        self.ending().map(|ending| self.outcome_of(ending).word())
    }

    /// As much of a legal `line` as could be played before the game ended. A draw that could be
    /// claimed right now does not count, since the side to move has been asked to play on.
    pub(crate) fn playable<'a>(&self, line: &'a [Move]) -> &'a [Move] {
        let first_that_matters = self.moves.len().saturating_sub(usize::from(self.position().halfmoves()));
        let mut game = Self {
            positions: self.positions[first_that_matters..].to_vec(),
            moves: self.moves[first_that_matters..].to_vec(),
            chess960: self.chess960,
        };
        let last = line.iter().position(|&mv| {
            game.push(mv);
            game.ending().is_some()
        });
        last.map_or(line, |last| &line[..=last])
    }
}
