//! One test position, and what counts as solving it.

use crate::chess::{Game, Move, Score};
use crate::error::Result;
use crate::formats::positions::Entry;
use crate::formats::{epd, notation};

pub(super) struct Problem {
    pub(super) id: String,
    /// The position, after the move that led to it if that is known.
    pub(super) game: Game,
    pub(super) best: Vec<Move>,
    avoid: Vec<Move>,
    pub(super) mate: Option<i32>,
    /// The Strategic Test Suite gives points for lesser moves too.
    pub(super) points: Vec<(Move, u64)>,
}

impl Problem {
    /// A line of EPD is one problem. In a game each position is one, and the answer is the move that was played.
    pub(super) fn all_in(entry: Entry) -> Result<Vec<Self>> {
        let (record, whole) = match entry {
            Entry::Position(record) => return Ok(vec![Self::new(record)?]),
            Entry::Game(record, game) => (record, game),
        };
        let at = |ply: usize| {
            let mut game =
                Game::starting_at(whole.positions()[ply.saturating_sub(1)].clone()).in_chess960(whole.is_chess960());
            whole.moves()[ply.saturating_sub(1)..ply].iter().for_each(|&mv| game.push(mv));
            let id = format!("{}, ply {}", record.place, ply + 1);
            Self { id, game, best: vec![whole.moves()[ply]], avoid: Vec::new(), mate: None, points: Vec::new() }
        };
        Ok((0..whole.moves().len()).filter(|&ply| !record.moves[ply].is_book()).map(at).collect())
    }

    fn new(record: epd::Record) -> Result<Self> {
        let id = record.text("id").unwrap_or_else(|| record.place.clone());
        Ok(Self {
            id,
            best: record.moves("bm")?,
            avoid: record.moves("am")?,
            mate: record.mate_in()?,
            points: points(&record),
            game: Game::starting_at(record.position),
        })
    }

    pub(super) fn has_answer(&self) -> bool {
        !self.best.is_empty() || !self.avoid.is_empty() || self.mate.is_some()
    }

    /// Whether it sees the mate, at its distance or sooner.
    pub(super) fn is_mated_by(&self, score: Option<Score>) -> bool {
        self.mate
            .zip(score.and_then(Score::mate_in))
            .is_some_and(|(wanted, found)| (wanted > 0) == (found > 0) && found.abs() <= wanted.abs())
    }

    /// A listed move, or any that mates as quickly.
    pub(super) fn is_solved_by(&self, mv: Move, score: Option<Score>) -> bool {
        let is_wanted =
            self.best.contains(&mv) || self.is_mated_by(score) || (self.best.is_empty() && self.mate.is_none());
        self.has_answer() && is_wanted && !self.avoid.contains(&mv)
    }
}

/// From `c9` and `c8`, or from a `c0` such as `f5=10, Be5+=2`. In other suites those are free text, and give nothing.
fn points(record: &epd::Record) -> Vec<(Move, u64)> {
    let read = |mv: &str, points: &str| {
        Some((notation::parse(&record.position, mv.trim()).ok()?, u64::from(points.trim().parse::<u16>().ok()?)))
    };
    let listed = || {
        record
            .text("c9")?
            .split_whitespace()
            .zip(record.text("c8")?.split_whitespace())
            .map(|(mv, points)| read(mv, points))
            .collect::<Option<Vec<_>>>()
    };
    let inline = || {
        record
            .text("c0")?
            .split(',')
            .map(|pair| pair.rsplit_once('=').and_then(|(mv, points)| read(mv, points)))
            .collect()
    };
    listed().or_else(inline).unwrap_or_default()
}
