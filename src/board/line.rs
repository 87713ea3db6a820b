//! The sums along a search's line.
//!
//! A position's sum is had from that of any other by the rows that differ. So nothing is told of moves, and castling,
//! passes and plies that were never evaluated need no cases: it only pays to start from a position that is near.

use std::array::from_mut;

use super::{Changes, Inputs, Messages, Perspective, Sums};
use crate::chess::{Color, LazyAttacks, MAX_PLY, Position};
use crate::cpu::{Simd, Words, dispatch};

/// A position, and its sum for White and for Black.
#[derive(Clone)]
struct Entry {
    messages: Messages,
    key: u64,
    views: [Perspective; 2],
    sums: [Vec<Words>; 2],
}

/// One thread's sums, for one network.
pub(crate) struct Board {
    entries: Vec<Entry>,
    /// For each ply, the entry of the last position that was summed there. The one that is left over is `spare`.
    by_ply: [u8; MAX_PLY + 1],
    spare: u8,
    /// For each perspective, the last position in which a king's move led to it, since such a move changes every row.
    by_view: Vec<(Messages, Vec<Words>)>,
    changes: [Changes; 2],
}

impl Board {
    pub(crate) fn new(inputs: &Inputs) -> Self {
        let (messages, sum) = (Messages::default(), inputs.bias().to_vec());
        let buckets = 1 + usize::from(inputs.buckets.into_iter().max().unwrap_or(0));
        let by_view = vec![(messages.clone(), sum.clone()); 4 * buckets];
        let entry = Entry { messages, key: 0, views: [Perspective::NONE; 2], sums: [sum.clone(), sum] };
        let (by_ply, spare) = (std::array::from_fn(|ply| ply as u8), MAX_PLY as u8 + 1);
        Self { entries: vec![entry; MAX_PLY + 2], by_ply, spare, by_view, changes: Default::default() }
    }

    /// The sums of the position that is `ply` plies from the root.
    #[inline(always)]
    pub(crate) fn sums(
        &mut self,
        inputs: &Inputs,
        ply: usize,
        position: &Position,
        attacks: &mut LazyAttacks,
    ) -> Sums<'_> {
        if self.entries[usize::from(self.by_ply[ply])].key != position.key() {
            self.sum_into_spare(inputs, ply, position, attacks);
            std::mem::swap(&mut self.by_ply[ply], &mut self.spare);
        }
        let [white, black] = &self.entries[usize::from(self.by_ply[ply])].sums;
        position.turn().fold_wb([white, black], [black, white])
    }

    /// The parent's entry, unless that was not summed and a sibling's or the grandparent's is nearer.
    #[inline(always)]
    fn nearest(&self, ply: usize, position: &Position) -> usize {
        let mut nearest = usize::MAX;
        for (rank, plies_up) in [1, 0, 2].into_iter().enumerate() {
            let entry = usize::from(self.by_ply[ply.saturating_sub(plies_up)]);
            let distance = (self.entries[entry].messages.present ^ position.occupied()).count();
            nearest = nearest.min(distance << 10 | rank << 8 | entry);
        }
        nearest % 256
    }

    fn sum_into_spare(&mut self, inputs: &Inputs, ply: usize, position: &Position, attacks: &mut LazyAttacks) {
        dispatch!(|simd| self.sum_from(simd, inputs, self.nearest(ply, position), position, attacks));
    }

    #[inline(always)]
    fn sum_from(
        &mut self,
        simd: impl Simd,
        inputs: &Inputs,
        base: usize,
        position: &Position,
        attacks: &mut LazyAttacks,
    ) {
        let [old, new] = self.entries.get_disjoint_mut([base, self.spare.into()]).expect("no ply has the spare entry");
        new.messages.fill(position, if inputs.messages.is_some() { Some(attacks.of(position)) } else { None });
        new.key = position.key();
        new.views = [inputs.perspective(position, Color::White), inputs.perspective(position, Color::Black)];
        Changes::list(simd, inputs, [&old.messages, &new.messages], new.views, &mut self.changes);
        for side in 0..2 {
            let (view, changes) = (new.views[side], &mut self.changes[side]);
            if view == old.views[side] {
                inputs.apply(simd, &mut new.sums[side], &old.sums[side], changes);
            } else {
                let (messages, sum) = &mut self.by_view[view.number()];
                Changes::list(simd, inputs, [messages, &new.messages], [view], from_mut(changes));
                inputs.apply(simd, &mut new.sums[side], sum, changes);
                messages.clone_from(&new.messages);
                sum.copy_from_slice(&new.sums[side]);
            }
        }
    }
}
