//! Training data from a user's files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::movers::Movers;
use crate::chess::{ByColor, Game, Move, Position};
use crate::error::{Error, Result, refuse};
use crate::formats::labels::{Labels, Reading};
use crate::formats::positions::{self, Entry};
use crate::formats::training::{self, LabelledPosition};
use crate::formats::{binpack, pgn};
use crate::io::Cancel;

const FORMATS: &str = "training data may be PGN, EPD, a table of FENs, Stockfish's plain or binpack, or Marchant's own";

/// Takes the positions of one game, and says whether it wants more.
type Take<'a> = dyn FnMut(&[LabelledPosition<'_>]) -> Result<bool> + 'a;

/// A file, and how it is to be read.
#[derive(Clone, Copy)]
pub(super) struct Import<'a> {
    pub(super) path: &'a Path,
    pub(super) movers: &'a Movers,
    pub(super) reading: Reading,
    pub(super) cancel: &'a Cancel,
}

impl Import<'_> {
    /// Hands over each game. A line of EPD counts as one. Gives whatever the user should know of the file.
    pub(super) fn games(self, take: &mut Take<'_>) -> Result<Vec<String>> {
        let mut take = |game: &[LabelledPosition<'_>]| self.cancel.check().and_then(|()| take(game));
        if self.begins_with(training::MAGIC)? {
            self.check_has_no_names()?;
            let mut reader = training::Reader::open(self.path)?;
            while let Some(game) = reader.next_game()?
                && take(&game.positions())?
            {}
        } else if self.begins_with(binpack::MAGIC)? {
            self.check_has_no_names()?;
            let mut reader = binpack::Reader::open(self.path)?;
            while let game @ [_, ..] = &reader.next_game()?[..]
                && take(&game.iter().map(|own| self.labelled(&own.position, own.best, own.labels)).collect::<Vec<_>>())?
            {
            }
        } else {
            return self.text(&mut take);
        }
        Ok(Vec::new())
    }

    pub(super) fn begins_with(self, magic: &[u8]) -> Result<bool> {
        let mut start = Vec::new();
        let read = File::open(self.path).and_then(|file| file.take(magic.len() as u64).read_to_end(&mut start));
        read.map(|_| start == magic).map_err(Error::reading(self.path))
    }

    fn check_has_no_names(self) -> Result<()> {
        if !self.movers.is_everyone() {
            refuse!("{} is not in PGN, so it has no players or ratings to choose by", self.path.display());
        }
        Ok(())
    }

    fn text(self, take: &mut Take<'_>) -> Result<Vec<String>> {
        let unknown = |cause: Error| Error::Input(format!("{cause}; {FORMATS}"));
        let mut entries = positions::read(self.path).map_err(unknown)?;
        let first = entries.next().unwrap_or_else(|| refuse!("{} holds no game or position", self.path.display()));
        for entry in [first.map_err(unknown)].into_iter().chain(&mut entries) {
            let wants_more = match entry? {
                Entry::Position(record) => {
                    self.check_has_no_names()?;
                    take(&[self.labelled(&record.position, record.moves("bm")?.first().copied(), record.labels()?)])?
                }
                Entry::Game(record, game) => self.game(&record, &game, take)?,
            };
            if !wants_more {
                break;
            }
        }
        Ok(entries.remarks())
    }

    fn labelled(self, position: &Position, best: Option<Move>, labels: Labels) -> LabelledPosition<'_> {
        let (score, outcome) =
            (self.reading.score(labels, position.turn()), self.reading.outcome(labels, position.turn()));
        LabelledPosition { position, game: None, best, score, outcome }
    }

    /// The move played is taken as the best, unless it came from a book.
    fn game(self, record: &pgn::Record, game: &Game, take: &mut Take<'_>) -> Result<bool> {
        // A game that ended by a fault says nothing of its positions.
        let outcome = record.outcome().filter(|_| !record.ended_by_a_fault());
        let is_wanted = ByColor::new_with(|color| self.movers.include(record, color));
        if !is_wanted.white && !is_wanted.black {
            return Ok(true);
        }
        let moves = game.moves().iter().zip(&record.moves).enumerate();
        let chosen = moves.filter(|&(ply, (_, written))| !written.is_book() && is_wanted[game.positions()[ply].turn()]);
        let labelled = chosen.map(|(ply, (&mv, written))| {
            let score = written.score_before().or_else(|| record.moves[..ply].last()?.score_after());
            let labelled = self.labelled(&game.positions()[ply], Some(mv), Labels { score, outcome: None });
            LabelledPosition { game: Some((game, ply)), outcome, ..labelled }
        });
        take(&labelled.collect::<Vec<_>>())
    }
}
