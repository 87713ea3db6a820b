//! One side of the board: a colony or another engine, asked for moves in the same way.

mod pool;
mod program;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

pub(crate) use pool::Seats;
use serde::{Deserialize, Serialize};

use super::Forfeit;
use super::external::External;
use crate::agents::{Decision, Engine, Recording};
use crate::chess::{Game, Move, Outcome, Score};
use crate::config::{Entrant, Player, Program};
use crate::error::{Error, Result, refuse};
use crate::io::Cancel;
use crate::search::{Clock, Iteration, Limits, Progress};

/// A player's move, with what it said about it.
#[derive(Debug)]
pub(crate) struct Choice {
    pub(crate) mv: Move,
    pub(crate) score: Option<Score>,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    /// By the referee's clock.
    pub(crate) time: Duration,
    pub(crate) pv: Vec<String>,
    pub(crate) iterations: Vec<Iteration>,
    /// Only a colony gives one.
    pub(crate) decision: Option<Decision>,
}

/// What a player is asked.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) game: &'a Game,
    pub(crate) limits: &'a Limits,
    pub(crate) opponent_clock: Option<Clock>,
    /// How long another engine or an agent program may take under a node or depth limit.
    pub(crate) timeout: Duration,
    /// Another engine is sent only the moves since the last capture or pawn move.
    pub(crate) is_brief: bool,
}

/// What a player takes of the machine. Each is `None` if another engine has no such option.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Resources {
    pub(crate) threads: Option<u64>,
    pub(crate) hash_mb: Option<u64>,
}

pub(crate) struct Seat {
    occupant: Occupant,
    cancel: Cancel,
}

enum Occupant {
    Colony(Engine),
    /// The process is `None` after a fault, until the next game restarts it.
    Program(Program, Option<Box<External>>),
}

impl Seat {
    /// Outside a match somebody is watching, and can interrupt an engine that has hung.
    pub(crate) const LONG_TIMEOUT: Duration = Duration::from_secs(3600);

    pub(crate) fn new(entrant: &Entrant, cancel: &Cancel) -> Result<Self> {
        let occupant = match entrant {
            Entrant::Own(player) => {
                player.check_knowledge()?;
                Occupant::Colony(Engine::new(player.clone())?)
            }
            Entrant::External(program) => {
                Occupant::Program(program.clone(), Some(Box::new(External::start(program, cancel)?)))
            }
        };
        Ok(Self { occupant, cancel: cancel.clone() })
    }

    pub(crate) fn name(&self) -> &str {
        match &self.occupant {
            Occupant::Colony(engine) => engine.player().name(),
            Occupant::Program(program, _) => &program.name,
        }
    }

    pub(crate) fn resources(&self) -> Resources {
        let [threads, hash_mb] = match &self.occupant {
            Occupant::Colony(engine) => {
                let search = &engine.player().params().search;
                [search.threads, search.hash].map(|number| Some(number as u64))
            }
            Occupant::Program(program, process) => {
                ["Threads", "Hash"].map(|option| process.as_ref()?.number(program, option))
            }
        };
        Resources { threads, hash_mb }
    }

    /// Has a colony go on as another player.
    pub(crate) fn set_player(&mut self, player: Player) -> Result<()> {
        match &mut self.occupant {
            Occupant::Colony(engine) => engine.set_player(player),
            Occupant::Program(program, _) => {
                refuse!("{} is another engine, and has none of our parameters", program.name)
            }
        }
    }

    /// Refuses a game that the player cannot play.
    pub(crate) fn accept(&self, game: &Game) -> Result<()> {
        match &self.occupant {
            Occupant::Program(program, process) => match process.as_ref().and_then(|own| own.objection(game)) {
                Some(objection) => refuse!("{} {objection}", program.name),
                None => Ok(()),
            },
            Occupant::Colony(engine) => engine.player().accept(game),
        }
    }

