//! Match statistics. They depend on counts alone, and `docs/statistics.md` gives the formulas.

mod conclusion;
mod elo;
mod mean;
mod ratings;
mod sprt;

pub(crate) use conclusion::{Conclusion, detectable_elo};
pub(crate) use elo::{Estimate, Pentanomial, Sample, Z};
pub(crate) use mean::{Interval, Mean, students_t};
pub(crate) use ratings::ratings;
pub(crate) use sprt::{Hypothesis, Sprt};
