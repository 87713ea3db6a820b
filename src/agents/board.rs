//! The Board: the actor on which pieces leave their strengths and their reports, and which adds those up.

use std::sync::Arc;

use actix::{Actor, Context, Handler, Message, MessageResult};

use super::at_work;
use super::round::{Round, RoundId};
use crate::chess::{Bitboard, ByColor, Color, Coverage, Move, Piece, Position, Role, Square};
use crate::cpu::Words;
use crate::marks::{Inbox, Mark, Movers, Past, Reports, Strengths, Surroundings};

/// What one round has left on the squares.
#[derive(Debug, Clone, Default)]
pub(super) struct BoardState {
    pub(super) coverage: ByColor<Coverage>,
    pub(super) strengths: Strengths,
    pub(super) reports: Reports,
    /// The network's sum of those, once they are all in.
    sums: Option<[Vec<Words>; 2]>,
}

impl BoardState {
    pub(super) fn around<'a>(
        &'a self,
        position: &'a Position,
        last_move: Option<Move>,
        past: Past<'a>,
        movers: Movers<'a>,
    ) -> Surroundings<'a> {
        Surroundings {
            position,
            last_move,
            past,
            coverage: &self.coverage,
            strengths: &self.strengths,
            reports: Some(&self.reports),
            sums: self.sums.as_ref().map(|[ours, theirs]| [&ours[..], theirs]),
            movers,
        }
    }
}

#[derive(Default)]
pub(super) struct Board {
    round: RoundId,
    field: BoardState,
}

impl Actor for Board {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        context.set_mailbox_capacity(256);
    }
}

/// A piece adds to its colour's strength on some squares.
pub(super) struct Strength {
    pub(super) round: RoundId,
    pub(super) color: Color,
    pub(super) squares: Bitboard,
    pub(super) amount: Mark,
    /// The sender's role if it attacks these squares, and `None` if it is calling for help on them.
    pub(super) attacker: Option<Role>,
}

impl Message for Strength {
    type Result = ();
}

impl Handler<Strength> for Board {
    type Result = ();

    fn handle(&mut self, Strength { round, color, squares, amount, attacker }: Strength, _: &mut Context<Self>) {
        let _work = at_work!("Board", "Strength");
        if self.round.admit(round, &mut self.field) {
            self.field.strengths.add(color, squares, amount);
            if let Some(role) = attacker {
                self.field.coverage[color].add(role, squares);
            }
        }
    }
}

/// Under the network rule, a piece says what and where it is, and what it has heard. The Board adds these up.
pub(super) struct Post {
    pub(super) round: RoundId,
    pub(super) sender: Square,
    pub(super) piece: Piece,
    pub(super) inbox: Inbox,
}

impl Message for Post {
    type Result = ();
}

impl Handler<Post> for Board {
    type Result = ();

    fn handle(&mut self, Post { round, sender, piece, inbox }: Post, _: &mut Context<Self>) {
        let _work = at_work!("Board", "Vector");
        if self.round.admit(round, &mut self.field) {
            self.field.reports.add(sender, piece, inbox);
        }
    }
}

/// Asks what the current round has left.
pub(super) struct Look(pub(super) Arc<Round>);

impl Message for Look {
    type Result = BoardState;
}

impl Handler<Look> for Board {
    type Result = MessageResult<Look>;

    fn handle(&mut self, Look(round): Look, _: &mut Context<Self>) -> Self::Result {
        let _work = at_work!("Board", "Look");
        let (mut field, network) = (std::mem::take(&mut self.field), round.addresses.rulebook.network());
        field.sums = network.map(|network| network.weights.inputs.sum(&round.position, &field.reports.messages));
        MessageResult(field)
    }
}
