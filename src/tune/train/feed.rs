//! A training's data, a round at a time. So the memory is that of one round, however many samples there are.
//!
//! Files and gathered games are shuffled into a scratch file, and a stream is played as it is needed.

use std::path::Path;

use rayon::ThreadPool;

use super::round::Round;
use super::spool::{Spool, SpoolWriter};
use crate::error::{Result, refuse};
use crate::formats::training::LabelledPosition;
use crate::io::Cancel;
use crate::random;
use crate::tune::data::{OpenGames, Sample, Source, Stream};
use crate::tune::{TuneContext, loss};

/// About how many samples a round has of stored positions, and of streamed ones, which come closer to their like.
const STORED_IN_A_ROUND: u64 = 550_000;
const STREAMED_IN_A_ROUND: u64 = 12_000_000;
const MOST_HELD_OUT: u64 = 60_000;

pub(super) struct Feed {
    spool: Spool,
    /// Each with the number of its labels.
    streams: Vec<(Stream, u64)>,
    /// How often each score is learned, and each best move.
    epochs: [u64; 2],
    rounds_in_an_epoch: u64,
    /// How many positions there are to train on, usable or not.
    pub(super) positions: u64,
    /// Games that are never trained on.
    pub(super) held_out: Vec<Vec<Sample>>,
    /// Where it all comes from, for a note.
    pub(super) origins: Vec<String>,
    seed: u64,
}

impl Feed {
    /// Gathers whatever the sources lack. `share` of each is held out, and the scratch file goes in `folder`.
    pub(super) fn open(
        sources: &[Source],
        epochs: [u64; 2],
        share: f64,
        folder: &Path,
        seed: u64,
        threads: &ThreadPool,
        context: &mut TuneContext<'_>,
    ) -> Result<Self> {
        let mut writer = SpoolWriter::create(folder.join("spool"), seed)?;
        let (mut stored, mut streams, mut held_out, mut origins) = (0, Vec::new(), Vec::new(), Vec::new());
        let (most, cancel) = (MOST_HELD_OUT / sources.len() as u64, context.cancel);
        let kept_back = |total: u64| ((total as f64 * share).ceil() as u64).min(most);
        for source in sources {
            if let Some(stream) = source.stream(cancel)? {
                held_out.extend(threads.install(|| stream.held_out(kept_back(source.positions), cancel))?);
                origins.push(source.in_words_of(&stream));
                streams.push((stream, source.positions));
                continue;
            }
            // How many games are held out is not known until all have been counted.
            let (file, mut total, mut first_games) = (source.file(context)?, 0, Vec::new());
            let expected = source.expected_positions();
            if let Some(expected) = expected {
                context.meter.begin("positions to shuffle", 0, expected);
            }
            let usable = |game: &[LabelledPosition<'_>]| game.iter().filter_map(|own| usable(own, epochs)).collect();
            source.read(&file, usable, cancel, |samples: Vec<Sample>, span| {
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
            let rest = first_games.split_off(first_games.partition_point(|&(before, _)| before < kept_back(total)));
            rest.iter().try_for_each(|(_, samples)| writer.add(samples))?;
            held_out.extend(first_games.into_iter().map(|(_, samples)| samples));
            origins.push(source.in_words());
            stored += total - kept_back(total);
        }
        let (spool, streamed) = (writer.finish()?, streams.iter().map(|(_, labels)| labels).sum::<u64>());
        held_out.retain(|game| !game.is_empty());
        if held_out.is_empty() || (spool.is_empty() && streams.is_empty()) {
            refuse!(
                "the data has too few games or positions that this method can use; marks need moves, and the evaluation needs results or scores"
            );
        }
        let rounds_in_an_epoch =
            (stored + streamed * STORED_IN_A_ROUND / STREAMED_IN_A_ROUND).div_ceil(STORED_IN_A_ROUND).max(1);
        Ok(Self { spool, streams, epochs, rounds_in_an_epoch, positions: stored + streamed, held_out, origins, seed })
    }

    /// The passes over the data: the scores', unless only moves are learned.
    pub(super) fn epochs(&self) -> u64 {
        if self.epochs[0] > 0 { self.epochs[0] } else { self.epochs[1] }
    }

    pub(super) fn rounds(&self) -> u64 {
        self.rounds_in_an_epoch * self.epochs()
    }

    /// Fills `round` with the one of this number. A stream's `games` go on from the round before, or are opened.
    pub(super) fn deal(
        &self,
        number: u64,
        games: &mut Vec<OpenGames>,
        round: &mut Round,
        cancel: &Cancel,
    ) -> Result<()> {
        let (mut chance, mut stored, rounds) = (random::generator(!self.seed, number), Vec::new(), self.rounds());
        round.clear();
        self.spool.deal(number, self.rounds_in_an_epoch, &mut stored)?;
        round.add(&stored, self.epochs.map(|epochs| epochs as f64 / self.epochs() as f64), &mut chance);
        for (index, (stream, labels)) in self.streams.iter().enumerate() {
            if games.len() == index {
                games.push(stream.open(labels / rounds, *labels, cancel)?);
            }
            for samples in stream.play(&mut games[index], number, (labels + number) / rounds, cancel)? {
                round.add(&samples, self.epochs.map(|epochs| epochs as f64), &mut chance);
            }
        }
        round.shuffle(&mut chance);
        Ok(())
    }

    /// The held-out games, with each sample used once.
    pub(super) fn held_out_round(&self) -> Round {
        let (mut round, passes) = (Round::default(), self.epochs.map(|epochs| epochs.min(1) as f64));
        self.held_out.iter().for_each(|game| round.add(game, passes, &mut random::generator(0, 0)));
        round
    }
}

/// A position as a sample with only those labels that can be learned, and are to be.
fn usable(labelled: &LabelledPosition<'_>, [of_scores, of_moves]: [u64; 2]) -> Option<Sample> {
    let mut sample = Sample::new(labelled)?;
    let has_score = of_scores > 0 && loss::is_quiet(labelled.position, &sample);
    let has_move = of_moves > 0 && loss::has_a_choice(labelled.position, &sample);
    (sample.score, sample.outcome) = if has_score { (sample.score, sample.outcome) } else { (None, None) };
    sample.best = sample.best.filter(|_| has_move);
    (has_score || has_move).then_some(sample)
}
