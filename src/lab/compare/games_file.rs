//! Whether a run's `games.pgn` holds anything that its journal does not, and so cannot be written afresh without loss.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use super::folder::JOURNAL;
use super::{GAMES, Runs};
use crate::error::{Error, Result, refuse};
use crate::io::digest;

const FIRST_TAG: &str = "[Event ";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum GamesFile {
    /// Every game is as the journal has it, though the last may be cut short. A missing file is such a one.
    Unchanged,
    /// Somebody has added to it. `is_whole` says that it still has a game of every pair.
    Edited { is_whole: bool },
}

/// Each game's text in turn, with any text before the first as one more.
fn each_game(mut text: impl BufRead, mut take: impl FnMut(&[u8])) -> std::io::Result<()> {
    let (mut game, mut line) = (Vec::new(), Vec::new());
    loop {
        let is_over = text.read_until(b'\n', &mut line)? == 0;
        if !game.is_empty() && (is_over || line.starts_with(FIRST_TAG.as_bytes())) {
            take(&std::mem::take(&mut game));
        }
        if is_over {
            return Ok(());
        }
        game.append(&mut line);
    }
}

/// The index of the pair that one of our games belongs to.
fn pair_of(game: &[u8]) -> Option<u64> {
    let text = String::from_utf8_lossy(game);
    let round = text.lines().find_map(|line| line.strip_prefix("[Round \"")?.trim_end().strip_suffix("\"]"));
    round?.parse::<u64>().ok()?.checked_sub(1).filter(|_| text.contains("Marchant match"))
}

impl GamesFile {
    /// Refuses one that has games which `runs` have lost.
    pub(super) fn of(folder: &Path, runs: &Runs) -> Result<Self> {
        let path = folder.join(GAMES);
        if !path.exists() {
            return Ok(Self::Unchanged);
        }
        let (mut unknown, mut pairs, mut last) = (HashSet::new(), BTreeSet::new(), Vec::new());
        let note = |game: &[u8]| {
            unknown.insert(digest::of_bytes(game));
            pairs.extend(pair_of(game));
            game.clone_into(&mut last);
        };
        File::open(&path).and_then(|file| each_game(BufReader::new(file), note)).map_err(Error::reading(&path))?;
        let mut is_whole = true;
        runs.each_pair(|pair| {
            is_whole &= pairs.remove(&pair.index);
            let _ = each_game(pair.pgn.as_bytes(), |game| {
                unknown.remove(&digest::of_bytes(game));
                // What a kill leaves: the start of this game, or all of it and the start of another's first tag.
                if game.starts_with(&last)
                    || last.strip_prefix(game).is_some_and(|rest| FIRST_TAG.as_bytes().starts_with(rest))
                {
                    unknown.remove(&digest::of_bytes(&last));
                }
            });
        })?;
        if let Some(index) = pairs.first() {
            refuse!(
                "{} has lost its {JOURNAL}, or part of it: only {GAMES} still has round {}; move that file elsewhere to play those games again, or choose another --out",
                folder.display(),
                index + 1
            );
        }
        Ok(if unknown.is_empty() { Self::Unchanged } else { Self::Edited { is_whole } })
    }
}
