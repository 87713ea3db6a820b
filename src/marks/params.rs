//! The `[marks]` table.

use std::path::PathBuf;

use super::individuals::Individual;
use super::learned::TermScales;
use super::{Objective, RuleName};
use crate::chess::Role;
use crate::params::{Condition, Named, chosen, has_any, is, is_any, is_none_of, is_not, is_on, params, reads};

fn by(rule: RuleName) -> Condition {
    is("marks.rule", rule)
}

/// MARCH reads it, and so do these facts, which a rule in Rust may read too.
fn by_march_or(facts: &'static [&'static str]) -> Condition {
    reads(facts).or(is_none_of("marks.rule", RuleName::BUILT_IN)).or(by(RuleName::MARCH))
}

const WORTHS: &[&str] =
    &["strength", "value", "cheapest_threat", "captures", "exchange", "attacks", "protects", "material"];

/// The controls have no objectives, and neither has a rule in Rust.
fn has_objectives() -> Condition {
    has_any("behaviours.").or(is_any("marks.rule", [RuleName::MARCH, RuleName::LEARNED, RuleName::NETWORK]))
}

/// The marks are turned into probabilities, to select by or to mix with the history.
fn reads_odds() -> Condition {
    is_not("search.algorithm", "top-mark").and(is("select.method", "probability").or(is_on("select.order")))
}

params! {
    pub(crate) struct MarksParams {
        /// How pieces mark their moves: by the `network`, by the `learned` terms, or by `march`. `captures-first` and `shuffled` are controls that know little or nothing, and `none` leaves it all to the behaviours.
        rule: RuleName = RuleName::NETWORK;
        /// A file of weights for the learned rule. Empty means the built-in ones.
        weights: Option<PathBuf> = None, when chosen("marks.rule", RuleName::LEARNED, RuleName::NETWORK);
        /// A file with a network for the pieces alone. Empty means God's, or if that is of another kind, the built-in one.
        network: Option<PathBuf> = None, when chosen("marks.rule", RuleName::NETWORK, RuleName::LEARNED);
        /// The strength that a piece adds to each square that it attacks. Of the built-in rules, only MARCH reads strengths.
        threat: f64 = 1.0, 0.0..=100.0, step 0.25, when by_march_or(&["strength"]);
        /// MARCH: how many times its value a captured piece is worth.
        capture_factor: f64 = 2.0, 0.0..=10.0, step 0.25, when by(RuleName::MARCH);
        /// MARCH: what an attack on the enemy king is worth. A large value makes every check the top move.
        check: f64 = 0.0, 0.0..=1000.0, step 0.5, when by_march_or(&["attacks"]);
        /// MARCH: the difference in marks that makes a move e times as likely to be best.
        temperature: f64 = 8.0, 0.1..=100.0, step 0.5, when by(RuleName::MARCH).and(reads_odds());
        values: Values, when by_march_or(WORTHS);
        terms: TermScales, when chosen("marks.rule", RuleName::LEARNED, RuleName::NETWORK);
        pawn: RoleParams;
        knight: RoleParams;
        bishop: RoleParams;
        rook: RoleParams;
        queen: RoleParams;
        king: RoleParams;
        pieces: Named<Individual>;
    }
}

params! {
    pub(crate) struct Values {
        /// A pawn's value, in strengths, in MARCH marks and in the facts that behaviours read.
        pawn: f64 = 1.0, 0.0..=100.0, step 0.25;
        /// A knight's value.
        knight: f64 = 3.0, 0.0..=100.0, step 0.25;
        /// A bishop's value.
        bishop: f64 = 3.0, 0.0..=100.0, step 0.25;
        /// A rook's value.
        rook: f64 = 4.0, 0.0..=100.0, step 0.25;
        /// A queen's value.
        queen: f64 = 10.0, 0.0..=100.0, step 0.5;
        /// The king's value. 1000 stands for the paper's "infinite", so the king moves only when it must.
        king: f64 = 1000.0, 0.0..=10000.0, step 1.0;
    }
}

params! {
    pub(crate) struct RoleParams {
        /// The weight of staying safe.
        survive: f64 = 1.0, 0.0..=10.0, step 0.1, when has_objectives();
        /// The weight of capturing.
        capture: f64 = 1.0, 0.0..=10.0, step 0.1, when has_objectives();
        /// The weight of attacking enemies.
        attack: f64 = 1.0, 0.0..=10.0, step 0.1, when has_objectives();
        /// The weight of protecting friends.
        protect: f64 = 1.0, 0.0..=10.0, step 0.1, when has_objectives();
        /// The weight of holding good squares.
        control: f64 = 1.0, 0.0..=10.0, step 0.1, when has_objectives();
        /// How many squares away the piece can see when it marks. 7 is the whole board.
        radius: i32 = 7, 0..=7;
    }
}

impl MarksParams {
    pub(crate) fn of_role(&self, role: Role) -> &RoleParams {
        match role {
            Role::Pawn => &self.pawn,
            Role::Knight => &self.knight,
            Role::Bishop => &self.bishop,
            Role::Rook => &self.rook,
            Role::Queen => &self.queen,
            Role::King => &self.king,
        }
    }
}

impl Values {
    pub(crate) fn of(&self, role: Role) -> f64 {
        match role {
            Role::Pawn => self.pawn,
            Role::Knight => self.knight,
            Role::Bishop => self.bishop,
            Role::Rook => self.rook,
            Role::Queen => self.queen,
            Role::King => self.king,
        }
    }
}

impl RoleParams {
    pub(crate) fn weight(&self, objective: Objective) -> f64 {
        match objective {
            Objective::Survive => self.survive,
            Objective::Capture => self.capture,
            Objective::Attack => self.attack,
            Objective::Protect => self.protect,
            Objective::Control => self.control,
        }
    }
}
