//! Stockfish's binpack, in which the field's public training data comes.

use std::fs::File;
use std::path::{Path, PathBuf};

use sfbinpack::{ChunkReader, TrainingDataEntry};

use super::labels::{self, Labels, View};
use super::{fen, notation};
use crate::chess::{Move, Position};
use crate::error::{Error, Result, unless_it_panics};

pub(crate) const MAGIC: &[u8] = b"BINP";
/// Scores are in Stockfish's own unit, of which its tools take 208 for a pawn.
const CENTIPAWNS: f64 = 100.0 / 208.0;
/// Marks a position that its trainer is to skip.
const NO_SCORE: i16 = 32_002;

pub(crate) struct Entry {
    pub(crate) position: Position,
    pub(crate) best: Option<Move>,
    pub(crate) labels: Labels,
}

pub(crate) struct Reader {
    file: File,
    path: PathBuf,
    chunk: Vec<u8>,
    place: ChunkReader,
    /// The first entry of the next game.
    ahead: Option<Entry>,
    count: u64,
}

impl Reader {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(Error::reading(path))?;
        Ok(Self {
            file,
            path: path.to_owned(),
            chunk: Vec::new(),
            place: ChunkReader::default(),
            ahead: None,
            count: 0,
        })
    }

    /// The next run of entries that follow from each other. It is empty at the end of the file.
    pub(crate) fn next_game(&mut self) -> Result<Vec<Entry>> {
        let mut game = Vec::from_iter(self.ahead.take());
        while let Some(entry) = self.next_entry()? {
            let leads_here =
                |last: &Entry| last.best.is_some_and(|mv| last.position.after(mv).key() == entry.position.key());
            if !game.last().is_none_or(leads_here) {
                self.ahead = Some(entry);
                break;
            }
            game.push(entry);
        }
        Ok(game)
    }

    fn next_entry(&mut self) -> Result<Option<Entry>> {
        self.count += 1;
        let damage =
            || Error::Input(format!("{} is cut short or damaged, at position {}", self.path.display(), self.count));
        while !self.place.has_next(&self.chunk) {
            if !sfbinpack::read_chunk_into(&mut self.file, &mut self.chunk).map_err(|_| damage())? {
                return Ok(None);
            }
            self.place = ChunkReader::default();
        }
        unless_it_panics(|| convert(self.place.next(&self.chunk))).flatten().map(Some).ok_or_else(damage)
    }
}

fn convert(TrainingDataEntry { pos, mv, score, result, .. }: TrainingDataEntry) -> Option<Entry> {
    let position = fen::parse(&pos.fen().ok()?).ok()?.position;
    let has_a_move = mv.from() != mv.to();
    let best = if has_a_move { Some(notation::parse_uci(&position, &mv.as_uci())?) } else { None };
    let score = (score != NO_SCORE).then(|| (f64::from(score) * CENTIPAWNS, View::Mover));
    Some(Entry {
        position,
        best,
        labels: Labels { score, outcome: Some((labels::outcome_of_sign(result), View::Mover)) },
    })
}
