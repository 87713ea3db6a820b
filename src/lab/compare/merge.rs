//! The folders of one run, read as one. A whole run is the case of a single folder.

use std::collections::BTreeMap;
use std::path::Path;

use super::folder::{Entry, JOURNAL, POSITIONS};
use super::games_file::GamesFile;
use super::{GAMES, Manifest, RunFolder, Standing};
use crate::arena::pair::Pair;
use crate::config::StoredEntrant;
use crate::error::{Result, refuse};
use crate::io::folder::{Kind, ResultFolder};
use crate::io::journal::{self, Journal};
use crate::io::{output, text, versioned};
use crate::lab::depths::OnPositions;

pub(crate) struct Runs {
    folders: Vec<RunFolder>,
    /// By index. The pairs themselves stay on the disk.
    places: BTreeMap<u64, Place>,
    /// Pairs that were in more than one folder, and count once.
    pub(crate) duplicates: u64,
}

#[derive(Clone, Copy, PartialEq)]
struct Place {
    folder: usize,
    /// In that folder's journal.
    offset: u64,
    fingerprints: [u64; 2],
}

impl Runs {
    pub(crate) fn new(folder: RunFolder) -> Result<Self> {
        let mut runs = Self { folders: Vec::new(), places: BTreeMap::new(), duplicates: 0 };
        runs.add(folder).map(|()| runs)
    }

    /// The first of its folders.
    pub(crate) fn path(&self) -> &Path {
        &self.folders[0].path
    }

    /// What [`Match::search_positions`](super::Match::search_positions) found, if it was called.
    pub(crate) fn on_positions(&self) -> Result<Option<OnPositions>> {
        let path = self.path().join(POSITIONS);
        let read = || versioned::parse(&text::read_whole(&path, 16 << 20)?, "a run's searches of positions", 1);
        path.exists().then(read).transpose().map_err(|cause| cause.at(path.display()))
    }

    pub(crate) fn has_pair(&self, index: u64) -> bool {
        self.places.contains_key(&index)
    }

    /// Reads it as a whole run of this many pairs, whatever more it has.
    pub(crate) fn cut_to(&mut self, pairs: u64) {
        self.places.split_off(&(pairs * self.folders[0].manifest.setup.matches().len() as u64));
        for RunFolder { manifest, .. } in &mut self.folders {
            (manifest.pairs, manifest.quotas, manifest.shard) = (pairs, Vec::new(), None);
        }
    }

    /// Whether `folder` has the same set-up and the same build of any of our players, and the same games wherever both
    /// have a pair. A timed match that was played twice has not, and is two runs.
    pub(crate) fn is_same_run(&self, folder: &RunFolder) -> Result<bool> {
        let Manifest { setup, build, .. } = &self.folders[0].manifest;
        let is_rebuilt = build.differs_from(&folder.manifest.build)
            && setup.players.iter().any(|player| matches!(player.entrant, StoredEntrant::Marchant { .. }));
        let mut is_same = !is_rebuilt && folder.manifest.setup.change_from(setup).is_none();
        folder.scan(|pair, _| {
            is_same &= self
                .places
                .get(&pair.index)
                .is_none_or(|place| place.fingerprints == pair.games.map(|game| game.fingerprint))
        })?;
        Ok(is_same)
    }

    pub(crate) fn add(&mut self, folder: RunFolder) -> Result<()> {
        folder.scan(|pair, offset| {
            let place =
                Place { folder: self.folders.len(), offset, fingerprints: pair.games.map(|game| game.fingerprint) };
            self.duplicates += u64::from(*self.places.entry(pair.index).or_insert(place) != place);
        })?;
        self.folders.push(folder);
        Ok(())
    }

    /// The folders' manifest. With more than one it is that of the whole run.
    pub(crate) fn manifest(&self) -> Manifest {
        let mut manifest = self.folders[0].manifest.clone();
        if self.folders.len() > 1 {
            manifest.shard = None;
            manifest.crowding = self.folders.iter().find_map(|folder| folder.manifest.crowding);
            self.folders.iter().for_each(|folder| manifest.credit(&folder.manifest.version, &folder.manifest.cpu));
            manifest.pairs = self.folders.iter().map(|folder| folder.manifest.pairs).max().unwrap_or(1);
        }
        manifest
    }

