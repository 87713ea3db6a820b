//! Test positions: how many each player solves, at what cost, and how often pruning is to blame.

mod problem;
mod results;

use std::path::Path;

use problem::Problem;
use results::{Attempt, Scoreboard};
pub(crate) use results::{PlayerResults, Results, TOP, chance_in_top};

use crate::arena::{Limit, Seat, probe};
use crate::config::Entrant;
use crate::error::{Result, refuse};
use crate::formats::positions::{self, Entries, Entry};
use crate::io::{Cancel, pool, text};

pub(crate) struct Plan {
    /// Each player, and how the user wrote it.
    pub(crate) players: Vec<(Entrant, String)>,
    pub(crate) limit: Limit,
    /// How many positions are used.
    pub(crate) most: usize,
    pub(crate) jobs: usize,
}

/// The first `most`. `skipped` counts the games that give none.
fn problems(entries: &mut Entries, most: usize, skipped: &mut u64) -> impl Iterator<Item = Result<Problem>> + Send {
    let unpack = |entry: Result<Entry>| match entry.and_then(Problem::all_in) {
        Ok(problems) => {
            *skipped += u64::from(problems.is_empty());
            problems.into_iter().map(Ok).collect()
        }
        Err(cause) => vec![Err(cause)],
    };
    entries.flat_map(unpack).take(most)
}

/// How many positions will be used. This reads them all, so a bad line is refused before any search.
pub(crate) fn count(path: &Path, most: usize) -> Result<u64> {
    text::check_rereadable(path)?;
    let (mut positions, mut over, mut open, mut skipped) = (0, 0, 0, 0);
    let mut entries = positions::read(path)?;
    for problem in problems(&mut entries, most, &mut skipped) {
        let problem = problem?;
        positions += u64::from(problem.game.position().has_legal_move());
        over += u64::from(!problem.game.position().has_legal_move());
        open += u64::from(!problem.has_answer());
    }
    entries.warn();
    if skipped > 0 {
        tracing::warn!("{}: skipped {skipped} game(s) with no moves", path.display());
    }
    if positions == 0 {
        refuse!("{} holds no position to search", path.display());
    }
    if over > 0 {
        tracing::warn!("{}: skipped {over} position(s) with no legal move", path.display());
    }
    if open > 0 {
        tracing::warn!("{}: {open} position(s) have no `bm`, `am` or mate, and cannot be solved", path.display());
    }
    Ok(positions)
}

impl Plan {
    /// `on_position` hears how many have been done.
    pub(crate) fn run(&self, path: &Path, cancel: &Cancel, mut on_position: impl FnMut(u64)) -> Result<Results> {
        self.players.iter().try_for_each(|(entrant, _)| probe::check_obeys(entrant, self.limit, cancel))?;
        let spawn = |cancel: &Cancel| {
            self.players.iter().map(|(entrant, _)| Seat::new(entrant, cancel)).collect::<Result<Vec<_>>>()
        };
        let attempt = |seats: &mut Vec<Seat>, problem: Result<Problem>| {
            let problem = problem?;
            let attempts = seats
                .iter_mut()
                .map(|seat| Ok(Attempt::new(&problem, seat.analyse(&problem.game, &self.limit.limits())?)));
            Ok((attempts.collect::<Result<Vec<_>>>()?, problem))
        };
        let (mut entries, mut skipped) = (positions::read(path)?, 0);
        let playable = problems(&mut entries, self.most, &mut skipped)
            .filter(|problem| problem.as_ref().map_or(true, |problem| problem.game.position().has_legal_move()));
        let mut scoreboard = Scoreboard::new(&self.players);
        pool::run_in_order(self.jobs, cancel, playable, spawn, attempt, |(attempts, problem)| {
            on_position(scoreboard.count(&problem, &attempts));
            pool::MORE
        })?;
        Ok(scoreboard.finish())
    }
}
