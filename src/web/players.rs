//! The players that a request may name: a preset, or one from the command line. It never names a file or a program.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use serde::Deserialize;
use serde_json::json;

use crate::chess::{Game, Variant};
use crate::config::{Entrant, presets};
use crate::error::{Result, excerpt, refuse};
use crate::marks::behaviours::facts::{Declared, SUBJECTS};
use crate::params::{Catalogue, Field, Kind, Parameter, Value};

/// A player as a request gives it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlayerRequest {
    name: String,
    #[serde(default)]
    overrides: BTreeMap<String, Value>,
    /// Tables of behaviours and the like, as a file has them. The overrides go on top.
    #[serde(default)]
    tables: String,
}

/// What errors in those tables call them.
const EDITOR: &str = "editor";

pub(super) struct Players {
    guests: Vec<Entrant>,
    /// Making it loads every preset.
    list: OnceLock<serde_json::Value>,
}

/// Whether a request may set it. None may open a file, or take more memory or threads.
fn is_harmless(parameter: &Parameter) -> bool {
    let key = parameter.declared.key.as_str();
    let tables =
        ["marks.", "behaviours.", "signals.", "trails.", "select.", "search.", "pruning.", "classic.", "eval."];
    let of_agents = ["agents.message_loss", "agents.steps", "agents.message_budget"];
    parameter.kind != Kind::Path
        && (of_agents.contains(&key) || !key.contains('.') || tables.iter().any(|table| key.starts_with(table)))
        && !["search.hash", "search.threads"].contains(&key)
}

fn allow(parameter: &Parameter) -> Result<()> {
    if !is_harmless(parameter) {
        refuse!("`{}` can be set only on the command line", parameter.declared.key);
    }
    Ok(())
}

/// The page has only the 8×8 board.
fn needs_the_small_board(entrant: &Entrant) -> bool {
    let Entrant::Own(player) = entrant else { return false };
    player.accept(&Game::new()).is_err() && player.accept(&Game::new_in(Variant::LosAlamos)).is_ok()
}

/// For the editor.
pub(super) fn facts() -> serde_json::Value {
    let of_subject = |(subject, facts): (&'static str, &'static [Declared])| {
        facts.iter().map(move |fact| json!({ "name": format!("{subject}.{}", fact.name), "doc": fact.doc }))
    };
    json!({ "facts": SUBJECTS.into_iter().flat_map(of_subject).collect::<Vec<_>>() })
}

impl Players {
    pub(super) fn new(mut guests: Vec<Entrant>) -> Self {
        Entrant::tell_apart(&mut guests);
        Self { guests, list: OnceLock::new() }
    }

    fn guest(&self, name: &str) -> Option<&Entrant> {
        self.guests.iter().find(|guest| guest.name() == name)
    }

    pub(super) fn list(&self) -> &serde_json::Value {
        self.list.get_or_init(|| {
            let guests = self.guests.iter().map(|guest| (guest.name(), "From the command line."));
            let presets = presets::ALL.iter().filter(|preset| self.guest(preset.name).is_none());
            let players = guests
                .chain(presets.map(|preset| (preset.name, preset.summary())))
                .filter(|(name, _)| !self.named(name).is_ok_and(|entrant| needs_the_small_board(&entrant)))
                .map(|(name, summary)| json!({ "name": name, "summary": summary }));
            json!({ "players": players.collect::<Vec<_>>() })
        })
    }

    fn named(&self, name: &str) -> Result<Entrant> {
        match (self.guest(name), presets::find(name)) {
            (Some(guest), _) => Ok(guest.clone()),
            (None, Some(preset)) => Entrant::parse(preset.name, Path::new("")),
            (None, None) => {
                refuse!("\"{}\" is neither a preset nor a player that the server was started with", excerpt(name))
            }
        }
    }

    pub(super) fn get(&self, request: &PlayerRequest) -> Result<Entrant> {
        self.grant(request).map(|(entrant, _)| entrant)
    }

    /// The player, and the keys that the request's tables set.
    fn grant(&self, request: &PlayerRequest) -> Result<(Entrant, Vec<String>)> {
        let base = self.named(&request.name)?;
        match base {
            _ if request.overrides.is_empty() && request.tables.is_empty() => Ok((base, Vec::new())),
            Entrant::External(program) => refuse!("{} is another engine, and has none of our parameters", program.name),
            Entrant::Own(player) => {
                let mut known = Catalogue::of(player.params().clone());
                let check = |(key, value): (&String, &Value)| {
                    let parameter = known.find(key)?;
                    allow(parameter).and_then(|()| Ok((key.clone(), parameter.accept(value)?)))
                };
                let values = request.overrides.iter().map(check).collect::<Result<Vec<_>>>()?;
                player
                    .taught(EDITOR, &request.tables, &values, allow)
                    .map(|(player, keys)| (Entrant::Own(player), keys))
            }
        }
    }

    /// The declarations of the parameters that affect it, for the page's controls, and the player as a file.
    pub(super) fn describe(&self, request: &PlayerRequest) -> Result<serde_json::Value> {
        let (Entrant::Own(player), taught) = self.grant(request)? else {
            refuse!("another engine has none of our parameters")
        };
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
        let toml = if self.guest(&request.name).is_some() {
            player.to_toml()
        } else {
            player.to_toml_over(
                &request.name,
                &taught.iter().chain(request.overrides.keys()).cloned().collect::<Vec<_>>(),
            )?
        };
        Ok(json!({ "parameters": parameters, "toml": toml, "taught": taught }))
    }
}
