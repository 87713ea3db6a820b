//! Training data that is read from the disk as it is needed, in a shuffled order.
//!
//! Each file is cut into blocks of whole games. An epoch goes through the blocks in a random order, a round of them at
//! a time, and shuffles the samples within each round. So the memory is that of one round, whatever the data.

use std::path::{Path, PathBuf};

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::spool::Spool;
use crate::chess::Position;
use crate::error::{Result, refuse};
use crate::formats::training::{self, Reader};
use crate::random;
use crate::tune::TuneContext;
use crate::tune::data::{Sample, Source};

const BLOCK_POSITIONS: u64 = 8192;
const ROUND_BLOCKS: usize = 64;
const MOST_HELD_OUT: u64 = 60_000;

pub(super) type Filter = fn(&Position, &Sample) -> bool;

enum Shelf {
    Games(PathBuf),
    Spool(Spool),
}

#[derive(Clone, Copy)]
struct Block {
    shelf: usize,
    offset: u64,
    games: u64,
}

pub(super) struct Stream {
    shelves: Vec<Shelf>,
    blocks: Vec<Block>,
    is_usable: Filter,
    /// How many positions the blocks have, usable or not.
    pub(super) positions: u64,
    /// The first games of each file, which are never trained on.
    pub(super) held_out: Vec<Vec<Sample>>,
}

impl Shelf {
    /// Hands over each game's offset and number of positions, until there have been `most` of those.
    fn scan(&self, most: u64, mut take: impl FnMut(u64, u64)) -> Result<()> {
        match self {
            Self::Games(path) => {
                let (mut reader, mut total) = (Reader::open(path)?, 0);
                while total < most
                    && let (offset, Some(positions)) = (reader.offset(), reader.skip_game()?)
                {
                    take(offset, positions);
                    total += positions;
                }
                Ok(())
            }
            Self::Spool(spool) => {
                let mut offset = 0;
                spool.read(0, |samples, end| {
                    take(std::mem::replace(&mut offset, end), samples.len() as u64);
                    true
                })
            }
        }
    }
}

impl Stream {
    /// Gathers whatever the sources lack. `held_out` is a share, and scratch files go in `folder`.
    pub(super) fn open(
        sources: &[Source],
        is_usable: Filter,
        held_out: f64,
        folder: &Path,
        context: &mut TuneContext<'_>,
    ) -> Result<Self> {
        let mut stream =
            Self { shelves: Vec::new(), blocks: Vec::new(), is_usable, positions: 0, held_out: Vec::new() };
        for (number, source) in sources.iter().enumerate() {
            let file = source.file(context)?;
            stream.shelves.push(if training::is_training_data(&file) && source.takes_every_move() {
                Shelf::Games(file)
            } else {
                Shelf::Spool(Spool::write(folder.join(format!("spool-{number}")), |write| {
                    source.read(
                        &file,
                        |game| Sample::usable(game, is_usable),
                        context.cancel,
                        |samples| write(&samples),
                    )
                })?)
            });
            let mut total = 0;
            stream.shelves[number].scan(source.positions, |_, positions| total += positions)?;
            let kept_back = ((total as f64 * held_out).ceil() as u64).min(MOST_HELD_OUT / sources.len() as u64);
            stream.cut_into_blocks(number, source.positions, kept_back)?;
        }
        if stream.held_out.is_empty() || stream.positions == 0 {
            refuse!(
                "the data has too few games or positions that this method can use; marks need moves, and the evaluation needs results or scores"
            );
        }
        Ok(stream)
    }

    fn cut_into_blocks(&mut self, shelf: usize, most: u64, kept_back: u64) -> Result<()> {
        let (mut first, mut held, mut in_block) = (None::<Block>, 0, BLOCK_POSITIONS);
        self.shelves[shelf].scan(most, |offset, positions| {
            if held < kept_back {
                first.get_or_insert(Block { shelf, offset, games: 0 }).games += 1;
                held += positions;
                return;
            }
            if in_block >= BLOCK_POSITIONS {
                self.blocks.push(Block { shelf, offset, games: 0 });
                in_block = 0;
            }
            self.blocks.last_mut().into_iter().for_each(|block| block.games += 1);
            (in_block, self.positions) = (in_block + positions, self.positions + positions);
        })?;
        let mut games = Vec::new();
        first.map_or(Ok(()), |block| self.read(block, |samples| games.push(samples)))?;
        self.held_out.extend(games.into_iter().filter(|samples| !samples.is_empty()));
        Ok(())
    }

    /// Hands over the usable samples of each of a block's games.
    fn read(&self, Block { shelf, offset, games }: Block, mut take: impl FnMut(Vec<Sample>)) -> Result<()> {
        match &self.shelves[shelf] {
            Shelf::Games(path) => {
                let mut reader = Reader::open(path)?;
                reader.seek(offset)?;
                for _ in 0..games {
                    let Some(game) = reader.next_game()? else {
                        refuse!("{} was cut short while it was being read", path.display())
                    };
                    take(Sample::usable(&game.positions(), self.is_usable));
                }
                Ok(())
            }
            Shelf::Spool(spool) => {
                let mut left = games;
                spool.read(offset, |samples, _| {
                    take(samples);
                    left -= 1;
                    left > 0
                })
            }
        }
    }

    pub(super) fn rounds_in_an_epoch(&self) -> u64 {
        self.blocks.len().div_ceil(ROUND_BLOCKS) as u64
    }

    /// Puts the samples of a round, counted from the first epoch's first, in `samples`. They depend on its number and
    /// the seed alone.
    pub(super) fn round(&self, round: u64, seed: u64, samples: &mut Vec<Sample>) -> Result<()> {
        let (rounds, mut blocks) = (self.rounds_in_an_epoch(), self.blocks.clone());
        blocks.shuffle(&mut random::generator(seed, round / rounds));
        let own: Vec<Block> = blocks.into_iter().skip((round % rounds) as usize).step_by(rounds as usize).collect();
        samples.clear();
        // A few blocks at a time, so that the samples are not all held twice.
        for some in own.chunks(rayon::current_num_threads().max(4)) {
            let read = |&block: &Block| {
                let mut part = Vec::new();
                self.read(block, |game| part.extend(game)).map(|()| part)
            };
            samples.extend(some.par_iter().map(read).collect::<Result<Vec<_>>>()?.into_iter().flatten());
        }
        samples.shuffle(&mut random::generator(!seed, round));
        Ok(())
    }
}
