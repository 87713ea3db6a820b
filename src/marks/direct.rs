//! The three steps by direct call, for the nodes at which messages would cost too much.

use arrayvec::ArrayVec;

use super::behaviours::{Agent, Deposit, Heard};
use super::{
    Channel, Inbox, Loss, MarkList, Me, Movers, Past, Reports, Rulebook, Sink, Strengths, Sum, Surroundings, threat,
};
use crate::board::Sums;
use crate::chess::{AttackMap, Bitboard, Color, Move, Position, Role, Square};
use crate::cpu::dispatch;

/// Moves to be marked, with what the search already knows about their position.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub(crate) position: &'a Position,
    pub(crate) attacks: &'a AttackMap,
    /// The sum of all its messages, if God has that for the pieces' network.
    pub(crate) sums: Option<Sums<'a>>,
    pub(crate) last_move: Option<Move>,
    pub(crate) past: Past<'a>,
    pub(crate) moves: &'a [Move],
}

impl<'a> Query<'a> {
    /// For a position by itself.
    pub(crate) fn new(position: &'a Position, attacks: &'a AttackMap, moves: &'a [Move]) -> Self {
        Self { position, attacks, sums: None, last_move: None, past: Past::UNKNOWN, moves }
    }
}

/// Stands in for the Board actor and for the pieces' inboxes.
#[derive(Default)]
pub(crate) struct Direct {
    strengths: Strengths,
    /// Everyone who sent each signal.
    sent: Heard,
}

impl Direct {
    /// Appends the mark of each move to `marks`.
    pub(crate) fn mark(&mut self, rulebook: &Rulebook, query: Query<'_>, marks: &mut MarkList) {
        let first = marks.len();
        self.judge(rulebook, query, &mut Sum::into(marks));
        query.past.add_goals(query.moves, &mut marks[first..]);
    }

    /// Hands the terms of each move to a sink.
    pub(crate) fn judge(&mut self, rulebook: &Rulebook, query: Query<'_>, sink: &mut impl Sink) {
        let loss = rulebook.loss(query.position, query.past);
        if rulebook.reads_strengths() {
            dispatch!(|| self.strengthen(rulebook, query));
        }
        // God sees the whole Board, so that sum will not do if the pieces have lost messages.
        let reports;
        let sums = query.sums.filter(|_| loss.is_none());
        let mut all = Surroundings { sums, movers: Movers::All(query.attacks, loss), ..self.surroundings(query) };
        if rulebook.reads_reports(sums.is_some()) {
            reports = Reports::of(query.position, query.attacks, loss);
            all.reports = Some(&reports);
        }
        rulebook.mark(&all, query.moves, sink);
        if rulebook.has_amendments() {
            self.amend(rulebook, query, sink);
        }
    }

    /// The position, with the strengths as they now are.
    #[inline(always)]
    pub(crate) fn surroundings<'a>(&'a self, query: Query<'a>) -> Surroundings<'a> {
        Surroundings {
            position: query.position,
            last_move: query.last_move,
            past: query.past,
            coverage: &query.attacks.coverage,
            strengths: &self.strengths,
            reports: None,
            sums: None,
            movers: Movers::All(query.attacks, Loss::NONE),
        }
    }

    /// Steps 1 and 2.
    #[inline(always)]
    pub(crate) fn strengthen(&mut self, rulebook: &Rulebook, query: Query<'_>) -> &Strengths {
        let Query { position, attacks, past, .. } = query;
        self.strengths.fill(position, attacks, rulebook.threat);
        for color in Color::ALL {
            // Only a slider leaves room between itself and what it attacks.
            let theirs = &attacks.coverage[!color].by_role;
            for square in position.side(color) & (theirs.bishop | theirs.rook | theirs.queen) {
                let inbox = Inbox::of(position, color, square, rulebook.loss(position, past));
                let value = rulebook.value(position.role_at(square).unwrap_or(Role::Pawn));
                self.strengths.add(color, threat::interpositions(square, &inbox), value);
            }
        }
        &self.strengths
    }

    #[inline(never)]
    fn amend(&mut self, rulebook: &Rulebook, query: Query<'_>, sink: &mut impl Sink) {
        self.send_signals(rulebook, query);
        rulebook.amend(&self.surroundings(query), &|square| self.agent_on(rulebook, query, square), query.moves, sink);
    }

    /// For each trail, what the pieces of both colours lay in the query's position.
    pub(super) fn deposits(&mut self, rulebook: &Rulebook, query: Query<'_>) -> Vec<Vec<Deposit>> {
        if rulebook.reads_strengths() {
            self.strengthen(rulebook, query);
        }
        self.send_signals(rulebook, query);
        let (behaviours, all) = (rulebook.behaviours(), self.surroundings(query));
        let agents = self.agents_on(rulebook, query, query.position.occupied());
        (0..behaviours.trail_names().len()).map(|trail| behaviours.deposits(trail, &all, &agents)).collect()
    }

    fn send_signals(&mut self, rulebook: &Rulebook, query: Query<'_>) {
        self.sent = Heard::default();
        for signal in rulebook.behaviours().signals() {
            let agents = self.agents_on(rulebook, query, signal.candidates(query.position));
            let senders = rulebook.behaviours().senders(signal, &self.surroundings(query), &agents);
            self.sent.add(signal.number, senders);
        }
    }

    #[inline(always)]
    fn agents_on(&self, rulebook: &Rulebook, query: Query<'_>, squares: Bitboard) -> ArrayVec<Agent, 64> {
        squares.into_iter().map(|square| self.agent_on(rulebook, query, square)).collect()
    }

    /// The piece of either colour on a square, with all that has reached it.
    fn agent_on(&self, rulebook: &Rulebook, query: Query<'_>, square: Square) -> Agent {
        let (position, loss) = (query.position, rulebook.loss(query.position, query.past));
        let piece = position.piece_at(square).unwrap_or(position.turn().pawn());
        let mut heard = Heard::default();
        for signal in rulebook.behaviours().signals() {
            let senders = self.sent.of(signal.number) & signal.within_earshot(position, piece.color, square);
            heard.add(signal.number, loss.arrivals(Channel::Signal(signal.number), senders, square));
        }
        let (attacks, inbox) = (query.attacks.from(square), Inbox::of(position, piece.color, square, loss));
        rulebook.agent(query.past, piece.color, Me { square, role: piece.role, attacks, inbox }, heard)
    }
}
