//! Games between two players, one after another, with a commentary.

use tracing::{info, info_span};

use super::log::{Log, Record};
use super::referee::{Finish, Referee, Rules};
use super::{Limit, Seat, commentary, probe};
use crate::chess::{ByColor, Game};
use crate::config::Entrant;
use crate::error::Result;
use crate::io::{Cancel, pause};
use crate::random;

/// The `tracing` target of the line for each move and each result.
pub(crate) const COMMENTARY: &str = "marchant::commentary";

/// Enough choices among nearly equal moves that two seeds almost never give one game.
const VARIED_PLIES: usize = 10;

pub(crate) struct Plan {
    pub(crate) players: ByColor<Entrant>,
    /// Taken in turn. There is at least one.
    pub(crate) openings: Vec<Game>,
    pub(crate) games: u64,
    pub(crate) seed: u64,
    pub(crate) limits: ByColor<Limit>,
    /// The first moves are drawn from those that are nearly as good as the best.
    pub(crate) is_varied: bool,
}

pub(crate) struct Selfplay {
    plan: Plan,
    seats: ByColor<Seat>,
}

impl Selfplay {
    /// Starts both players, so that any mistake shows before a file is written.
    pub(crate) fn new(plan: Plan, cancel: &Cancel) -> Result<Self> {
        let seats =
            ByColor { white: Seat::new(&plan.players.white, cancel)?, black: Seat::new(&plan.players.black, cancel)? };
        plan.players
            .iter()
            .zip(plan.limits)
            .try_for_each(|(player, limit)| probe::check_obeys(player, limit, cancel))?;
        for seat in seats.iter() {
            plan.openings.iter().try_for_each(|opening| seat.accept(opening))?;
        }
        Ok(Self { plan, seats })
    }

    /// Plays every game, and hands each one's PGN to `keep` as it ends.
    pub(crate) fn run(&mut self, log: &Log, mut keep: impl FnMut(&str, Finish) -> Result<()>) -> Result<()> {
        let Plan { players, openings, games, seed, limits, is_varied } = &self.plan;
        let names = players.as_ref().map(Entrant::name);
        log.write(|| {
            Record::run(
                "selfplay",
                *seed,
                vec![limits.white, limits.black],
                &[players.white.clone(), players.black.clone()],
                None,
            )
        })?;
        let rules = Rules {
            limits: *limits,
            varied_plies: if *is_varied { VARIED_PLIES } else { 0 },
            timeout: Seat::LONG_TIMEOUT,
            ..Rules::new(limits.white)
        };
        for (number, opening) in (1..=*games).zip(openings.iter().cycle()) {
            let _span = info_span!("game", game = number).entered();
            info!(target: COMMENTARY, "Game {number} of {games}: {} against {}, at {}, seed {seed}", names.white, names.black, Limit::all_in_words(*limits));
            let (referee, finish) = pause::unbroken(rules.is_timed(), || {
                log.write(|| Record::game(number, names, opening))?;
                let mut referee = Referee::new(opening.clone(), rules);
                let finish = referee.play_out(self.seats.as_mut(), random::derive(*seed, number), |turn| {
                    info!(target: COMMENTARY, "{}", commentary::line(&turn, names.white.len().max(names.black.len())));
                    if log.is_open() { log.write_lines(&Record::lines_of_turn(number, &turn)) } else { Ok(()) }
                })?;
                Ok((referee, finish))
            })?;
            info!(target: COMMENTARY, "Result: {} ({})", finish.outcome, finish.termination);
            log.write(|| Record::result(number, finish))?;
            keep(&referee.pgn("Marchant self-play", &number.to_string(), names), finish)?;
        }
        Ok(())
    }
}
