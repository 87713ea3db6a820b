//! A run folder. The journal of pairs is the record; `games.pgn` and the report are made from it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Manifest;
use super::manifest::FORMAT;
use super::tables::TABLES;
use crate::arena::pair::Pair;
use crate::error::{Error, Result, refuse};
use crate::io::folder::{Kind, ResultFolder};
use crate::io::journal::{self, Journal};
use crate::io::output;
use crate::lab::report;

pub(crate) const MANIFEST: &str = Kind::Match.manifest();
pub(crate) const GAMES: &str = "games.pgn";
pub(super) const JOURNAL: &str = "pairs.jsonl";
pub(super) const POSITIONS: &str = "positions.json";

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

/// Whether a run would write over a file of this name.
pub(super) fn is_ours(name: &str) -> bool {
    [MANIFEST, GAMES, JOURNAL, POSITIONS].contains(&name) || TABLES.contains(&name) || report::FILES.contains(&name)
}

impl RunFolder {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        if !path.join(MANIFEST).exists() {
            refuse!("{} is not a run folder: it has no {MANIFEST}", path.display());
        }
        Ok(Self { path: path.to_owned(), manifest: Manifest::load(&path.join(MANIFEST))? })
    }

    /// The run that a folder already holds, if it is the one that `wanted` describes. Anything else there is refused.
    pub(super) fn find(locked: &ResultFolder, wanted: &Manifest) -> Result<Option<Manifest>> {
        let Some(found) = locked.manifest::<Manifest>(FORMAT, is_ours)? else { return Ok(None) };
        locked.check_build(&found.build, &wanted.build)?;
        let change = wanted
            .setup
            .change_from(&found.setup)
            .or_else(|| (wanted.shard != found.shard).then(|| "it is another shard".to_owned()));
        // More pairs only add to a run, but fewer would drop games from it.
        let shrinks = || format!("it has {} pairs, and a run can grow but not shrink", found.pairs);
        match change.or_else(|| (wanted.pairs < found.pairs).then(shrinks)) {
            Some(change) => Err(locked.refusal(format_args!("holds a run with another set-up: {change}"))),
            None => Ok(Some(found)),
        }
    }

    pub(super) fn manifest_text(&self) -> Result<String> {
        let json = serde_json::to_string_pretty(&self.manifest);
        json.map(|json| json + "\n").map_err(|cause| Error::Input(format!("this run cannot be recorded: {cause}")))
    }

    pub(super) fn save_manifest(&self) -> Result<()> {
        output::replace_with(&self.path.join(MANIFEST), &self.manifest_text()?)
    }

    pub(super) fn open_journal(&self, mut take: impl FnMut(Entry)) -> Result<Journal> {
        Journal::open(&self.path.join(JOURNAL), |entry: Entry| self.check(&entry.pair).map(|()| take(entry)))
    }

    /// Each finished pair, with its offset in the journal. A journal that has lost some is refused.
    pub(super) fn scan(&self, mut take: impl FnMut(&Pair, u64)) -> Result<()> {
        let (path, mut count) = (self.path.join(JOURNAL), 0);
        if path.exists() {
            journal::scan(&path, |entry: Entry, offset| {
                count += 1;
                self.check(&entry.pair).map(|()| take(&entry.pair, offset))
            })?;
        }
        if count < self.manifest.played {
            let (folder, played) = (self.path.display(), self.manifest.played);
            refuse!(
                "{folder} has lost its {JOURNAL}, or part of it: {count} of {played} pairs are left; put it back, or choose another --out"
            );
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
