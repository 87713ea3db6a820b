//! A gauntlet under the usual rules, for work that plays many.

use std::path::Path;

use super::{Manifest, Match, OpeningSource, Setup};
use crate::arena::Limit;
use crate::config::Entrant;
use crate::error::Result;
use crate::io::Cancel;
use crate::lab::stats::Sprt;

pub(crate) struct Series<'a> {
    /// The first meets each of the others.
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) limit: Limit,
    pub(crate) pairs: u64,
    /// As in a [`Manifest`].
    pub(crate) quotas: Vec<u64>,
    pub(crate) sprt: Option<Sprt>,
    pub(crate) openings: Option<&'a Path>,
    pub(crate) seed: u64,
}

impl Series<'_> {
    /// Creates the folder at `path`, or takes up the run that is there.
    pub(crate) fn open(mut self, path: &Path, cancel: &Cancel) -> Result<Match> {
        Entrant::tell_apart(&mut self.entrants);
        let players: Vec<_> = self.entrants.iter().map(|entrant| (entrant.clone(), self.limit)).collect();
        let setup = Setup::usual(&players, OpeningSource::new(self.openings, self.seed)?, self.seed)?;
        let mut manifest = Manifest::new(Setup { sprt: self.sprt, ..setup }, self.pairs, None)?;
        manifest.quotas = self.quotas;
        Match::open(manifest, self.entrants, path, None, cancel)
    }
}
