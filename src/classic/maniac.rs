//! The Los Alamos program of 1956, which ran on MANIAC I. It scored material and mobility, by weights that our sources do not give.

use super::material::lead;
use super::tree::moves_of;
use super::{score_in_pawns, total};
use crate::chess::{Color, Position, Role, Score};
use crate::params::params;

params! {
    pub(crate) struct Weights {
        /// A pawn's value.
        pawn: f64 = 1.0, 0.0..=100.0, step 0.1;
        /// A knight's value.
        knight: f64 = 3.0, 0.0..=100.0, step 0.2;
        /// A rook's value.
        rook: f64 = 5.0, 0.0..=100.0, step 0.3;
        /// A queen's value.
        queen: f64 = 9.0, 0.0..=100.0, step 0.5;
        /// What each legal move is worth.
        mobility: f64 = 0.1, 0.0..=10.0, step 0.02;
    }
}

impl Weights {
    pub(super) fn terms(&self, position: &Position, us: Color) -> [(&'static str, f64); 2] {
        let values =
            [(Role::Pawn, self.pawn), (Role::Knight, self.knight), (Role::Rook, self.rook), (Role::Queen, self.queen)];
        let [ours, theirs] = [us, !us].map(|color| moves_of(position, color).len() as f64);
        [
            ("material", values.iter().map(|&(role, value)| value * lead(position, us, role)).sum()),
            ("mobility", self.mobility * (ours - theirs)),
        ]
    }

    pub(super) fn score(&self, position: &Position) -> Score {
        score_in_pawns(total(&self.terms(position, position.turn())))
    }
}
