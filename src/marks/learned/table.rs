//! Terms that are looked up: a function says which of a term's cases a move is, and a table gives that case's weight.
//! Case 0 means that the term does not apply, and no tuner is shown its weight.

use crate::marks::{Mark, Sink};

/// The weights for one kind of piece in one kind of position: each term's cases, end to end.
#[derive(Clone, Copy)]
pub(in crate::marks) struct Page<'a, const LENGTH: usize> {
    pub(in crate::marks) weights: &'a [i16; LENGTH],
    /// The index of its first weight among all of the rule's.
    pub(in crate::marks) first: usize,
}

impl<const LENGTH: usize> Page<'_, LENGTH> {
    #[inline(always)]
    pub(in crate::marks) fn weigh(self, term: usize, offsets: &[usize], case: usize, sink: &mut impl Sink) {
        let slot = offsets[term] + case;
        debug_assert!(slot < offsets[term + 1], "term {term} has no case {case}");
        sink.weigh(term, (case != 0).then_some(self.first + slot), Mark(i32::from(self.weights[slot])));
    }
}

/// Declares a rule's tables. A line names a function of `of_piece` or `of_move`, the objective that it serves, and
/// how many cases it has.
macro_rules! tables {
    (
        of_piece { $($(#[doc = $piece_doc:literal])* $piece:ident: $piece_objective:ident, $piece_cases:expr;)* }
        of_move { $($(#[doc = $move_doc:literal])* $move:ident: $move_objective:ident, $move_cases:expr;)* }
    ) => {
        #[allow(non_camel_case_types)]
        enum Index { $($piece,)* $($move,)* }

        pub(crate) const TERMS: &[Term] = &[
            $(Term { name: stringify!($piece), objective: Objective::$piece_objective, doc: concat!($($piece_doc),*).trim_ascii() },)*
            $(Term { name: stringify!($move), objective: Objective::$move_objective, doc: concat!($($move_doc),*).trim_ascii() },)*
        ];
        pub(super) const CASES: &[usize] = &[$($piece_cases,)* $($move_cases,)*];

        /// Where each term's cases begin on a page, and last, the length of a page.
        pub(super) const OFFSETS: [usize; TERMS.len() + 1] = {
            let mut offsets = [0; TERMS.len() + 1];
            let mut term = 0;
            while term < TERMS.len() {
                offsets[term + 1] = offsets[term] + CASES[term];
                term += 1;
            }
            offsets
        };
        pub(super) const PAGE: usize = OFFSETS[TERMS.len()];

        #[inline(always)]
        pub(super) fn weigh_piece(piece: &PieceContext<'_>, page: Page<'_, PAGE>, sink: &mut impl Sink) {
            $(page.weigh(Index::$piece as usize, &OFFSETS, of_piece::$piece(piece), sink);)*
        }

        #[inline(always)]
        pub(super) fn weigh_move(context: &MoveContext<'_>, page: Page<'_, PAGE>, sink: &mut impl Sink) {
            $(page.weigh(Index::$move as usize, &OFFSETS, of_move::$move(context), sink);)*
        }
    };
}
pub(in crate::marks) use tables;
