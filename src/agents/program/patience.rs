//! How long a colony waits for its program.

use std::time::Duration;

use actix::SystemRunner;

use crate::io::pause::Deadline;
use crate::search::Control;

/// How long a program gets for one answer once the search has been told to stop.
const GRACE: Duration = Duration::from_secs(1);

pub(crate) struct Patience<'a> {
    allowed: Duration,
    deadline: Deadline,
    grace: Option<Deadline>,
    pub(super) actors: &'a SystemRunner,
    /// That of any search, and its limit of time for the move.
    search: Option<(&'a Control, Option<Duration>)>,
}

impl<'a> Patience<'a> {
    pub(crate) fn new(
        allowed: Duration,
        actors: &'a SystemRunner,
        search: Option<(&'a Control, Option<Duration>)>,
    ) -> Self {
        Self { allowed, deadline: Deadline::after(allowed), grace: None, actors, search }
    }

    fn look(&mut self) {
        // God must read its mail to hear of a stop or a ponder hit.
        self.actors.block_on(tokio::task::yield_now());
        match self.search {
            Some((control, _)) if control.is_stopped() => {
                self.grace = self.grace.or_else(|| Some(Deadline::after(GRACE)))
            }
            Some((control, _)) if control.is_pondering() => self.deadline = Deadline::after(self.allowed),
            _ => {}
        }
    }

    /// Whether to go on waiting for an answer.
    pub(super) fn lasts(&mut self) -> bool {
        self.look();
        self.grace.unwrap_or(self.deadline).left().is_some()
    }

    /// Whether the move is wanted now, so that no more turns are to begin.
    pub(super) fn is_hurried(&mut self) -> bool {
        self.look();
        let is_due = |(control, movetime): (&Control, Option<Duration>)| {
            !control.is_pondering() && movetime.is_some_and(|movetime| control.elapsed() >= movetime)
        };
        self.grace.is_some() || self.search.is_some_and(is_due)
    }
}
