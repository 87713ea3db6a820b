//! A scratch file of samples. Text cannot be read in a shuffled order, so PGN and EPD are copied to one of these first.
//!
//! A game is its number of samples and then the samples, all in words of eight bytes.

use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::chess::{Move, Outcome, Packed};
use crate::error::{Error, Result};
use crate::tune::data::Sample;

const OUTCOMES: [Option<Outcome>; 4] = [None, Some(Outcome::BlackWins), Some(Outcome::Draw), Some(Outcome::WhiteWins)];
const NO_SCORE: i16 = i16::MIN;
type Record = [u64; 6];

/// Dropping it deletes the file.
pub(super) struct Spool(PathBuf);

impl Spool {
    /// `fill` is given a function that takes one game's samples.
    pub(super) fn write(
        path: PathBuf,
        fill: impl FnOnce(&mut dyn FnMut(&[Sample]) -> Result<()>) -> Result<()>,
    ) -> Result<Self> {
        let spool = Self(path);
        let created =
            fs::create_dir_all(spool.0.parent().unwrap_or(Path::new(""))).and_then(|()| File::create(&spool.0));
        let mut file = BufWriter::new(created.map_err(Error::writing(&spool.0))?);
        fill(&mut |samples| {
            let mut words = [samples.len() as u64].into_iter().chain(samples.iter().flat_map(to_record));
            words.try_for_each(|word| file.write_all(&word.to_ne_bytes())).map_err(Error::writing(&spool.0))
        })?;
        file.flush().map_err(Error::writing(&spool.0))?;
        Ok(spool)
    }

    /// Hands over the games from `offset` on, each with the offset after it, for as long as `take` wants more.
    pub(super) fn read(&self, mut offset: u64, mut take: impl FnMut(Vec<Sample>, u64) -> bool) -> Result<()> {
        let mut read = || {
            let mut file = BufReader::new(File::open(&self.0)?);
            let length = file.get_ref().metadata()?.len();
            file.seek(SeekFrom::Start(offset))?;
            while offset < length {
                let mut count = [0; 8];
                file.read_exact(&mut count)?;
                let mut records = vec![Record::default(); u64::from_ne_bytes(count) as usize];
                file.read_exact(bytemuck::must_cast_slice_mut(&mut records))?;
                offset += (count.len() + size_of_val(&records[..])) as u64;
                if !take(records.into_iter().map(from_record).collect(), offset) {
                    break;
                }
            }
            Ok(())
        };
        read().map_err(Error::reading(&self.0))
    }
}

impl Drop for Spool {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

fn to_record(sample: &Sample) -> Record {
    let [last_move, best] = [sample.last_move, sample.best].map(|mv| mv.map_or(0, Move::bits));
    let outcome = OUTCOMES.iter().position(|&outcome| outcome == sample.outcome).unwrap_or(0);
    let labels = [last_move, best, sample.score.unwrap_or(NO_SCORE) as u16, outcome as u16];
    let mut record = [bytemuck::must_cast(labels); 6];
    record[1..].copy_from_slice(&sample.position.to_words());
    record
}

fn from_record([labels, position @ ..]: Record) -> Sample {
    let [last_move, best, score, outcome]: [u16; 4] = bytemuck::must_cast(labels);
    Sample {
        position: Packed::from_words(position),
        last_move: Move::from_bits(last_move),
        best: Move::from_bits(best),
        score: Some(score as i16).filter(|&score| score != NO_SCORE),
        outcome: OUTCOMES[usize::from(outcome) % OUTCOMES.len()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::game;

    #[test]
    fn a_sample_comes_back_with_every_right_and_label() {
        let game = game(&crate::Game::new().fen(), "e4 Nf6 e5 d5");
        let (position, last_move) = (Packed::new(game.position()).unwrap(), game.moves().last().copied());
        for (score, outcome) in [(Some(-35), Some(Outcome::BlackWins)), (None, None)] {
            let sample = Sample { position, last_move, best: None, score, outcome };
            assert_eq!(format!("{:?}", from_record(to_record(&sample))), format!("{sample:?}"));
        }
    }
}
