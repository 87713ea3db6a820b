//! The options that a GUI can set.

use std::path::Path;

use super::speaker::Speaker;
use super::strength::Strength;
use crate::config::Player;
use crate::error::{Result, excerpt, nearest, refuse};
use crate::params::{self, Field, Kind, Parameter, Value, params};

/// A player's parameters under the names that GUIs expect.
const PLAYER_OPTIONS: [(&str, &str); 9] = [
    ("Threads", "search.threads"),
    ("Hash", "search.hash"),
    ("Move Overhead", "time.overhead_ms"),
    ("EvalFile", "eval.network"),
    ("SyzygyPath", "knowledge.syzygy"),
    ("SyzygyProbeLimit", "knowledge.syzygy_pieces"),
    ("BookFile", "knowledge.book"),
    ("BookMoves", "knowledge.book_moves"),
    ("Variety", "search.variety"),
];

const SESSION_OPTIONS: [(&str, &str); 9] = [
    ("Skill Level", "skill"),
    ("UCI_LimitStrength", "limit_strength"),
    ("UCI_Elo", "elo"),
    ("Ponder", "ponder"),
    ("MultiPV", "multipv"),
    ("UCI_Chess960", "chess960"),
    ("UCI_AnalyseMode", "analyse_mode"),
    ("UCI_ShowWDL", "show_wdl"),
    ("Seed", "seed"),
];

pub(super) const CLEAR_HASH: &str = "Clear Hash";
const PLAYER: &str = "Player";
const LOG_FILE: &str = "Debug Log File";

params! {
    /// What concerns the dialogue, and not how the colony plays.
    pub(super) struct Settings {
        /// 1 to 10 play as `level-1` to `level-10`, and 0 as 1. Above 10 the `Player` plays at full strength.
        skill: i32 = 20, 0..=20;
        /// Play at `elo`, whatever `skill` is.
        limit_strength: bool = false;
        /// The rating to play at.
        elo: i32 = 1500, 500..=3600;
        /// Tells a GUI that the engine can ponder.
        ponder: bool = false;
        /// How many of the best moves get a line.
        multipv: i32 = 1, 1..=256;
        /// Write castling as the king taking its rook.
        chess960: bool = false;
        /// The GUI is analysing, so no move comes from the book.
        analyse_mode: bool = false;
        /// Add the chances of a win, a draw and a loss to each score.
        show_wdl: bool = false;
        /// Decides book moves and `Variety`. 0 takes a new seed from the clock for each game.
        seed: i32 = 0, 0..=2147483647;
    }
}

impl Settings {
    fn strength(&self) -> Strength {
        if self.limit_strength { Strength::of_elo(self.elo) } else { Strength::of_skill(self.skill) }
    }
}

#[derive(Clone)]
pub(super) struct Options {
    pub(super) player: Player,
    pub(super) settings: Settings,
    /// Who plays when `Player` is empty.
    first_player: Player,
    /// Who `Player` names, and plays unless the strength is limited to a level.
    chosen_player: Player,
    /// The parameters that options have set. They outlast a change of `Player`, since GUIs send options in any order.
    overrides: Vec<(String, Value)>,
    declares_tunables: bool,
}

impl Options {
    pub(super) fn new(player: Player, declares_tunables: bool) -> Self {
        Self {
            first_player: player.clone(),
            chosen_player: player.clone(),
            player,
            settings: Settings::default(),
            overrides: Vec::new(),
            declares_tunables,
        }
    }

    /// The `option` lines.
    pub(super) fn declarations(&self) -> Vec<String> {
        let (of_player, of_session) = (self.first_player.params().parameters(), Settings::default().parameters());
        let named = |names: &[(&str, &str)], known: &[Parameter]| -> Vec<String> {
            names.iter().filter_map(|(name, key)| Some(declare(name, params::find(known, key).ok()?))).collect()
        };
        let mut lines = [named(&PLAYER_OPTIONS, &of_player), named(&SESSION_OPTIONS, &of_session)].concat();
        lines.push(format!("option name {CLEAR_HASH} type button"));
        // The default is not spelled `default`, which python-chess would take for the keyword.
        lines.extend([PLAYER, LOG_FILE].map(|name| format!("option name {name} type string default <empty>")));
        let tunables = of_player.iter().filter(|Parameter { declared, kind, .. }| {
            let is_of_a_program = !declared.key.contains('.') && *kind != Kind::Path;
            is_of_a_program || self.declares_tunables && declared.step.is_some()
        });
        lines.extend(tunables.map(|parameter| declare(&parameter.declared.key, parameter)));
        lines
    }

