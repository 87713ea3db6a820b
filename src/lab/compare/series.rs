//! A run under the usual rules, from start to report, for work that plays many.

use std::path::Path;

use super::{Contestant, Manifest, Match, OpeningSource, Setup};
use crate::arena::Limit;
use crate::arena::referee::{Adjudication, Rules};
use crate::config::Entrant;
use crate::error::Result;
use crate::io::{Cancel, Meter};
use crate::lab::report::Summary;

pub(crate) struct Series<'a> {
    pub(crate) entrants: Vec<Entrant>,
    /// The first meets each of the others, and they do not meet.
    pub(crate) gauntlet: bool,
    pub(crate) limit: Limit,
    pub(crate) pairs: u64,
    pub(crate) openings: Option<&'a Path>,
    pub(crate) seed: u64,
}

impl Series<'_> {
    /// Plays into the folder at `path`, or takes up the run that is there. `unit` is what the meter calls a pair.
    pub(crate) fn play(
        mut self,
        path: &Path,
        unit: &str,
        jobs: usize,
        cancel: &Cancel,
        meter: &mut dyn Meter,
    ) -> Result<Summary> {
        Entrant::tell_apart(&mut self.entrants);
        let setup = Setup {
            seed: self.seed,
            players: self.entrants.iter().map(|entrant| Contestant::new(entrant, self.limit)).collect(),
            gauntlet: self.gauntlet,
            openings: OpeningSource::new(self.openings, self.seed)?,
            adjudication: Adjudication::USUAL,
            timeout_ms: Rules::TIMEOUT.as_millis() as u64,
            sprt: None,
        };
        let mut run = Match::open(Manifest::new(setup, self.pairs, None)?, self.entrants, path, None, cancel)?;
        meter.begin(unit, run.standing.done, run.standing.total);
        run.play(jobs, cancel, |standing| meter.show(standing.done, ""))?;
        run.conclude()
    }
}
