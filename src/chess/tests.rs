use std::collections::HashSet;

use proptest::prelude::*;
use shakmaty::Position as _;

use super::testing::*;
use super::*;

fn staged(position: &Position, stage: Stage) -> Vec<Move> {
    let mut moves = Vec::new();
    position.generate(stage, |mv| moves.push(mv));
    moves
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn making_moves_and_hashing_agree_with_a_fresh_shakmaty_position(game in random_game(200)) {
        let mut chess = game.start().to_shakmaty();
        for (&mv, pair) in game.moves().iter().zip(game.positions().windows(2)) {
            chess = chess.play(pair[0].move_to_shakmaty(mv)).unwrap();
            prop_assert_eq!(&pair[1], &Position::from_shakmaty(&chess));
            prop_assert_eq!(pair[1].is_dead(), chess.is_insufficient_material());
        }
    }

    #[test]
    fn the_two_stages_split_exactly_shakmatys_legal_moves(game in random_game(200)) {
        for position in game.positions() {
            let expected: HashSet<_> = position.to_shakmaty().legal_moves().into_iter().filter_map(Move::from_shakmaty).collect();
            let (noisy, quiet) = (staged(position, Stage::Noisy), staged(position, Stage::Quiet));
            prop_assert!(noisy.iter().all(|&mv| position.is_noisy(mv)) && !quiet.iter().any(|&mv| position.is_noisy(mv)));
            prop_assert_eq!(noisy.len() + quiet.len(), expected.len());
            prop_assert_eq!(&noisy.into_iter().chain(quiet).collect::<HashSet<_>>(), &expected);
            prop_assert_eq!(&position.legal_moves().into_iter().collect::<HashSet<_>>(), &expected);
        }
    }

    #[test]
    fn of_all_bit_patterns_only_the_legal_moves_pass_as_legal(position in random_position()) {
        let passed: HashSet<_> = (0..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| position.is_legal(mv)).collect();
        prop_assert_eq!(passed, position.legal_moves().into_iter().collect::<HashSet<_>>());
    }

    #[test]
    fn checks_are_known_before_the_move_is_made(game in random_game(200)) {
        for position in game.positions() {
            let is_plain = |mv: &Move| position.after(*mv).occupied() == position.occupied().without(mv.from()).with(mv.to());
            for mv in position.legal_moves().into_iter().filter(|mv| is_plain(mv) && mv.promotion().is_none()) {
                prop_assert_eq!(Checks::of(position).include(position, mv), position.after(mv).in_check());
            }
        }
    }

    #[test]
    fn every_kind_of_check_and_pin_agrees_with_shakmaty(game in random_game(200)) {
        for position in game.positions() {
            for mv in position.legal_moves() {
                prop_assert_eq!(position.gives_check(mv), position.after(mv).in_check());
            }
            let chess = position.to_shakmaty();
            let board = shakmaty::Position::board(&chess);
            for (square, piece) in board.iter().filter(|(_, piece)| piece.role != Role::King) {
                let attackers = |occupied| board.attacks_to(position.king(piece.color), !piece.color, occupied);
                let is_a_screen = attackers(board.occupied().without(square)) != attackers(board.occupied());
                prop_assert_eq!(position.pinner(piece.color, square).is_some(), is_a_screen);
            }
        }
    }

    #[test]
    fn the_lineup_follows_every_piece(game in random_game(200)) {
        let lineup = game.lineup();
        prop_assert_eq!(lineup.iter().map(|(square, _)| square).collect::<Bitboard>(), game.position().occupied());
        for (square, id) in lineup.iter() {
            let piece = game.position().piece_at(square).unwrap();
            prop_assert!(id.born_as == piece || id.born_as == piece.color.pawn());
        }
    }
}

#[test]
fn perft_matches_the_published_counts() {
    assert_eq!(perft(&Position::default(), 5), 4_865_609);
    assert_eq!(perft(&position(KIWIPETE), 4), 4_085_603);
    assert_eq!(perft(&position("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"), 5), 674_624);
}

/// Checks each `(FEN, depth, count)` that is small enough to be quick, and says how many that was.
fn check_counts(counts: impl Iterator<Item = (String, u32, u64)>) -> usize {
    let quick = counts.filter(|(_, _, count)| *count <= 5_000_000);
    quick.map(|(fen, depth, count)| assert_eq!(perft(&position(&fen), depth), count, "{fen} to depth {depth}")).count()
}

