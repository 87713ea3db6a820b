//! God: gathers the marks, has the best of them searched, and tells the chosen piece to move.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use actix::{Actor, ActorContext, ActorFutureExt, AsyncContext, Context, Handler, Message, ResponseFuture, WrapFuture};
use rand::RngExt;
use rand::seq::IteratorRandom;
use tokio::sync::mpsc::UnboundedSender;
use tracing::Span;

use super::board::Board;
use super::influence::Inquiry;
use super::message::{Conversation, Route};
use super::roster::{Align, Roster};
use super::round::{Answers, Fault, Question, Round, Rounds};
use super::worker::{Findings, Job, Root, Search};
use super::{Decision, Explanation, Recording};
use crate::chess::{Game, Move, Position, Square};
use crate::config::Player;
use crate::error::{Error, Result};
use crate::marks::GameContext;
use crate::random::{self, Generator};
use crate::search::{Control, Limits, Progress};

pub(super) struct God {
    player: Player,
    seed: u64,
    rounds: Rounds,
    searcher: UnboundedSender<Job>,
    thought: Option<Thought>,
    drill: Generator,
}

/// The move being chosen.
struct Thought {
    game: Arc<Game>,
    control: Arc<Control>,
    infinite: bool,
    span: Span,
    conversation: Arc<Conversation>,
    on_decision: Box<dyn FnOnce(Result<Decision>) + Send>,
    /// The root's marks and the search's result, while they have to be kept back.
    findings: Option<Result<(Answers, Findings)>>,
}

impl God {
    /// Starts the Board and the roster too.
    pub(super) fn new(player: Player, searcher: UnboundedSender<Job>) -> Self {
        let board = Board::default().start();
        let rounds = Rounds::new(Roster::new(player.rulebook().clone(), board.clone()).start(), board);
        Self { player, seed: 0, rounds, searcher, thought: None, drill: random::generator(0, 0) }
    }

    fn alignment(&self, game: &Game, played: Option<Move>, span: &Span, conversation: &Arc<Conversation>) -> Align {
        Align {
            lineup: game.lineup().after(played),
            position: played.map_or_else(|| game.position().clone(), |mv| game.position().after(mv)),
            rulebook: self.player.rulebook().clone(),
            span: span.clone(),
            conversation: conversation.clone(),
        }
    }

    /// Brings the pieces to the game's position, and asks them about every legal move.
    fn ask_at_root(
        &mut self,
        game: &Game,
        withheld: Vec<Route>,
        span: &Span,
        conversation: &Arc<Conversation>,
    ) -> impl Future<Output = Result<(Answers, Arc<Round>)>> + use<> {
        self.rounds.roster.do_send(self.alignment(game, None, span, conversation));
        let position = game.position().clone();
        let (moves, fault) = (position.legal_moves().to_vec(), self.plan_fault(&position));
        self.player.rulebook().report_absentees(game);
        self.rounds.clone().ask(Question {
            context: Arc::new(GameContext::of(self.player.rulebook(), game, self.seed)),
            position,
            last_move: game.moves().last().copied(),
            line: None,
            moves,
            fault,
            withheld,
            span: span.clone(),
            conversation: conversation.clone(),
        })
    }

    /// Picks the victim of `agents.fault_rate`, if this round is to have one. A hang is slow, so it is rarer.
    fn plan_fault(&mut self, position: &Position) -> Option<(Square, Fault)> {
        if !self.drill.random_bool(self.player.params().agents.fault_rate) {
            return None;
        }
        let fault = if self.drill.random_ratio(1, 8) { Fault::Hang } else { Fault::Panic };
        Some((position.occupied().into_iter().choose(&mut self.drill)?, fault))
    }

    /// Announces the move, if the search is over and nobody has asked for it to be kept back.
    fn conclude(&mut self) {
        let may_speak = |thought: &mut Thought| {
            thought.control.is_stopped() || !(thought.infinite || thought.control.is_pondering())
        };
        let Some(thought) = self.thought.take_if(|thought| thought.findings.is_some() && may_speak(thought)) else {
            return;
        };
        let decision = match thought.findings {
            Some(Ok((answers, findings))) => {
                Decision::new(thought.game.clone(), self.player.clone(), answers, findings)
            }
            Some(Err(error)) => return (thought.on_decision)(Err(error)),
            None => return,
        };
        thought.span.in_scope(|| decision.log_selection());
        let order = self.alignment(&thought.game, decision.found().best(), &thought.span, &thought.conversation);
        // The order to move is the last of this move's messages, and is traced before the move is known outside.
        let given = self.rounds.roster.send(order);
        actix::spawn(async move {
            let _ = given.await;
            (thought.on_decision)(Ok(decision));
        });
    }

    fn finish(&mut self, findings: Result<(Answers, Findings)>) {
        if let Some(thought) = &mut self.thought {
            thought.findings = Some(findings);
        }
        self.conclude();
    }
}

impl Actor for God {
    type Context = Context<Self>;
}

/// Choose a move. There must be no other choice under way.
pub(super) struct Think {
    pub(super) game: Arc<Game>,
    pub(super) limits: Limits,
    pub(super) recording: Recording,
    /// How long an agent program may take.
    pub(super) patience: Duration,
    pub(super) control: Arc<Control>,
    pub(super) span: Span,
    pub(super) on_progress: Box<dyn FnMut(&Progress) + Send>,
    pub(super) on_decision: Box<dyn FnOnce(Result<Decision>) + Send>,
}

impl Message for Think {
    type Result = ();
}

