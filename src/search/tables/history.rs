//! What the search has learned about moves: one that refuted other lines will probably refute this one.

use crate::chess::{Bitboard, Move, Position, role_index};
use crate::params::params;
use crate::search::Depth;

params! {
    pub(crate) struct HistoryParams {
        /// What a cutoff adds to a move's history for each ply of depth.
        bonus: i32 = 259, 0..=1000, step 25;
        /// What it takes, for each ply, from the moves that were tried before.
        penalty: i32 = 300, 0..=1000, step 25;
        /// The most that one cutoff adds or takes.
        max_change: i32 = 2400, 0..=8000, step 200;
        /// What a quiet move gains for each ply when no reply to it is good enough.
        unanswered: i32 = 80, 0..=1000, step 15;
        /// Also remember each quiet move as a sequel to the moves before it.
        continuation: bool = true;
        /// Remember captures too.
        captures: bool = true;
        /// What a quiet move gains for each centipawn by which it raises the evaluation, and loses if it lowers it.
        eval_change: i32 = 5, 0..=50, step 2;
    }
}

impl HistoryParams {
    pub(in crate::search) fn scaled(&self, per_ply: i32, depth: Depth) -> i32 {
        (per_ply * depth.0 - per_ply / 2).min(self.max_change)
    }
}

/// No entry grows past this.
const LIMIT: i32 = 16_384;
const PIECE_TO_COUNT: usize = 12 * 64;
const PAWN_STRUCTURES: usize = 256;

/// A move as the tables know it: which kind of piece went where.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::search) struct PieceTo(u16);

impl PieceTo {
    /// A pass, or a move from before the root.
    pub(in crate::search) const NONE: Self = Self(PIECE_TO_COUNT as u16);

    pub(in crate::search) fn of(position: &Position, mv: Move) -> Self {
        let piece = 6 * position.turn() as usize + role_index(position.mover(mv));
        Self((piece * 64 + mv.to().to_usize()) as u16)
    }

    pub(in crate::search) fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A pawn structure as the tables know it. Many share each number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::search) struct PawnStructure(u16);

impl PawnStructure {
    pub(in crate::search) const NONE: Self = Self(PAWN_STRUCTURES as u16);

    pub(in crate::search) fn of(position: &Position) -> Self {
        Self((position.pawn_key().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - PAWN_STRUCTURES.ilog2())) as u16)
    }
}

/// The circumstances in which a move is remembered.
#[derive(Debug, Clone, Copy)]
pub(in crate::search) struct HistoryContext {
    /// What was played one, two and four plies ago.
    pub(in crate::search) earlier: [PieceTo; 3],
    /// The squares that the enemy covers, if the Board is read. An escape is another thing than the same move made at leisure.
    pub(in crate::search) threatened: Bitboard,
    pub(in crate::search) pawns: PawnStructure,
}

impl Default for HistoryContext {
    fn default() -> Self {
        Self { earlier: [PieceTo::NONE; 3], threatened: Bitboard::EMPTY, pawns: PawnStructure::NONE }
    }
}

/// Where a quiet move is filed.
#[derive(Debug, Clone, Copy)]
pub(in crate::search) struct Quiet {
    route: usize,
    piece_to: PieceTo,
}

impl Quiet {
    pub(in crate::search) fn of(position: &Position, context: &HistoryContext, mv: Move) -> Self {
        let [flees, dares] = [mv.from(), mv.to()].map(|square| usize::from(context.threatened.contains(square)));
        let route = (position.turn() as usize * 4 + flees * 2 + dares) * 4096 + usize::from(mv.bits()) % 4096;
        Self { route, piece_to: PieceTo::of(position, mv) }
    }
}

pub(in crate::search) struct History {
    /// By colour, threats, origin and target.
    quiet: Box<[i16; 2 * 4 * 4096]>,
    /// By an earlier move and this one. The last row, for no move, stays empty.
    continuation: Box<[[i16; PIECE_TO_COUNT]; PIECE_TO_COUNT + 1]>,
    /// By the pawn structure and the move. The last row stays empty here too.
    pawns: Box<[[i16; PIECE_TO_COUNT]; PAWN_STRUCTURES + 1]>,
    /// By move, victim, and whether the target is defended.
    captures: Box<[[i16; 12]; PIECE_TO_COUNT]>,
}

