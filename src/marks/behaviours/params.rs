//! The `[behaviours.NAME]`, `[signals.NAME]` and `[trails.NAME]` tables.

use crate::error::{Result, excerpt, refuse};
use crate::marks::Objective;
use crate::params::{Entry, List, Source, choice, params};

const LONGEST_NAME: usize = 40;

params! {
    pub(crate) struct BehaviourParams {
        /// The roles that have it, or single pieces such as `white-knight-g1`. Empty means everyone.
        who: List;
        /// The moves that it applies to. Empty means all.
        when: Source;
        /// The term is `weight` times this. Empty means 1.
        amount: Source;
        /// In the units of the player's marks. 0 switches it off.
        weight: f64 = 1.0, -1000.0..=1000.0, step 0.1;
        /// The objective that it serves. A piece's weight for that objective multiplies the term.
        objective: Objective = Objective::Control;
    }
}

choice! {
    pub(crate) enum Audience {
        Friends = "friends",
        Enemies = "enemies",
        Everyone = "everyone",
    }
}

params! {
    pub(crate) struct SignalParams {
        /// The roles or pieces that send it. Empty means everyone.
        who: List;
        /// When a piece sends it. Empty means always.
        when: Source;
        /// Whom it goes to. A piece does not hear itself.
        to: Audience = Audience::Friends;
        /// How many king steps it carries. 7 is the whole board.
        range: i32 = 7, 0..=7, step 1;
    }
}

params! {
    pub(crate) struct TrailParams {
        /// The roles or pieces that lay it. Empty means everyone.
        who: List;
        /// When a piece lays it on its own square. Empty means always.
        when: Source;
        /// How much it lays. Empty means 1.
        amount: Source;
        /// The share that is lost with each move of either side.
        evaporation: f64 = 0.5, 0.0..=1.0, step 0.05;
    }
}

/// A name begins with a letter, and goes on with letters, digits and any of `signs`.
pub(crate) fn check_name(name: &str, signs: &str) -> Result<()> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || signs.contains(letter);
    if !name.starts_with(|letter: char| letter.is_ascii_alphabetic())
        || !name.chars().all(is_allowed)
        || name.len() > LONGEST_NAME
    {
        refuse!(
            "the name \"{}\" must begin with a letter, and have at most {LONGEST_NAME} of the letters a to z, digits and `{signs}`",
            excerpt(name)
        );
    }
    Ok(())
}

impl Entry for BehaviourParams {
    const KIND: &str = "behaviours";
    const MOST: usize = 64;

    fn check_name(name: &str) -> Result<()> {
        check_name(name, "_-")
    }
}

// An expression reads these two by name, where a hyphen would be a minus.

impl Entry for SignalParams {
    const KIND: &str = "signals";
    const MOST: usize = 8;

    fn check_name(name: &str) -> Result<()> {
        if ["king", "enemy_king"].contains(&name) {
            refuse!("a signal cannot be called `{name}`, since `distance.{name}` is already a fact");
        }
        check_name(name, "_")
    }
}

impl Entry for TrailParams {
    const KIND: &str = "trails";
    const MOST: usize = 8;

    fn check_name(name: &str) -> Result<()> {
        check_name(name, "_")
    }
}
