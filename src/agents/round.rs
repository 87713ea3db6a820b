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
use super::board::{Board, BoardState, Look};
use super::message::{Content, Conversation, Envelope, Party, Route, SentMail};
use super::piece::{Announce, Marks, Piece, Proposal, Propose, Respond, Survey, Surveyed};
use super::roster::{Addresses, Locate, Replace, Roster};
use crate::chess::{Bitboard, Move, PieceId, Position, Square};
use crate::error::{Error, Result};
use crate::marks::{Channel, GameContext, Me, Movers, Past, Surroundings};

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
    /// Each `Threatened` or `Protected` that is to be lost, to see what it was worth.
    pub(super) withheld: Vec<Route>,
    pub(super) span: Span,
    pub(super) conversation: Arc<Conversation>,
}

/// What every actor in a round is shown.
pub(super) struct Round {
    pub(super) id: RoundId,
    /// Among the rounds of this move, from 1.
    number: u64,
    pub(super) position: Position,
    last_move: Option<Move>,
    context: Arc<GameContext>,
    line: Vec<Option<Move>>,
    pub(super) is_root: bool,
    pub(super) addresses: Addresses,
    pub(super) fault: Option<(Square, Fault)>,
    withheld: Vec<Route>,
    /// Spans do not cross a mailbox by themselves.
    pub(super) span: Span,
    pub(super) conversation: Arc<Conversation>,
    messages: AtomicU64,
    /// The id of the last request to each piece, by its home square.
    requests: [AtomicU64; 64],
}

impl Round {
    pub(super) fn past(&self) -> Past<'_> {
        self.context.after(&self.line)
    }

    pub(super) fn surroundings<'a>(&'a self, field: &'a BoardState, me: Me) -> Surroundings<'a> {
        field.around(&self.position, self.last_move, self.past(), Movers::One(me))
    }

    /// Counts and traces one message, and gives its id.
    pub(super) fn say(&self, parties: [Party; 2], in_reply_to: Option<u64>, content: impl FnOnce() -> Content) -> u64 {
        self.report(parties, in_reply_to, false, content)
    }

    /// God's word to a piece.
    pub(super) fn request(&self, id: PieceId, content: impl FnOnce() -> Content) {
        let request = self.span.in_scope(|| self.say([Party::God, Party::Piece(id)], None, content));
        self.requests[id.home.to_usize()].store(request, Relaxed);
    }

    /// A piece's answer to God's last word.
    pub(super) fn reply(&self, id: PieceId, content: impl FnOnce() -> Content) {
        self.say([Party::Piece(id), Party::God], Some(self.requests[id.home.to_usize()].load(Relaxed)), content);
    }

    /// A message from piece to piece, which may be lost. Gives whether it arrives.
    pub(super) fn say_by(
        &self,
        channel: Channel,
        route: Route,
        parties: [Party; 2],
        content: impl Fn() -> Content,
    ) -> bool {
        let is_lost = self.loses(channel, route);
        self.report(parties, None, is_lost, content);
        !is_lost
    }

    pub(super) fn loses(&self, channel: Channel, route: Route) -> bool {
        (matches!(channel, Channel::Threats) && self.withheld.contains(&route))
            || self.addresses.rulebook.loss(&self.position, self.past()).drops(channel, route.origin, route.target)
    }

    pub(super) fn messages(&self) -> u64 {
        self.messages.load(Relaxed)
    }

    pub(super) fn report(
        &self,
        parties: [Party; 2],
        in_reply_to: Option<u64>,
        is_lost: bool,
        content: impl FnOnce() -> Content,
    ) -> u64 {
        self.messages.fetch_add(1, Relaxed);
        let line = (!self.is_root).then_some(&self.line[..]);
        self.conversation.say(Envelope { round: self.number, line, parties, in_reply_to, is_lost }, content)
    }
}

#[derive(Debug)]
pub(super) struct Answers {
    /// One for each move of the question, in its order.
    pub(super) proposals: Vec<Proposal>,
    pub(super) field: Arc<BoardState>,
    /// What each piece said of its survey, in the order of their squares.
    pub(super) surveys: Vec<Surveyed>,
    pub(super) signals: Vec<Broadcast>,
    pub(super) mail: Vec<SentMail>,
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
pub(super) struct Rounds {
    pub(super) roster: Addr<Roster>,
    board: Addr<Board>,
    rounds: Rc<Cell<u64>>,
    /// How many had been held before this move.
    earlier_rounds: Rc<Cell<u64>>,
}

impl Rounds {
    pub(super) fn new(roster: Addr<Roster>, board: Addr<Board>) -> Self {
        Self { roster, board, rounds: Rc::default(), earlier_rounds: Rc::default() }
    }

