//! Generated games on the disk, at four bytes a position.
//!
//! A file is `MARCHANT-DATA`, a format byte, and then games. A game is its number of plies in two bytes
//! and its result in one, and then for each ply the move and the score in two bytes each, all little-endian.
//! Every game begins at the standard position.

use std::fs::File;
use std::io::{BufReader, ErrorKind, Read};
use std::path::Path;

use super::LabelledPosition;
use crate::chess::{Game, Move, Outcome, Score};
use crate::error::{Error, Result, refuse};
use crate::io::versioned::check_format;

const MAGIC: &[u8] = b"MARCHANT-DATA";
const FORMAT: u8 = 1;
const OUTCOMES: [Outcome; 3] = [Outcome::BlackWins, Outcome::Draw, Outcome::WhiteWins];
/// Set in a move that the teacher did not choose.
const UNLABELLED: u16 = 1 << 15;
const NO_SCORE: i16 = i16::MIN;

#[derive(Debug, PartialEq)]
pub(super) struct LabelledGame {
    pub(super) game: Game,
    /// For each move: `None` if the teacher did not choose it, and otherwise any score that it gave.
    pub(super) notes: Vec<Option<Option<Score>>>,
    pub(super) outcome: Option<Outcome>,
}

pub(super) fn header() -> Vec<u8> {
    [MAGIC, &[FORMAT]].concat()
}

impl LabelledGame {
    /// A result says nothing of the positions before a random move.
    pub(super) fn labelled_positions(&self) -> Vec<LabelledPosition<'_>> {
        let last_random = self.notes.iter().rposition(Option::is_none);
        let label = |(ply, score): (usize, Option<Score>)| LabelledPosition {
            position: &self.game.positions()[ply],
            last_move: ply.checked_sub(1).map(|before| self.game.moves()[before]),
            best: Some(self.game.moves()[ply]),
            score,
            outcome: self.outcome.filter(|_| last_random < Some(ply)),
        };
        self.notes.iter().enumerate().filter_map(|(ply, note)| Some((ply, (*note)?))).map(label).collect()
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = (self.notes.len() as u16).to_le_bytes().to_vec();
        bytes.push(OUTCOMES.iter().position(|&outcome| Some(outcome) == self.outcome).unwrap_or(OUTCOMES.len()) as u8);
        for (mv, note) in self.game.moves().iter().zip(&self.notes) {
            bytes.extend((mv.bits() | if note.is_none() { UNLABELLED } else { 0 }).to_le_bytes());
            bytes.extend(note.flatten().map_or(NO_SCORE, |score| score.raw() as i16).to_le_bytes());
        }
        bytes
    }

    fn from_bytes(outcome: u8, plies: &[u8]) -> Option<Self> {
        let mut record =
            Self { game: Game::new(), notes: Vec::new(), outcome: OUTCOMES.get(usize::from(outcome)).copied() };
        for ply in plies.chunks_exact(4) {
            let (bits, score) = (u16::from_le_bytes([ply[0], ply[1]]), i16::from_le_bytes([ply[2], ply[3]]));
            record.game.push(Move::from_bits(bits & !UNLABELLED).filter(|&mv| record.game.position().is_legal(mv))?);
            record
                .notes
                .push((bits & UNLABELLED == 0).then(|| (score != NO_SCORE).then(|| Score::from_raw(score.into()))));
        }
        Some(record)
    }
}

/// Hands over games for as long as `take` wants more. Gives the length in bytes of those that it read, which leaves
/// out a last one that was cut short.
pub(super) fn scan(path: &Path, mut take: impl FnMut(&LabelledGame) -> bool) -> Result<u64> {
    let mut reader = BufReader::new(File::open(path).map_err(Error::reading(path))?);
    let mut read = |length: usize| {
        let mut bytes = vec![0; length];
        match reader.read_exact(&mut bytes) {
            Err(cause) if cause.kind() == ErrorKind::UnexpectedEof => Ok(None),
            result => result.map(|()| Some(bytes)).map_err(Error::reading(path)),
        }
    };
    let Some(header) = read(MAGIC.len() + 1)? else { return Ok(0) };
    if !header.starts_with(MAGIC) {
        refuse!("{} is not Marchant's training data", path.display());
    }
    check_format(header[MAGIC.len()].into(), FORMAT.into()).map_err(|cause| cause.at(path.display()))?;
    let mut length = header.len() as u64;
    while let Some(head) = read(3)?
        && let Some(plies) = read(4 * usize::from(u16::from_le_bytes([head[0], head[1]])))?
    {
        let Some(record) = LabelledGame::from_bytes(head[2], &plies) else {
            refuse!("{} is damaged at byte {length}; delete it, and it will be made again", path.display())
        };
        length += (head.len() + plies.len()) as u64;
        if !take(&record) {
            break;
        }
    }
    Ok(length)
}

/// Whether a file begins as training data does.
pub(super) fn is_training_data(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == MAGIC
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::game;

    #[test]
    fn a_game_reads_back_and_a_cut_one_is_left_out() {
        let notes = vec![Some(Some(Score::estimate(30))), None, Some(None), Some(Some(Score::mate_at(1)))];
        let record =
            LabelledGame { game: game(&Game::new().fen(), "f3 e5 g4 Qh4"), notes, outcome: Some(Outcome::BlackWins) };
        let (file, whole) = (tempfile::NamedTempFile::new().unwrap(), [header(), record.to_bytes()].concat());
        std::fs::write(&file, [&whole[..], &record.to_bytes()[..9]].concat()).unwrap();
        let mut games = 0;
        let length = scan(file.path(), |found| {
            games += usize::from(*found == record);
            true
        });
        assert_eq!((length.unwrap(), games), (whole.len() as u64, 1));
        let outcomes: Vec<_> = record.labelled_positions().iter().map(|label| label.outcome).collect();
        assert_eq!(outcomes, [None, record.outcome, record.outcome]);
    }
}
