//! The evaluation's terms, and the sinks that they are written to.

use super::EvalWeights;
use crate::chess::Color;

/// One named table of weights.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Term {
    pub(crate) name: &'static str,
    /// Where its weights begin among all of them.
    pub(crate) offset: usize,
    pub(crate) length: usize,
}

/// Declares each term as `CONSTANT "name" [length];` and lays their tables end to end.
macro_rules! terms {
    ($($(#[$doc:meta])* $constant:ident $name:literal [$length:expr];)*) => {
        terms!(@each 0; $($(#[$doc])* $constant $name [$length];)*);
        pub(crate) const TERMS: &[Term] = &[$($constant),*];
        pub(crate) const WEIGHT_COUNT: usize = 0 $(+ $length)*;
    };
    (@each $offset:expr;) => {};
    (@each $offset:expr; $(#[$doc:meta])* $constant:ident $name:literal [$length:expr]; $($rest:tt)*) => {
        $(#[$doc])*
        pub(super) const $constant: Term = Term { name: $name, offset: $offset, length: $length };
        terms!(@each $constant.offset + $constant.length; $($rest)*);
    };
}

terms! {
    /// By role.
    MATERIAL "material" [6];
    /// By role and square.
    PLACEMENT "placement" [6 * 64];
    /// Knight to queen, by the number of safe squares.
    MOBILITY "mobility" [4 * 28];
    /// By rank.
    PASSED_PAWN "passed_pawn" [8];
    BISHOP_PAIR "bishop_pair" [1];
    /// For the side to move.
    TEMPO "tempo" [1];
}

/// A middlegame and an endgame value in one integer, so that one addition serves both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Tapered(i64);

impl Tapered {
    pub(super) fn new(middlegame: i32, endgame: i32) -> Self {
        Self((i64::from(endgame) << 32) + i64::from(middlegame))
    }

    #[inline(always)]
    pub(super) fn middlegame(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub(super) fn endgame(self) -> i32 {
        ((self.0 + (1 << 31)) >> 32) as i32
    }
}

pub(crate) trait Sink {
    /// Credits `color` with `count` times one of a term's weights.
    fn add(&mut self, color: Color, term: Term, index: usize, count: i32);
}

/// Sums the terms, from White's side.
#[derive(Clone, Copy)]
pub(super) struct Sum<'a> {
    pub(super) weights: &'a EvalWeights,
    pub(super) total: Tapered,
}

impl Sink for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, color: Color, term: Term, index: usize, count: i32) {
        debug_assert!(index < term.length, "{} has no weight {index}", term.name);
        self.total.0 += self.weights.get(term.offset + index).0 * i64::from(color.fold_wb(count, -count));
    }
}
