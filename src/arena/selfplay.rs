//! Games between two players, one after another, with a commentary.

use tracing::{info, info_span};

use super::log::{Log, Record};
use super::referee::{Finish, Referee, Rules, Turn};
use super::{Limit, Seat, probe};
use crate::chess::{ByColor, Game};
use crate::config::Entrant;
use crate::error::Result;
use crate::formats::notation;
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
        let Plan { players, openings, games, seed, limits } = &self.plan;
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
            varied_plies: VARIED_PLIES,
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
                    info!(target: COMMENTARY, "{}", describe(&turn, names.white.len().max(names.black.len())));
                    log.write(|| Record::turn(number, &turn))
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

fn describe(&Turn { game, player, choice }: &Turn<'_>, name_width: usize) -> String {
    let position = game.position();
    let score = choice.score.map(|score| score.to_string()).unwrap_or_default();
    let kept = choice
        .decision
        .as_ref()
        .map(|decision| decision.kept())
        .map(|(kept, legal)| format!("  kept {kept:>2} of {legal}"));
    let (number, san) = (notation::move_number(position), notation::san(position, choice.mv));
    let dots = number.find('.').unwrap_or(0);
    format!(
        "{:>3}{:<3} {san:<7} {player:<name_width$} {score:>7}  depth {:>2}{}",
        &number[..dots],
        &number[dots..],
        choice.depth.unwrap_or(0),
        kept.unwrap_or_default()
    )
}
