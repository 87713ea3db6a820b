//! The roster does the job of the paper's agent platform: it starts and stops pieces, finds them by
//! square, and replaces one that died.

use std::sync::Arc;

use actix::{Actor, Addr, Context, Handler, Message, MessageResult};
use tracing::Span;

use super::at_work;
use super::board::Board;
use super::message::{Content, Conversation, Envelope, Party, Route};
use super::piece::{self, Dismiss, MoveTo, Piece};
use crate::chess::{Lineup, Move, PieceId, Position, Role, Square, role_name};
use crate::marks::Rulebook;

#[derive(Clone)]
pub(super) struct Member {
    pub(super) id: PieceId,
    pub(super) address: Addr<Piece>,
    pub(super) square: Square,
    pub(super) role: Role,
}

pub(super) struct Roster {
    rulebook: Arc<Rulebook>,
    board: Addr<Board>,
    lineup: Lineup,
    /// By each piece's home square, which is its own for the whole game.
    members: [Option<Member>; 64],
}

impl Roster {
    pub(super) fn new(rulebook: Arc<Rulebook>, board: Addr<Board>) -> Self {
        Self { rulebook, board, lineup: Lineup::at_home(&Position::default()), members: [const { None }; 64] }
    }

    fn enlist(&mut self, id: PieceId, square: Square, role: Role) {
        let address = Piece::new(id, square, role, self.rulebook.clone(), self.board.clone()).start();
        self.members[id.home.to_usize()] = Some(Member { id, address, square, role });
    }

    fn dismiss(&mut self, home: Square) -> Option<Member> {
        self.members[home.to_usize()].take().inspect(|member| member.address.do_send(Dismiss))
    }
}

impl Actor for Roster {
    type Context = Context<Self>;
}

/// Makes the actors match the game. One comparison covers moves, captures, castling, promotions,
/// take-backs and new positions alike.
pub(super) struct Align {
    pub(super) lineup: Lineup,
    pub(super) position: Position,
    pub(super) rulebook: Arc<Rulebook>,
    pub(super) span: Span,
    pub(super) conversation: Arc<Conversation>,
}

impl Message for Align {
    type Result = ();
}

impl Handler<Align> for Roster {
    type Result = ();

    fn handle(&mut self, Align { lineup, position, rulebook, span, conversation }: Align, _: &mut Context<Self>) {
        let _work = at_work!(Party::Roster, "Align");
        let tell = |id: PieceId, content: Content| {
            let (_entered, parties) = (piece::enter(id, &span), [Party::Roster, Party::Piece(id)]);
            conversation.say(Envelope { round: 0, line: None, parties, in_reply_to: None, is_lost: false }, || content);
        };
        let rules_changed = !Arc::ptr_eq(&self.rulebook, &rulebook);
        self.rulebook = rulebook;
        let mut wanted = [None; 64];
        for (square, id) in lineup.iter() {
            wanted[id.home.to_usize()] = position.role_at(square).map(|role| (id, square, role));
        }
        for (home, wanted) in Square::ALL.into_iter().zip(wanted) {
            match (&mut self.members[home.to_usize()], wanted) {
                (Some(member), Some((id, square, role))) if member.id == id && !rules_changed => {
                    if (member.square, member.role) != (square, role) {
                        tell(
                            id,
                            Content::Move {
                                route: Route { origin: member.square, target: square },
                                role: role_name(role),
                            },
                        );
                        (member.square, member.role) = (square, role);
                        member.address.do_send(MoveTo { square, role });
                    }
                }
                _ => {
                    if let Some(Member { id, square, .. }) = self.dismiss(home) {
                        tell(id, Content::Dismiss { square });
                    }
                    if let Some((id, square, role)) = wanted {
                        self.enlist(id, square, role);
                    }
                }
            }
        }
        self.lineup = lineup;
    }
}

/// Who answers for each square at the end of a line.
pub(super) struct Addresses {
    by_square: [Option<Member>; 64],
    /// Where the line has taken the piece from each square of the game's position.
    carried: [Option<Square>; 64],
    /// What these actors go by.
    pub(super) rulebook: Arc<Rulebook>,
}

impl Addresses {
    pub(super) fn at(&self, square: Square) -> Option<&Member> {
        self.by_square[square.to_usize()].as_ref()
    }

    pub(super) fn carried(&self, from: Square) -> Option<Square> {
        self.carried[from.to_usize()]
    }
}

/// Asks for the addresses after these moves from the game's position.
pub(super) struct Locate(pub(super) Vec<Move>);

impl Message for Locate {
    type Result = Addresses;
}

impl Handler<Locate> for Roster {
    type Result = MessageResult<Locate>;

    fn handle(&mut self, Locate(line): Locate, _: &mut Context<Self>) -> Self::Result {
        let mut addresses =
            Addresses { by_square: [const { None }; 64], carried: [None; 64], rulebook: self.rulebook.clone() };
        for (square, id) in self.lineup.clone().after(line).iter() {
            if let Some(member) = &self.members[id.home.to_usize()] {
                addresses.carried[member.square.to_usize()] = Some(square);
                addresses.by_square[square.to_usize()] = Some(member.clone());
            }
        }
        MessageResult(addresses)
    }
}

/// Starts a new actor for a piece whose last one failed.
pub(super) struct Replace(pub(super) PieceId);

impl Message for Replace {
    type Result = ();
}

impl Handler<Replace> for Roster {
    type Result = ();

    fn handle(&mut self, Replace(id): Replace, _: &mut Context<Self>) {
        if let Some(Member { id, square, role, .. }) = self.dismiss(id.home) {
            self.enlist(id, square, role);
        }
    }
}
