//! The colony's thread, on which the actors and God's searcher take turns.
//!
//! The search runs outside any handler, and hands the thread to the actors for each round and several
//! times a millisecond. A second thread makes a round about four times as dear, most of it in waking a core.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use actix::{Actor, Addr, System, SystemRunner};
use tokio::runtime::Runtime;
use tokio::sync::mpsc::unbounded_channel;

use super::dispatch::{Dispatcher, Traffic};
use super::god::{God, Searched};
use super::influence::Inquiry;
use super::program::{Patience, Session};
use super::round::{Answers, Round};
use super::{Explanation, Recording};
use crate::chess::Game;
use crate::config::Player;
use crate::error::{Error, Result};
use crate::search::task::sample::{SampledMove, Sampler};
use crate::search::task::watch::{Follower, Step, Unwatched};
use crate::search::{Control, Limits, Progress, Report, SearchState, Task};

pub(super) enum Job {
    Prepare { player: Player, forget: bool, reply: mpsc::SyncSender<Result<()>> },
    Search(Box<Search>),
    Explain { root: Box<Root>, inquiry: Inquiry, reply: mpsc::SyncSender<Result<Explanation>> },
    GameOver { result: &'static str, termination: String, patience: Duration },
}

/// A game's position, which the pieces have marked.
pub(super) struct Root {
    pub(super) player: Player,
    pub(super) game: Arc<Game>,
    pub(super) seed: u64,
    pub(super) answers: Answers,
    pub(super) round: Arc<Round>,
    /// How long an agent program may take.
    pub(super) patience: Duration,
}

pub(super) struct Search {
    pub(super) root: Root,
    pub(super) limits: Limits,
    pub(super) recording: Recording,
    pub(super) control: Arc<Control>,
    pub(super) on_progress: Box<dyn FnMut(&Progress) + Send>,
    pub(super) god: Addr<God>,
}

#[derive(Debug)]
pub(super) struct Findings {
    pub(super) report: Report,
    pub(super) traffic: Traffic,
    pub(super) trail: Vec<Step>,
    pub(super) cuts: Vec<SampledMove>,
    pub(super) has_variety: bool,
    /// The time in the search proper, without the root's round or any wait for the actors.
    pub(super) searching: Duration,
}

/// Starts God, tells `born` where it is, and does its jobs until it is gone. Every actor ends with this call.
pub(super) fn serve(runtime: Runtime, player: Player, born: mpsc::SyncSender<Addr<God>>) {
    let actors = System::with_tokio_rt(|| runtime);
    let (sender, mut jobs) = unbounded_channel();
    let _ = born.send(actors.block_on(async { God::new(player, sender).start() }));
    let (mut state, mut session) = (SearchState::default(), Session::default());
    while let Some(job) = actors.block_on(jobs.recv()) {
        match job {
            Job::Prepare { player, forget, reply } => {
                if forget {
                    state.clear();
                }
                let _ = reply.send(state.prepare(player.setup()).and_then(|()| session.prepare(&player, forget)));
            }
            Job::Search(search) => {
                let god = search.god.clone();
                let findings = catch_unwind(AssertUnwindSafe(|| search.decide(&mut state, &mut session, &actors)));
                god.do_send(Searched(findings.unwrap_or_else(|_| Err(Error::failed("the search crashed")))));
            }
            Job::Explain { mut root, inquiry, reply } => {
                let conferred = root.confer(&mut session, &actors, None);
                let Root { game, player, answers, .. } = *root;
                let _ = reply.send(conferred.map(|()| Explanation::before_search(&game, &player, &answers, &inquiry)));
            }
            Job::GameOver { result, termination, patience } => {
                session.report_result(result, &termination, Patience::new(patience, &actors, None));
            }
        }
    }
}

impl Root {
    fn confer(
        &mut self,
        session: &mut Session,
        actors: &SystemRunner,
        search: Option<(&Control, Option<Duration>)>,
    ) -> Result<()> {
        let (_entered, patience) = (self.round.span.enter(), || Patience::new(self.patience, actors, search));
        session.confer((&self.player, &self.game, self.seed), &self.round, &mut self.answers, patience)
    }
}

impl Search {
    fn decide(
        mut self,
        state: &mut SearchState,
        session: &mut Session,
        actors: &SystemRunner,
    ) -> Result<(Answers, Findings)> {
        self.root.confer(session, actors, Some((&self.control, self.limits.movetime)))?;
        let findings = self.run(state, actors)?;
        let patience = || Patience::new(self.root.patience, actors, Some((&self.control, None)));
        self.root.round.span.in_scope(|| session.report_move(&self.root.answers, &findings.report, patience))?;
        Ok((self.root.answers, findings))
    }

    fn run(&mut self, state: &mut SearchState, actors: &SystemRunner) -> Result<Findings> {
        let Root { player, game, seed, answers, round, .. } = &self.root;
        let _work = super::at_work!("God", "search", player = player.name(), ply = game.moves().len() as u64 + 1);
        let (_entered, started) = (round.span.enter(), Instant::now());
        let root: Vec<_> = answers.proposals.iter().map(|proposal| (proposal.mv, proposal.mark)).collect();
        let task = Task {
            setup: player.setup(),
            game,
            context: &answers.context,
            limits: &self.limits,
            root: &root,
            seed: *seed,
            control: &self.control,
        };
        let mut dispatcher = Dispatcher::new(player, &answers.context, &round.conversation, actors, &self.god);
        let mut watchers = (Follower::new(&self.recording.line), Sampler::new(self.recording.cuts, *seed));
        let report = if task.setup.search.algorithm.is_classic() && !root.is_empty() {
            player.params().classic.think(&task, &mut dispatcher, &mut self.on_progress)?
        } else if self.recording.line.is_empty() && self.recording.cuts == 0 {
            state.think(&task, &mut dispatcher, &mut Unwatched, &mut self.on_progress)?
        } else {
            state.think(&task, &mut dispatcher, &mut watchers, &mut self.on_progress)?
        };
        let traffic = dispatcher.finish()?;
        Ok(Findings {
            report,
            traffic,
            trail: watchers.0.into_trail(),
            cuts: watchers.1.into_cuts(),
            has_variety: self.limits.variety.max(task.setup.search.variety) > 0,
            searching: started.elapsed().saturating_sub(traffic.waited),
        })
    }
}
