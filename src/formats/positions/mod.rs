//! A file that may be either PGN or a list of positions. Its contents decide, and not its name.
//!
//! Every command reads games through here, so all of them skip the same ones, and say so in the same words.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::columns::Heading;
use super::{epd, pgn, stockfish};
use crate::chess::{Game, Variant};
use crate::error::{Error, Result, excerpt};
use crate::io::text::Lines;

/// A collection can have thousands of faults, and the rest are only counted.
const MOST_REMARKS: usize = 20;

pub(crate) enum Entry {
    Position(epd::Record),
    /// A game of chess as the file has it, and its legal moves.
    Game(pgn::Record, Game),
}

enum Source {
    Positions(Lines, Option<Heading>),
    Plain(Lines),
    Games(pgn::Reader),
}

/// The sound entries of a file, streamed. If it has bad games and no good one, the first of them is an error.
pub(crate) struct Entries {
    source: Source,
    path: PathBuf,
    /// Games of any other are skipped.
    variant: Variant,
    has_yielded: bool,
    first_fault: Option<Error>,
    /// The first few.
    remarks: Vec<String>,
    untold: u64,
    bad_games: u64,
    variants: BTreeMap<String, u64>,
    /// Where the first position that needs Chess960's castling is, and how many there are.
    chess960: Option<(String, u64)>,
}

pub(crate) fn read(path: &Path) -> Result<Entries> {
    entries(Lines::open(path)?)
}

pub(crate) fn entries(mut lines: Lines) -> Result<Entries> {
    let first = lines.peek_content(epd::is_comment)?;
    // A board has seven slashes, and even a broken one has some. The only slashes to start a PGN are a draw's.
    let is_epd = first
        .split_whitespace()
        .next()
        .is_some_and(|word| word.contains('/') && !word.starts_with(['[', '{']) && !word.starts_with("1/2"));
    let is_a_table =
        !first.starts_with('[') && (Heading::parse(first).is_some() || Heading::infer(first.trim()).is_some());
    let is_plain = stockfish::is_plain(first);
    Ok(Entries {
        path: lines.path().to_owned(),
        source: match lines {
            _ if is_plain => Source::Plain(lines),
            _ if is_epd || is_a_table => Source::Positions(lines, None),
            _ => Source::Games(pgn::Reader::new(lines)),
        },
        variant: Variant::Standard,
        has_yielded: false,
        first_fault: None,
        remarks: Vec::new(),
        untold: 0,
        bad_games: 0,
        variants: BTreeMap::new(),
        chess960: None,
    })
}

impl Iterator for Entries {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let entry = match &mut self.source {
                Source::Positions(lines, heading) => {
                    epd::next_record(lines, heading, self.variant)?.map(|record| Some(self.take_position(record)))
                }
                Source::Plain(lines) => {
                    let (row, place) = (stockfish::next_plain(lines).transpose()?, lines.place());
                    let record =
                        |row| epd::Record::of_row(row, place.clone(), self.variant).map_err(|cause| cause.at(&place));
                    row.and_then(record).map(|record| Some(self.take_position(record)))
                }
                Source::Games(reader) => match reader.next() {
                    Some(record) => record.map(|record| self.take_game(record)),
                    None => return self.first_fault.take().filter(|_| !self.has_yielded).map(Err),
                },
            };
            if let Some(entry) = entry.transpose() {
                self.has_yielded = true;
                return Some(entry);
            }
        }
    }
}

impl Entries {
    pub(crate) fn of_variant(self, variant: Variant) -> Self {
        Self { variant, ..self }
    }

    /// Games then come with their glyphs and variations, and every comment.
    pub(crate) fn with_annotations(mut self) -> Self {
        if let Source::Games(reader) = &mut self.source {
            reader.keep_annotations();
        }
        self
    }

    fn remark(&mut self, remark: String) {
        if self.remarks.len() < MOST_REMARKS { self.remarks.push(remark) } else { self.untold += 1 }
    }

    fn take_position(&mut self, record: epd::Record) -> Entry {
        record.repairs.iter().for_each(|repair| self.remark(format!("{}: {repair}", record.place)));
        if Game::starting_at(record.position.clone()).is_chess960() {
            self.chess960.get_or_insert_with(|| (record.place.clone(), 0)).1 += 1;
        }
        Entry::Position(record)
    }

    fn take_game(&mut self, record: pgn::Record) -> Option<Entry> {
        if let Some(variant) = record.other_variant(self.variant) {
            *self.variants.entry(excerpt(variant)).or_default() += 1;
            return None;
        }
        match record.game() {
            Ok((game, remarks)) => {
                remarks.into_iter().for_each(|remark| self.remark(format!("{}: {remark}", record.place)));
                Some(Entry::Game(record, game))
            }
            Err(fault) => {
                self.remark(format!("{fault}; skipped that game"));
                self.bad_games += 1;
                self.first_fault.get_or_insert(fault);
                None
            }
        }
    }

    /// What has been skipped or mended so far, for the user.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let (mut remarks, path) = (self.remarks.clone(), self.path.display());
        let Self { untold, bad_games, .. } = self;
        remarks.extend((*untold > 0).then(|| format!("{path}: and {untold} more; {bad_games} bad game(s) in all")));
        let variants = self.variants.iter();
        remarks.extend(variants.map(|(name, count)| format!("{path}: skipped {count} game(s) of the variant {name}")));
        remarks.extend(self.chess960.iter().map(|(place, count)| {
            format!("{count} position(s), the first at {place}, have castling rights that only Chess960 allows, and are read as that")
        }));
        remarks
    }

    /// Logs the remarks.
    pub(crate) fn warn(&self) {
        self.remarks().iter().for_each(|remark| tracing::warn!("{remark}"));
    }
}

#[cfg(test)]
mod tests;
