//! A piece: the actor that strengthens squares, warns and reassures its neighbours, and marks its own moves.

use std::sync::Arc;

use actix::{Actor, ActorContext, Addr, AsyncContext, Context, Handler, Message, WrapFuture};
use tracing::span::EnteredSpan;
use tracing::{Span, debug, debug_span};

use super::at_work;
use super::board::{Board, BoardState, Post, Strength};
use super::message::{Content, Letter, MoveMark, Party, Route};
use super::round::{Broadcast, Fault, PATIENCE, Round, RoundId};
use crate::chess::{Bitboard, Move, PieceId, Role, Square, attacks_of};
use crate::formats::notation;
use crate::marks::behaviours::{Agent, Heard};
use crate::marks::{Breakdown, Channel, Inbox, Mark, MarkList, Me, Rulebook, Sink, Sum, threat};

pub(super) struct Piece {
    pub(super) id: PieceId,
    /// Where it stands in the game. A line of the search may have carried it elsewhere.
    square: Square,
    role: Role,
    rulebook: Arc<Rulebook>,
    board: Addr<Board>,
    pub(super) round: RoundId,
    pub(super) mail: Mail,
}

/// What a piece has been told in the current round.
#[derive(Default)]
pub(super) struct Mail {
    inbox: Inbox,
    heard: Heard,
    /// From an agent program's pieces, and not yet read.
    pub(super) letters: Vec<Letter>,
}

/// Enters a move's span, and a piece's within it. A subscriber's filter goes by the spans that its thread has entered.
pub(super) fn enter(id: PieceId, of_move: &Span) -> [EnteredSpan; 2] {
    let outer = of_move.clone().entered();
    [debug_span!(parent: of_move, "piece", piece = %id).entered(), outer]
}

impl Piece {
    pub(super) fn new(id: PieceId, square: Square, role: Role, rulebook: Arc<Rulebook>, board: Addr<Board>) -> Self {
        Self { id, square, role, rulebook, board, round: RoundId::default(), mail: Mail::default() }
    }

    /// Joins a round, unless a later one has begun, and says what the piece is in its position.
    pub(super) fn join(&mut self, round: &Round) -> Option<(Me, [EnteredSpan; 2])> {
        let square = round.addresses.carried(self.square).filter(|_| self.round.admit(round.id, &mut self.mail))?;
        let piece = round.position.piece_at(square)?;
        let me = Me {
            square,
            role: piece.role,
            attacks: attacks_of(piece, square, round.position.occupied()),
            inbox: self.mail.inbox,
        };
        Some((me, enter(self.id, &round.span)))
    }

    pub(super) fn as_agent(&self, round: &Round, me: Me) -> Agent {
        self.rulebook.agent(round.past(), self.id.born_as.color, me, self.mail.heard)
    }

    fn mark(&self, round: &Round, field: &BoardState, me: Me, moves: &[Move], sink: &mut impl Sink) {
        let all = round.surroundings(field, me);
        self.rulebook.mark(&all, moves, sink);
        self.rulebook.amend(&all, &|_| self.as_agent(round, me), moves, sink);
    }

    fn tell_the_board(&self, round: &Round, content: impl FnOnce() -> Content) {
        round.say([Party::Piece(self.id), Party::Board], None, content);
    }

    fn strengthen(&self, round: &Round, squares: Bitboard, amount: Mark, attacker: Option<Role>) {
        let squares = squares & round.position.variant().board();
        self.tell_the_board(round, || Content::Strength {
            squares,
            amount: amount.natural(),
            is_a_call: attacker.is_none(),
        });
        self.board.do_send(Strength { round: round.id, color: self.id.born_as.color, squares, amount, attacker });
    }
}

impl Actor for Piece {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        context.set_mailbox_capacity(64);
    }
}

/// Step 1: strengthen what you attack, and tell the pieces there.
pub(super) struct Survey(pub(super) Arc<Round>);

#[derive(Debug, Default)]
pub(super) struct Surveyed {
    /// The enemies that were told.
    pub(super) warned: Bitboard,
    /// The pieces of either colour whose message was lost.
    pub(super) missed: Bitboard,
}

impl Message for Survey {
    type Result = Option<Surveyed>;
}

impl Handler<Survey> for Piece {
    type Result = Option<Surveyed>;

