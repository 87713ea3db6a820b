//! The folder in which teachers' games are kept, so that a later recipe plays only those that it lacks.
//!
//! A teacher's games are numbered, and `KEY.bin` holds the first so many. A shard's games go to `KEY.I-of-N.bin`. A game
//! that any of these files has is copied and not played again, and that is how shards merge.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::teacher::Teacher;
use crate::arena::{Seat, probe};
use crate::error::Result;
use crate::formats::training::{self, LabelledGame, Reader};
use crate::io::output::{LockBeside, Output};
use crate::io::{Cancel, Shard, pause, pool};
use crate::tune::TuneContext;

/// What a file of the cache holds, as far as it was needed.
#[derive(Debug, Serialize)]
pub(crate) struct Gathered {
    pub(crate) teacher: String,
    pub(crate) file: PathBuf,
    pub(crate) games: u64,
    pub(crate) positions: u64,
    /// The games that had to be played, since no file had them.
    pub(crate) played: u64,
}

/// Makes the cache hold a shard's part of `positions`.
pub(super) fn gather(
    teacher: &Teacher,
    positions: u64,
    shard: Shard,
    context: &mut TuneContext<'_>,
) -> Result<Gathered> {
    let (key, wanted) = (teacher.key(context.cancel)?, positions.div_ceil(shard.count));
    let (name, file) = (teacher.entrant.name().to_owned(), context.data_folder.join(file_name(&key, shard)));
    let mut gathered = Gathered { teacher: name, file, games: 0, positions: 0, played: 0 };
    // A file that has enough can be read while another run is adding to it.
    if gathered.file.exists() && gathered.count(wanted).1.is_ok() && gathered.positions >= wanted {
        return Ok(gathered);
    }
    probe::check_obeys(&teacher.entrant, teacher.limit, context.cancel)?;
    let openings = teacher.openings()?;
    let (_lock, mut file) = (LockBeside::take(&gathered.file)?, Output::resume(&gathered.file)?);
    let (length, soundness) = gathered.count(wanted);
    if let Err(damage) = soundness {
        tracing::warn!("{damage}; the games from there on are played again");
    }
    if gathered.positions >= wanted {
        return Ok(gathered);
    }
    file.cut(length)?;
    if length == 0 {
        file.write_bytes(&training::header())?;
    }

    let mut other_files = OtherFile::find(&context.data_folder, &key, &gathered.file);
    let numbers = (gathered.games..).map(|place| number_of(place, shard));
    let games = numbers.map(move |number| (number, other_files.iter_mut().find_map(|other| other.take(number))));
    let play = |seat: &mut Seat, (number, found): (u64, Option<LabelledGame>)| match found {
        Some(game) => Ok((game, false)),
        None => pause::unbroken(!teacher.limit.is_repeatable(), || teacher.play(seat, &openings, number))
            .map(|game| (game, true)),
    };
    context.meter.begin(&format!("positions from {}", gathered.teacher), gathered.positions, wanted);
    let spawn = |cancel: &Cancel| Seat::new(&teacher.entrant, cancel);
    pool::run_in_order(context.jobs, context.cancel, games, spawn, play, |(game, was_played)| {
        file.write_bytes(&game.to_bytes())?;
        gathered.games += 1;
        gathered.played += u64::from(was_played);
        gathered.positions += game.count();
        context.meter.show(gathered.positions.min(wanted), "");
        Ok(if gathered.positions < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok(gathered)
}

impl Gathered {
    /// Counts the file's games until they have `wanted` positions, or one is damaged. Gives their length in bytes.
    fn count(&mut self, wanted: u64) -> (u64, Result<()>) {
        let mut length = 0;
        (self.games, self.positions) = (0, 0);
        let soundness = Reader::open(&self.file).and_then(|mut reader| {
            length = reader.offset();
            while self.positions < wanted
                && let Some(positions) = reader.skip_game()?
            {
                (self.games, self.positions, length) = (self.games + 1, self.positions + positions, reader.offset());
            }
            Ok(())
        });
        (length, soundness)
    }
}

fn file_name(key: &str, shard: Shard) -> String {
    if shard == Shard::WHOLE { format!("{key}.bin") } else { format!("{key}.{}-of-{}.bin", shard.index, shard.count) }
}

/// The number of the game at this place in a shard's file.
fn number_of(place: u64, shard: Shard) -> u64 {
    place.saturating_mul(shard.count).saturating_add(shard.index - 1)
}

/// Another file of the same teacher's games. It is opened for each game, since a run may have thousands of shards.
struct OtherFile {
    path: PathBuf,
    shard: Shard,
    /// The place in the file of the next game, and its offset. `None` once there are no more.
    next: Option<(u64, u64)>,
}

impl OtherFile {
    fn find(folder: &Path, key: &str, own: &Path) -> Vec<Self> {
        let shard_of = |path: &Path| match path.file_name()?.to_str()?.split('.').collect::<Vec<_>>()[..] {
            [name, "bin"] if name == key => Some(Shard::WHOLE),
            [name, part, "bin"] if name == key => part.replace("-of-", "/").try_into().ok(),
            _ => None,
        };
        let mut paths: Vec<PathBuf> =
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.sort();
        let files = paths.into_iter().filter(|path| path != own).filter_map(|path| Some((shard_of(&path)?, path)));
        files.map(|(shard, path)| Self { next: Some((0, 0)), path, shard }).collect()
    }

    /// The game with this number, if the file has it. Numbers must be asked for in order.
    fn take(&mut self, number: u64) -> Option<LabelledGame> {
        self.read(number).unwrap_or_else(|damage| {
            tracing::warn!("{damage}; the games from there on are played again");
            self.next = None;
            None
        })
    }

    fn read(&mut self, number: u64) -> Result<Option<LabelledGame>> {
        let Some((mut place, offset)) = self.next.filter(|_| self.shard.owns(number)) else { return Ok(None) };
        let mut reader = Reader::open(&self.path)?;
        reader.seek(offset.max(reader.offset()))?;
        while number_of(place, self.shard) < number && reader.skip_game()?.is_some() {
            place += 1;
        }
        let game = if number_of(place, self.shard) == number { reader.next_game()? } else { None };
        self.next = game.is_some().then(|| (place + 1, reader.offset()));
        Ok(game)
    }
}
