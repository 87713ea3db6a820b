//! A labelled position made small, as the trainers hold it.

use crate::chess::{Move, Outcome, Packed};
use crate::formats::training::LabelledPosition;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Sample {
    pub(crate) position: Packed,
    pub(crate) last_move: Option<Move>,
    pub(crate) best: Option<Move>,
    /// In centipawns, for White.
    pub(crate) score: Option<i16>,
    pub(crate) outcome: Option<Outcome>,
}

impl Sample {
    /// `None` for a position with more than 32 pieces.
    pub(crate) fn new(labelled: &LabelledPosition<'_>) -> Option<Self> {
        let LabelledPosition { position, game, best, score, outcome } = *labelled;
        let last_move = game.and_then(|(game, ply)| game.moves()[..ply].last().copied());
        let score = score.map(|score| position.turn().fold_wb(score, -score).raw() as i16);
        Some(Self { position: Packed::new(position)?, last_move, best, score, outcome })
    }

    pub(crate) fn is_scored(&self) -> bool {
        self.score.is_some() || self.outcome.is_some()
    }
}
