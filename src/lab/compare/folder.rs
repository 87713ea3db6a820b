//! A run folder. The journal of pairs is the record; `games.pgn` and the report are made from it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Manifest;
use crate::arena::pair::Pair;
use crate::error::{Error, Result, refuse};
use crate::io::journal::{self, Journal};
use crate::io::output;
use crate::lab::report;

pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const GAMES: &str = "games.pgn";
pub(super) const JOURNAL: &str = "pairs.jsonl";

/// A line of the journal.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    /// How long the `--log` file was once this pair was in it.
    pub(super) log_length: Option<u64>,
    pub(super) pair: Pair,
}

#[derive(Debug, Clone)]
pub(crate) struct RunFolder {
    pub(crate) path: PathBuf,
    pub(crate) manifest: Manifest,
}

impl RunFolder {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        if !path.join(MANIFEST).exists() {
            refuse!("{} is not a run folder: it has no {MANIFEST}", path.display());
        }
        Ok(Self { path: path.to_owned(), manifest: Manifest::load(&path.join(MANIFEST))? })
    }

    /// The run that `path` already holds, if it is the one that `wanted` describes. Anything else there is refused.
    pub(super) fn find(path: &Path, wanted: &Manifest) -> Result<Option<Self>> {
        if !path.join(MANIFEST).exists() {
            if path.is_file() {
                refuse!("{} is a file, and a run needs a folder", path.display());
            }
            if let Some(name) = [GAMES, JOURNAL].into_iter().chain(report::FILES).find(|name| path.join(name).exists())
            {
                refuse!("{} already holds {name} and is not a run folder; choose another --out", path.display());
            }
            return Ok(None);
        }
        let is_empty = |name: &str| path.join(name).metadata().map_or(true, |found| found.len() == 0);
        if is_empty(JOURNAL) && !is_empty(GAMES) {
            refuse!(
                "{} has games but has lost its {JOURNAL}, so it cannot be resumed; choose another --out",
                path.display()
            );
        }
        let found = Self::load(path)?;
        let Manifest { pairs, shard, setup, .. } = &found.manifest;
        let change = wanted
            .setup
            .change_from(setup)
            .or_else(|| (wanted.shard != *shard).then(|| "it is another shard".to_owned()));
        // More pairs only add to a run, but fewer would drop games from it.
        match change.or_else(|| {
            (wanted.pairs < *pairs).then(|| format!("it has {pairs} pairs, and a run can grow but not shrink"))
        }) {
            Some(change) => {
                refuse!("{} holds a run with another set-up: {change}; choose another --out", path.display())
            }
            None => Ok(Some(found)),
        }
    }

    pub(super) fn save_manifest(&self) -> Result<()> {
        let json = serde_json::to_string_pretty(&self.manifest)
            .map_err(|cause| Error::Input(format!("this run cannot be recorded: {cause}")))?;
        output::replace_with(&self.path.join(MANIFEST), &(json + "\n"))
    }

    pub(super) fn open_journal(&self, mut take: impl FnMut(Entry)) -> Result<Journal> {
        Journal::open(&self.path.join(JOURNAL), |entry: Entry| self.check(&entry.pair).map(|()| take(entry)))
    }

    /// Each finished pair, with its offset in the journal.
    pub(super) fn scan(&self, mut take: impl FnMut(&Pair, u64)) -> Result<()> {
        let path = self.path.join(JOURNAL);
        if path.exists() {
            journal::scan(&path, |entry: Entry, offset| self.check(&entry.pair).map(|()| take(&entry.pair, offset)))?;
        }
        Ok(())
    }

    pub(super) fn pair_at(&self, offset: u64) -> Result<Pair> {
        journal::entry_at(&self.path.join(JOURNAL), offset).map(|entry: Entry| entry.pair)
    }

    fn check(&self, pair: &Pair) -> Result<()> {
        let is_sound =
            pair.games.iter().all(|game| game.points <= 2 && game.forfeit.is_none_or(|(player, _)| player <= 1));
        if !is_sound || pair.index >= self.manifest.pairs * self.manifest.setup.matches().len() as u64 {
            refuse!("{} is damaged: pair {} cannot belong to this run", self.path.join(JOURNAL).display(), pair.index);
        }
        Ok(())
    }
}
