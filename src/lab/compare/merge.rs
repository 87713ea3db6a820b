//! The folders of one run, read as one. A whole run is the case of a single folder.

use std::collections::BTreeMap;
use std::path::Path;

use super::folder::{Entry, JOURNAL};
use super::{GAMES, Manifest, RunFolder, Standing};
use crate::config::StoredEntrant;
use crate::error::Result;
use crate::lab::journal::Journal;
use crate::lab::output;
use crate::lab::pair::Pair;

pub(crate) struct Runs {
    folders: Vec<RunFolder>,
    /// For each pair, its folder and its offset in that journal. The pairs themselves stay on the disk.
    places: BTreeMap<u64, (usize, u64)>,
    /// Pairs that were in more than one folder, and count once.
    pub(crate) duplicates: u64,
}

impl Runs {
    pub(crate) fn new(folder: RunFolder) -> Result<Self> {
        let mut runs = Self { folders: Vec::new(), places: BTreeMap::new(), duplicates: 0 };
        runs.add(folder).map(|()| runs)
    }

    pub(crate) fn is_same_run(&self, folder: &RunFolder) -> bool {
        folder.manifest.setup.change_from(&self.folders[0].manifest.setup).is_none()
    }

    pub(crate) fn add(&mut self, folder: RunFolder) -> Result<()> {
        folder.scan(|pair, offset| {
            self.duplicates += u64::from(
                *self.places.entry(pair.index).or_insert((self.folders.len(), offset)) != (self.folders.len(), offset),
            );
        })?;
        self.folders.push(folder);
        Ok(())
    }

    /// The folders' manifest. With more than one it is that of the whole run.
    pub(crate) fn manifest(&self) -> Manifest {
        let mut manifest = self.folders[0].manifest.clone();
        if self.folders.len() > 1 {
            (manifest.shard, manifest.log) = (None, None);
            manifest.pairs = self.folders.iter().map(|folder| folder.manifest.pairs).max().unwrap_or(1);
        }
        manifest
    }

    /// Hands over the pairs that count, in order. Those that other jobs finished after an SPRT had stopped do not.
    pub(crate) fn replay(&self, mut take: impl FnMut(Pair) -> Result<()>) -> Result<Standing> {
        let mut standing = Standing::new(&self.manifest());
        for &(folder, offset) in self.places.values() {
            if standing.accepted.is_some() {
                break;
            }
            let pair = self.folders[folder].pair_at(offset)?;
            standing.count(&pair);
            take(pair)?;
        }
        Ok(standing)
    }

    pub(crate) fn write_games(&self, folder: &Path) -> Result<()> {
        output::replace(&folder.join(GAMES), |file| self.replay(|pair| file.write(&pair.pgn)).map(drop))
    }

    /// Makes `path` the folder that one unbroken run would have left, so that any missing pair can be played there.
    pub(crate) fn write_merged(&self, path: &Path) -> Result<()> {
        let merged = RunFolder { path: path.to_owned(), manifest: self.manifest() };
        for folder in &self.folders {
            merged
                .manifest
                .setup
                .players
                .iter()
                .try_for_each(|player| StoredEntrant::copy_weights(&player.entrant, &folder.path, path))?;
        }
        output::replace(&path.join(JOURNAL), |file| {
            self.replay(|pair| file.write(&Journal::line(&Entry { log_length: None, pair }))).map(drop)
        })?;
        merged.save_manifest()?;
        self.write_games(path)
    }
}
