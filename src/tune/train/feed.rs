//! A training's data, a round at a time. So the memory is that of one round, however many samples there are.
//!
//! Files and gathered games are shuffled into a scratch file, and a stream is played as it is needed.

use std::collections::HashSet;
use std::path::Path;

use rayon::ThreadPool;

use super::round::Round;
use super::spool::{Spool, SpoolWriter};
use crate::error::{Result, refuse};
use crate::formats::training::LabelledPosition;
use crate::io::Cancel;
use crate::marks::{GameContext, Past, Rulebook};
use crate::random;
use crate::tune::data::{OpenGames, Sample, Source, Stream};
use crate::tune::{TuneContext, loss};

/// About how many samples a round has of stored positions, and of streamed ones, which come closer to their like.
const STORED_IN_A_ROUND: u64 = 550_000;
const STREAMED_IN_A_ROUND: u64 = 12_000_000;
const MOST_HELD_OUT: u64 = 60_000;

/// What is to be learned from the data.
#[derive(Clone, Copy)]
pub(super) struct Syllabus<'a> {
    /// How often each score is learned, and each best move.
    pub(super) epochs: [u64; 2],
    /// The share of the games that are never trained on.
    pub(super) held_out: f64,
    /// Marks that read how a position came about. That takes half a kilobyte of memory a position, or more with trails.
    pub(super) rulebook: Option<&'a Rulebook>,
    pub(super) seed: u64,
}

pub(super) struct Feed {
    spool: Spool,
    /// Each with the number of its labels.
    streams: Vec<(Stream, u64)>,
    epochs: [u64; 2],
    pub(super) rounds_in_an_epoch: u64,
    /// How many samples there are to train on.
    pub(super) usable: u64,
    pub(super) held_out: Vec<Vec<Sample>>,
    pasts: Vec<GameContext>,
    /// Where it all comes from, for a note.
    pub(super) origins: Vec<String>,
    pub(super) seed: u64,
}

impl Feed {
    /// Gathers whatever the sources lack. The scratch file goes in `folder`.
    pub(super) fn open(
        sources: &[Source],
        syllabus: Syllabus<'_>,
        folder: &Path,
        threads: &ThreadPool,
        context: &mut TuneContext<'_>,
    ) -> Result<Self> {
        let (Syllabus { epochs, held_out: share, seed, .. }, cancel) = (syllabus, context.cancel);
        let (mut writer, most) =
            (SpoolWriter::create(folder.join("spool"), seed)?, MOST_HELD_OUT / sources.len() as u64);
        let (mut streams, mut held_out, mut pasts, mut origins) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (mut games, mut ends_held_out, mut ends_trained) = (0u64, HashSet::new(), HashSet::new());
        for (index, source) in sources.iter().enumerate() {
            if let Some(stream) = source.stream(cancel)? {
                let labels = most.min((source.positions as f64 * share) as u64);
                held_out.extend(threads.install(|| stream.held_out(labels, cancel))?);
                origins.push(source.in_words_of(&stream));
                streams.push((stream, source.positions));
                continue;
            }
            let mut kept_back = 0;
            source.read(context, |game| {
                let (samples, end) = (syllabus.samples(game, &mut pasts), game.last().map_or(0, final_key));
                let count = samples.len();
                games += u64::from(count > 0);
                // Whole games are held out, since a position says much about the next. A game goes by its last position,
                // so that no copy of it is trained on or counted again. The second always goes, so that there is one.
                let is_drawn = (random::derive(seed, end) as f64) < share * u64::MAX as f64;
                let is_wanted = games > 1 && (is_drawn && kept_back < most || ends_held_out.is_empty());
                if count > 0 && is_wanted && !ends_trained.contains(&end) && ends_held_out.insert(end) {
                    kept_back += count as u64;
                    held_out.push(samples);
                } else if count > 0 && !ends_held_out.contains(&end) {
                    // Only these could have a copy that is held out later.
                    ends_trained.extend((games == 1 || is_drawn && index + 1 < sources.len()).then_some(end));
                    writer.add(&samples)?;
                }
                Ok(count)
            })?;
            origins.push(source.in_words());
        }
        let (spool, streamed) = (writer.finish()?, streams.iter().map(|(_, labels)| labels).sum::<u64>());
        let usable = spool.samples() + streamed;
        if held_out.is_empty() || usable == 0 {
            refuse!(
                "the data has too few games: {games} game(s) or position(s) that this method can use, where it needs at least two; marks need moves, and the evaluation needs results or scores"
            );
        }
        let as_if_stored = spool.samples() + streamed * STORED_IN_A_ROUND / STREAMED_IN_A_ROUND;
        let rounds_in_an_epoch = as_if_stored.div_ceil(STORED_IN_A_ROUND).max(1);
        Ok(Self { spool, streams, epochs, rounds_in_an_epoch, usable, held_out, pasts, origins, seed })
    }

    pub(super) fn past(&self, sample: &Sample) -> Past<'_> {
        sample.past.checked_sub(1).map_or(Past::UNKNOWN, |index| self.pasts[index as usize].at_root())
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

impl Syllabus<'_> {
    /// Those of one game's positions that it can use. How each came about is added to `pasts`, if the marks read that.
    fn samples(&self, game: &[LabelledPosition<'_>], pasts: &mut Vec<GameContext>) -> Vec<Sample> {
        let mut reached: Option<(GameContext, usize)> = None;
        let mut past_of = |rulebook: &Rulebook, labelled: &LabelledPosition<'_>| {
            let Some((game, ply)) = labelled.game else {
                return GameContext::at_start(rulebook, labelled.position, self.seed);
            };
            let (context, played) =
                reached.get_or_insert_with(|| (GameContext::at_start(rulebook, game.start(), self.seed), 0));
            for index in std::mem::replace(played, ply)..ply {
                context.play(rulebook, game.moves()[index], &game.positions()[index + 1]);
            }
            context.clone()
        };
        let sample = |labelled: &LabelledPosition<'_>| {
            let sample = usable(labelled, self.epochs)?;
            pasts.extend(self.rulebook.map(|rulebook| past_of(rulebook, labelled)));
            Some(Sample { past: pasts.len() as u32, ..sample })
        };
        game.iter().filter_map(sample).collect()
    }
}

/// Of the position after a game's last move, or of one that has no game.
fn final_key(last: &LabelledPosition<'_>) -> u64 {
    last.game.map_or(last.position, |(game, _)| game.position()).key()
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