    fn handle(&mut self, Survey(round): Survey, context: &mut Context<Self>) -> Option<Surveyed> {
        let (me, _entered) = self.join(&round)?;
        let _work = at_work!(self.id, "Survey");
        self.strengthen(&round, me.attacks, self.rulebook.threat, Some(me.role));
        let (enemies, mut report) = (round.position.side(!self.id.born_as.color), Surveyed::default());
        for (square, neighbour) in (me.attacks & round.position.occupied())
            .into_iter()
            .filter_map(|square| Some((square, round.addresses.at(square)?)))
        {
            let (route, is_an_enemy) = (Route { origin: me.square, target: square }, enemies.contains(square));
            let content = || if is_an_enemy { Content::Threatened(route) } else { Content::Protected(route) };
            if !round.say_by(Channel::Threats, route, [self.id, neighbour.id].map(Party::Piece), content) {
                report.missed.add(square);
            } else if is_an_enemy {
                report.warned.add(square);
                neighbour.address.do_send(Threatened { round: round.id, by: me.square });
            } else {
                neighbour.address.do_send(Protected { round: round.id, by: me.square });
            }
        }
        match round.fault.filter(|(victim, _)| *victim == me.square) {
            // Unlike `panic!`, this leaves the panic hook out of it.
            Some((_, Fault::Panic)) => std::panic::resume_unwind(Box::new("a drill")),
            Some((_, Fault::Hang)) => context.wait(tokio::time::sleep(3 * PATIENCE).into_actor(self)),
            _ => {}
        }
        round.reply(self.id, || Content::Surveyed { warned: report.warned.count() });
        Some(report)
    }
}

/// An enemy attacks this piece.
struct Threatened {
    round: RoundId,
    by: Square,
}

impl Message for Threatened {
    type Result = ();
}

impl Handler<Threatened> for Piece {
    type Result = ();

    fn handle(&mut self, Threatened { round, by }: Threatened, _: &mut Context<Self>) {
        let _work = at_work!(self.id, "Threatened");
        if self.round.admit(round, &mut self.mail) {
            self.mail.inbox.threatened_by.add(by);
        }
    }
}

/// A friend defends this piece.
struct Protected {
    round: RoundId,
    by: Square,
}

impl Message for Protected {
    type Result = ();
}

impl Handler<Protected> for Piece {
    type Result = ();

    fn handle(&mut self, Protected { round, by }: Protected, _: &mut Context<Self>) {
        let _work = at_work!(self.id, "Protected");
        if self.round.admit(round, &mut self.mail) {
            self.mail.inbox.protected_by.add(by);
        }
    }
}

/// Step 2: call for friends to come between you and your attackers, and under the network rule tell the Board what you have heard.
pub(super) struct Respond(pub(super) Arc<Round>);

impl Message for Respond {
    type Result = Option<()>;
}

impl Handler<Respond> for Piece {
    type Result = Option<()>;

    fn handle(&mut self, Respond(round): Respond, _: &mut Context<Self>) -> Option<()> {
        let (me, _entered) = self.join(&round)?;
        let _work = at_work!(self.id, "Respond");
        let wanted = threat::interpositions(me.square, &me.inbox);
        if wanted.any() {
            self.strengthen(&round, wanted, self.rulebook.value(me.role), None);
        }
        if self.rulebook.reads_reports(false) {
            let (piece, inbox) = (me.role.of(self.id.born_as.color), me.inbox);
            self.tell_the_board(&round, || Content::Vector { senders: inbox.threatened_by | inbox.protected_by });
            self.board.do_send(Post { round: round.id, sender: me.square, piece, inbox });
        }
        round.reply(self.id, || Content::Responded { threats: me.inbox.threatened_by.count() });
        Some(())
    }
}

/// Between steps 2 and 3: send this one of the rulebook's signals, if its `when` holds for you.
pub(super) struct Announce {
    pub(super) round: Arc<Round>,
    pub(super) field: Arc<BoardState>,
    pub(super) signal: usize,
}

impl Message for Announce {
    type Result = Option<Option<Broadcast>>;
}

impl Handler<Announce> for Piece {
    type Result = Option<Option<Broadcast>>;

    fn handle(&mut self, Announce { round, field, signal: place }: Announce, _: &mut Context<Self>) -> Self::Result {
        let (me, _entered) = self.join(&round)?;
        let _work = at_work!(self.id, "Announce");
        let (behaviours, from) = (self.rulebook.behaviours(), me.square);
        let signal = behaviours.signals().get(place)?;
        if behaviours.senders(signal, &round.surroundings(&field, me), &[self.as_agent(&round, me)]).is_empty() {
            round.reply(self.id, || Content::Announced { signal: signal.name.clone(), reached: None });
            return Some(None);
        }
        let mut reached = Bitboard::EMPTY;
        for square in signal.within_earshot(&round.position, self.id.born_as.color, from) {
            let (listener, route) = (round.addresses.at(square)?, Route { origin: from, target: square });
            let content = || Content::Signal { signal: signal.name.clone(), route };
            if round.say_by(Channel::Signal(signal.number), route, [self.id, listener.id].map(Party::Piece), content) {
                listener.address.do_send(Signal { round: round.id, number: signal.number, from });
                reached.add(square);
            }
        }
        round.reply(self.id, || Content::Announced { signal: signal.name.clone(), reached: Some(reached.count()) });
        Some(Some(Broadcast { signal: place, from, reached }))
    }
}

