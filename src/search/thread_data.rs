//! What one thread of the search keeps from one move of a game to the next.

use arrayvec::ArrayVec;

use super::tables::correction::{CorrectionKeys, Corrections};
use super::tables::history::{History, HistoryContext, Quiet};
use crate::chess::{LazyAttacks, MAX_PLY, Move, Score};
use crate::eval::{Evaluator, Model};

/// What is known at one ply of the current line.
#[derive(Default)]
pub(super) struct StackEntry {
    pub(super) attacks: LazyAttacks,
    /// The quiet move that last caused a cutoff at this ply.
    pub(super) killer: Option<Move>,
    /// The cutoffs at this ply since the node above it was entered.
    pub(super) cutoffs: u32,
    pub(super) eval: Option<Score>,
    pub(super) correction_keys: CorrectionKeys,
    pub(super) context: HistoryContext,
    /// The move that is being searched from here, if it is quiet.
    pub(super) quiet_move: Option<Quiet>,
    /// The plies by which that move is reduced.
    pub(super) reduction: i32,
    /// The best line from here.
    pub(super) pv: ArrayVec<Move, MAX_PLY>,
}

pub(super) struct ThreadData {
    pub(super) history: History,
    pub(super) corrections: Corrections,
    pub(super) stack: Vec<StackEntry>,
    pub(super) evaluator: Box<dyn Evaluator>,
}

impl ThreadData {
    pub(super) fn new(eval: &Model) -> Self {
        Self {
            history: History::default(),
            corrections: Corrections::default(),
            stack: (0..MAX_PLY + 2).map(|_| StackEntry::default()).collect(),
            evaluator: eval.evaluator(),
        }
    }
}