/// An array of zeros that never passes through the stack.
pub(in crate::search) fn zeroed<T: Copy, const N: usize>(zero: T) -> Box<[T; N]> {
    vec![zero; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N items"))
}

impl Default for History {
    fn default() -> Self {
        Self {
            quiet: zeroed(0),
            continuation: zeroed([0; PIECE_TO_COUNT]),
            pawns: zeroed([0; PIECE_TO_COUNT]),
            captures: zeroed([0; 12]),
        }
    }
}

/// Moves an entry by `bonus`, and by less the nearer it is to the limit, so that old results fade.
pub(in crate::search) fn nudge<const LIMIT: i32>(entry: &mut i16, bonus: i32) {
    let old = i32::from(*entry);
    *entry = (old + bonus - old * bonus.abs() / LIMIT) as i16;
}

fn capture_slot(position: &Position, context: &HistoryContext, mv: Move) -> (usize, usize) {
    let victim = position.victim(mv).map_or(5, role_index);
    (PieceTo::of(position, mv).index(), 2 * victim + usize::from(context.threatened.contains(mv.to())))
}

impl History {
    #[inline(always)]
    pub(in crate::search) fn of_quiet(&self, position: &Position, context: &HistoryContext, mv: Move) -> i32 {
        let Quiet { route, piece_to } = Quiet::of(position, context, mv);
        let [one, two, four] =
            context.earlier.map(|earlier| i32::from(self.continuation[earlier.index()][piece_to.index()]));
        let by_pawns = self.pawns[usize::from(context.pawns.0)][piece_to.index()];
        i32::from(self.quiet[route]) + one + two + (four + i32::from(by_pawns)) / 2
    }

    pub(in crate::search) fn of_capture(&self, position: &Position, context: &HistoryContext, mv: Move) -> i32 {
        let (piece_to, victim) = capture_slot(position, context, mv);
        i32::from(self.captures[piece_to][victim])
    }

    pub(in crate::search) fn reward_quiet(
        &mut self,
        context: &HistoryContext,
        Quiet { route, piece_to }: Quiet,
        bonus: i32,
    ) {
        nudge::<LIMIT>(&mut self.quiet[route], bonus);
        for earlier in context.earlier.into_iter().filter(|&earlier| earlier != PieceTo::NONE) {
            nudge::<LIMIT>(&mut self.continuation[earlier.index()][piece_to.index()], bonus);
        }
        if context.pawns != PawnStructure::NONE {
            nudge::<LIMIT>(&mut self.pawns[usize::from(context.pawns.0)][piece_to.index()], bonus);
        }
    }

    /// Rewards a quiet move by its origin and target alone.
    pub(in crate::search) fn reward_route(&mut self, Quiet { route, .. }: Quiet, bonus: i32) {
        nudge::<LIMIT>(&mut self.quiet[route], bonus);
    }

    pub(in crate::search) fn reward_capture(
        &mut self,
        position: &Position,
        context: &HistoryContext,
        mv: Move,
        bonus: i32,
    ) {
        let (piece_to, victim) = capture_slot(position, context, mv);
        nudge::<LIMIT>(&mut self.captures[piece_to][victim], bonus);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Game, Square};

    #[test]
    fn a_reward_counts_for_more_with_the_pawns_that_it_was_earned_with() {
        let (game, mv, mut history) = (Game::new(), Move::plain(Square::G1, Square::F3), History::default());
        let [same, other] = [1, 2].map(|pawns| HistoryContext { pawns: PawnStructure(pawns), ..Default::default() });
        history.reward_quiet(&same, Quiet::of(game.position(), &same, mv), 100);
        assert_eq!([same, other].map(|context| history.of_quiet(game.position(), &context, mv)), [150, 100]);
    }
}
