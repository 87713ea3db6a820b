//! How far a run has got, and what its SPRT says.

use std::collections::BTreeMap;

use super::Manifest;
use crate::arena::pair::Pair;
use crate::lab::stats::{Hypothesis, Pentanomial, Sprt};

#[derive(Debug, Clone)]
pub(crate) struct Standing {
    pub(crate) done: u64,
    pub(crate) total: u64,
    /// The first player's pairs, against whomever.
    pub(crate) pentanomial: Pentanomial,
    pub(crate) sprt: Option<Sprt>,
    pub(crate) accepted: Option<Hypothesis>,
    /// The SPRT sees the pairs in order, so that where it stops does not depend on the number of jobs.
    tested: Pentanomial,
    early: BTreeMap<u64, usize>,
    matches: Vec<[usize; 2]>,
}

impl Standing {
    pub(super) fn new(manifest: &Manifest) -> Self {
        let (total, sprt, matches) =
            (manifest.schedule().count() as u64, manifest.setup.sprt, manifest.setup.matches());
        Self {
            done: 0,
            total,
            pentanomial: [0; 5],
            sprt,
            accepted: None,
            tested: [0; 5],
            early: BTreeMap::new(),
            matches,
        }
    }

    pub(super) fn count(&mut self, pair: &Pair) {
        self.done += 1;
        self.pentanomial[pair.points()] += u64::from(self.matches[pair.index as usize % self.matches.len()][0] == 0);
        let Some(sprt) = self.sprt else { return };
        self.early.insert(pair.index, pair.points());
        while self.accepted.is_none()
            && let Some(points) = self.early.remove(&self.tested.iter().sum())
        {
            self.tested[points] += 1;
            self.accepted = sprt.accepted(&self.tested);
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.done >= self.total || self.accepted.is_some()
    }
}
