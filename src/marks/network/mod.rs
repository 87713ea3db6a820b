//! The paper's scheme with learned messages.
//!
//! Once a piece has heard who threatens and protects it, it sends the Board a [`Vector`]: its row for what and where it
//! is, and for that news. The Board adds them up. A piece that is to mark reads the sum of those within its sight,
//! clipped and squared, and dots it with its rows for a move's origin and target. A few [`tables`] add the tactics.

mod features;
mod messages;
mod rows;
mod tables;
mod weights;

use arrayvec::ArrayVec;
pub(crate) use features::Features;
pub(super) use messages::News;
use messages::Reading;
pub(crate) use messages::{Messages, Vector};
pub(super) use rows::Rows;
use tables::Tables;
pub(crate) use weights::MarksNetwork;
use weights::PRODUCTS_IN_A_THOUSANDTH;

use super::learned::scene::Scene;
use super::{Mark, MarksParams, Me, Objective, Rule, Sink, Term, View};
use crate::chess::{Bitboard, ByRole, Move, Position, Role, Square};
use crate::io::Interned;

const ORIGIN: usize = tables::TERMS.len();
const TARGET: usize = ORIGIN + 1;

/// The tables' terms, and then the two that come from the Board.
pub(super) const TERMS: [Term; TARGET + 1] = {
    let mut terms = [Term { name: "origin", objective: Objective::Control }; TARGET + 1];
    terms.split_at_mut(ORIGIN).0.copy_from_slice(tables::TERMS);
    terms[TARGET].name = "target";
    terms
};

/// A piece's origin, and the most targets that it can have.
const MOST_ROWS: usize = 1 + 27;

#[derive(Debug)]
pub(super) struct NetworkRule {
    pub(super) network: Interned<MarksNetwork>,
    tables: Tables,
    /// Each role's weight for the objective that the Board's terms serve.
    control: ByRole<Mark>,
}

pub(super) struct Outlook {
    scene: Scene,
    rows: Rows,
    reading: Reading,
}

impl NetworkRule {
    pub(super) fn new(params: &MarksParams, network: Interned<MarksNetwork>) -> Self {
        let control = ByRole::new_with(|role| Mark::from_natural(params.of_role(role).weight(Objective::Control)));
        Self { tables: Tables::new(&network.tables, params), control, network }
    }

    /// What a piece sends the Board, given what it has been told.
    pub(super) fn vector(&self, position: &Position, me: &Me) -> Option<Vector> {
        let (is_threatened, is_protected) = (me.inbox.threatened_by.any(), me.inbox.protected_by.any());
        let row = Rows::of(position).message(position.piece_at(me.square)?, me.square, is_threatened, is_protected);
        Some(Vector { network: self.network.clone(), row })
    }

    /// Reads the Board, as if the pieces on `unheard` had sent nothing.
    #[inline(always)]
    fn read(&self, view: &View<'_>, unheard: Bitboard) -> Reading {
        let last_move = view.rows().last_move(view.last_arrival().map(|square| (view.role_at(square), square)));
        view.messages().read(&self.network, view.sight() & !unheard, last_move)
    }

    /// The Board's term for a piece's origin, and then for each move's target.
    #[inline(always)]
    fn terms(&self, reading: &Reading, rows: Rows, role: Role, moves: &[Move]) -> [i32; MOST_ROWS] {
        let (mut asked, mut products) = ([rows.origin(role, moves[0].from()); MOST_ROWS], [0; MOST_ROWS]);
        for (row, &mv) in asked[1..].iter_mut().zip(moves) {
            *row = rows.target(role, mv);
        }
        let (network, count) = (&*self.network, (1 + moves.len()).min(MOST_ROWS));
        network.kernel.dots(&mut products[..count], reading, &network.outputs, &asked);
        products
    }

    #[inline(always)]
    fn to_mark(&self, product: i32, role: Role) -> Mark {
        let (mark, control) = (Mark(product / PRODUCTS_IN_A_THOUSANDTH), *self.control.get(role));
        if control == Mark(Mark::UNIT) { mark } else { mark.times(control) }
    }

    /// For each sender in sight, how much higher the move's mark is than it would be without that message.
    pub(super) fn influences(&self, view: &View<'_>, mv: Move) -> ArrayVec<(Square, Mark), 64> {
        let role = view.role_at(mv.from());
        let mark = |unheard: Bitboard| {
            let [origin, target, ..] = self.terms(&self.read(view, unheard), view.rows(), role, &[mv]);
            self.to_mark(origin, role) + self.to_mark(target, role)
        };
        let (whole, senders) = (mark(Bitboard::EMPTY), view.messages().senders & view.sight());
        senders.into_iter().map(|sender| (sender, whole - mark(sender.into()))).collect()
    }
}

impl Rule for NetworkRule {
    type Scene = Outlook;

    #[inline(always)]
    fn scene(&self, view: &View<'_>) -> Outlook {
        Outlook { reading: self.read(view, Bitboard::EMPTY), rows: view.rows(), scene: Scene::of_tactics(view) }
    }

    #[inline(always)]
    fn judge(&self, view: &View<'_>, outlook: &Outlook, me: &Me, moves: &[Move], sink: &mut impl Sink) {
        let products = self.terms(&outlook.reading, outlook.rows, me.role, moves);
        self.tables.judge(
            (view, &outlook.scene),
            me,
            moves,
            sink,
            #[inline(always)]
            |index, sink| {
                sink.add(if index == 0 { ORIGIN } else { TARGET }, self.to_mark(products[index], me.role));
            },
        );
    }
}
