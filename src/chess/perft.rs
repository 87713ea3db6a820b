//! Counting move paths, the standard check of a move generator.

use super::{MoveList, Position, Stage};

/// The number of legal move sequences of `depth` plies, through the same two stages that the search uses.
pub(crate) fn perft(position: &Position, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    let mut moves = MoveList::new();
    position.generate(Stage::Noisy, |mv| moves.push(mv));
    position.generate(Stage::Quiet, |mv| moves.push(mv));
    if depth == 1 {
        return moves.len() as u64;
    }
    moves.iter().map(|&mv| perft(&position.after(mv), depth - 1)).sum()
}
