//! A player as it is written on a command line: `mab-cmgs,select.keep=8`, `my/player.toml` or `uci:stockfish,Hash=16`.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::params::own_table;
use super::{Player, check, file, presets};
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
        let layers = file::chain(base, folder)?;
        let mut params = file::resolve(&layers)?;
        let checked = |(key, text): &(String, String)| {
            let parameter = params.find(key)?;
            Ok((key.clone(), file::anchor(&parameter, parameter.parse(text)?, folder)))
        };
        let values = overrides.iter().map(checked).collect::<Result<Vec<_>>>()?;
        params.apply_overrides(&values)?;
        check::expressions(&layers, &params)?;
        for layer in &layers {
            for (line, remark) in check::flat_behaviours(&layers, layer) {
                tracing::warn!("{}:{line}: {remark}", layer.origin);
            }
        }
        Ok(Self::Own(Player::new(name(&layers[0].name), params)?))
    }

    /// What a file would extend to get the player that `spec` names, apart from its overrides.
    pub(crate) fn origin(spec: &str, folder: &Path) -> Result<String> {
        let (base, _) = Self::split(spec.trim(), folder)?;
        let path =
            || std::path::absolute(folder.join(base)).map(|path| path.display().to_string()).map_err(Error::input);
        if presets::find(base).is_some() { Ok(base.to_owned()) } else { path() }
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
            .find(|&&end| folder.join(spec[..end].trim_start_matches("uci:")).is_file())
            .unwrap_or(&ends[0]);
        let (base, rest) = spec.split_at(*end);
        if base.trim().is_empty() {
            refuse!("a player needs a preset, a file or `uci:ENGINE`");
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
