//! What a player is besides its settings: the programs and files that can change under the same names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::external::{self, External};
use crate::chess::Tablebases;
use crate::config::{Entrant, Program};
use crate::error::Result;
use crate::io::{Cancel, digest, process};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    /// Of another engine's program, or of our player's book.
    pub(crate) sha256: Option<String>,
    /// What another engine or an agent program calls itself. It shows most changes behind a wrapper script.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) id_name: Option<String>,
    /// A hash of what each option names on the disk, by the option's name in small letters.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) files: BTreeMap<String, String>,
}

impl Fingerprint {
    pub(crate) fn of(entrant: &Entrant) -> Result<Self> {
        match entrant {
            Entrant::Own(player) => {
                let knowledge = &player.params().knowledge;
                let (tables, program) = (knowledge.syzygy.as_deref().and_then(of_tables), player.program());
                let files = [("knowledge.syzygy", tables), ("program", program.map(|own| own.sha256.clone()))];
                Ok(Self {
                    sha256: knowledge.book.as_deref().filter(|book| book.is_file()).map(digest::of_file).transpose()?,
                    id_name: program.map(|own| own.name.clone()),
                    files: files.into_iter().filter_map(|(key, hash)| Some((key.to_owned(), hash?))).collect(),
                })
            }
            Entrant::External(program) => Self::of_program(program),
        }
    }

    /// This starts the engine and reads its files, and a study asks for each cell, so the answer is kept.
    pub(crate) fn of_program(program: &Program) -> Result<Self> {
        static KNOWN: Mutex<Vec<(Program, Fingerprint)>> = Mutex::new(Vec::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |other: &Program| (&other.command, &other.options) == (&program.command, &program.options);
        if let Some((_, found)) = known.iter().find(|(other, _)| is_same(other)) {
            return Ok(found.clone());
        }
        let id_name = External::start(program, &Cancel::default())?.id_name.clone();
        let mut files = BTreeMap::new();
        for (name, value) in program.options.iter().filter(|(name, _)| !external::is_an_output(name)) {
            let file = named_file(program, value).filter(|path| path.is_file());
            let hash = file.as_deref().map(digest::of_file).transpose()?.or_else(|| of_tables(Path::new(value)));
            files.extend(hash.map(|hash| (name.to_lowercase(), hash)));
        }
        let sha256 = process::locate(&program.command).as_deref().map(digest::of_file).transpose()?;
        let found = Self { sha256, id_name, files };
        known.push((program.clone(), found.clone()));
        Ok(found)
    }

    /// How another differs, in words. A run of an earlier release has only the first hash.
    pub(crate) fn change_in(&self, other: &Self) -> Option<String> {
        let file = self.files.iter().find(|(name, hash)| other.files.get(*name).is_some_and(|now| now != *hash));
        let is_renamed = self.id_name.as_ref().zip(other.id_name.as_ref()).is_some_and(|(then, now)| then != now);
        let program = (self.sha256 != other.sha256 || is_renamed).then(|| "another program or book".to_owned());
        program.or(file.map(|(name, _)| format!("another `{name}`")))
    }
}

/// What an option's value names, if that is on the disk. Engines look in the current folder, and then beside themselves.
pub(super) fn named_file(program: &Program, value: &str) -> Option<PathBuf> {
    let beside = process::locate(&program.command).map(|path| path.with_file_name(value));
    std::env::split_paths(value)
        .chain([PathBuf::from(value)])
        .chain(beside)
        .find(|path| !value.is_empty() && path.exists())
}

/// The names and sizes of the endgame tables in some folders. They are too large to read.
fn of_tables(folders: &Path) -> Option<String> {
    let tables = std::env::split_paths(folders).filter_map(|folder| Tablebases::files_in(&folder).ok()).flatten();
    let size = |path: &Path| path.metadata().map_or(0, |found| found.len());
    let mut listed: Vec<String> = tables.map(|path| format!("{:?} {}", path.file_name(), size(&path))).collect();
    listed.sort();
    (!listed.is_empty()).then(|| digest::of_text(&listed.join("\n")))
}
