//! The classroom evaluation: count the pieces.

use super::{score_in_pawns, total};
use crate::chess::{Color, Position, Role, Score, role_name};
use crate::params::params;

params! {
    pub(crate) struct Values {
        /// A pawn's value, in tenths of a pawn.
        pawn: i32 = 10, 0..=1000, step 1;
        /// A knight's value.
        knight: i32 = 30, 0..=1000, step 2;
        /// A bishop's value.
        bishop: i32 = 30, 0..=1000, step 2;
        /// A rook's value.
        rook: i32 = 50, 0..=1000, step 3;
        /// A queen's value.
        queen: i32 = 90, 0..=1000, step 5;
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
        .map(|(role, value)| (role_name(role), f64::from(value) * lead(position, us, role)))
    }

    pub(super) fn score(&self, position: &Position) -> Score {
        score_in_pawns(total(&self.terms(position, position.turn())) / 10.0)
    }
}
