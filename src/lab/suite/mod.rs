//! Test positions: how many each player solves, at what cost, and how often pruning is to blame.

mod problem;
mod results;

use std::path::Path;

use problem::Problem;
use results::{Attempt, Scoreboard};
pub(crate) use results::{Results, TOP, chance_in_top};

use super::{Cancel, Limit, Seat, pool, probe};
use crate::chess::Game;
use crate::config::Entrant;
use crate::error::{Result, refuse};
use crate::formats::epd;
use crate::formats::text::{self, Lines};

pub(crate) struct Plan {
    /// Each player, and how the user wrote it.
    pub(crate) players: Vec<(Entrant, String)>,
    pub(crate) limit: Limit,
    pub(crate) jobs: usize,
}

fn problems(path: &Path) -> Result<impl Iterator<Item = Result<Problem>> + Send> {
    Ok(epd::read(Lines::open(path)?).map(|record| Problem::new(record?)))
}

/// How many positions a file holds. This reads all of it, so a bad line is refused before any search.
pub(crate) fn count(path: &Path) -> Result<u64> {
    text::check_rereadable(path)?;
    let (mut positions, mut over, mut open) = (0, 0, 0);
    for problem in problems(path)? {
        let problem = problem?;
        positions += u64::from(problem.position.has_legal_move());
        over += u64::from(!problem.position.has_legal_move());
        open += u64::from(!problem.has_answer());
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
        let hire = |cancel: &Cancel| {
            self.players.iter().map(|(entrant, _)| Seat::new(entrant, cancel)).collect::<Result<Vec<_>>>()
        };
        let attempt = |seats: &mut Vec<Seat>, problem: Result<Problem>| {
            let problem = problem?;
            let game = Game::starting_at(problem.position.clone());
            let attempts = seats
                .iter_mut()
                .map(|seat| Ok(Attempt::new(&problem, &game, seat.analyse(&game, &self.limit.limits())?)));
            Ok((attempts.collect::<Result<Vec<_>>>()?, problem))
        };
        let playable = problems(path)?
            .filter(|problem| problem.as_ref().map_or(true, |problem| problem.position.has_legal_move()));
        let mut scoreboard = Scoreboard::new(&self.players);
        pool::run_in_order(self.jobs, cancel, playable, hire, attempt, |(attempts, problem)| {
            on_position(scoreboard.count(&problem, &attempts));
            pool::MORE
        })?;
        Ok(scoreboard.finish())
    }
}
