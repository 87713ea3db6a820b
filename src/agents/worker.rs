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
use tracing::Span;

use super::Recording;
use super::dispatch::{Dispatcher, Traffic};
use super::god::{God, Searched};
use super::message::Conversation;
use crate::chess::{Game, Move};
use crate::config::Player;
use crate::error::{Error, Result};
use crate::marks::{GameContext, Mark};
use crate::search::task::sample::{SampledMove, Sampler};
use crate::search::task::watch::{Follower, Step, Unwatched};
use crate::search::{Control, Limits, Progress, Report, SearchState, Task};

pub(super) enum Job {
    Prepare { player: Player, forget: bool, reply: mpsc::SyncSender<Result<()>> },
    Search(Box<Search>),
}

pub(super) struct Search {
    pub(super) player: Player,
    pub(super) game: Arc<Game>,
    pub(super) context: Arc<GameContext>,
    pub(super) limits: Limits,
    pub(super) recording: Recording,
    pub(super) root: Vec<(Move, Mark)>,
    pub(super) seed: u64,
    pub(super) control: Arc<Control>,
    pub(super) on_progress: Box<dyn FnMut(&Progress) + Send>,
    pub(super) span: Span,
    pub(super) conversation: Arc<Conversation>,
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
    let mut state = SearchState::default();
    while let Some(job) = actors.block_on(jobs.recv()) {
        match job {
            Job::Prepare { player, forget, reply } => {
                if forget {
                    state.clear();
                }
                let _ = reply.send(state.prepare(player.setup()));
            }
            Job::Search(mut search) => {
                let findings = catch_unwind(AssertUnwindSafe(|| search.run(&mut state, &actors)));
                search.god.do_send(Searched(findings.unwrap_or_else(|_| Err(Error::failed("the search crashed")))));
            }
        }
    }
}

impl Search {
    fn run(&mut self, state: &mut SearchState, actors: &SystemRunner) -> Result<Findings> {
        let _work =
            super::at_work!("God", "search", player = self.player.name(), ply = self.game.moves().len() as u64 + 1);
        let (_entered, started) = (self.span.enter(), Instant::now());
        let task = Task {
            setup: self.player.setup(),
            game: &self.game,
            context: &self.context,
            limits: &self.limits,
            root: &self.root,
            seed: self.seed,
            control: &self.control,
        };
        let mut dispatcher = Dispatcher::new(&self.player, &self.context, &self.conversation, actors, &self.god);
        let mut watchers = (Follower::new(&self.recording.line), Sampler::new(self.recording.cuts, self.seed));
        let report = if task.setup.search.algorithm.is_classic() && !self.root.is_empty() {
            self.player.params().classic.think(&task, &mut dispatcher, &mut self.on_progress)?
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
