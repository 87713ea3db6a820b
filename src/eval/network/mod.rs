//! Scoring a position by a network. All of them begin with the sum that a [`Board`] keeps, and differ in how they read it.

mod format_1;
mod stockfish;

use bytemuck::Zeroable;
pub(super) use format_1::OneLayer;
pub(crate) use stockfish::Stockfish;

use super::{Evaluator, ending};
use crate::board::{Board, CENTIPAWNS, Inputs, Messages, Network, Sums, head_for};
use crate::chess::{AttackMap, LazyAttacks, Position, Score};
use crate::cpu::{Activations, Simd, dispatch};
use crate::io::Interned;
use crate::nnue;

pub(super) trait ValueHead: Send + Sync + 'static {
    fn inputs(&self) -> &Inputs;

    /// In centipawns, for the side to move. `activations` is room for one for each of a sum's numbers.
    fn read(&self, simd: impl Simd, position: &Position, sums: Sums<'_>, activations: &mut [Activations]) -> i32;

    /// The score of a position by some of its messages, outside any search.
    fn score_of(&self, position: &Position, messages: &Messages) -> Score {
        let ([ours, theirs], mut activations) = (self.inputs().sum(position, messages), room(self.inputs()));
        let centipawns = dispatch!(|simd| self.read(simd, position, [&ours, &theirs], &mut activations));
        ending::score_of_a_hunt(position).unwrap_or(Score::estimate(centipawns))
    }

    fn evaluate(&self, position: &Position) -> Score {
        self.score_of(position, &Messages::of(position, &AttackMap::of(position)))
    }
}

fn room(inputs: &Inputs) -> Vec<Activations> {
    vec![Activations::zeroed(); inputs.width() / 64]
}

impl ValueHead for Network {
    #[inline(always)]
    fn inputs(&self) -> &Inputs {
        &self.weights.inputs
    }

    #[inline(always)]
    fn read(&self, simd: impl Simd, position: &Position, sums: Sums<'_>, activations: &mut [Activations]) -> i32 {
        let (weights, head) = (&self.weights, head_for(position.occupied().count()));
        nnue::activate(simd, activations, sums);
        (CENTIPAWNS * weights.heads[head].apply(simd, activations, weights.first_layers.row(head)).third) as i32
    }
}

/// A network, and one thread's sums of it.
pub(super) struct ByNetwork<N> {
    network: Interned<N>,
    board: Board,
    activations: Vec<Activations>,
}

impl<N: ValueHead> ByNetwork<N> {
    pub(super) fn new(network: &Interned<N>) -> Self {
        Self { network: network.clone(), board: Board::new(network.inputs()), activations: room(network.inputs()) }
    }
}

impl<N: ValueHead> Evaluator for ByNetwork<N> {
    fn evaluate(&mut self, ply: usize, position: &Position, attacks: &mut LazyAttacks) -> Score {
        // Games are over long before a bare king is mated, so no network learns how.
        if let Some(score) = ending::score_of_a_hunt(position) {
            return score;
        }
        let (network, sums) = (&*self.network, self.board.sums(self.network.inputs(), ply, position, attacks));
        Score::estimate(dispatch!(|simd| network.read(simd, position, sums, &mut self.activations)))
    }

    fn sums(&mut self, ply: usize, position: &Position, attacks: &mut LazyAttacks) -> Option<Sums<'_>> {
        Some(self.board.sums(self.network.inputs(), ply, position, attacks))
    }
}
