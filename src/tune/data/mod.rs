//! Training data: positions with a best move, a score or a result, from a teacher's games or from files.

mod generate;
mod import;
mod store;

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;

use super::tables::within;
use super::{Recipe, TuneContext};
use crate::arena::Limit;
use crate::chess::{Move, Outcome, Packed, Position, Score};
use crate::config::Entrant;
use crate::error::{Result, refuse};
use crate::io::{digest, text};
use crate::lab::compare::Contestant;
use crate::random;

/// At about fifty bytes each, this is what a large machine can hold.
const MOST_POSITIONS: u64 = 500_000_000;

const MOST_PLIES: usize = 400;

/// A `[[data]]` table as the recipe has it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Written {
    teacher: Option<String>,
    limit: Option<Limit>,
    random_moves: Option<f64>,
    openings: Option<PathBuf>,
    plies: Option<usize>,
    file: Option<PathBuf>,
    positions: Option<u64>,
}

#[derive(Debug)]
pub(super) struct Source {
    origin: Origin,
    positions: u64,
}

#[derive(Debug)]
enum Origin {
    Teacher(Teacher),
    File { path: PathBuf, sha256: String },
}

/// A player that plays itself.
#[derive(Debug)]
struct Teacher {
    entrant: Entrant,
    limit: Limit,
    /// The share of moves that are made at random. A search meets lopsided positions all the time, and good games seldom do.
    random_moves: f64,
    /// A file of openings, and its hash.
    openings: Option<(PathBuf, String)>,
    /// A game is broken off here, with no result.
    plies: usize,
}

/// A position, and whatever is known about it.
struct LabelledPosition<'a> {
    position: &'a Position,
    last_move: Option<Move>,
    best: Option<Move>,
    /// For the side to move.
    score: Option<Score>,
    outcome: Option<Outcome>,
}

/// A [`LabelledPosition`] as a fit holds it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sample {
    pub(super) position: Packed,
    pub(super) last_move: Option<Move>,
    pub(super) best: Option<Move>,
    /// In centipawns, for White.
    pub(super) score: Option<i16>,
    pub(super) outcome: Option<Outcome>,
}

/// The samples to learn from, and those of whole games that are kept back.
#[derive(Default)]
pub(super) struct Dataset {
    pub(super) training: Vec<Sample>,
    pub(super) held_out: Vec<Vec<Sample>>,
}

impl Teacher {
    fn identity(&self) -> serde_json::Value {
        let mut teacher = Contestant::new(&self.entrant, self.limit);
        teacher.entrant.forget_paths();
        let openings = self.openings.as_ref().map(|(_, sha256)| sha256);
        json!({ "teacher": teacher, "random_moves": self.random_moves, "openings": openings, "plies": self.plies })
    }
}

impl Source {
    pub(super) fn new(written: &Written, folder: &Path) -> Result<Self> {
        let origin = match written {
            Written { teacher: Some(spec), file: None, .. } => {
                let random_moves = written.random_moves.unwrap_or(0.02);
                within("random_moves", random_moves, 0.0..=0.5)?;
                let plies = written.plies.unwrap_or(MOST_PLIES);
                within("plies", plies, 40..=MOST_PLIES)?;
                let openings = written.openings.as_ref().map(|path| folder.join(path));
                Origin::Teacher(Teacher {
                    plies,
                    openings: openings.map(|path| digest::of_file(&path).map(|sha256| (path, sha256))).transpose()?,
                    entrant: Entrant::parse(spec, folder)?,
                    limit: written.limit.unwrap_or(Limit::Nodes(5000)),
                    random_moves,
                })
            }
            Written {
                file: Some(path),
                teacher: None,
                limit: None,
                random_moves: None,
                openings: None,
                plies: None,
                ..
            } => {
                let path = folder.join(path);
                text::check_rereadable(&path)?;
                Origin::File { sha256: digest::of_file(&path)?, path }
            }
            _ => refuse!(
                "a [[data]] table needs either a `teacher`, with any `limit`, `random_moves`, `openings` and `plies`, or a `file`"
            ),
        };
        let positions = written.positions.unwrap_or(if written.file.is_some() { MOST_POSITIONS } else { 100_000 });
        within("positions", positions, 1..=MOST_POSITIONS).map(|()| Self { origin, positions })
    }

    pub(super) fn identity(&self) -> serde_json::Value {
        match &self.origin {
            Origin::Teacher(teacher) => json!({ "from": teacher.identity(), "positions": self.positions }),
            Origin::File { sha256, .. } => json!({ "from": sha256, "positions": self.positions }),
        }
    }

    /// For the note in a weights file.
    pub(super) fn in_words(&self) -> String {
        match &self.origin {
            Origin::Teacher(teacher) => format!(
                "{} positions from games of {} against itself at {}",
                self.positions,
                teacher.entrant.name(),
                teacher.limit.in_words()
            ),
            Origin::File { path, .. } => path.file_name().unwrap_or_default().display().to_string(),
        }
    }
}

impl Dataset {
    /// Reads the recipe's data, generating whatever has not been yet, and keeps the samples that are `usable`.
    pub(super) fn gather(
        recipe: &Recipe,
        usable: impl Fn(&Position, &Sample) -> bool,
        context: &mut TuneContext<'_>,
    ) -> Result<Self> {
        let (mut dataset, mut games) = (Self::default(), 0u64);
        for (number, source) in (0..).zip(&recipe.data) {
            let mut left = source.positions;
            let mut take = |labelled_positions: &[LabelledPosition<'_>]| {
                let wanted = &labelled_positions[..labelled_positions.len().min(left as usize)];
                left -= wanted.len() as u64;
                let samples: Vec<Sample> = wanted
                    .iter()
                    .filter_map(|label| label.to_sample().filter(|sample| usable(label.position, sample)))
                    .collect();
                // Whole games are held out, since a position says a great deal about the next. The second game always is, so that there is one.
                games += u64::from(!samples.is_empty());
                if games == 2
                    || (games > 2
                        && (random::derive(recipe.seed, games) as f64) < recipe.fit.held_out * u64::MAX as f64)
                {
                    dataset.held_out.extend((!samples.is_empty()).then_some(samples));
                } else {
                    dataset.training.extend(samples);
                }
                left > 0
            };
            match &source.origin {
                // Each table has a seed of its own, so that two with one teacher do not play the same games.
                Origin::Teacher(teacher) => generate::labelled_positions(
                    teacher,
                    source.positions,
                    recipe.seed.wrapping_add(number),
                    context,
                    &mut take,
                )?,
                Origin::File { path, .. } => import::labelled_positions(path, context.cancel, &mut take)?,
            }
        }
        if dataset.held_out.is_empty() {
            refuse!(
                "the data has {games} game(s) or position(s) that this method can use, and it needs at least two; marks need moves, and the evaluation needs results or scores"
            );
        }
        Ok(dataset)
    }
}

impl LabelledPosition<'_> {
    fn to_sample(&self) -> Option<Sample> {
        let score = self.score.map(|score| self.position.turn().fold_wb(score, -score).raw() as i16);
        Some(Sample {
            position: Packed::new(self.position)?,
            last_move: self.last_move,
            best: self.best,
            score,
            outcome: self.outcome,
        })
    }
}
