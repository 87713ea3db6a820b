//! The three steps by direct call, for the nodes at which messages would cost too much.

use super::{Inbox, MarkList, Me, Messages, Rulebook, Sink, Strengths, Sum, Surroundings, threat};
use crate::chess::{AttackMap, Color, Move, Position, Role, Square, kernel};

/// Moves to be marked, with what the search already knows about their position.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub(crate) position: &'a Position,
    pub(crate) attacks: &'a AttackMap,
    pub(crate) last_move: Option<Move>,
    pub(crate) moves: &'a [Move],
}

impl Query<'_> {
    /// The mover's piece on a square. Only a threatened piece reads its inbox under the built-in rules, so another's
    /// is left empty unless it `always_listens`.
    #[inline(always)]
    pub(super) fn piece_on(&self, square: Square, always_listens: bool) -> Me {
        let (us, role) = (self.position.turn(), self.position.role_at(square).unwrap_or(Role::Pawn));
        let listens = always_listens || self.attacks.coverage[!us].any.contains(square);
        let inbox = if listens { Inbox::complete(self.position, us, square) } else { Inbox::default() };
        Me { square, role, attacks: self.attacks.of_piece(role.of(us), square), inbox }
    }
}

/// Stands in for the Board actor and for the pieces' inboxes.
#[derive(Default)]
pub(crate) struct Direct {
    strengths: Strengths,
    messages: Messages,
}

impl Direct {
    /// Appends the mark of each move to `marks`.
    pub(crate) fn mark(&mut self, rulebook: &Rulebook, query: Query<'_>, marks: &mut MarkList) {
        sum_marks(self, rulebook, query, marks);
    }

    /// Hands the terms of each move to a sink.
    #[inline(always)]
    pub(crate) fn judge<const BY_ROLE: bool>(&mut self, rulebook: &Rulebook, query: Query<'_>, sink: &mut impl Sink) {
        if rulebook.reads_strengths() {
            self.strengthen(rulebook, query.position, query.attacks);
        }
        if let Some(network) = rulebook.network() {
            self.messages.fill(network, query.position, &query.attacks.coverage);
        }
        let always_listens = rulebook.custom().is_some();
        rulebook.mark::<BY_ROLE>(
            self.surroundings(query),
            #[inline(always)]
            |square| query.piece_on(square, always_listens),
            query.moves,
            sink,
        );
    }

    /// The position, with the Board as it now is.
    #[inline(always)]
    pub(super) fn surroundings<'a>(
        &'a self,
        Query { position, attacks, last_move, .. }: Query<'a>,
    ) -> Surroundings<'a> {
        Surroundings {
            position,
            last_move,
            coverage: &attacks.coverage,
            strengths: &self.strengths,
            messages: &self.messages,
        }
    }

    /// Steps 1 and 2.
    #[inline(always)]
    pub(crate) fn strengthen(&mut self, rulebook: &Rulebook, position: &Position, attacks: &AttackMap) -> &Strengths {
        self.strengths.fill(position, attacks, rulebook.threat);
        for color in Color::ALL {
            // Only a slider leaves room between itself and what it attacks.
            let theirs = &attacks.coverage[!color].by_role;
            for square in position.side(color) & (theirs.bishop | theirs.rook | theirs.queen) {
                let wanted = threat::interpositions(square, &Inbox::complete(position, color, square));
                self.strengths.add(color, wanted, rulebook.value(position.role_at(square).unwrap_or(Role::Pawn)));
            }
        }
        &self.strengths
    }
}

kernel! {
    fn sum_marks(direct: &mut Direct, rulebook: &Rulebook, query: Query<'_>, marks: &mut MarkList) {
        direct.judge::<{ !cfg!(debug_assertions) }>(rulebook, query, &mut Sum::into(marks));
    }
}
