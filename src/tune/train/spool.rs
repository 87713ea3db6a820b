//! A scratch file that shuffles more samples than the memory holds.
//!
//! The positions of one game are much alike, and a network that meets them close together learns the game by heart. So
//! the file is written in runs, each shuffled by itself, and a round takes a slice of every run.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

use rand::seq::SliceRandom;

use crate::chess::{Move, Outcome, Packed};
use crate::error::{Error, Result};
use crate::io::output::Output;
use crate::random;
use crate::tune::data::Sample;

const RUN: u64 = 1 << 18;
const OUTCOMES: [Option<Outcome>; 4] = [None, Some(Outcome::BlackWins), Some(Outcome::Draw), Some(Outcome::WhiteWins)];
const NO_SCORE: i16 = i16::MIN;
type Record = [u64; 7];

/// Dropping it deletes the file.
pub(super) struct Spool {
    path: PathBuf,
    samples: u64,
    seed: u64,
}

pub(super) struct SpoolWriter {
    file: Output,
    spool: Spool,
    run: Vec<Record>,
}

impl SpoolWriter {
    pub(super) fn create(path: PathBuf, seed: u64) -> Result<Self> {
        let mut file = Output::resume(&path)?;
        file.cut(0)?;
        Ok(Self { file, spool: Spool { path, samples: 0, seed }, run: Vec::new() })
    }

    pub(super) fn add(&mut self, samples: &[Sample]) -> Result<()> {
        for sample in samples {
            self.run.push(to_record(sample));
            if self.run.len() as u64 == RUN {
                self.end_run()?;
            }
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Spool> {
        self.end_run()?;
        Ok(self.spool)
    }

    fn end_run(&mut self) -> Result<()> {
        self.spool.samples += self.run.len() as u64;
        self.run.shuffle(&mut random::generator(self.spool.seed, self.spool.samples));
        self.file.write_bytes(bytemuck::must_cast_slice(&self.run))?;
        self.run.clear();
        Ok(())
    }
}

impl Spool {
    pub(super) fn samples(&self) -> u64 {
        self.samples
    }

    /// Fills `samples` for one round. The `rounds` of each epoch have every sample once between them.
    pub(super) fn deal(&self, round: u64, rounds: u64, samples: &mut Vec<Sample>) -> Result<()> {
        let (epoch_seed, mut records) = (random::derive(self.seed, round / rounds), Vec::<Record>::new());
        samples.clear();
        let mut read = || {
            let mut file = File::open(&self.path)?;
            for first in (0..self.samples).step_by(RUN as usize) {
                let slice = (random::derive(epoch_seed, first) % rounds + round) % rounds;
                let [start, end] = [slice, slice + 1].map(|slice| RUN.min(self.samples - first) * slice / rounds);
                records.resize((end - start) as usize, Record::default());
                file.seek(SeekFrom::Start((first + start) * size_of::<Record>() as u64))?;
                file.read_exact(bytemuck::must_cast_slice_mut(&mut records))?;
                samples.extend(records.iter().copied().map(from_record));
            }
            Ok(())
        };
        read().map_err(Error::reading(&self.path))?;
        Ok(())
    }
}

impl Drop for Spool {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn to_record(sample: &Sample) -> Record {
    let [last_move, best] = [sample.last_move, sample.best].map(|mv| mv.map_or(0, Move::bits));
    let outcome = OUTCOMES.iter().position(|&outcome| outcome == sample.outcome).unwrap_or(0);
    let labels = [last_move, best, sample.score.unwrap_or(NO_SCORE) as u16, outcome as u16];
    let mut record = [bytemuck::must_cast(labels); 7];
    record[1] = sample.past.into();
    record[2..].copy_from_slice(&sample.position.to_words());
    record
}

fn from_record([labels, past, position @ ..]: Record) -> Sample {
    let [last_move, best, score, outcome]: [u16; 4] = bytemuck::must_cast(labels);
    Sample {
        position: Packed::from_words(position),
        last_move: Move::from_bits(last_move),
        best: Move::from_bits(best),
        score: Some(score as i16).filter(|&score| score != NO_SCORE),
        outcome: OUTCOMES[usize::from(outcome) % OUTCOMES.len()],
        past: past as u32,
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
            let sample = Sample { position, last_move, best: None, score, outcome, past: 7 };
            assert_eq!(format!("{:?}", from_record(to_record(&sample))), format!("{sample:?}"));
        }
    }

    #[test]
    fn an_epoch_deals_every_sample_once_and_spreads_each_game_over_its_rounds() {
        const GAMES: i16 = 3000;
        let (folder, position) = (tempfile::tempdir().unwrap(), Packed::new(crate::Game::new().position()).unwrap());
        let mut writer = SpoolWriter::create(folder.path().join("spool"), 1).unwrap();
        for game in 0..GAMES {
            let sample = Sample { position, last_move: None, best: None, score: Some(game), outcome: None, past: 0 };
            writer.add(&[sample; 100]).unwrap();
        }
        let (spool, mut samples) = (writer.finish().unwrap(), Vec::new());
        assert!(spool.samples > RUN);
        let mut totals = vec![0; GAMES as usize];
        for round in 7..14 {
            spool.deal(round, 7, &mut samples).unwrap();
            let mut counts = vec![0; totals.len()];
            samples.iter().for_each(|sample| counts[sample.score.unwrap() as usize] += 1);
            assert!(counts.iter().all(|&count| count < 40));
            totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        }
        assert!(totals.iter().all(|&total| total == 100));
    }
}
