//! One round of the paper's three steps, as God leads it, and what God does when a piece fails to answer.

use std::cell::Cell;
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use actix::{Addr, Handler, MailboxError, Message};
use tokio::time::{Instant, timeout, timeout_at};
use tracing::{Span, warn};

use super::at_work;
use super::board::{Board, Field, Look};
use super::piece::{Marks, Piece, Proposal, Propose, Respond, Survey};
use super::roster::{Cast, Muster, Replace, Roster};
use crate::chess::{Bitboard, Move, PieceId, Position, Square};
use crate::error::{Error, Result};

/// How long God waits for a piece. An answer takes microseconds.
pub(super) const PATIENCE: Duration = Duration::from_millis(40);
const MOST_ATTEMPTS: usize = 8;

/// Rounds are numbered, and an actor keeps only the latest one's state, so a repeated round counts nothing twice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RoundId(u64);

impl RoundId {
    /// Whether a message from round `incoming` is to be heard. A new round clears `state` first.
    pub(super) fn admit(&mut self, incoming: Self, state: &mut impl Default) -> bool {
        if incoming > *self {
            (*self, *state) = (incoming, Default::default());
        }
        incoming == *self
    }
}

/// A failure brought about on purpose.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    Panic,
    Hang,
    /// The piece says nothing to its neighbour on this square.
    #[cfg(test)]
    Silence(Square),
}

/// What God wants marked.
pub(super) struct Question {
    pub(super) position: Position,
    pub(super) last_move: Option<Move>,
    /// The moves that lead here from the game's position, or `None` at the root.
    pub(super) line: Option<Vec<Move>>,
    pub(super) moves: Vec<Move>,
    pub(super) fault: Option<(Square, Fault)>,
    pub(super) span: Span,
}

/// What every actor in a round is shown.
pub(super) struct Round {
    pub(super) id: RoundId,
    pub(super) position: Position,
    pub(super) last_move: Option<Move>,
    pub(super) is_root: bool,
    pub(super) cast: Cast,
    pub(super) fault: Option<(Square, Fault)>,
    /// Spans do not cross a mailbox by themselves.
    pub(super) span: Span,
    messages: AtomicU64,
}

impl Round {
    pub(super) fn count_message(&self) {
        self.messages.fetch_add(1, Relaxed);
    }
}

/// Counts and traces one message: its kind, whom it goes to, and what it says.
macro_rules! say {
    ($round:expr, $kind:expr, $to:expr, $($content:tt)*) => {{
        $round.count_message();
        if $round.is_root {
            tracing::trace!(kind = $kind, to = %$to, $($content)*);
        } else {
            tracing::trace!(target: $crate::agents::TREE_TARGET, kind = $kind, to = %$to, $($content)*);
        }
    }};
}
pub(super) use say;

#[derive(Debug)]
pub(super) struct Answers {
    /// One for each move of the question, in its order.
    pub(super) proposals: Vec<Proposal>,
    pub(super) field: Arc<Field>,
    /// The enemies that each piece warned, in the order of their squares.
    pub(super) warned: Vec<Bitboard>,
    pub(super) messages: u64,
}

