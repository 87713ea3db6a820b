//! How far a search still has to go, and how much of that a move loses.

use std::cmp::Ordering;
use std::ops::{Add, Sub};

/// Plies left before the horizon.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Depth(pub(crate) i32);

impl Depth {
    /// The deepest iteration. It leaves room below [`MAX_PLY`](crate::chess::MAX_PLY) for extensions and captures.
    pub(crate) const MAX: Self = Self(100);

    /// The natural logarithm, in 1024ths. Reductions grow with it.
    pub(crate) fn log(self) -> i32 {
        log(self.0.max(0) as usize)
    }
}

/// 1024 ln n, for n from 1 to 127, and the nearest of those outside that range.
pub(crate) fn log(n: usize) -> i32 {
    static TABLE: [i32; 128] = {
        let mut table = [0; 128];
        let (mut n, mut total) = (2, 0.0);
        while n < 128 {
            // ln(n / (n - 1)) is 2 artanh(x), and three terms of its series are plenty.
            let x = 1.0 / (2 * n - 1) as f64;
            total += 2.0 * (x + x * x * x / 3.0 + x * x * x * x * x / 5.0);
            table[n] = (1024.0 * total + 0.5) as i32;
            n += 1;
        }
        table
    };
    TABLE[n.min(127)]
}

impl Add<i32> for Depth {
    type Output = Self;

    fn add(self, plies: i32) -> Self {
        Self(self.0 + plies)
    }
}

impl Sub<i32> for Depth {
    type Output = Self;

    fn sub(self, plies: i32) -> Self {
        Self(self.0 - plies)
    }
}

impl PartialEq<i32> for Depth {
    fn eq(&self, plies: &i32) -> bool {
        self.0 == *plies
    }
}

impl PartialOrd<i32> for Depth {
    fn partial_cmp(&self, plies: &i32) -> Option<Ordering> {
        self.0.partial_cmp(plies)
    }
}

/// Depth to take from a move, in 1024ths of a ply, so that several small reasons can add up to one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reduction(pub(crate) i32);

impl Add for Reduction {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Reduction {
    pub(crate) const PLY: i32 = 1024;

    pub(crate) fn from_plies(plies: f64) -> Self {
        Self(libm::round(plies * f64::from(Self::PLY)) as i32)
    }

    /// Whole plies, and never fewer than none.
    pub(crate) fn plies(self) -> i32 {
        self.0.max(0) / Self::PLY
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_holds_natural_logarithms() {
        for n in 1..128 {
            assert!((f64::from(super::log(n)) - 1024.0 * (n as f64).ln()).abs() < 0.7, "ln {n}");
        }
    }
}
