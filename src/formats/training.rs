//! Training data: a teacher's games on the disk, at four bytes a position.
//!
//! A file is `MARCHANT-DATA`, a format byte, and then games, which all begin at the standard position. A game has a head,
//! and then for each ply the move and the score in two bytes each, all little-endian. The head is the number of plies in
//! two bytes and the result in one. From format 2 on, the head and the plies are each followed by their CRC-32.

use std::fs::File;
use std::io::{BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::chess::{Game, Move, Outcome, Position, Score};
use crate::error::{Error, Result, refuse};
use crate::io::{digest, versioned};

pub(crate) const MAGIC: &[u8] = b"MARCHANT-DATA";
const FORMAT: u8 = 2;
const OUTCOMES: [Outcome; 3] = [Outcome::BlackWins, Outcome::Draw, Outcome::WhiteWins];
/// Set in a move that the teacher did not choose.
const UNLABELLED: u16 = 1 << 15;
const NO_SCORE: i16 = i16::MIN;

/// A position, and whatever is known about it.
pub(crate) struct LabelledPosition<'a> {
    pub(crate) position: &'a Position,
    /// Its game, if it has one, and how many of the moves come before it.
    pub(crate) game: Option<(&'a Game, usize)>,
    pub(crate) best: Option<Move>,
    /// For the side to move.
    pub(crate) score: Option<Score>,
    pub(crate) outcome: Option<Outcome>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct LabelledGame {
    pub(crate) game: Game,
    /// For each move: `None` if the teacher did not choose it, and otherwise any score that it gave.
    pub(crate) labels: Vec<Option<Option<Score>>>,
    pub(crate) outcome: Option<Outcome>,
}

pub(crate) fn header() -> Vec<u8> {
    [MAGIC, &[FORMAT]].concat()
}

impl LabelledGame {
    /// A result says nothing of the positions before a random move.
    pub(crate) fn positions(&self) -> Vec<LabelledPosition<'_>> {
        let last_random = self.labels.iter().rposition(Option::is_none);
        let label = |(ply, score): (usize, Option<Score>)| LabelledPosition {
            position: &self.game.positions()[ply],
            game: Some((&self.game, ply)),
            best: Some(self.game.moves()[ply]),
            score,
            outcome: self.outcome.filter(|_| last_random < Some(ply)),
        };
        self.labels.iter().enumerate().filter_map(|(ply, label)| Some((ply, (*label)?))).map(label).collect()
    }

    pub(crate) fn count(&self) -> u64 {
        self.labels.iter().flatten().count() as u64
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = (self.labels.len() as u16).to_le_bytes().to_vec();
        bytes.push(OUTCOMES.iter().position(|&outcome| Some(outcome) == self.outcome).unwrap_or(OUTCOMES.len()) as u8);
        bytes.extend(digest::checksum(&bytes));
        let head = bytes.len();
        for (mv, label) in self.game.moves().iter().zip(&self.labels) {
            bytes.extend((mv.bits() | if label.is_none() { UNLABELLED } else { 0 }).to_le_bytes());
            bytes.extend(label.flatten().map_or(NO_SCORE, |score| score.raw() as i16).to_le_bytes());
        }
        bytes.extend(digest::checksum(&bytes[head..]));
        bytes
    }
}

/// A file's games, one after another. A last one that was cut short is left out.
pub(crate) struct Reader {
    file: BufReader<File>,
    path: PathBuf,
    /// Where the next game begins. It is 0 if the file is cut short in its header.
    offset: u64,
    has_checksums: bool,
    /// The latest game's result and plies, as the file has them.
    outcome: u8,
    plies: Vec<[u8; 4]>,
}

impl Reader {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = BufReader::new(File::open(path).map_err(Error::reading(path))?);
        let mut reader =
            Self { file, path: path.to_owned(), offset: 0, has_checksums: false, outcome: 0, plies: Vec::new() };
        let mut header = [0; MAGIC.len() + 1];
        if fill(&mut reader.file, &mut header, path)? {
            if !header.starts_with(MAGIC) {
                return Err(reader.damage());
            }
            versioned::check_format(header[MAGIC.len()].into(), FORMAT.into())
                .map_err(|cause| cause.at(path.display()))?;
            (reader.offset, reader.has_checksums) = (header.len() as u64, header[MAGIC.len()] > 1);
        }
        Ok(reader)
    }

    pub(crate) fn offset(&self) -> u64 {
        self.offset
    }

    /// Goes to a place that [`Reader::offset`] gave.
    pub(crate) fn seek(&mut self, offset: u64) -> Result<()> {
        self.offset = self.file.seek(SeekFrom::Start(offset)).map_err(Error::reading(&self.path))?;
        Ok(())
    }

    fn damage(&self) -> Error {
        Error::Input(format!("{} is damaged at byte {}", self.path.display(), self.offset))
    }

    /// Reads and checks one part of a game. Gives its length in the file, or `None` if the file ends in it.
    fn read_part(&mut self, bytes: &mut [u8]) -> Result<Option<u64>> {
        let mut checksum = [0; 4];
        let stored = &mut checksum[..if self.has_checksums { 4 } else { 0 }];
        if !fill(&mut self.file, bytes, &self.path)? || !fill(&mut self.file, stored, &self.path)? {
            return Ok(None);
        }
        // No game is empty, so zeros are damage in either format.
        if !digest::checksum(bytes).starts_with(stored) || bytes.is_empty() {
            return Err(self.damage());
        }
        Ok(Some((bytes.len() + stored.len()) as u64))
    }

    /// Passes over a game without replaying it, and gives its number of labelled positions.
    pub(crate) fn skip_game(&mut self) -> Result<Option<u64>> {
        let (mut head, mut plies) = ([0; 3], std::mem::take(&mut self.plies));
        let Some(of_head) = self.read_part(&mut head)? else { return Ok(None) };
        plies.resize(u16::from_le_bytes([head[0], head[1]]).into(), [0; 4]);
        let Some(of_plies) = self.read_part(plies.as_flattened_mut())? else { return Ok(None) };
        (self.outcome, self.plies, self.offset) = (head[2], plies, self.offset + of_head + of_plies);
        Ok(Some(self.plies.iter().filter(|ply| u16::from_le_bytes([ply[0], ply[1]]) & UNLABELLED == 0).count() as u64))
    }

    pub(crate) fn next_game(&mut self) -> Result<Option<LabelledGame>> {
        let start = self.offset;
        if self.skip_game()?.is_none() {
            return Ok(None);
        }
        let (mut game, mut labels) = (Game::new(), Vec::with_capacity(self.plies.len()));
        for ply in &self.plies {
            let (bits, score) = (u16::from_le_bytes([ply[0], ply[1]]), i16::from_le_bytes([ply[2], ply[3]]));
            let Some(mv) = Move::from_bits(bits & !UNLABELLED).filter(|&mv| game.position().is_legal(mv)) else {
                refuse!("{} is damaged at byte {start}", self.path.display())
            };
            game.push(mv);
            labels.push((bits & UNLABELLED == 0).then(|| (score != NO_SCORE).then(|| Score::from_raw(score.into()))));
        }
        Ok(Some(LabelledGame { game, labels, outcome: OUTCOMES.get(usize::from(self.outcome)).copied() }))
    }
}

