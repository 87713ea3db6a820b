//! The players that a request may name: a preset, or one from the command line. It never names a file or a program.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::json;

use crate::config::{Entrant, presets};
use crate::error::{Result, excerpt, refuse};
use crate::params::{Catalogue, Field, Kind, Parameter, Value};

/// A player as a request gives it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Wish {
    name: String,
    #[serde(default)]
    overrides: BTreeMap<String, Value>,
}

pub(super) struct Players {
    guests: Vec<Entrant>,
}

/// Whether a request may set it. None may open a file, or take more memory or threads.
fn is_harmless(parameter: &Parameter) -> bool {
    let key = parameter.declared.key.as_str();
    let tables =
        ["marks.", "behaviours.", "signals.", "trails.", "select.", "search.", "pruning.", "classic.", "eval."];
    parameter.kind != Kind::Path
        && (key == "agents.message_loss" || tables.iter().any(|table| key.starts_with(table)))
        && !["search.hash", "search.threads"].contains(&key)
}

impl Players {
    pub(super) fn new(mut guests: Vec<Entrant>) -> Self {
        Entrant::tell_apart(&mut guests);
        Self { guests }
    }

    fn guest(&self, name: &str) -> Option<&Entrant> {
        self.guests.iter().find(|guest| guest.name() == name)
    }

    pub(super) fn list(&self) -> serde_json::Value {
        let guests =
            self.guests.iter().map(|guest| json!({ "name": guest.name(), "summary": "From the command line." }));
        let presets = presets::ALL.iter().filter(|preset| self.guest(preset.name).is_none());
        json!({ "players": guests.chain(presets.map(|preset| json!({ "name": preset.name, "summary": preset.summary() }))).collect::<Vec<_>>() })
    }

    pub(super) fn get(&self, wish: &Wish) -> Result<Entrant> {
        let base = match (self.guest(&wish.name), presets::find(&wish.name)) {
            (Some(guest), _) => guest.clone(),
            (None, Some(preset)) => Entrant::parse(preset.name, Path::new(""))?,
            (None, None) => {
                refuse!("\"{}\" is neither a preset nor a player that the server was started with", excerpt(&wish.name))
            }
        };
        match base {
            _ if wish.overrides.is_empty() => Ok(base),
            Entrant::External(program) => refuse!("{} is another engine, and has none of our parameters", program.name),
            Entrant::Own(player) => {
                let mut known = Catalogue::of(player.params().clone());
                let check = |(key, value): (&String, &Value)| match known.find(key)? {
                    parameter if is_harmless(parameter) => Ok((key.clone(), parameter.accept(value)?)),
                    _ => refuse!("`{key}` can be set only on the command line"),
                };
                player.with(&wish.overrides.iter().map(check).collect::<Result<Vec<_>>>()?).map(Entrant::Own)
            }
        }
    }

    /// The declarations of the parameters that affect it, for the page's controls, and the player as a file.
    pub(super) fn describe(&self, wish: &Wish) -> Result<serde_json::Value> {
        let Entrant::Own(player) = self.get(wish)? else { refuse!("another engine has none of our parameters") };
        let declare = |Parameter { declared, kind, value }: Parameter| {
            let (kind, choices) = match kind {
                Kind::Choice(words) => ("choice", words),
                Kind::Switch => ("switch", &[][..]),
                Kind::Integer => ("integer", &[][..]),
                Kind::Real => ("real", &[][..]),
                Kind::Path | Kind::Expression | Kind::List => ("text", &[][..]),
            };
            json!({ "key": declared.key, "doc": declared.doc, "kind": kind, "choices": choices, "range": declared.range, "step": declared.step, "value": value })
        };
        let parameters: Vec<_> =
            player.params().active_parameters().into_iter().filter(is_harmless).map(declare).collect();
        let toml = if self.guest(&wish.name).is_some() {
            player.to_toml()
        } else {
            let line = |key: &String| Some(format!("{key} = {}\n", player.params().find(key).ok()?.to_toml()));
            format!(
                "format = 1\nextends = \"{}\"\n\n{}",
                wish.name,
                wish.overrides.keys().filter_map(line).collect::<String>()
            )
        };
        Ok(json!({ "parameters": parameters, "toml": toml }))
    }
}
