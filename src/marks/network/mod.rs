//! The marks that the pieces read from the Board's sum.
//!
//! A piece dots the activations that God also reads with its row for the square that it leaves, and with its row for the
//! square that it goes to. A few small [`tables`] add the plainest [`tactics`].

mod tables;
mod tactics;

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use tables::Tables;
use tactics::{Facts, Tactics};

use super::{Mark, MarksParams, Objective, Sink, Term, View};
use crate::board::{Network, Sums, WIDEST};
use crate::chess::{Bitboard, ByRole, Move, Position, Role, Square, role_index, turning};
use crate::cpu::{Activations, Simd, dispatch};
use crate::io::Interned;
use crate::nnue;

const ORIGIN: usize = tables::TERMS.len();
const TARGET: usize = ORIGIN + 1;
const PRODUCTS_IN_A_THOUSANDTH: i32 = 8;

/// The tables' terms, and then the two that come from the Board.
pub(super) const TERMS: [Term; TARGET + 1] = {
    let mut terms = [Term::ORIGIN; TARGET + 1];
    terms.split_at_mut(ORIGIN).0.copy_from_slice(&tables::TERMS);
    terms[TARGET] = Term::TARGET;
    terms
};

#[derive(Debug)]
pub(super) struct NetworkRule {
    network: Interned<Network>,
    tables: Tables,
    /// Each role's weight for the objective that the Board's terms serve, unless all are 1.
    control: Option<ByRole<Mark>>,
}

impl NetworkRule {
    pub(super) fn new(params: &MarksParams, network: Interned<Network>) -> Self {
        let control = ByRole::new_with(|role| Mark::from_natural(params.of_role(role).weight(Objective::Control)));
        let control = control.iter().any(|&weight| weight != Mark(Mark::UNIT)).then_some(control);
        Self { tables: Tables::new(&network.weights.tables, params), control, network }
    }

    #[inline(always)]
    fn mark_from(&self, simd: impl Simd, view: &View<'_>, sums: Sums<'_>, moves: &[Move], sink: &mut impl Sink) {
        let (position, rows) = (view.position(), &self.network.weights.marks);
        let mut activations: ArrayVec<_, { WIDEST / 64 }> = ArrayVec::new();
        (0..rows.row_length()).for_each(|_| activations.push(Activations::zeroed()));
        nnue::activate(simd, &mut activations, sums);
        let (tactics, turn) = (Tactics::of(view), Rows::of(position));

        let mut origins = [(0, Facts::default()); 64];
        for from in moves.iter().map(|mv| mv.from()).collect::<Bitboard>() {
            let role = view.role_at(from);
            let product = nnue::dot(simd, &activations, rows.row(turn.origin(role, from)));
            origins[from.to_usize()] = (product, tactics.of_origin(simd, role, from));
        }
        for &mv in moves {
            let (role, (origin, facts)) = (view.role_at(mv.from()), origins[mv.from().to_usize()]);
            let facts = tactics.of_move(simd, view, facts, role, mv);
            let target = nnue::dot(simd, &activations, rows.row(turn.target(role, mv, facts)));
            self.tables.weigh(role, facts, sink);
            sink.add(ORIGIN, self.to_mark(origin, role));
            sink.add(TARGET, self.to_mark(target, role));
            sink.close();
        }
    }

    #[inline(always)]
    fn to_mark(&self, product: i32, role: Role) -> Mark {
        let mark = Mark(product / PRODUCTS_IN_A_THOUSANDTH);
        self.control.as_ref().map_or(mark, |control| mark.times(*control.get(role)))
    }

    pub(super) fn mark<S: Sink>(&self, view: &View<'_>, moves: &[Move], sink: &mut S) {
        let own;
        let sums = match view.sums() {
            Some(sums) => sums,
            None => {
                own = self.network.weights.inputs.sum(view.position(), &view.reports().messages.within(view.sight()));
                [&own[0][..], &own[1]]
            }
        };
        sink.open_piece();
        dispatch!(|simd| self.mark_from(simd, view, sums, moves, sink));
    }
}

/// The board as the side to move sees it: from its own end, and mirrored so that its king is on the right. Every piece
/// knows that, however short its sight.
#[derive(Clone, Copy)]
struct Rows(Square);

impl Rows {
    #[inline(always)]
    fn of(position: &Position) -> Self {
        Self(turning(position.turn(), position.king(position.turn())))
    }

    #[inline(always)]
    fn origin(self, role: Role, square: Square) -> usize {
        64 * role_index(role) + square.xor(self.0).to_usize()
    }

    /// Castling takes the row of a pawn that goes to the king's square, which no pawn can.
    #[inline(always)]
    fn target(self, role: Role, mv: Move, facts: Facts) -> usize {
        let place = if mv.is_castle() { self.origin(Role::Pawn, mv.landing()) } else { self.origin(role, mv.to()) };
        6 * 64 * (1 + usize::from(facts.wins_material())) + place
    }
}

/// What a move's mark is made of, for the trainer.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Features {
    pub(crate) origin: usize,
    pub(crate) target: usize,
    role: Role,
    facts: Facts,
}

impl Features {
    /// Appends those of each move, as pieces that see the whole board have them.
    #[inline(always)]
    pub(crate) fn list(simd: impl Simd, view: &View<'_>, moves: &[Move], features: &mut Vec<Self>) {
        let (tactics, rows) = (Tactics::of(view), Rows::of(view.position()));
        for &mv in moves {
            let role = view.role_at(mv.from());
            let facts = tactics.of_move(simd, view, tactics.of_origin(simd, role, mv.from()), role, mv);
            features.push(Self {
                origin: rows.origin(role, mv.from()),
                target: rows.target(role, mv, facts),
                role,
                facts,
            });
        }
    }

    /// Its places in the tables.
    pub(crate) fn slots(self) -> impl Iterator<Item = usize> {
        tables::slots(self.role, self.facts).into_iter().flatten()
    }
}
