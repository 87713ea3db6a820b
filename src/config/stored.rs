//! Players as logs and run folders keep them: fully resolved, so that they do not drift when a preset is retuned.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize};

use super::program::PROGRAM;
use super::{AgentProgram, Entrant, Params, Player, Program, upgrade};
use crate::error::{Result, excerpt, refuse};
use crate::io::{digest, folder, output};
use crate::params::{Catalogue, Field, Value};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum StoredEntrant {
    Marchant {
        name: String,
        /// The SHA-256 of each weights file, by the key that names the file.
        weights: BTreeMap<String, String>,
        #[serde(deserialize_with = "upgraded")]
        parameters: BTreeMap<String, Value>,
    },
    Uci(Program),
}

fn upgraded<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, Value>, D::Error> {
    let values = BTreeMap::<String, Value>::deserialize(deserializer)?;
    Ok(upgrade::from_format_1(values.into_iter().collect(), None).into_iter().collect())
}

/// Where a run's folder keeps its copy of some weights. The runs of a study or a tuning share one.
fn copy_in(run: &Path, key: &str, hash: &str) -> PathBuf {
    let name: String = hash.chars().filter(char::is_ascii_hexdigit).take(16).collect();
    let file = Path::new("weights").join(name + if key.ends_with(".network") { ".network" } else { ".json" });
    Some(run.join(&file)).filter(|own| own.exists()).unwrap_or_else(|| folder::shared_by(run).join(file))
}

fn write_copy(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|found| found == bytes) {
        return Ok(());
    }
    output::replace(path, |file| file.write_bytes(bytes))
}

impl Entrant {
    pub(crate) fn to_stored(&self) -> StoredEntrant {
        match self {
            Self::Own(player) => StoredEntrant::Marchant {
                name: player.name.clone(),
                weights: player
                    .weights_files()
                    .into_iter()
                    .map(|(key, file)| (key.to_owned(), file.sha256.clone()))
                    .collect(),
                parameters: player
                    .params()
                    .parameters()
                    .into_iter()
                    .map(|parameter| (parameter.declared.key, parameter.value))
                    .collect(),
            },
            Self::External(program) => StoredEntrant::Uci(program.clone()),
        }
    }

    /// Leaves a copy of its weights in `folder`, since even the built-in ones change between releases.
    pub(crate) fn save_weights(&self, folder: &Path) -> Result<()> {
        let Self::Own(player) = self else { return Ok(()) };
        player
            .weights_files()
            .iter()
            .try_for_each(|(key, file)| write_copy(&copy_in(folder, key, &file.sha256), &file.bytes))
    }
}

impl StoredEntrant {
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Marchant { name, .. } | Self::Uci(Program { name, .. }) => name,
        }
    }

    /// Every setting by name, with a short hash for each weights file.
    pub(crate) fn settings(&self) -> BTreeMap<String, String> {
        match self {
            Self::Marchant { weights, parameters, .. } => {
                let hashes = weights.iter().map(|(key, hash)| (key.clone(), hash.chars().take(12).collect()));
                parameters.iter().map(|(key, value)| (key.clone(), value.to_string())).chain(hashes).collect()
            }
            Self::Uci(program) => {
                program.options.iter().cloned().chain([("command".to_owned(), program.command.clone())]).collect()
            }
        }
    }

    /// The path of its agent program, if it has one.
    pub(crate) fn program(&self) -> Option<String> {
        let Self::Marchant { parameters, .. } = self else { return None };
        parameters.get(PROGRAM).map(Value::to_string)
    }

    /// Its parameters without any weights. `None` for another engine.
    fn params(&self) -> Option<Params> {
        let Self::Marchant { parameters, .. } = self else { return None };
        let mut params = Params::default();
        params.program.0 = self.program().map(|_| AgentProgram::default());
        params.store(&parameters.clone().into_iter().collect::<Vec<_>>()).ok().map(|()| params)
    }

    /// The keys that have no effect on its play.
    pub(crate) fn idle_keys(&self) -> Vec<String> {
        let all = self.params().map(|params| params.parameters()).unwrap_or_default();
        all.iter().filter(|own| own.why_idle(&all).is_some()).map(|own| own.declared.key.clone()).collect()
    }

    /// Whether its moves depend on its pieces' marks, or on a pioneer's own opinions, which a log gives as marks.
    pub(crate) fn reads_marks(&self) -> bool {
        self.params()
            .is_some_and(|params| params.why_idle("marks.rule").is_none() || params.search.algorithm.is_classic())
    }

    /// Keeps only what tells it from other players. Hashes identify weights better than paths do.
    pub(crate) fn reduce_to_identity(&mut self) {
        if let Self::Marchant { weights, parameters, .. } = self {
            parameters.retain(|key, _| !weights.contains_key(key) && key != PROGRAM);
        }
    }

    /// The player again, with the copies of its weights in `folder` wherever those differ from the built-in ones.
    /// Any agent program is started.
    pub(crate) fn restore(&self, folder: &Path) -> Result<Entrant> {
        let (name, weights, parameters) = match self {
            Self::Marchant { name, weights, parameters } => (name, weights, parameters),
            Self::Uci(program) => return Ok(Entrant::External(program.clone())),
        };
        let mut params = Params::default();
        params.program.0 = self.program().map(|path| AgentProgram::greet(&path, folder)).transpose()?;
        let mut known = Catalogue::of(params.clone());
        let checked = |(key, value): (&String, &Value)| Ok((key.clone(), known.find(key)?.accept(value)?));
        let values = parameters.iter().filter(|(key, _)| !weights.contains_key(*key));
        params.store(&values.map(checked).collect::<Result<Vec<_>>>()?)?;
        let mut player = Player::new(name.clone(), params)?;
        for (key, hash) in weights {
            let has_them =
                |player: &Player| player.weights_files().iter().any(|(own, file)| own == key && file.sha256 == *hash);
            let original = parameters.get(key).map(Value::to_string).unwrap_or_default();
            let copy = copy_in(folder, key, hash);
            // A later release may have more terms, and so write the same weights with another hash.
            if !has_them(&player) && digest::of_file(&copy).is_ok_and(|found| found == *hash) {
                player.set(key, copy.display())?;
                continue;
            }
            if !has_them(&player) && Path::new(&original).is_file() {
                player.set(key, original)?;
            }
            if !has_them(&player) {
                refuse!("the `{}` of {} are missing: they belong in {}", excerpt(key), excerpt(name), copy.display());
            }
        }
        Ok(Entrant::Own(player))
    }

    /// Copies those of its weights that one folder has to another.
    pub(crate) fn copy_weights(&self, from: &Path, to: &Path) -> Result<()> {
        let Self::Marchant { weights, .. } = self else { return Ok(()) };
        weights.iter().try_for_each(|(key, hash)| {
            fs::read(copy_in(from, key, hash)).map_or(Ok(()), |text| write_copy(&copy_in(to, key, hash), &text))
        })
    }
}