    /// Any parameter's key is an option too, declared or not.
    pub(super) fn set(&mut self, name: &str, value: &str, speaker: &Speaker) -> Result<()> {
        let value = if value == "<empty>" {
            ""
        } else {
            value.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(value)
        };
        let key_in = |names: &[(&str, &'static str)]| {
            names.iter().find(|(option, _)| option.eq_ignore_ascii_case(name)).map(|(_, key)| *key)
        };
        let assignment = |parameter: &Parameter| -> Result<_> {
            Ok((parameter.declared.key.clone(), parameter.parse(value).map_err(|cause| cause.at(name))?))
        };
        if name.eq_ignore_ascii_case(LOG_FILE) {
            speaker.record_to((!value.is_empty()).then(|| Path::new(value)))
        } else if name.eq_ignore_ascii_case(PLAYER) {
            self.chosen_player = if value.is_empty() { self.first_player.clone() } else { Player::load(value)? };
            self.seat_player()
        } else if let Some(key) = key_in(&SESSION_OPTIONS) {
            let assignment = assignment(params::find(&self.settings.parameters(), key)?)?;
            let strength = self.settings.strength();
            self.settings.assign(&[assignment]);
            if strength == self.settings.strength() { Ok(()) } else { self.seat_player() }
        } else if key_in(&PLAYER_OPTIONS).is_some()
            || name.contains('.')
            || self.player.value_of(&self.key_spelled(name)).is_some()
        {
            let key = key_in(&PLAYER_OPTIONS).map_or_else(|| self.key_spelled(name), str::to_owned);
            let (key, mut value) = assignment(&self.player.params().find(&key)?)?;
            if key.ends_with(".network") {
                value = Value::Text(locate_network(&value.to_string())?);
            }
            self.override_parameter(key, value)
        } else {
            let names = PLAYER_OPTIONS
                .iter()
                .chain(&SESSION_OPTIONS)
                .map(|(name, _)| *name)
                .chain([CLEAR_HASH, PLAYER, LOG_FILE]);
            refuse!(
                "there is no option \"{}\"; the nearest is {}",
                excerpt(name),
                nearest(name, names).unwrap_or_default()
            )
        }
    }

    /// The name of an option has no case, but that of a behaviour has.
    fn key_spelled(&self, name: &str) -> String {
        let mut keys = self.chosen_player.params().parameters().into_iter().map(|parameter| parameter.declared.key);
        keys.find(|key| key.eq_ignore_ascii_case(name)).unwrap_or_else(|| name.to_ascii_lowercase())
    }

    fn seat_player(&mut self) -> Result<()> {
        let strength = self.settings.strength();
        let level =
            if let Strength::Level(level) = strength { Some(Player::load(&format!("level-{level}"))?) } else { None };
        let base = level.as_ref().unwrap_or(&self.chosen_player);
        // A GUI sends every option, wanted or not. Its defaults must not undo what makes a level.
        let is_wanted = |(key, value): &&(String, Value)| {
            let is_default = level.is_some() && self.first_player.value_of(key).as_ref() == Some(value);
            !is_default && base.params().check_table(key, &self.overrides).is_ok()
        };
        let mut player = base.with(&self.overrides.iter().filter(is_wanted).cloned().collect::<Vec<_>>())?;
        if let Strength::Nodes(nodes) = strength {
            let own = Some(i64::from(player.params().search.max_nodes)).filter(|&own| own > 0);
            player.set("search.max_nodes", own.map_or(nodes, |own| own.min(nodes)))?;
        }
        self.player = player;
        Ok(())
    }

    fn override_parameter(&mut self, key: String, value: Value) -> Result<()> {
        self.overrides.retain(|(earlier, _)| *earlier != key);
        self.overrides.push((key.clone(), value.clone()));
        self.chosen_player.params().check_table(&key, &self.overrides)?;
        if self.settings.strength() != Strength::Full {
            return self.seat_player();
        }
        // Seating it afresh would open its book and tables again.
        self.player = self.player.with(&[(key, value)])?;
        Ok(())
    }
}

/// A GUI may start an engine in any folder, so a network is looked for beside the program too.
fn locate_network(name: &str) -> Result<String> {
    if name.is_empty() || Path::new(name).is_absolute() || Path::new(name).exists() {
        return Ok(name.to_owned());
    }
    let [here, beside] = [std::env::current_dir(), std::env::current_exe().map(|own| own.with_file_name(""))]
        .map(|folder| folder.unwrap_or_default().join(name).display().to_string());
    if !Path::new(&beside).exists() {
        refuse!("cannot read the network: there is no {here}, and no {beside} beside the program");
    }
    Ok(beside)
}

fn declare(name: &str, parameter: &Parameter) -> String {
    let value = &parameter.value;
    let details = match (parameter.kind, parameter.declared.range) {
        (Kind::Switch, _) => format!("check default {value}"),
        (Kind::Integer, Some((min, max))) => format!("spin default {value} min {min} max {max}"),
        _ if value.to_string().is_empty() => "string default <empty>".to_owned(),
        // A spin holds only integers.
        _ => format!("string default {value}"),
    };
    format!("option name {name} type {details}")
}
