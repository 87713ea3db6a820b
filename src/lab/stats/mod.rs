//! Match statistics. They depend on counts alone, and `docs/statistics.md` gives the formulas.

mod elo;
mod ratings;
mod sprt;

pub(crate) use elo::Z;
pub(crate) use elo::{Estimate, Pentanomial, Sample};
pub(crate) use ratings::ratings;
pub(crate) use sprt::{Hypothesis, Sprt};
