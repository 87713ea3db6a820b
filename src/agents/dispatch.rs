//! Marks by message, and the choice at each node between that and a direct call.

use std::sync::Arc;
use std::time::{Duration, Instant};

use actix::{Addr, SystemRunner};
use tracing::Span;

use super::god::{Consult, God};
use super::message::Conversation;
use super::round::Question;
use crate::config::{AgentsParams, Dispatch, Player};
use crate::error::{Error, Result};
use crate::marks::{GameContext, MarkList, Query};
use crate::search::{ByCall, Marker, Place, Stopped};

/// What a search asked of the actors below the root.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Traffic {
    pub(super) rounds: u64,
    pub(super) messages: u64,
    pub(super) waited: Duration,
}

/// Asks God to hold a round, and runs the actors until it is over.
struct ByMessage<'a> {
    actors: &'a SystemRunner,
    god: &'a Addr<God>,
    context: &'a Arc<GameContext>,
    conversation: &'a Arc<Conversation>,
    span: Span,
    traffic: Traffic,
    failure: Option<Error>,
}

impl Marker for ByMessage<'_> {
    fn mark(&mut self, query: Query<'_>, _: Place, marks: &mut MarkList) -> Result<(), Stopped> {
        let asked = Instant::now();
        let question = Question {
            context: self.context.clone(),
            position: query.position.clone(),
            last_move: query.last_move,
            withheld: Vec::new(),
            line: Some(query.past.line.to_vec()),
            moves: query.moves.to_vec(),
            fault: None,
            span: self.span.clone(),
            conversation: self.conversation.clone(),
        };
        // No answer at all means that the colony is shutting down.
        let answers =
            self.actors.block_on(self.god.send(Consult(question))).map_err(|_| Stopped)?.map_err(|failure| {
                self.failure = Some(failure);
                Stopped
            })?;
        marks.extend(answers.proposals.iter().map(|proposal| proposal.mark));
        self.traffic.rounds += 1;
        self.traffic.messages += answers.messages;
        self.traffic.waited += asked.elapsed();
        Ok(())
    }
}

pub(super) struct Dispatcher<'a> {
    params: &'a AgentsParams,
    by_call: ByCall<'a>,
    by_message: ByMessage<'a>,
}

impl<'a> Dispatcher<'a> {
    pub(super) fn new(
        player: &'a Player,
        context: &'a Arc<GameContext>,
        conversation: &'a Arc<Conversation>,
        actors: &'a SystemRunner,
        god: &'a Addr<God>,
    ) -> Self {
        Self {
            params: &player.params().agents,
            by_call: ByCall::new(player.rulebook()),
            by_message: ByMessage {
                actors,
                god,
                context,
                conversation,
                span: Span::current(),
                traffic: Traffic::default(),
                failure: None,
            },
        }
    }

    pub(super) fn finish(self) -> Result<Traffic> {
        self.by_message.failure.map_or(Ok(self.by_message.traffic), Err)
    }

    /// The size of a subtree differs too much between players for depth alone to bound the cost. So the
    /// search earns a round by the nodes that it makes, and spends it at the next node that is deep enough.
    fn can_afford_a_round(&self, place: Place) -> bool {
        place.depth >= self.params.min_depth
            && place.nodes >= (self.by_message.traffic.rounds + 1) * self.params.nodes_per_round as u64
    }
}

impl Marker for Dispatcher<'_> {
    fn attend(&mut self) {
        self.by_message.actors.block_on(tokio::task::yield_now());
    }

    fn mark(&mut self, query: Query<'_>, place: Place, marks: &mut MarkList) -> Result<(), Stopped> {
        match self.params.dispatch {
            Dispatch::All => self.by_message.mark(query, place, marks),
            Dispatch::Upper if self.can_afford_a_round(place) => self.by_message.mark(query, place, marks),
            Dispatch::Upper | Dispatch::Root => self.by_call.mark(query, place, marks),
        }
    }
}