    /// Holds rounds until one is complete, replacing the pieces that fail.
    pub(super) async fn ask(self, mut question: Question) -> Result<(Answers, Arc<Round>)> {
        if question.line.is_none() {
            self.earlier_rounds.set(self.rounds.get());
        }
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

    async fn hold_round(&self, question: &mut Question) -> Result<(Answers, Arc<Round>), Setback> {
        let _work = at_work!("God", if question.line.is_none() { "round at the root" } else { "round in the tree" });
        self.rounds.set(self.rounds.get() + 1);
        let line = question.line.clone().unwrap_or_default();
        let round = Arc::new(Round {
            id: RoundId(self.rounds.get()),
            number: self.rounds.get() - self.earlier_rounds.get(),
            position: question.position.clone(),
            last_move: question.last_move,
            is_root: question.line.is_none(),
            addresses: self.roster.send(Locate(line.iter().copied().flatten().collect())).await?,
            context: question.context.clone(),
            line,
            fault: question.fault.take(),
            withheld: question.withheld.clone(),
            span: question.span.clone(),
            conversation: question.conversation.clone(),
            messages: AtomicU64::new(0),
            requests: [const { AtomicU64::new(0) }; 64],
        });
        // A piece sends its own messages before it replies, and mailboxes keep order. So once every
        // reply to one step is in, the next step's messages queue behind all that it caused.
        let surveys =
            ask_each(&round, round.position.occupied(), |_| Survey(round.clone()), |_| Content::Survey).await?;
        let threatened = surveys.iter().map(|survey| survey.warned).fold(Bitboard::EMPTY, Bitboard::with_const);
        let responders =
            if round.addresses.rulebook.reads_reports(false) { round.position.occupied() } else { threatened };
        ask_each(&round, responders, |_| Respond(round.clone()), |_| Content::Respond).await?;

        let look = round.span.in_scope(|| round.say([Party::God, Party::Board], None, || Content::Look));
        let field = Arc::new(self.board.send(Look(round.clone())).await?);
        round.span.in_scope(|| round.say([Party::Board, Party::God], Some(look), || Content::Field));
        let signals = send_signals(&round, &field).await?;
        let movers: Bitboard = question.moves.iter().map(|mv| mv.from()).collect();
        let own_moves = |square: Square| question.moves.iter().copied().filter(move |mv| mv.from() == square);
        let propose =
            |square| Propose { round: round.clone(), field: field.clone(), moves: own_moves(square).collect() };
        let content =
            |square| Content::Propose { moves: own_moves(square).map(|mv| round.conversation.uci(mv)).collect() };
        let marks = ask_each(&round, movers, propose, content).await?;

        let mut proposals: Vec<Proposal> = marks.into_iter().flat_map(|Marks(proposals)| proposals).collect();
        proposals.sort_by_cached_key(|proposal| question.moves.iter().position(|&mv| mv == proposal.mv));
        let (context, messages) = (question.context.clone(), round.messages());
        Ok((Answers { proposals, field, surveys, signals, mail: Vec::new(), context, messages }, round))
    }
}

/// Each signal has a step of its own, so that a piece can pass on what it has heard.
async fn send_signals(round: &Arc<Round>, field: &Arc<BoardState>) -> Result<Vec<Broadcast>, Setback> {
    let mut broadcasts = Vec::new();
    for (place, signal) in round.addresses.rulebook.behaviours().signals().iter().enumerate() {
        let announce = |_| Announce { round: round.clone(), field: field.clone(), signal: place };
        let replies = ask_each(round, signal.candidates(&round.position), announce, |_| Content::Announce {
            signal: signal.name.clone(),
        })
        .await?;
        broadcasts.extend(replies.into_iter().flatten());
    }
    Ok(broadcasts)
}

/// Sends a message to the piece on each square, and gathers the replies.
async fn ask_each<M, T>(
    round: &Round,
    squares: Bitboard,
    message: impl Fn(Square) -> M,
    content: impl Fn(Square) -> Content,
) -> Result<Vec<T>, Setback>
where
    M: Message<Result = Option<T>> + Send + 'static,
    T: Send + 'static,
    Piece: Handler<M>,
{
    let mut requests = Vec::with_capacity(squares.count());
    for square in squares {
        let member = round.addresses.at(square).ok_or(Setback::Closed)?;
        round.request(member.id, || content(square));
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