enum Setback {
    /// These pieces died or kept silent.
    Lost(Vec<(PieceId, &'static str)>),
    /// The Board or the roster is gone, which happens only as the colony shuts down.
    Closed,
}

impl From<MailboxError> for Setback {
    fn from(_: MailboxError) -> Self {
        Self::Closed
    }
}

/// The actors that a round needs.
#[derive(Clone)]
pub(super) struct Assembly {
    pub(super) roster: Addr<Roster>,
    board: Addr<Board>,
    rounds: Rc<Cell<u64>>,
}

impl Assembly {
    pub(super) fn new(roster: Addr<Roster>, board: Addr<Board>) -> Self {
        Self { roster, board, rounds: Rc::default() }
    }

    /// Holds rounds until one is complete, replacing the pieces that fail.
    pub(super) async fn ask(self, mut question: Question) -> Result<Answers> {
        for _ in 0..MOST_ATTEMPTS {
            match self.hold_round(&mut question).await {
                Ok(answers) => return Ok(answers),
                Err(Setback::Closed) => return Err(Error::failed("the colony has stopped")),
                Err(Setback::Lost(pieces)) => {
                    for (id, fate) in pieces {
                        warn!(parent: &question.span, "the actor of {id} {fate}; replacing it and repeating the round");
                        self.roster.do_send(Replace(id));
                    }
                }
            }
        }
        Err(Error::Failed(format!("the pieces failed to mark their moves {MOST_ATTEMPTS} times running")))
    }

    async fn hold_round(&self, question: &mut Question) -> Result<Answers, Setback> {
        let _work = at_work!("God", if question.line.is_none() { "round at the root" } else { "round in the tree" });
        self.rounds.set(self.rounds.get() + 1);
        let round = Arc::new(Round {
            id: RoundId(self.rounds.get()),
            position: question.position.clone(),
            last_move: question.last_move,
            is_root: question.line.is_none(),
            cast: self.roster.send(Muster(question.line.clone().unwrap_or_default())).await?,
            fault: question.fault.take(),
            span: question.span.clone(),
            messages: AtomicU64::new(0),
        });
        // A piece sends its own messages before it replies, and mailboxes keep order. So once every
        // reply to one step is in, the next step's messages queue behind all that it caused.
        let warned = ask_each(&round, "Survey", round.position.occupied(), |_| Survey(round.clone())).await?;
        let threatened = warned.iter().copied().fold(Bitboard::EMPTY, Bitboard::with_const);
        let responders = if round.cast.sends_vectors { round.position.occupied() } else { threatened };
        ask_each(&round, "Respond", responders, |_| Respond(round.clone())).await?;

        round.span.in_scope(|| say!(round, "Look", "Board", "from God"));
        let field = Arc::new(self.board.send(Look).await?);
        round.span.in_scope(|| say!(round, "Field", "God", "from the Board"));
        let movers: Bitboard = question.moves.iter().map(|mv| mv.from()).collect();
        let own_moves = |square: Square| question.moves.iter().copied().filter(|mv| mv.from() == square).collect();
        let marks = ask_each(&round, "Propose", movers, |square| Propose {
            round: round.clone(),
            field: field.clone(),
            moves: own_moves(square),
        })
        .await?;

        let mut proposals: Vec<Proposal> = marks.into_iter().flat_map(|Marks(proposals)| proposals).collect();
        proposals.sort_by_cached_key(|proposal| question.moves.iter().position(|&mv| mv == proposal.mv));
        Ok(Answers { proposals, field, warned, messages: round.messages.load(Relaxed) })
    }
}

/// Sends a message to the piece on each square, and gathers the replies.
async fn ask_each<M, T>(
    round: &Round,
    kind: &'static str,
    squares: Bitboard,
    message: impl Fn(Square) -> M,
) -> Result<Vec<T>, Setback>
where
    M: Message<Result = Option<T>> + Send + 'static,
    T: Send + 'static,
    Piece: Handler<M>,
{
    let mut requests = Vec::with_capacity(squares.count());
    for square in squares {
        let member = round.cast.at(square).ok_or(Setback::Closed)?;
        round.span.in_scope(|| say!(round, kind, member.id, "from God"));
        requests.push((member.id, member.address.send(message(square))));
    }
    let deadline = Instant::now() + PATIENCE;
    let (mut replies, mut lost) = (Vec::with_capacity(requests.len()), Vec::new());
    for (id, request) in requests {
        let mut request = pin!(request);
        let reply = match timeout_at(deadline, &mut request).await {
            // A busy machine may have held up this whole thread, so the piece gets a moment with it running.
            Err(_) => timeout(PATIENCE / 8, request).await,
            reply => reply,
        };
        match reply {
            Ok(Ok(Some(reply))) => replies.push(reply),
            Ok(Err(_)) => lost.push((id, "has died")),
            Ok(Ok(None)) | Err(_) => lost.push((id, "did not answer")),
        }
    }
    if lost.is_empty() { Ok(replies) } else { Err(Setback::Lost(lost)) }
}
