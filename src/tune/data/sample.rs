//! A labelled position made small, as the trainers hold it.

use crate::chess::{Move, Outcome, Packed, Position};
use crate::formats::training::LabelledPosition;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Sample {
    pub(crate) position: Packed,
    pub(crate) last_move: Option<Move>,
    pub(crate) best: Option<Move>,
    /// In centipawns, for White.
    pub(crate) score: Option<i16>,
    pub(crate) outcome: Option<Outcome>,
    /// The number, from 1, under which the trainer keeps how the position came about. 0 if it does not.
    pub(crate) past: u32,
}

impl Sample {
    /// `None` for a position with more than 32 pieces.
    pub(crate) fn new(labelled: &LabelledPosition<'_>) -> Option<Self> {
        let LabelledPosition { position, game, best, score, outcome } = *labelled;
        let last_move = game.and_then(|(game, ply)| game.moves()[..ply].last().copied());
        let score = score.map(|score| position.turn().fold_wb(score, -score).raw() as i16);
        Some(Self { position: Packed::new(position)?, last_move, best, score, outcome, past: 0 })
    }

    /// A position by itself. The score is White's.
    pub(crate) fn bare(position: &Position, best: Option<Move>, score: Option<i16>) -> Option<Self> {
        Some(Self { position: Packed::new(position)?, last_move: None, best, score, outcome: None, past: 0 })
    }

    pub(crate) fn is_scored(&self) -> bool {
        self.score.is_some() || self.outcome.is_some()
    }
}
