//! A player as it is written on a command line: `mab-cmgs,select.keep=8`, `my/player.toml`, `agents:./scouts.py`
//! or `uci:stockfish,Hash=16`.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::params::own_table;
use super::{AgentProgram, Player, check, file, presets};
use crate::error::{Error, Result, excerpt, refuse};

const LONGEST_SPEC: usize = 16 << 10;

/// Anyone who can play a game.
#[derive(Debug, Clone)]
pub(crate) enum Entrant {
    Own(Player),
    External(Program),
}

/// Another engine, which speaks UCI.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Program {
    pub(crate) name: String,
    /// A path, or a name to look for on `PATH`. It never goes through a shell.
    pub(crate) command: String,
    pub(crate) options: Vec<(String, String)>,
}

impl Program {
    /// The last value that it gives an option, whose name has no case.
    pub(crate) fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }
}

/// What one of our own players is built from.
pub(super) struct Parts {
    /// A preset, or a file relative to `folder`.
    pub(super) base: String,
    pub(super) folder: PathBuf,
    pub(super) overrides: Vec<(String, String)>,
    program: Option<AgentProgram>,
}

impl Parts {
    pub(super) fn of(spec: &str, folder: &Path) -> Result<Self> {
        let (base, mut overrides) = Entrant::split(spec.trim(), folder)?;
        overrides.retain(|(key, _)| key != "name");
        let Some(command) = base.strip_prefix("agents:") else {
            return Ok(Self { base: base.to_owned(), folder: folder.to_owned(), overrides, program: None });
        };
        let program = AgentProgram::greet(command, folder)?;
        let chosen = overrides.extract_if(.., |(key, _)| key == "base").last();
        let (spec, folder) = chosen
            .as_ref()
            .map_or((&program.base, program.path.parent().unwrap_or(folder)), |(_, base)| (base, folder));
        let (base, first) = Entrant::split(spec, folder)?;
        if base.starts_with("agents:") || base.starts_with("uci:") {
            refuse!("the `base` of an agent program must be a preset or a player file, not {}", excerpt(base));
        }
        let (base, folder, overrides) = (base.to_owned(), folder.to_owned(), [first, overrides].concat());
        Ok(Self { base, folder, overrides, program: Some(program) })
    }
}

impl Entrant {
    /// Paths in `spec` are relative to `folder`.
    pub(crate) fn parse(spec: &str, folder: &Path) -> Result<Self> {
        if spec.len() > LONGEST_SPEC || spec.contains(char::is_control) {
            refuse!("a player must be one line of at most {LONGEST_SPEC} bytes");
        }
        let (base, mut overrides) = Self::split(spec.trim(), folder)?;
        let chosen_name = overrides
            .extract_if(.., |(key, _)| key == "name")
            .last()
            .map(|(_, name)| file::checked_name(&name))
            .transpose()?;
        let name = |stem: &str| {
            chosen_name.unwrap_or_else(|| {
                overrides.iter().fold(stem.to_owned(), |name, (key, value)| format!("{name},{key}={value}"))
            })
        };

        if let Some(command) = base.strip_prefix("uci:") {
            let Some(stem) = Path::new(command).file_name() else {
                refuse!("`uci:` needs the name or path of an engine after it")
            };
            let name = name(stem.to_string_lossy().trim_end_matches(".exe"));
            let command = if command.contains(['/', '\\']) {
                std::path::absolute(folder.join(command)).map_err(Error::input)?.display().to_string()
            } else {
                command.to_owned()
            };
            return Ok(Self::External(Program { name, command, options: overrides }));
        }
        let parts = Parts::of(spec, folder)?;
        let layers = file::chain(&parts.base, &parts.folder)?;
        let mut params = file::resolve(&layers)?;
        let name = name(parts.program.as_ref().map_or(&layers[0].name, |program| &program.name));
        params.program.0 = parts.program;
        let checked = |(key, text): &(String, String)| {
            let parameter = params.find(key)?;
            Ok((key.clone(), file::anchor(&parameter, parameter.parse(text)?, folder)))
        };
        let values = parts.overrides.iter().map(checked).collect::<Result<Vec<_>>>()?;
        params.apply_overrides(&values)?;
        check::expressions(&layers, &params)?;
        for layer in &layers {
            for (line, remark) in check::flat_behaviours(&layers, layer) {
                tracing::warn!("{}:{line}: {remark}", layer.origin);
            }
        }
        if params.program.0.is_some()
            && (params.why_idle("marks.rule").is_some() || params.search.algorithm.is_classic())
        {
            tracing::warn!("the program of {name} cannot change its play, since {} reads no marks", layers[0].name);
        }
        Ok(Self::Own(Player::new(name, params)?))
    }

    /// What a file would extend to get the player that `spec` names, apart from its overrides and any program.
    pub(crate) fn origin(spec: &str, folder: &Path) -> Result<String> {
        let Parts { base, folder, .. } = Parts::of(spec, folder)?;
        let path = std::path::absolute(folder.join(&base)).map(|path| path.display().to_string());
        if presets::find(&base).is_some() { Ok(base) } else { path.map_err(Error::input) }
    }

    /// Numbers any players that have the same name.
    pub(crate) fn tell_apart(entrants: &mut [Self]) {
        for index in 1..entrants.len() {
            let name = entrants[index].name().to_owned();
            let mut names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} ({number})")));
            let free = names.find(|name| entrants[..index].iter().all(|earlier| earlier.name() != name));
            entrants[index].rename(free.unwrap_or_default());
        }
    }

    pub(crate) fn rename(&mut self, name: String) {
        match self {
            Self::Own(player) => player.name = name,
            Self::External(program) => program.name = name,
        }
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Own(player) => &player.name,
            Self::External(program) => &program.name,
        }
    }

    /// The base and its `key=value` overrides. The base is the longest start of `spec` that is a file, since
    /// a path may hold commas, and otherwise runs to the first comma.
    pub(super) fn split<'a>(spec: &'a str, folder: &Path) -> Result<(&'a str, Vec<(String, String)>)> {
        let ends: Vec<usize> = spec.match_indices(',').map(|(end, _)| end).chain([spec.len()]).collect();
        let end = ends[1..]
            .iter()
            .rev()
            .find(|&&end| folder.join(spec[..end].trim_start_matches("uci:").trim_start_matches("agents:")).is_file())
            .unwrap_or(&ends[0]);
        let (base, rest) = spec.split_at(*end);
        if base.trim().is_empty() {
            refuse!("a player needs a preset, a file, `agents:PROGRAM` or `uci:ENGINE`");
        }
        let mut overrides: Vec<(String, String)> = Vec::new();
        for part in rest.split(',').filter(|part| !part.trim().is_empty()) {
            match (overrides.last_mut(), part.split_once('=')) {
                // A list of pieces has commas, and so has `min(a, b) >= 1`.
                (Some((key, value)), sides) if own_table(key).is_some() && sides.is_none_or(is_a_comparison) => {
                    *value = format!("{value},{}", part.trim_end());
                }
                (_, Some((key, value))) => overrides.push((key.trim().to_owned(), value.trim().to_owned())),
                (_, None) => refuse!("the override \"{}\" must be written key=value", excerpt(part)),
            }
        }
        Ok((base.trim(), overrides))
    }
}

/// Whether the `=` between these is part of a longer sign.
fn is_a_comparison((before, after): (&str, &str)) -> bool {
    before.ends_with(['<', '>', '!']) || after.starts_with('=')
}
