//! Openings of our own: eight plies of plausible moves, kept if they leave the game roughly level.
//!
//! Run folders name a generated opening by its seed and index alone. So this reads no fitted weight and
//! no parameter, and what it yields must never change.

use std::collections::HashSet;

use crate::chess::{Game, Move, MoveList, Position, Role, Square, Stage, Variant, relative};
use crate::random;

const PLIES: usize = 8;
/// The most by which the sides' development may differ.
const WIDEST_GAP: i32 = 3;

pub(crate) struct Generator {
    start: Game,
    seed: u64,
    attempts: u64,
    lines: Vec<[Move; PLIES]>,
    seen: HashSet<u64>,
}

impl Generator {
    pub(super) fn new(variant: Variant, seed: u64) -> Self {
        Self { start: Game::new_in(variant), seed, attempts: 0, lines: Vec::new(), seen: HashSet::new() }
    }

    /// No two end in the same position.
    pub(super) fn get(&mut self, index: usize) -> Game {
        while self.lines.len() <= index {
            self.attempts += 1;
            if let Some(game) = attempt(self.start.clone(), random::derive(self.seed, self.attempts))
                .filter(|game| self.seen.insert(game.position().key()))
            {
                self.lines.push(std::array::from_fn(|ply| game.moves()[ply]));
            }
        }
        let mut game = self.start.clone();
        self.lines[index].iter().for_each(|&mv| game.push(mv));
        game
    }
}

/// An opening for a seed, which another seed may give too.
pub(crate) fn any(seed: u64) -> Game {
    (1..).find_map(|attempts| attempt(Game::new(), random::derive(seed, attempts))).unwrap_or_default()
}

/// The game with up to `plies` more moves at random, none of which loses material or ends it.
pub(crate) fn played_on(mut game: Game, plies: u64, seed: u64) -> Game {
    for ply in 0..plies {
        let position = game.position();
        let mut moves = position.legal_moves();
        moves.retain(|mv| position.exchange_wins(*mv, 0) && position.after(*mv).has_legal_move());
        let Some(index) = random::derive(seed, ply).checked_rem(moves.len() as u64) else { break };
        game.push(moves[index as usize]);
    }
    game
}

fn attempt(mut game: Game, seed: u64) -> Option<Game> {
    let mut gap = 0;
    for ply in 0..PLIES {
        let position = game.position();
        let mut moves = position.legal_moves();
        moves.retain(|mv| position.exchange_wins(*mv, 0));
        moves.sort_unstable_by_key(|mv| mv.bits());
        let odds = |mv: Move| 1u64 << merit(position, mv);
        let mut ticket = random::derive(seed, ply as u64).checked_rem(moves.iter().map(|&mv| odds(mv)).sum())?;
        let mv = moves.into_iter().find(|&mv| ticket.checked_sub(odds(mv)).inspect(|rest| ticket = *rest).is_none())?;
        gap += position.turn().fold_wb(1, -1) * merit(position, mv);
        game.push(mv);
    }
    let position = game.position();
    (gap.abs() <= WIDEST_GAP
        && !position.in_check()
        && material(position) == 0
        && best_material(position, 3, -1, 1) == 0)
        .then_some(game)
}

/// How well a move follows the old advice: centre pawns and minor pieces first, and each piece once.
fn merit(position: &Position, mv: Move) -> i32 {
    let (from, to): (Square, Square) = (relative(position.turn(), mv.from()), relative(position.turn(), mv.to()));
    let (file, rank, is_first_move) = (to.file().to_usize(), to.rank().to_usize(), from.rank().to_usize() <= 1);
    match position.mover(mv) {
        // The small board has no such lore.
        _ if !position.variant().is_standard() => 0,
        _ if mv.is_castle() || position.victim(mv).is_some() => 6,
        Role::Pawn if is_first_move && rank == 2 => [3, 4, 5, 6, 6, 0, 5, 3][file],
        Role::Pawn if is_first_move => [2, 1, 6, 7, 7, 2, 0, 1][file],
        Role::Knight if from.rank().to_usize() == 0 => [1, 0, 7, 5, 5, 7, 0, 1][file],
        Role::Bishop if from.rank().to_usize() == 0 => [2, 6, 6, 5, 5, 6, 6, 1][file],
        Role::King | Role::Rook => 0,
        _ => 1,
    }
}

/// For the side to move, in pawns.
fn material(position: &Position) -> i32 {
    let lead = |role: Role| {
        position.pieces(position.turn(), role).count() as i32 - position.pieces(!position.turn(), role).count() as i32
    };
    lead(Role::Pawn) + 3 * (lead(Role::Knight) + lead(Role::Bishop)) + 5 * lead(Role::Rook) + 9 * lead(Role::Queen)
}

/// Alpha-beta on material alone, with captures played out, which is enough to see a fork or a hanging piece.
fn best_material(position: &Position, depth: u32, mut alpha: i32, beta: i32) -> i32 {
    let may_stand = depth == 0 && !position.in_check();
    let mut moves = MoveList::new();
    position.generate(Stage::Noisy, |mv| moves.push(mv));
    if may_stand {
        alpha = alpha.max(material(position));
        moves.retain(|mv| position.exchange_wins(*mv, 1));
    } else {
        position.generate(Stage::Quiet, |mv| moves.push(mv));
    }
    for mv in moves {
        if alpha >= beta {
            break;
        }
        alpha = alpha.max(-best_material(&position.after(mv), depth.saturating_sub(1), -beta, -alpha));
    }
    alpha.min(beta)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::notation::san_line;

    #[test]
    fn openings_are_distinct_and_the_same_in_whatever_order_they_are_asked_for() {
        let (mut forwards, mut backwards) =
            (Generator::new(Variant::Standard, 5), Generator::new(Variant::Standard, 5));
        let last = backwards.get(499);
        let keys: HashSet<u64> = (0..500).map(|index| forwards.get(index).position().key()).collect();
        assert_eq!((keys.len(), forwards.get(499)), (500, last));
        assert_ne!(Generator::new(Variant::Standard, 6).get(0), forwards.get(0));
    }

    #[test]
    fn stored_runs_still_get_the_openings_that_they_were_played_with() {
        let game = Generator::new(Variant::Standard, 1).get(999);
        assert_eq!(san_line(game.start(), game.moves()), "1. d4 Nf6 2. Nc3 g6 3. e4 Nc6 4. f4 d5");
    }
}
