//! The marks networks of format 1, which have a sum of their own.
//!
//! Each piece has a row for what and where it is, and for whether it is threatened and protected. A piece that is to
//! mark sums the rows of those in sight and one for the last move, clips and squares that, and dots it with its rows for
//! a move's origin and target. A few [`tables`] add the tactics.

mod tables;

use arrayvec::ArrayVec;
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use tables::Tables;

use super::learned::scene::Scene;
use super::{Mark, MarksParams, Objective, Sink, Term, View};
use crate::chess::{ByRole, Move, Role, Square, role_index, turning};
use crate::cpu::{Activations, Bytes, Simd, Words, dispatch};
use crate::error::Result;
use crate::formats::weights::WeightsFile;
use crate::io::Interned;
use crate::nnue::{self, Delta, Matrix, Section};

const WIDEST: usize = 512;
/// One for each side, role and square, threatened or not and protected or not. After them is one for each role and
/// square that the last move can have left a piece on, and one for not knowing.
const PIECE_ROWS: usize = 2 * 6 * 64 * 4;
const PLACES: usize = 6 * 64;
const PRODUCTS_IN_A_THOUSANDTH: i32 = 8;
const ORIGIN: usize = tables::TERMS.len();
const TARGET: usize = ORIGIN + 1;

pub(super) const TERMS: [Term; TARGET + 1] = {
    let mut terms = [Term::ORIGIN; TARGET + 1];
    terms.split_at_mut(ORIGIN).0.copy_from_slice(tables::TERMS);
    terms[TARGET] = Term::TARGET;
    terms
};

#[derive(Debug)]
pub(crate) struct VectorNetwork {
    inputs: Matrix<Bytes>,
    /// For each role and square, one for leaving it and one for going there.
    outputs: Matrix<Bytes>,
    tables: Vec<i16>,
    pub(super) file: WeightsFile,
}

impl VectorNetwork {
    pub(super) const KIND: &str = "marks";

    pub(super) fn parse(file: WeightsFile) -> Result<Self> {
        let sections = [(PIECE_ROWS + PLACES + 1, 127), (2 * PLACES, 127), (Tables::WEIGHTS, 30_000)];
        let sections = sections.map(|(count, limit)| Section { count, limit });
        let (width, [inputs, outputs, tables]) = nnue::read_format_1(&file.bytes, Self::KIND, WIDEST, sections)?;
        let matrix =
            |rows: Vec<i16>| Matrix::new(&rows.into_iter().map(|number| number as i8).collect::<Vec<_>>(), width);
        Ok(Self { inputs: matrix(inputs), outputs: matrix(outputs), tables, file })
    }

    /// The Board's terms, before any objective: for each move, of its origin and of its target.
    #[inline(always)]
    fn read(&self, simd: impl Simd, view: &View<'_>, moves: &[Move]) -> Vec<[Mark; 2]> {
        let (us, reports) = (view.us(), view.reports());
        let turn = turning(us, view.position().king(us));
        let place = |role: Role, square: Square| 64 * role_index(role) + square.xor(turn).to_usize();
        let of_piece = |square: Square| {
            let place = PLACES * usize::from(view.side(!us).contains(square)) + place(view.role_at(square), square);
            4 * place
                + 2 * usize::from(reports.threatened.contains(square))
                + usize::from(reports.protected.contains(square))
        };
        let last_move = PIECE_ROWS + view.last_arrival().map_or(PLACES, |square| place(view.role_at(square), square));
        let rows: ArrayVec<u32, 65> =
            view.occupied().into_iter().map(of_piece).chain([last_move]).map(|row| row as u32).collect();

        let ([zeros, mut sum], mut activations) =
            ([[Words::zeroed(); WIDEST / 32]; 2], [Activations::zeroed(); WIDEST / 64]);
        let sum = &mut sum[..2 * self.inputs.row_length()];
        nnue::update(simd, sum, &zeros, None, Some(&Delta { matrix: &self.inputs, added: &rows, removed: &[] }));
        for (activation, number) in cast_slice_mut::<_, u8>(&mut activations).iter_mut().zip(cast_slice::<_, i16>(sum))
        {
            *activation = ((number.clamp(&0, &127).pow(2) + 64) >> 7) as u8;
        }
        let mut terms = vec![[Mark(0); 2]; moves.len()];
        for (terms, &mv) in terms.iter_mut().zip(moves) {
            let role = view.role_at(mv.from());
            // Castling takes the row of a pawn that goes to the king's square, which no pawn can.
            let target = if mv.is_castle() { place(Role::Pawn, mv.landing()) } else { place(role, mv.to()) };
            for (term, row) in terms.iter_mut().zip([2 * place(role, mv.from()), 2 * target + 1]) {
                *term = Mark(nnue::dot(simd, &activations, self.outputs.row(row)) / PRODUCTS_IN_A_THOUSANDTH);
            }
        }
        terms
    }
}

#[derive(Debug)]
pub(super) struct VectorRule {
    network: Interned<VectorNetwork>,
    tables: Tables,
    /// Each role's weight for the objective that the Board's terms serve.
    control: ByRole<Mark>,
}

impl VectorRule {
    pub(super) fn new(params: &MarksParams, network: Interned<VectorNetwork>) -> Self {
        let control = ByRole::new_with(|role| Mark::from_natural(params.of_role(role).weight(Objective::Control)));
        Self { tables: Tables::new(&network.tables, params), control, network }
    }

    pub(super) fn mark<S: Sink>(&self, view: &View<'_>, moves: &[Move], sink: &mut S) {
        let (scene, of_board) = (Scene::of_tactics(view), dispatch!(|simd| self.network.read(simd, view, moves)));
        let mut of_board = of_board.into_iter();
        for (me, own) in view.by_piece(moves) {
            self.tables.judge(view, &scene, &me, own, sink, |sink| {
                for (term, value) in [ORIGIN, TARGET].into_iter().zip(of_board.next().unwrap_or_default()) {
                    sink.add(term, value.times(*self.control.get(me.role)));
                }
            });
        }
    }
}