    /// Hands over the pairs that count, in order. Those that other jobs finished after an SPRT had stopped do not.
    pub(crate) fn replay(&self, mut take: impl FnMut(Pair) -> Result<()>) -> Result<Standing> {
        let mut standing = Standing::new(&self.manifest());
        for &Place { folder, offset, .. } in self.places.values() {
            if standing.has_stopped() {
                break;
            }
            let pair = self.folders[folder].pair_at(offset)?;
            standing.count(&pair);
            take(pair)?;
        }
        Ok(standing)
    }

    /// Every pair in the journals, even those that do not count.
    pub(super) fn each_pair(&self, mut take: impl FnMut(&Pair)) -> Result<()> {
        self.folders.iter().try_for_each(|folder| folder.scan(|pair, _| take(pair)))
    }

    /// Refuses a folder whose `games.pgn` shows that its journal has lost games.
    pub(crate) fn check_whole(&self) -> Result<()> {
        GamesFile::of(self.path(), self).map(drop)
    }

    /// Writes the tables and `games.pgn`. A PGN that its owner has edited is left as it is, or set aside if it lacks games or `will_grow`.
    pub(super) fn write_games(&self, will_grow: bool) -> Result<()> {
        let (path, found) = (self.path().join(GAMES), GamesFile::of(self.path(), self)?);
        if !will_grow {
            super::tables::write(self)?;
        }
        match found {
            GamesFile::Unchanged => {}
            GamesFile::Edited { is_whole: true } if !will_grow => return Ok(()),
            GamesFile::Edited { .. } => {
                tracing::warn!(
                    "{} has been edited, and is kept as {}",
                    path.display(),
                    output::set_aside(&path)?.display()
                );
            }
        }
        output::replace(&path, |file| self.replay(|pair| file.write(&pair.pgn)).map(drop))
    }

    /// Refuses to replace a journal that has games which these folders lack.
    fn check_covers(&self, path: &Path) -> Result<()> {
        let check = |Entry { pair, .. }, _| {
            if self
                .places
                .get(&pair.index)
                .is_none_or(|place| place.fingerprints != pair.games.map(|game| game.fingerprint))
            {
                refuse!("{} holds games that these folders lack; choose another --out", path.display());
            }
            Ok(())
        };
        if path.join(JOURNAL).exists() { journal::scan(&path.join(JOURNAL), check).map(drop) } else { Ok(()) }
    }

    /// Makes `path` the folder that one unbroken run would have left, so that any missing pair can be played there.
    pub(crate) fn write_merged(&self, path: &Path) -> Result<()> {
        self.write_as(RunFolder { path: path.to_owned(), manifest: self.manifest() })
    }

    /// The same, and even a single shard becomes the start of the whole run.
    pub(crate) fn write_whole(&self, path: &Path) -> Result<()> {
        self.write_as(RunFolder { path: path.to_owned(), manifest: Manifest { shard: None, ..self.manifest() } })
    }

    fn write_as(&self, mut merged: RunFolder) -> Result<()> {
        let path = &merged.path.clone();
        (merged.manifest.log, merged.manifest.log_id) = (None, None);
        let _lock = ResultFolder::lock(path, Kind::Match)?;
        self.check_covers(path)?;
        for folder in &self.folders {
            merged
                .manifest
                .setup
                .players
                .iter()
                .try_for_each(|player| StoredEntrant::copy_weights(&player.entrant, &folder.path, path))?;
        }
        output::replace(&path.join(JOURNAL), |file| {
            merged.manifest.played =
                self.replay(|pair| file.write(&Journal::line(&Entry { log_length: None, pair })))?.done;
            Ok(())
        })?;
        merged.save_manifest()?;
        // The old journal may have been one of the sources.
        Self::new(merged)?.write_games(false)
    }
}
