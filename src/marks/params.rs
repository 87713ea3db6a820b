//! The `[marks]` table.

use std::path::PathBuf;

use super::Objective;
use super::learned::TermScales;
use crate::chess::Role;
use crate::params::{Condition, choice, chosen, is, is_not, is_on, params};

choice! {
    pub(crate) enum RuleName {
        March = "march",
        Learned = "learned",
        Network = "network",
        CapturesFirst = "captures-first",
        Shuffled = "shuffled",
    }
}

fn by(rule: RuleName) -> Condition {
    is("marks.rule", rule)
}

/// The controls have no objectives.
fn has_objectives() -> Condition {
    is_not("marks.rule", RuleName::CapturesFirst).and(is_not("marks.rule", RuleName::Shuffled))
}

/// The marks are turned into probabilities, to select by or to mix with the history.
fn reads_odds() -> Condition {
    is_not("search.algorithm", "top-mark").and(is("select.method", "probability").or(is_on("select.order")))
}

params! {
    pub(crate) struct MarksParams {
        /// How pieces mark their moves. `captures-first` and `shuffled` are controls that know little or nothing.
        rule: RuleName = RuleName::Learned;
        /// A file of weights for the learned rule. Empty means the built-in ones.
        weights: Option<PathBuf> = None, when chosen("marks.rule", RuleName::Learned, RuleName::Network);
        /// A file with a marks network. Empty means the built-in one.
        network: Option<PathBuf> = None, when chosen("marks.rule", RuleName::Network, RuleName::Learned);
        /// The strength that a piece adds to each square that it attacks. Of the built-in rules, only MARCH reads strengths.
        threat: f64 = 1.0, 0.0..=100.0, step 0.25, when by(RuleName::March);
        /// MARCH: how many times its value a captured piece is worth.
        capture_factor: f64 = 2.0, 0.0..=10.0, step 0.25, when by(RuleName::March);
        /// MARCH: what an attack on the enemy king is worth. A large value makes every check the top move.
        check: f64 = 0.0, 0.0..=1000.0, step 0.5, when by(RuleName::March);
        /// MARCH: the difference in marks that makes a move e times as likely to be best.
        temperature: f64 = 8.0, 0.1..=100.0, step 0.5, when by(RuleName::March).and(reads_odds());
        values: Values, when by(RuleName::March);
        terms: TermScales, when chosen("marks.rule", RuleName::Learned, RuleName::Network);
        pawn: RoleParams;
        knight: RoleParams;
        bishop: RoleParams;
        rook: RoleParams;
        queen: RoleParams;
        king: RoleParams;
    }
}

params! {
    pub(crate) struct Values {
        /// A pawn's value, in strengths and in MARCH marks.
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
