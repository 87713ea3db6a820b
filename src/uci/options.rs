//! The options that a GUI can set.

use crate::config::Player;
use crate::error::{Result, excerpt, nearest, refuse};
use crate::params::{self, Field, Kind, Parameter};

/// Options that are a player's parameter under the name that GUIs expect.
const ALIASES: [(&str, &str); 2] = [("Hash", "search.hash"), ("Move Overhead", "time.overhead")];

pub(super) struct Options {
    pub(super) player: Player,
}

impl Options {
    pub(super) fn new(player: Player, _spec: &str) -> Self {
        Self { player }
    }

    /// The `option` lines.
    pub(super) fn declarations(&self) -> Vec<String> {
        let parameters = self.player.params().parameters();
        ALIASES.iter().filter_map(|(name, key)| Some(declare(name, params::find(&parameters, key).ok()?))).collect()
    }

    pub(super) fn set(&mut self, name: &str, value: &str) -> Result<()> {
        match ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name)) {
            Some((_, key)) => self.player.set(key, value),
            None => refuse!(
                "there is no option \"{}\"; the nearest is {}",
                excerpt(name),
                nearest(name, ALIASES.map(|(alias, _)| alias)).unwrap_or_default()
            ),
        }
    }
}

fn declare(name: &str, parameter: &Parameter) -> String {
    let value = &parameter.value;
    let details = match (parameter.kind, parameter.declared.range) {
        (Kind::Switch, _) => format!("check default {value}"),
        (Kind::Integer, Some((min, max))) => format!("spin default {value} min {min} max {max}"),
        (Kind::Choice(words), _) => format!("combo default {value} var {}", words.join(" var ")),
        _ if value.to_string().is_empty() => "string default <empty>".to_owned(),
        _ => format!("string default {value}"),
    };
    format!("option name {name} type {details}")
}
