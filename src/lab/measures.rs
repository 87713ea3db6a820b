//! Each quantity of a player's search, with its interval over pairs of games or over positions.

use std::collections::BTreeMap;

use super::stats::{Interval, Mean};
use crate::arena::profile::{Quantity, SearchProfile};

pub(crate) type Measures = BTreeMap<Quantity, Interval>;

#[derive(Debug, Clone, Default)]
pub(crate) struct Trials(BTreeMap<Quantity, Mean>);

impl Trials {
    pub(crate) fn add(&mut self, trial: &SearchProfile) {
        for quantity in Quantity::OF_A_PLAYER {
            trial
                .fraction(quantity)
                .into_iter()
                .for_each(|(sum, count)| self.0.entry(quantity).or_default().add(sum, count));
        }
    }

    pub(crate) fn measures(&self) -> Measures {
        let interval = |(&quantity, mean): (&Quantity, &Mean)| {
            let most = if matches!(quantity, Quantity::PrunedShare | Quantity::ReducedShare) { 1.0 } else { f64::MAX };
            Some((quantity, mean.interval(|mean| quantity.of_mean(mean).clamp(0.0, most))?))
        };
        self.0.iter().filter_map(interval).collect()
    }
}
