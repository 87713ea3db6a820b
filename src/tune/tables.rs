//! The `[games]`, `[fit]`, `[train]` and `[check]` tables of a recipe.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize};

use super::method::Method;
use crate::arena::Limit;
use crate::board::WIDEST;
use crate::chess::Variant;
use crate::error::{Result, refuse};
use crate::io::text;
use crate::lab::compare::Manifest;
use crate::lab::stats::Sprt;
use crate::nnue;

/// The games of a sweep or of SPSA.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Games {
    pub(super) limit: Limit,
    /// On average for each point of a sweep, or in all for SPSA.
    pub(super) pairs: u64,
    pub(super) openings: Option<PathBuf>,
    /// Sweep: whom each point plays, if not the base.
    pub(super) opponent: Option<String>,
    /// SPSA: pairs that are played from the same values, and so can run at once.
    pub(super) batch: u64,
    /// SPSA: the final learning rate.
    pub(super) r_end: f64,
}

impl Default for Games {
    fn default() -> Self {
        Self { limit: Limit::Nodes(10_000), pairs: 100, openings: None, opponent: None, batch: 32, r_end: 0.002 }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Fit {
    pub(super) epochs: u64,
    pub(super) batch: usize,
    /// The largest change in one batch, as a share of a parameter's step.
    pub(super) learning_rate: f64,
    /// How strongly a weight that the data says little about is pulled to zero.
    pub(super) decay: f64,
    /// The share of the games that are kept out of the fit, to check it.
    pub(super) held_out: f64,
    /// Evaluation: how much a game's result counts against the search's score.
    pub(super) result_weight: f64,
    /// Start the weights from nothing, and not from the base's.
    pub(super) from_zero: bool,
}

impl Default for Fit {
    fn default() -> Self {
        Self {
            epochs: 8,
            batch: 4096,
            learning_rate: 0.2,
            decay: 1.0,
            held_out: 0.05,
            result_weight: 0.2,
            from_zero: false,
        }
    }
}

/// The training of a network.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Train {
    /// How many times the player teaches itself anew.
    pub(super) generations: u64,
    /// The share of the positions that are kept out, to check the result.
    pub(super) held_out: f64,
    /// How much a game's result counts against the search's score.
    pub(super) result_weight: f64,
    /// Whether the pieces' messages are among its inputs. If it is not given they are, unless it goes on from a network without.
    pub(super) messages: Option<bool>,
    /// How much the marks' mean loss counts against the value's.
    pub(super) marks_weight: f64,
    pub(super) eval: Schedule,
    pub(super) marks: Schedule,
}

impl Default for Train {
    fn default() -> Self {
        Self {
            generations: 1,
            held_out: 0.05,
            result_weight: 0.1,
            messages: None,
            marks_weight: 0.001,
            eval: Schedule::default(),
            marks: Schedule::default(),
        }
    }
}

/// How one network is trained.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Schedule {
    /// That of the network that it goes on from, if it is not given.
    pub(super) width: Option<usize>,
    pub(super) epochs: u64,
    pub(super) batch: Option<usize>,
    pub(super) learning_rate: f64,
    pub(super) decay: f64,
    /// Start from random weights, and not from the base's network.
    pub(super) from_zero: bool,
}

impl Default for Schedule {
    fn default() -> Self {
        Self { width: None, epochs: 4, batch: None, learning_rate: 0.002, decay: 0.02, from_zero: false }
    }
}

/// The closing match against the base.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Check {
    pub(super) limit: Option<Limit>,
    pub(super) pairs: Option<u64>,
    pub(super) openings: Option<PathBuf>,
    /// Stops the match as soon as the result is clear. `pairs` is then the most that it plays.
    #[serde(deserialize_with = "bounds")]
    pub(super) sprt: Option<Sprt>,
}

/// `[0, 10]`, or `"0,10"` as on the command line.
fn bounds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Sprt>, D::Error> {
    let written = toml::Value::deserialize(deserializer)?;
    written.as_str().map_or_else(|| written.to_string().parse(), str::parse).map(Some).map_err(serde::de::Error::custom)
}

pub(super) fn within<T: PartialOrd + std::fmt::Display>(key: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if !range.contains(&value) {
        refuse!("`{key}` must be from {} to {}, not {value}", range.start(), range.end());
    }
    Ok(())
}

