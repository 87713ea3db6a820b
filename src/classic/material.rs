//! The classroom evaluation: count the pieces.

use super::{score_in_pawns, total};
use crate::chess::{Color, Position, Role, Score, role_name};
use crate::params::params;

params! {
    pub(crate) struct Values {
        /// A pawn's value.
        pawn: f64 = 1.0, 0.0..=100.0, step 0.1;
        /// A knight's value.
        knight: f64 = 3.0, 0.0..=100.0, step 0.2;
        /// A bishop's value.
        bishop: f64 = 3.0, 0.0..=100.0, step 0.2;
        /// A rook's value.
        rook: f64 = 5.0, 0.0..=100.0, step 0.3;
        /// A queen's value.
        queen: f64 = 9.0, 0.0..=100.0, step 0.5;
    }
}

/// How many more of a role `us` has than the other side.
pub(super) fn lead(position: &Position, us: Color, role: Role) -> f64 {
    position.pieces(us, role).count() as f64 - position.pieces(!us, role).count() as f64
}

impl Values {
    pub(super) fn terms(&self, position: &Position, us: Color) -> [(&'static str, f64); 5] {
        [
            (Role::Pawn, self.pawn),
            (Role::Knight, self.knight),
            (Role::Bishop, self.bishop),
            (Role::Rook, self.rook),
            (Role::Queen, self.queen),
        ]
        .map(|(role, value)| (role_name(role), value * lead(position, us, role)))
    }

    pub(super) fn score(&self, position: &Position) -> Score {
        score_in_pawns(total(&self.terms(position, position.turn())))
    }
}
