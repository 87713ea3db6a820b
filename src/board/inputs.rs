//! The rows that are summed.

use super::{Buckets, Changes, Messages, Perspective};
use crate::chess::{Color, Position};
use crate::cpu::{Bytes, Simd, Words};
use crate::nnue::{self, Delta, Matrix};

/// The sum as the side to move sees it, and then as the other side does.
pub(crate) type Sums<'a> = [&'a [Words]; 2];

/// The first layer of any network that has a row for each piece on each square.
#[derive(Debug)]
pub(crate) struct Inputs {
    pub(crate) buckets: Buckets,
    /// Bucket by bucket, and last the bias, which every sum starts from.
    pub(crate) pieces: Matrix<Words>,
    pub(crate) messages: Option<Matrix<Bytes>>,
}

impl Inputs {
    pub(crate) fn width(&self) -> usize {
        self.pieces.width()
    }

    #[inline(always)]
    pub(crate) fn bias(&self) -> &[Words] {
        let blocks = self.pieces.blocks();
        &blocks[blocks.len() - self.pieces.row_length()..]
    }

    #[inline(always)]
    pub(crate) fn perspective(&self, position: &Position, color: Color) -> Perspective {
        Perspective::new(&self.buckets, color, position.king(color))
    }

    /// Sets `to` to `from` with the changes made.
    #[inline(always)]
    pub(crate) fn apply(&self, simd: impl Simd, to: &mut [Words], from: &[Words], changes: &Changes) {
        let Changes { pieces, messages } = changes;
        let of_pieces = Delta { matrix: &self.pieces, added: pieces[0].rows(), removed: pieces[1].rows() };
        let of_messages = self.messages.as_ref().map(|matrix| Delta {
            matrix,
            added: messages[0].rows(),
            removed: messages[1].rows(),
        });
        nnue::update(simd, to, from, Some(&of_pieces), of_messages.as_ref());
    }

    /// Sums some of a position's messages from nothing, in the order of [`Sums`].
    pub(crate) fn sum(&self, position: &Position, messages: &Messages) -> [Vec<Words>; 2] {
        let views = [position.turn(), !position.turn()].map(|color| self.perspective(position, color));
        let (mut changes, mut sums) = (Default::default(), views.map(|_| self.bias().to_vec()));
        crate::cpu::dispatch!(|simd| {
            Changes::list(simd, self, [&Messages::default(), messages], views, &mut changes);
            for side in 0..2 {
                self.apply(simd, &mut sums[side], self.bias(), &changes[side]);
            }
        });
        sums
    }
}