/// Makes the path relative to the recipe, and finds a bad file now and not after hours of tuning.
fn checked_openings(openings: Option<PathBuf>, folder: &Path) -> Result<Option<PathBuf>> {
    let check = |path: PathBuf| {
        text::check_rereadable(&path)
            .and_then(|()| crate::arena::openings::read(&path, Variant::Standard, 1, 0))
            .map(|_| path)
    };
    openings.map(|path| check(folder.join(path))).transpose()
}

impl Games {
    pub(super) fn checked(self, folder: &Path) -> Result<Self> {
        within("pairs", self.pairs, 1..=Manifest::MOST_PAIRS)?;
        within("batch", self.batch, 1..=10_000)?;
        within("r_end", self.r_end, 0.000_001..=1.0)?;
        Ok(Self { openings: checked_openings(self.openings, folder)?, ..self })
    }
}

impl Fit {
    pub(super) fn checked(self) -> Result<Self> {
        within("epochs", self.epochs, 1..=10_000)?;
        within("batch", self.batch, 16..=1 << 20)?;
        within("learning_rate", self.learning_rate, 0.000_001..=10.0)?;
        within("decay", self.decay, 0.0..=10_000.0)?;
        within("held_out", self.held_out, 0.001..=0.5)?;
        within("result_weight", self.result_weight, 0.0..=1.0).map(|()| self)
    }
}

impl Train {
    pub(super) fn checked(self) -> Result<Self> {
        within("generations", self.generations, 1..=1000)?;
        within("held_out", self.held_out, 0.001..=0.5)?;
        within("result_weight", self.result_weight, 0.0..=1.0)?;
        within("marks_weight", self.marks_weight, 0.0..=1.0)?;
        self.eval.check().map_err(|cause| cause.at("eval"))?;
        self.marks.check().map_err(|cause| cause.at("marks")).map(|()| self)
    }

    /// The network's. When both heads are trained, the marks have only `epochs` of their own.
    pub(super) fn schedule(&self, method: Method) -> &Schedule {
        if method == Method::TrainMarks { &self.marks } else { &self.eval }
    }

    /// How often each score is learned, and each best move.
    pub(super) fn epochs(&self, method: Method) -> [u64; 2] {
        [(Method::TrainMarks, &self.eval), (Method::TrainEval, &self.marks)]
            .map(|(other, own)| if method == other { 0 } else { own.epochs })
    }
}

impl Schedule {
    /// A large batch is quicker for each sample, but a run needs some thousands of steps.
    pub(super) fn batch_for(&self, samples: u64) -> usize {
        self.batch.unwrap_or(((samples / 8192).next_power_of_two() as usize).clamp(1024, 32_768))
    }

    fn check(&self) -> Result<()> {
        self.width.map_or(Ok(()), |width| nnue::check_width(width, WIDEST))?;
        within("epochs", self.epochs, 1..=10_000)?;
        self.batch.map_or(Ok(()), |batch| within("batch", batch, 16..=1 << 16))?;
        within("learning_rate", self.learning_rate, 0.000_001..=0.1)?;
        within("decay", self.decay, 0.0..=1.0)
    }
}

impl Check {
    pub(super) fn checked(self, folder: &Path) -> Result<Self> {
        within("pairs", self.pairs.unwrap_or(0), 0..=Manifest::MOST_PAIRS)?;
        Ok(Self { openings: checked_openings(self.openings, folder)?, ..self })
    }
}

/// The table and key of a setting in `written` that the method would pass over.
pub(super) fn unused(
    written: &toml::Table,
    method: Method,
    fits_weights: bool,
) -> Option<(&'static str, &'static str)> {
    let uses = [
        ("games", "opponent", method == Method::Sweep),
        ("games", "batch", method == Method::Spsa),
        ("games", "r_end", method == Method::Spsa),
        ("fit", "result_weight", method == Method::FitEval),
        ("train", "eval", method != Method::TrainMarks),
        ("train", "result_weight", method != Method::TrainMarks),
        ("train", "marks", method != Method::TrainEval),
        ("train", "marks_weight", method == Method::Train),
        ("fit", "from_zero", fits_weights),
        ("fit", "decay", fits_weights),
    ];
    let is_set = |table: &str, key: &str| written.get(table).is_some_and(|table| table.get(key).is_some());
    uses.into_iter().find(|&(table, key, is_used)| !is_used && is_set(table, key)).map(|(table, key, _)| (table, key))
}
