//! Training data that is read from the disk as it is needed, a round at a time. So the memory is that of one round,
//! whatever the data.

use std::path::Path;

use super::spool::{Spool, SpoolWriter};
use crate::chess::Position;
use crate::error::{Result, refuse};
use crate::formats::training::LabelledPosition;
use crate::tune::TuneContext;
use crate::tune::data::{Sample, Source};

const ROUND_POSITIONS: u64 = 550_000;
const MOST_HELD_OUT: u64 = 60_000;

pub(super) type Filter = fn(&Position, &Sample) -> bool;

pub(super) struct Stream {
    spool: Spool,
    /// How many positions the training games have, usable or not.
    pub(super) positions: u64,
    /// The first games of each source, which are never trained on.
    pub(super) held_out: Vec<Vec<Sample>>,
}

impl Stream {
    /// Gathers whatever the sources lack. `share` of each is held out, and the scratch file goes in `folder`.
    pub(super) fn open(
        sources: &[Source],
        is_usable: Filter,
        share: f64,
        folder: &Path,
        seed: u64,
        context: &mut TuneContext<'_>,
    ) -> Result<Self> {
        let mut writer = SpoolWriter::create(folder.join("spool"), seed)?;
        let (mut positions, mut held_out, most) = (0, Vec::new(), MOST_HELD_OUT / sources.len() as u64);
        for source in sources {
            // How many games are held out is not known until all have been counted.
            let (file, mut total, mut first_games) = (source.file(context)?, 0, Vec::new());
            let expected = source.expected_positions();
            if let Some(expected) = expected {
                context.meter.begin("positions to shuffle", 0, expected);
            }
            let usable = |game: &[LabelledPosition<'_>]| Sample::usable(game, is_usable);
            source.read(&file, usable, context.cancel, |samples, span| {
                total = span.end;
                if expected.is_some() {
                    context.meter.show(total, "");
                }
                if span.start >= most {
                    return writer.add(&samples);
                }
                first_games.push((span.start, samples));
                Ok(())
            })?;
            let kept_back = ((total as f64 * share).ceil() as u64).min(most);
            let rest = first_games.split_off(first_games.partition_point(|&(before, _)| before < kept_back));
            rest.iter().try_for_each(|(_, samples)| writer.add(samples))?;
            held_out.extend(first_games.into_iter().map(|(_, samples)| samples).filter(|samples| !samples.is_empty()));
            positions += total - kept_back;
        }
        let spool = writer.finish()?;
        if held_out.is_empty() || spool.is_empty() {
            refuse!(
                "the data has too few games or positions that this method can use; marks need moves, and the evaluation needs results or scores"
            );
        }
        Ok(Self { spool, positions, held_out })
    }

    pub(super) fn rounds_in_an_epoch(&self) -> u64 {
        self.positions.div_ceil(ROUND_POSITIONS)
    }

    /// Puts the samples of a round, counted from the first epoch's first, in `samples`. They depend on its number and
    /// the seed alone.
    pub(super) fn round(&self, round: u64, samples: &mut Vec<Sample>) -> Result<()> {
        self.spool.deal(round, self.rounds_in_an_epoch(), samples)
    }
}