    /// Gets ready for `game`, restarting an engine that failed.
    pub(crate) fn new_game(&mut self, game: &Game, seed: u64) -> Result<()> {
        let (program, slot) = match &mut self.occupant {
            Occupant::Colony(engine) => return engine.new_game(seed),
            Occupant::Program(program, slot) => (program, slot),
        };
        if slot.as_mut().is_none_or(|process| process.new_game(game).is_err()) {
            self.cancel.check()?;
            *slot = None;
            let mut process = External::start(program, &self.cancel)?;
            // If it fails again at once, it forfeits when it is asked for a move.
            *slot = process.new_game(game).is_ok().then(|| Box::new(process));
        }
        Ok(())
    }

    pub(crate) fn end_game(&self, outcome: Outcome, termination: String) {
        if let Occupant::Colony(engine) = &self.occupant {
            engine.end_game(outcome.word(), termination);
        }
    }

    /// What a colony is to keep of its next searches. Another engine keeps nothing.
    pub(crate) fn record(&mut self, recording: Recording) {
        if let Occupant::Colony(engine) = &mut self.occupant {
            engine.recording = recording;
        }
    }

    /// Asks for a move in a position that has one.
    pub(crate) fn choose(&mut self, request: Request<'_>) -> Result<Result<Choice, Forfeit>> {
        self.cancel.check()?;
        let started = Instant::now();
        match &mut self.occupant {
            Occupant::Colony(engine) => {
                engine.timeout = request.timeout;
                let decision = match think(engine, request.game, request.limits, &self.cancel, |_| {}) {
                    Err(Error::Program(lapse, cause)) => {
                        tracing::warn!("{cause}");
                        return Ok(Err(lapse.into()));
                    }
                    decision => decision?,
                };
                let Some(mv) = decision.found().best() else {
                    refuse!("there is no legal move in {}", request.game.fen())
                };
                let (score, depth, nodes) = (Some(decision.score()), Some(decision.depth()), Some(decision.nodes()));
                Ok(Ok(Choice {
                    mv,
                    score,
                    depth,
                    nodes,
                    time: started.elapsed(),
                    pv: decision.pv(),
                    iterations: decision.iterations().to_vec(),
                    decision: Some(decision),
                }))
            }
            Occupant::Program(Program { name, .. }, slot) => {
                let Some(process) = slot else { return Ok(Err(Forfeit::Crash)) };
                let answer = program::ask(process, name, request, started)?;
                if answer.is_err() {
                    *slot = None;
                    // A scheduler signals every process at once, and the engine may have died of that before we heard.
                    std::thread::sleep(Cancel::POLL);
                    self.cancel.check()?;
                }
                Ok(answer)
            }
        }
    }

    /// Searches one position afresh, outside any game. Here a forfeit is a failure.
    pub(crate) fn analyse(&mut self, game: &Game, limits: &Limits) -> Result<Choice> {
        self.analyse_with_seed(game, &limits.clone().for_analysis(), 0)
    }

    pub(crate) fn analyse_with_seed(&mut self, game: &Game, limits: &Limits, seed: u64) -> Result<Choice> {
        self.accept(game)?;
        self.new_game(game, seed)?;
        let answer = self.choose(Request {
            game,
            limits,
            opponent_clock: limits.clock,
            timeout: Self::LONG_TIMEOUT,
            is_brief: false,
        })?;
        answer.map_err(|forfeit| {
            Error::Failed(format!("{} failed on {}: {}", self.name(), game.fen(), forfeit.in_words()))
        })
    }
}

/// [`Engine::think`] that gives up when `cancel` is raised.
pub(crate) fn think(
    engine: &mut Engine,
    game: &Game,
    limits: &Limits,
    cancel: &Cancel,
    on_progress: impl FnMut(&Progress) + Send + 'static,
) -> Result<Decision> {
    let (reply, decision) = mpsc::sync_channel(1);
    engine.start(game, limits, on_progress, move |decided| drop(reply.send(decided)));
    loop {
        match decision.recv_timeout(Cancel::POLL) {
            Ok(decision) => return cancel.check().and(decision),
            Err(RecvTimeoutError::Timeout) if cancel.is_raised() => engine.stop(),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(Error::failed("the colony has stopped")),
        }
    }
}
