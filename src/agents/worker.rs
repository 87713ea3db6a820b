//! God's search thread. A search would block an actor's thread, and God must stay free to hear `stop`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use actix::Addr;

use super::dispatch::{Dispatcher, Traffic};
use super::god::{God, Searched};
use crate::chess::{Game, Move};
use crate::config::Player;
use crate::error::{Error, Result};
use crate::marks::Mark;
use crate::search::watch::Unwatched;
use crate::search::{Brain, Control, Limits, Progress, Report, Task};

pub(super) enum Job {
    Prepare { player: Player, forget: bool, reply: mpsc::SyncSender<Result<()>> },
    Search(Box<Search>),
}

pub(super) struct Search {
    pub(super) player: Player,
    pub(super) game: Arc<Game>,
    pub(super) limits: Limits,
    pub(super) root: Vec<(Move, Mark)>,
    pub(super) seed: u64,
    pub(super) control: Arc<Control>,
    pub(super) on_progress: Box<dyn FnMut(&Progress) + Send>,
    pub(super) god: Addr<God>,
}

#[derive(Debug)]
pub(super) struct Findings {
    pub(super) report: Report,
    pub(super) traffic: Traffic,
    /// The time in the search proper, without the root's round or any wait for the actors.
    pub(super) searching: Duration,
}

/// Does God's jobs until God is gone.
pub(super) fn serve(jobs: mpsc::Receiver<Job>) {
    let mut brain = Brain::default();
    for job in jobs {
        match job {
            Job::Prepare { player, forget, reply } => {
                if forget {
                    brain.clear();
                }
                let _ = reply.send(brain.prepare(&player.params().search));
            }
            Job::Search(mut search) => {
                let findings = catch_unwind(AssertUnwindSafe(|| search.run(&mut brain)));
                search.god.do_send(Searched(findings.unwrap_or_else(|_| Err(Error::failed("the search crashed")))));
            }
        }
    }
}

impl Search {
    fn run(&mut self, brain: &mut Brain) -> Result<Findings> {
        let started = Instant::now();
        let task = Task {
            setup: self.player.setup(),
            game: &self.game,
            limits: &self.limits,
            root: &self.root,
            seed: self.seed,
            control: &self.control,
        };
        let mut dispatcher = Dispatcher::new(&self.player, &self.god);
        let report = brain.think(&task, &mut dispatcher, &mut Unwatched, &mut self.on_progress)?;
        let traffic = dispatcher.finish()?;
        Ok(Findings { report, traffic, searching: started.elapsed().saturating_sub(traffic.waited) })
    }
}
