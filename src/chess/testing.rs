//! Positions and games for tests.

use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::seq::IndexedRandom;
use shakmaty::{CastlingMode, Chess, Setup};

use super::{Game, Move, Position, Role};
use crate::random;

pub(crate) const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

/// The same cases on every run.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1995), failure_persistence: None, ..ProptestConfig::default() }
}

pub(crate) fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::from_fen(fen).unwrap();
    moves.split_whitespace().for_each(|mv| game.play(mv).unwrap());
    game
}

pub(crate) fn position(fen: &str) -> Position {
    game(fen, "").position().clone()
}

/// Random games of up to `plies` plies, half of them Chess960. The rare kinds of move are favoured.
pub(crate) fn random_game(plies: usize) -> impl Strategy<Value = Game> {
    (any::<u64>(), 0..1920u32, 0..=plies).prop_map(|(seed, placing, plies)| {
        let board = if placing < 960 { shakmaty::Board::chess960(placing) } else { shakmaty::Board::new() };
        let setup = Setup { castling_rights: board.rooks(), board, ..Setup::initial() };
        let mut game = Game::starting_at(Position::from_shakmaty(&setup.position(CastlingMode::Chess960).unwrap()));
        let mut generator = random::generator(seed, 0);
        for _ in 0..plies {
            let moves = game.position().legal_moves();
            let weight =
                |mv: &Move| if mv.is_plain() { 1 + u32::from(game.position().mover(*mv) == Role::Pawn) } else { 30 };
            let Ok(&mv) = moves.choose_weighted(&mut generator, weight) else { break };
            game.push(mv);
        }
        game
    })
}

/// Random positions that have a legal move.
pub(crate) fn random_position() -> impl Strategy<Value = Position> {
    random_game(160).prop_map(|game| game.position().clone()).prop_filter("the game is over", Position::has_legal_move)
}

/// The same position with the colours exchanged and the board turned over.
pub(crate) fn flipped(position: &Position) -> Position {
    let chess: Chess = position.setup().into_mirrored().position(CastlingMode::Chess960).unwrap();
    Position::from_shakmaty(&chess)
}

pub(crate) fn flipped_move(mv: Move) -> Move {
    Move::from_bits(mv.bits() ^ (56 << 6 | 56)).unwrap()
}

/// A file of the public test data, for tests that are ignored by default.
pub(crate) fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("MARCHANT_TEST_DATA").expect("set MARCHANT_TEST_DATA to the test data folder"))
        .join(name)
}
