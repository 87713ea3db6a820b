//! A piece's opinion of a move.

use std::fmt;
use std::ops::{Add, Sub};

use arrayvec::ArrayVec;

use crate::chess::MOST_MOVES;

/// A mark, a term of one, or a square's strength. It is kept in thousandths, so every machine agrees on it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mark(pub(crate) i32);

pub(crate) type MarkList = ArrayVec<Mark, MOST_MOVES>;

impl Mark {
    pub(crate) const UNIT: i32 = 1000;

    pub(crate) fn from_natural(value: f64) -> Self {
        Self(libm::round(value * f64::from(Self::UNIT)) as i32)
    }

    pub(crate) fn natural(self) -> f64 {
        f64::from(self.0) / f64::from(Self::UNIT)
    }

    #[inline(always)]
    pub(crate) fn times(self, factor: Self) -> Self {
        Self((i64::from(self.0) * i64::from(factor.0) / i64::from(Self::UNIT)) as i32)
    }
}

impl Add for Mark {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Mark {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.natural().fmt(f)
    }
}
