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
use super::piece::{Announce, Marks, Piece, Proposal, Propose, Respond, Survey};
use super::roster::{Cast, Muster, Replace, Roster};
use crate::chess::{Bitboard, Move, PieceId, Position, Square};
use crate::error::{Error, Result};
use crate::marks::{GameContext, Loss, Past, Surroundings};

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
    pub(super) context: Arc<GameContext>,
    pub(super) position: Position,
    pub(super) last_move: Option<Move>,
    /// The moves that lead here from the game's position, with `None` for a pass. The root has no line.
    pub(super) line: Option<Vec<Option<Move>>>,
    pub(super) moves: Vec<Move>,
    pub(super) fault: Option<(Square, Fault)>,
    pub(super) span: Span,
}

/// What every actor in a round is shown.
pub(super) struct Round {
    pub(super) id: RoundId,
    pub(super) position: Position,
    last_move: Option<Move>,
    context: Arc<GameContext>,
    line: Vec<Option<Move>>,
    pub(super) is_root: bool,
    pub(super) cast: Cast,
    pub(super) fault: Option<(Square, Fault)>,
    /// Spans do not cross a mailbox by themselves.
    pub(super) span: Span,
    messages: AtomicU64,
}

impl Round {
    pub(super) fn past(&self) -> Past<'_> {
        self.context.after(&self.line)
    }

    pub(super) fn loss(&self) -> Loss {
        self.cast.rulebook.loss(&self.position, self.past())
    }

    pub(super) fn surroundings<'a>(&'a self, field: &'a Field) -> Surroundings<'a> {
        field.around(&self.position, self.last_move, self.past())
    }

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
    pub(super) signals: Vec<Broadcast>,
    pub(super) context: Arc<GameContext>,
    pub(super) messages: u64,
}

/// One piece's sending of one signal.
#[derive(Debug)]
pub(super) struct Broadcast {
    /// Its place among the rulebook's signals.
    pub(super) signal: usize,
    pub(super) from: Square,
    pub(super) reached: Bitboard,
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
        let line = question.line.clone().unwrap_or_default();
        let round = Arc::new(Round {
            id: RoundId(self.rounds.get()),
            position: question.position.clone(),
            last_move: question.last_move,
            is_root: question.line.is_none(),
            cast: self.roster.send(Muster(line.iter().copied().flatten().collect())).await?,
            context: question.context.clone(),
            line,
            fault: question.fault.take(),
            span: question.span.clone(),
            messages: AtomicU64::new(0),
        });
        // A piece sends its own messages before it replies, and mailboxes keep order. So once every
        // reply to one step is in, the next step's messages queue behind all that it caused.
        let warned = ask_each(&round, "Survey", round.position.occupied(), |_| Survey(round.clone())).await?;
        let threatened = warned.iter().copied().fold(Bitboard::EMPTY, Bitboard::with_const);
        let responders = if round.cast.rulebook.network().is_some() { round.position.occupied() } else { threatened };
        ask_each(&round, "Respond", responders, |_| Respond(round.clone())).await?;

        round.span.in_scope(|| say!(round, "Look", "Board", "from God"));
        let field = Arc::new(self.board.send(Look).await?);
        round.span.in_scope(|| say!(round, "Field", "God", "from the Board"));
        let signals = send_signals(&round, &field).await?;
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
        Ok(Answers {
            proposals,
            field,
            warned,
            signals,
            context: question.context.clone(),
            messages: round.messages.load(Relaxed),
        })
    }
}

/// Each signal has a step of its own, so that a piece can pass on what it has heard.
async fn send_signals(round: &Arc<Round>, field: &Arc<Field>) -> Result<Vec<Broadcast>, Setback> {
    let mut broadcasts = Vec::new();
    for (place, signal) in round.cast.rulebook.behaviours().signals().iter().enumerate() {
        let announce = |_| Announce { round: round.clone(), field: field.clone(), signal: place };
        let replies = ask_each(round, "Announce", signal.candidates(&round.position), announce).await?;
        broadcasts.extend(replies.into_iter().flatten());
    }
    Ok(broadcasts)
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