/// Whether the file had enough left to fill `bytes`.
fn fill(file: &mut impl Read, bytes: &mut [u8], path: &Path) -> Result<bool> {
    match file.read_exact(bytes) {
        Err(cause) if cause.kind() == ErrorKind::UnexpectedEof => Ok(false),
        result => result.map(|()| true).map_err(Error::reading(path)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::game;

    #[test]
    fn a_game_reads_back_and_a_cut_one_is_left_out() {
        let labels = vec![Some(Some(Score::estimate(30))), None, Some(None), Some(Some(Score::mate_at(1)))];
        let written =
            LabelledGame { game: game(&Game::new().fen(), "f3 e5 g4 Qh4"), labels, outcome: Some(Outcome::BlackWins) };
        let (file, whole) = (tempfile::NamedTempFile::new().unwrap(), [header(), written.to_bytes()].concat());
        std::fs::write(&file, [&whole[..], &written.to_bytes()[..9]].concat()).unwrap();
        let mut reader = Reader::open(file.path()).unwrap();
        assert_eq!(reader.next_game().unwrap().as_ref(), Some(&written));
        assert_eq!((reader.next_game().unwrap(), reader.offset()), (None, whole.len() as u64));
        let outcomes: Vec<_> = written.positions().iter().map(|labelled| labelled.outcome).collect();
        assert_eq!(outcomes, [None, written.outcome, written.outcome]);
    }

    #[test]
    fn any_flipped_bit_and_any_tail_of_zeros_is_damage() {
        let written =
            LabelledGame { game: game(&Game::new().fen(), "e4 e5"), labels: vec![Some(None); 2], outcome: None };
        let (file, whole) = (tempfile::NamedTempFile::new().unwrap(), [header(), written.to_bytes()].concat());
        let flipped = (8 * header().len()..8 * whole.len()).map(|bit| {
            let mut bytes = whole.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            bytes
        });
        for bytes in flipped.chain([[&whole[..], &[0; 64]].concat()]) {
            std::fs::write(&file, bytes).unwrap();
            let mut reader = Reader::open(file.path()).unwrap();
            let error = reader.next_game().and_then(|_| reader.next_game()).unwrap_err();
            assert!(error.to_string().contains("is damaged at byte"), "{error}");
        }
    }
}
