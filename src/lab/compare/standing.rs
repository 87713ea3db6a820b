//! How far a run has got, and what its SPRT says.

use std::collections::BTreeMap;

use super::Manifest;
use crate::arena::pair::{GameResult, Pair, SeenGames};
use crate::lab::stats::{Hypothesis, Pentanomial, Sprt};

/// An SPRT gives up after this many pairs running that have all been played before.
const MOST_REPEATS: u64 = 100;

#[derive(Debug, Clone)]
pub(crate) struct Standing {
    pub(crate) done: u64,
    pub(crate) total: u64,
    /// The first player's distinct pairs, against whomever.
    pub(crate) pentanomial: Pentanomial,
    pub(crate) sprt: Option<Sprt>,
    pub(crate) accepted: Option<Hypothesis>,
    /// An SPRT sees the pairs in order, so that where it stops does not depend on the number of jobs.
    early: BTreeMap<u64, [GameResult; 2]>,
    tested: u64,
    /// For each match.
    seen: Vec<SeenGames>,
    repeats_running: u64,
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
            early: BTreeMap::new(),
            tested: 0,
            seen: vec![SeenGames::default(); matches.len()],
            repeats_running: 0,
            matches,
        }
    }

    pub(super) fn count(&mut self, pair: &Pair) {
        self.done += 1;
        let Some(sprt) = self.sprt else { return self.take(pair.index as usize % self.matches.len(), pair.games) };
        self.early.insert(pair.index, pair.games);
        while !self.has_stopped()
            && let Some(games) = self.early.remove(&self.tested)
        {
            self.tested += 1;
            self.take(0, games);
            self.accepted = sprt.accepted(&self.pentanomial);
        }
    }

    fn take(&mut self, meeting: usize, games: [GameResult; 2]) {
        let is_new = self.seen[meeting].is_new_pair(games);
        self.repeats_running = if is_new { 0 } else { self.repeats_running + 1 };
        self.pentanomial[usize::from(games[0].points + games[1].points)] +=
            u64::from(is_new && self.matches[meeting][0] == 0);
    }

    /// Whether an SPRT has ended the run.
    pub(super) fn has_stopped(&self) -> bool {
        self.accepted.is_some() || self.sprt.is_some() && self.repeats_running >= MOST_REPEATS
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.done >= self.total || self.has_stopped()
    }
}
