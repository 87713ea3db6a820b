//! An expression that has been checked, and how it is worked out.
//!
//! It is worked out for up to 64 prospects at once, each in a lane of its own, so walking the tree costs next to nothing
//! for each. A set of lanes says which are still wanted, and no fact is read for the others.

use super::facts::Fact;
use super::prospect::Prospect;
use super::syntax::{Arithmetic, Comparison};
use crate::marks::Mark;

/// Every value is kept within this, so that the sum of two cannot overflow.
pub(crate) const LARGEST: Mark = Mark(1_000_000 * Mark::UNIT);
pub(super) const LANES: usize = 64;

/// A bit for each lane.
pub(super) type Lanes = u64;
pub(super) type Column = [Mark; LANES];

pub(super) fn each(mut lanes: Lanes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize % LANES)?;
        lanes &= lanes - 1;
        Some(lane)
    })
}

#[derive(Debug, Clone)]
pub(super) enum Expression {
    Constant(Mark),
    Fact(Fact),
    Minus(Box<Self>),
    Abs(Box<Self>),
    Calculate(Arithmetic, Box<[Self; 2]>),
    Compare(Comparison, Box<[Self; 2]>),
    Not(Box<Self>),
    And(Box<[Self; 2]>),
    Or(Box<[Self; 2]>),
}

impl Expression {
    /// Those of the `wanted` lanes in which it is true.
    pub(super) fn holds(&self, prospects: &[Prospect<'_>], wanted: Lanes) -> Lanes {
        match self {
            _ if wanted == 0 => 0,
            Self::Constant(value) => wanted * u64::from(*value != Mark(0)),
            Self::Not(inner) => wanted & !inner.holds(prospects, wanted),
            Self::And(both) => both[1].holds(prospects, both[0].holds(prospects, wanted)),
            Self::Or(both) => {
                let first = both[0].holds(prospects, wanted);
                first | both[1].holds(prospects, wanted & !first)
            }
            Self::Compare(comparison, both) => {
                let (left, right) = (both[0].values(prospects, wanted), both[1].values(prospects, wanted));
                let less = || those(wanted, |lane| left[lane] < right[lane]);
                let more = || those(wanted, |lane| left[lane] > right[lane]);
                let equal = || those(wanted, |lane| left[lane] == right[lane]);
                match comparison {
                    Comparison::Less => less(),
                    Comparison::More => more(),
                    Comparison::Equal => equal(),
                    Comparison::AtLeast => wanted & !less(),
                    Comparison::AtMost => wanted & !more(),
                    Comparison::Unequal => wanted & !equal(),
                }
            }
            Self::Fact(_) | Self::Minus(_) | Self::Abs(_) | Self::Calculate(..) => {
                let values = self.values(prospects, wanted);
                those(wanted, |lane| values[lane] != Mark(0))
            }
        }
    }

    /// Its value in each of the `wanted` lanes.
    pub(super) fn values(&self, prospects: &[Prospect<'_>], wanted: Lanes) -> Column {
        match self {
            Self::Constant(value) => [*value; LANES],
            Self::Fact(fact) => read(*fact, prospects, wanted),
            Self::Minus(inner) => inner.values(prospects, wanted).map(|value| Mark(-value.0)),
            Self::Abs(inner) => inner.values(prospects, wanted).map(|value| Mark(value.0.abs())),
            Self::Calculate(arithmetic, both) => {
                let mut values = both[0].values(prospects, wanted);
                calculate(*arithmetic, &mut values, &both[1].values(prospects, wanted), wanted);
                values
            }
            Self::Compare(..) | Self::Not(_) | Self::And(_) | Self::Or(_) => {
                let mut values = [Mark(0); LANES];
                each(self.holds(prospects, wanted)).for_each(|lane| values[lane] = Mark(Mark::UNIT));
                values
            }
        }
    }

    pub(super) fn facts(&self) -> Vec<Fact> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Fact(fact) => vec![*fact],
            Self::Minus(inner) | Self::Abs(inner) | Self::Not(inner) => inner.facts(),
            Self::Calculate(_, both) | Self::Compare(_, both) | Self::And(both) | Self::Or(both) => {
                [both[0].facts(), both[1].facts()].concat()
            }
        }
    }
}

#[inline(always)]
pub(super) fn those(wanted: Lanes, test: impl Fn(usize) -> bool) -> Lanes {
    each(wanted).fold(0, |lanes, lane| lanes | u64::from(test(lane)) << lane)
}

/// A fact about the piece alone is read once for all of its moves, which lie side by side.
fn read(fact: Fact, prospects: &[Prospect<'_>], wanted: Lanes) -> Column {
    let mut values = [Mark(0); LANES];
    if fact.is_about_a_move() {
        each(wanted).for_each(|lane| values[lane] = fact.of(&prospects[lane]));
        return values;
    }
    let mut left = wanted;
    while let Some(first) = each(left).next() {
        let (value, fellows) = (fact.of(&prospects[first]), left & prospects[first].fellows);
        each(fellows).for_each(|lane| values[lane] = value);
        left &= !fellows;
    }
    values
}

pub(super) fn saturated(value: i64) -> Mark {
    Mark(value.clamp((-LARGEST.0).into(), LARGEST.0.into()) as i32)
}

fn calculate(arithmetic: Arithmetic, left: &mut Column, right: &Column, wanted: Lanes) {
    #[inline(always)]
    fn by(left: &mut Column, right: &Column, wanted: Lanes, operation: impl Fn(i64, i64) -> i64) {
        each(wanted).for_each(|lane| left[lane] = saturated(operation(left[lane].0.into(), right[lane].0.into())));
    }
    const UNIT: i64 = Mark::UNIT as i64;
    match arithmetic {
        Arithmetic::Add => by(left, right, wanted, |a, b| a + b),
        Arithmetic::Subtract => by(left, right, wanted, |a, b| a - b),
        Arithmetic::Multiply => by(left, right, wanted, |a, b| a * b / UNIT),
        Arithmetic::Divide => by(left, right, wanted, |a, b| (a * UNIT).checked_div(b).unwrap_or(0)),
        Arithmetic::Min => by(left, right, wanted, i64::min),
        Arithmetic::Max => by(left, right, wanted, i64::max),
    }
}
