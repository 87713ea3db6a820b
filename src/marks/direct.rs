//! The three steps by direct call, for the nodes at which messages would cost too much.

use super::{Inbox, MarkList, Me, Rulebook, Sink, Strengths, Sum, Surroundings, threat};
use crate::chess::{AttackMap, Bitboard, Color, Move, Position, Role, Square, kernel};

/// Moves to be marked, with what the search already knows about their position.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub(crate) position: &'a Position,
    pub(crate) attacks: &'a AttackMap,
    pub(crate) last_move: Option<Move>,
    pub(crate) moves: &'a [Move],
}

/// Stands in for the Board actor and for the pieces' inboxes.
#[derive(Default)]
pub(crate) struct Direct {
    strengths: Strengths,
}

impl Direct {
    /// Appends the mark of each move to `marks`.
    pub(crate) fn mark(&mut self, rulebook: &Rulebook, query: Query<'_>, marks: &mut MarkList) {
        sum_marks(self, rulebook, query, marks);
    }

    /// Hands the terms of each move to a sink.
    #[inline(always)]
    pub(crate) fn judge<const BY_ROLE: bool>(&mut self, rulebook: &Rulebook, query: Query<'_>, sink: &mut impl Sink) {
        let Query { position, attacks, last_move, moves } = query;
        if rulebook.reads_strengths() {
            self.strengthen(rulebook, position, attacks);
        }
        let all = Surroundings { position, last_move, coverage: &attacks.coverage, strengths: &self.strengths };
        let us = position.turn();
        // Only a threatened piece reads its inbox under the built-in rules.
        let listeners = if rulebook.custom().is_some() { Bitboard::FULL } else { attacks.coverage[!us].any };
        let piece_on = |square: Square| {
            let role = position.role_at(square).unwrap_or(Role::Pawn);
            Me {
                square,
                role,
                attacks: attacks.of_piece(role.of(us), square),
                inbox: if listeners.contains(square) {
                    Inbox::complete(position, us, square)
                } else {
                    Inbox::default()
                },
            }
        };
        rulebook.mark::<BY_ROLE>(all, piece_on, moves, sink);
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