/// Another piece has sent one of the player's own signals.
struct Signal {
    round: RoundId,
    number: usize,
    from: Square,
}

impl Message for Signal {
    type Result = ();
}

impl Handler<Signal> for Piece {
    type Result = ();

    fn handle(&mut self, Signal { round, number, from }: Signal, _: &mut Context<Self>) {
        let _work = at_work!(self.id, "Signal");
        if self.round.admit(round, &mut self.mail) {
            self.mail.heard.add(number, from.into());
        }
    }
}

/// Step 3: mark these moves of yours.
pub(super) struct Propose {
    pub(super) round: Arc<Round>,
    pub(super) field: Arc<BoardState>,
    pub(super) moves: Vec<Move>,
}

/// A piece's mark for one move.
#[derive(Debug, Clone)]
pub(super) struct Proposal {
    pub(super) mv: Move,
    pub(super) piece: PieceId,
    pub(super) mark: Mark,
    /// The parts of the mark, given at the root only.
    pub(super) terms: Vec<Mark>,
    /// What an agent program put in the place of those, and what a goal of its added.
    pub(super) last_word: Option<Mark>,
    pub(super) goal: Mark,
}

pub(super) struct Marks(pub(super) Vec<Proposal>);

impl Message for Propose {
    type Result = Option<Marks>;
}

impl Handler<Propose> for Piece {
    type Result = Option<Marks>;

    fn handle(&mut self, Propose { round, field, moves }: Propose, _: &mut Context<Self>) -> Option<Marks> {
        let (me, _entered) = self.join(&round)?;
        let _work = at_work!(self.id, "Propose");
        let proposal = |mv: Move, mark: Mark, terms: Vec<Mark>| Proposal {
            mv,
            piece: self.id,
            mark,
            terms,
            last_word: None,
            goal: Mark(0),
        };
        let proposals: Vec<Proposal> = if round.is_root {
            let mut breakdown = Breakdown::new(self.rulebook.terms().len());
            self.mark(&round, &field, me, &moves, &mut breakdown);
            moves
                .iter()
                .zip(breakdown.moves)
                .map(|(&mv, terms)| proposal(mv, Mark(terms.iter().map(|term| term.0).sum()), terms))
                .collect()
        } else {
            let mut marks = MarkList::new();
            self.mark(&round, &field, me, &moves, &mut Sum::into(&mut marks));
            round.past().add_goals(&moves, &mut marks);
            moves.iter().zip(marks).map(|(&mv, mark)| proposal(mv, mark, Vec::new())).collect()
        };
        if round.is_root {
            debug!("best marks: {}", best_marks(&round, &proposals, 3));
        }
        round.reply(self.id, || best_marks(&round, &proposals, usize::MAX));
        Some(Marks(proposals))
    }
}

fn best_marks(round: &Round, proposals: &[Proposal], most: usize) -> Content {
    let mut best: Vec<&Proposal> = proposals.iter().collect();
    best.sort_by_key(|proposal| std::cmp::Reverse(proposal.mark));
    let marked = |&Proposal { mv, mark, .. }: &Proposal| MoveMark {
        uci: round.conversation.uci(mv),
        san: notation::san(&round.position, mv),
        mark: mark.natural(),
    };
    Content::Marks { marks: best.into_iter().take(most).map(marked).collect() }
}

/// The game has put the piece on this square, in this role: by a move, a promotion or a take-back.
pub(super) struct MoveTo {
    pub(super) square: Square,
    pub(super) role: Role,
}

impl Message for MoveTo {
    type Result = ();
}

impl Handler<MoveTo> for Piece {
    type Result = ();

    fn handle(&mut self, MoveTo { square, role }: MoveTo, _: &mut Context<Self>) {
        let _work = at_work!(self.id, "Move");
        (self.square, self.role) = (square, role);
    }
}

/// The piece has been captured or replaced, or its game is over.
pub(super) struct Dismiss;

impl Message for Dismiss {
    type Result = ();
}

impl Handler<Dismiss> for Piece {
    type Result = ();

    fn handle(&mut self, _: Dismiss, context: &mut Context<Self>) {
        let _work = at_work!(self.id, "Dismiss");
        context.stop();
    }
}

/// Asks the actor itself who and where it is.
#[cfg(test)]
pub(super) struct Whereabouts;

#[cfg(test)]
impl Message for Whereabouts {
    type Result = (PieceId, Square, Role);
}

#[cfg(test)]
impl Handler<Whereabouts> for Piece {
    type Result = actix::MessageResult<Whereabouts>;

    fn handle(&mut self, _: Whereabouts, _: &mut Context<Self>) -> Self::Result {
        actix::MessageResult((self.id, self.square, self.role))
    }
}