impl Handler<Think> for God {
    type Result = ();

    fn handle(
        &mut self,
        Think { game, limits, recording, patience, control, span, on_progress, on_decision }: Think,
        context: &mut Context<Self>,
    ) {
        if self.thought.is_some() {
            return on_decision(Err(Error::failed("the colony is already thinking")));
        }
        if let Err(refusal) = self.player.accept(&game) {
            return on_decision(Err(refusal));
        }
        let conversation = Arc::new(Conversation::new(game.is_chess960()));
        let asking = self.ask_at_root(&game, Vec::new(), &span, &conversation);
        self.thought = Some(Thought {
            game: game.clone(),
            control: control.clone(),
            infinite: limits.infinite,
            span,
            conversation,
            on_decision,
            findings: None,
        });
        context.spawn(asking.into_actor(self).map(move |answers, god: &mut Self, context: &mut Context<Self>| {
            let started = answers.and_then(|(answers, round)| {
                let (player, seed, address) = (god.player.clone(), god.seed, context.address());
                let root = Root { player, game, seed, answers, round, patience };
                let search = Search { root, limits, recording, control, on_progress, god: address };
                god.searcher.send(Job::Search(Box::new(search))).map_err(|_| Error::failed("the searcher has stopped"))
            });
            if let Err(error) = started {
                god.finish(Err(error));
            }
        }));
    }
}

/// The searcher wants the pieces' marks at a node below the root.
pub(super) struct Consult(pub(super) Question);

impl Message for Consult {
    type Result = Result<Answers>;
}

impl Handler<Consult> for God {
    type Result = ResponseFuture<Result<Answers>>;

    fn handle(&mut self, Consult(mut question): Consult, _: &mut Context<Self>) -> Self::Result {
        question.fault = self.plan_fault(&question.position);
        let asking = self.rounds.clone().ask(question);
        Box::pin(async { asking.await.map(|(answers, _)| answers) })
    }
}

/// The searcher is done.
pub(super) struct Searched(pub(super) Result<(Answers, Findings)>);

impl Message for Searched {
    type Result = ();
}

impl Handler<Searched> for God {
    type Result = ();

    fn handle(&mut self, Searched(findings): Searched, _: &mut Context<Self>) {
        self.finish(findings);
    }
}

/// A word from outside about the move being chosen. With none under way it does nothing.
pub(super) enum Interrupt {
    Stop,
    PonderHit,
    /// Stop, and end every actor.
    Shutdown,
}

impl Message for Interrupt {
    type Result = ();
}

impl Handler<Interrupt> for God {
    type Result = ();

    fn handle(&mut self, interrupt: Interrupt, context: &mut Context<Self>) {
        match (&interrupt, &self.thought) {
            (Interrupt::Stop | Interrupt::Shutdown, Some(thought)) => thought.control.stop(),
            (Interrupt::PonderHit, Some(thought)) => thought.control.ponder_hit(),
            (_, None) => {}
        }
        self.conclude();
        if matches!(interrupt, Interrupt::Shutdown) {
            context.terminate();
        }
    }
}

/// Mark a position and say how God would select, without searching.
pub(super) struct Explain {
    pub(super) game: Game,
    pub(super) inquiry: Inquiry,
    pub(super) patience: Duration,
    pub(super) span: Span,
    pub(super) reply: mpsc::SyncSender<Result<Explanation>>,
}

impl Message for Explain {
    type Result = ();
}

impl Handler<Explain> for God {
    type Result = ();

    fn handle(&mut self, Explain { game, inquiry, patience, span, reply }: Explain, _: &mut Context<Self>) {
        if let Err(refusal) = self.player.accept(&game) {
            return drop(reply.send(Err(refusal)));
        }
        let conversation = Arc::new(Conversation::new(game.is_chess960()));
        let (asking, player) = (self.ask_at_root(&game, inquiry.routes(), &span, &conversation), self.player.clone());
        let (searcher, seed) = (self.searcher.clone(), self.seed);
        actix::spawn(async move {
            match asking.await {
                Ok((answers, round)) => {
                    let root = Box::new(Root { player, game: Arc::new(game), seed, answers, round, patience });
                    let _ = searcher.send(Job::Explain { root, inquiry, reply });
                }
                Err(error) => drop(reply.send(Err(error))),
            }
        });
    }
}

/// The game has ended so. Only an agent program cares.
pub(super) struct GameOver {
    pub(super) result: &'static str,
    pub(super) termination: String,
    pub(super) patience: Duration,
}

impl Message for GameOver {
    type Result = ();
}

impl Handler<GameOver> for God {
    type Result = ();

    fn handle(&mut self, GameOver { result, termination, patience }: GameOver, _: &mut Context<Self>) {
        let _ = self.searcher.send(Job::GameOver { result, termination, patience });
    }
}

/// Become this player. With a seed, also begin a new game and forget every search.
pub(super) struct Prepare {
    pub(super) player: Player,
    pub(super) new_game: Option<u64>,
    pub(super) reply: mpsc::SyncSender<Result<()>>,
}

impl Message for Prepare {
    type Result = ();
}

impl Handler<Prepare> for God {
    type Result = ();

    fn handle(&mut self, Prepare { player, new_game, reply }: Prepare, _: &mut Context<Self>) {
        self.player = player.clone();
        self.seed = new_game.unwrap_or(self.seed);
        // If the searcher has gone, the reply is dropped with the job, and the caller sees that.
        let _ = self.searcher.send(Job::Prepare { player, forget: new_game.is_some(), reply });
    }
}