#[test]
#[ignore = "needs MARCHANT_TEST_DATA"]
fn perft_matches_the_epd_suites() {
    for (file, at_least) in [("standard.epd", 600), ("fischer.epd", 3800), ("perft-whittington.epd", 600)] {
        let text = std::fs::read_to_string(data("perft").join(file)).unwrap().replace('\0', "");
        let counts = text.lines().flat_map(|line| {
            let fen = line.split(';').next().unwrap();
            line.split(';').skip(1).filter_map(move |field| {
                let (depth, count) = field.trim().strip_prefix('D')?.split_once(' ')?;
                Some((fen.to_owned(), depth.parse().unwrap(), count.trim().parse().unwrap()))
            })
        });
        let checked = check_counts(counts);
        assert!(checked >= at_least, "{file}: only {checked} counts");
    }
}

#[test]
#[ignore = "needs MARCHANT_TEST_DATA"]
fn perft_matches_the_tricky_suite() {
    let text = std::fs::read_to_string(data("perft/tricky.perft")).unwrap();
    let mut fen = "";
    let counts = text.lines().filter_map(|line| {
        fen = line.strip_prefix("epd ").unwrap_or(fen);
        let (depth, count) = line.strip_prefix("perft ")?.split_once(' ')?;
        Some((fen.to_owned(), depth.parse().unwrap(), count.parse().unwrap()))
    });
    assert!(check_counts(counts) >= 60);
}

fn assert_exchange(fen: &str, mv: &str, value: i32) {
    let played = game(fen, mv);
    let (position, mv) = (played.start(), played.moves()[0]);
    assert!(
        position.exchange_wins(mv, value) && !position.exchange_wins(mv, value + 1),
        "{fen}: {mv:?} is not worth {value}"
    );
    assert_eq!(
        position.exchange_among(Bitboard::FULL, mv, |role| [100, 300, 300, 500, 900, 0][role_index(role)]),
        value
    );
}

#[test]
fn an_exchange_counts_x_rays_and_stops_when_it_should() {
    assert_exchange("4k3/8/3p4/4p3/8/5N2/8/4K3 w - - 0 1", "Nxe5", 100 - 300);
    assert_exchange("4r1k1/8/8/4p3/8/8/4R3/4R1K1 w - - 0 1", "Rxe5", 100);
    assert_exchange("8/8/3k4/4p3/8/8/4R3/4R1K1 w - - 0 1", "Rxe5", 100);
    assert_exchange("8/8/3k4/4p3/8/8/4R3/6K1 w - - 0 1", "Rxe5", 100 - 500);
    assert_exchange("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "exd6", 100);
}

#[test]
fn mate_outranks_the_fifty_move_rule() {
    let fen = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 99 80";
    assert_eq!(game(fen, "Ra8").ending(), Some(Ending::Checkmate));
    assert_eq!(game(fen, "Ra7").ending(), Some(Ending::FiftyMoves));
}

#[test]
fn an_illegal_en_passant_capture_does_not_spoil_a_repetition() {
    let shuffle = "d5 Ng3 Kh8 Nh1 Kg8 Ng3 Kh8 Nh1 Kg8";
    assert_eq!(game("4r1k1/3p4/8/4P3/8/8/8/4K2N b - - 0 1", shuffle).ending(), Some(Ending::Repetition));
    assert_eq!(game("r5k1/3p4/8/4P3/8/8/8/4K2N b - - 0 1", shuffle).ending(), None);
}

#[test]
fn mate_scores_count_moves_and_survive_json() {
    assert_eq!(
        (Score::mate_at(3).mate_in(), Score::mated_at(4).mate_in(), Score::mated_at(0).mate_in()),
        (Some(2), Some(-2), Some(0))
    );
    for (score, json) in [
        (Score::mate_at(3), r#"{"mate":2}"#),
        (Score::mated_at(2), r#"{"mate":-1}"#),
        (Score::estimate(-35), r#"{"cp":-35}"#),
    ] {
        assert_eq!(serde_json::to_string(&score).unwrap(), json);
        assert_eq!(serde_json::from_str::<Score>(json).unwrap(), score);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn perft_matches_shakmatys_on_generated_positions(position in random_position()) {
        prop_assert_eq!(perft(&position, 3), shakmaty::perft(&position.to_shakmaty(), 3));
    }
}
