use std::collections::HashMap;

use proptest::prelude::*;

use super::*;
use crate::chess::testing::*;
use crate::chess::{Color, Square};
use crate::{Engine, Limits, Player};

fn think(player: &str, game: &Game, limits: &Limits) -> crate::Decision {
    Engine::new(Player::load(&format!("{player},search.hash=1")).unwrap()).unwrap().think(game, limits).unwrap()
}

const TEXTBOOK: [&str; 6] = ["minimax", "alpha-beta", "negascout", "mtdf", "sss", "aspiration"];

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn the_textbook_searches_agree_on_the_value_and_play_a_move_that_has_it(
        game in random_game(140), depth in 1..=3u32, ordered: bool, evaluation in prop::sample::select(vec!["full", "material", "shannon"]),
    ) {
        prop_assume!(game.ending().is_none());
        let spec = |name: &str| format!("{name},select.order={ordered},classic.evaluation={evaluation}");
        let value = think(&spec("minimax"), &game, &Limits::depth(depth)).score();
        for name in TEXTBOOK {
            let found = think(&spec(name), &game, &Limits::depth(depth));
            let only = Limits { only: found.found().best().into_iter().collect(), ..Limits::depth(depth) };
            prop_assert_eq!((found.score(), think(&spec("alpha-beta"), &game, &only).score()), (value, value), "{}", name);
        }
    }

    #[test]
    fn every_pioneer_keeps_to_its_nodes_and_plays_a_legal_move(game in random_game(140), nodes in 1..3000u64) {
        prop_assume!(game.position().has_legal_move());
        for name in ["shannon-a", "shannon-b", "turochamp", "turochamp,classic.turochamp.consider_checks=true", "material", "random"] {
            let decision = think(name, &game, &Limits::nodes(nodes));
            prop_assert!(decision.nodes() <= nodes && game.position().is_legal(decision.found().best().unwrap()), "{}", name);
        }
    }
}

#[test]
fn minimax_visits_every_node_and_the_others_fewer() {
    let nodes = TEXTBOOK.map(|name| think(name, &Game::new(), &Limits::depth(4)).nodes());
    // Each depth in turn, by the published counts of 20, 400, 8,902 and 197,281 lines.
    assert_eq!(nodes[0], 4 * 20 + 3 * 400 + 2 * 8902 + 197_281);
    assert!(nodes[1..].iter().all(|&fewer| fewer < nodes[0] / 2), "{nodes:?}");
    assert!(think("alpha-beta,select.order=true", &Game::new(), &Limits::depth(4)).nodes() < nodes[1]);
}

#[test]
fn shannons_function_counts_what_he_lists() {
    // White is a knight and a pawn up. Its three pawns are isolated and one is doubled. It has 1 + 2 + 5 moves to Black's 2 + 5.
    let position = position("4k3/6p1/8/7p/P6P/P7/8/1N2K3 w - - 0 1");
    let terms = shannon::Weights::default().terms(&position, Color::White);
    assert_eq!(terms[..4], [("material", 4.0), ("doubled", -0.5), ("backward", 0.0), ("isolated", -1.5)]);
    assert!((terms[4].1 - 0.1 * (8.0 - 7.0)).abs() < 1e-9, "{terms:?}");
}

#[test]
fn a_pawn_is_backward_only_if_it_cannot_catch_up() {
    let backward = |fen| shannon::Weights::default().terms(&position(fen), Color::White)[2].1;
    assert_eq!(["4k3/8/2p5/8/2P5/3P4/8/4K3 w - -", "4k3/8/8/2p5/2P5/3P4/8/4K3 w - -"].map(backward), [0.0, -0.5]);
}

#[test]
fn type_b_sees_past_the_horizon_that_fools_type_a() {
    // Qxd5 wins a pawn at one ply, and loses the queen at two.
    let game = game("4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1", "");
    assert_eq!(think("shannon-a", &game, &Limits::depth(1)).best_move().unwrap(), "d1d5");
    assert_ne!(
        think("shannon-b,classic.shannon_b.min_plies=1", &game, &Limits::depth(10)).best_move().unwrap(),
        "d1d5"
    );
    assert!(
        !shannon::is_unstable(Game::new().position())
            && shannon::is_unstable(&position("4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1"))
    );
}

#[test]
fn turochamp_meets_the_check_values() {
    let value = |moves: &str| {
        total(&turochamp::Turochamp::default().position_play(
            game(&Game::new().fen(), moves).position(),
            Color::White,
            false,
        ))
    };
    for (found, published) in [(value(""), 10.2), (value("e3") - value(""), 4.4), (value("e4") - value(""), 4.2)] {
        assert!((found - published).abs() < 0.1, "{found} is not {published}");
    }
    assert_eq!(think("turochamp", &Game::new(), &Limits::depth(9)).best_move().unwrap(), "e2e3");
}

#[test]
fn turochamp_puts_material_and_mate_before_position() {
    let best = |fen: &str| think("turochamp", &game(fen, ""), &Limits::depth(9));
    assert_eq!(best("4k3/8/8/3r4/8/8/6PP/3QK3 w - - 0 1").best_move().unwrap(), "d1d5");
    assert_eq!(best("6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1").score().mate_in(), Some(1));
}

/// The most moves that the machine needs from here. It fails on any line that does not end in mate.
fn longest_win(position: &Position, known: &mut HashMap<u64, Option<u32>>) -> u32 {
    if let Some(moves) = known.get(&position.key()) {
        return moves.expect("the defence has gone round in a circle");
    }
    known.insert(position.key(), None);
    let after = position.after(torres::choose(position).unwrap().unwrap().1);
    assert!(after.has_legal_move() || after.in_check(), "stalemate");
    let moves = 1 + after.legal_moves().iter().map(|&mv| longest_win(&after.after(mv), known)).max().unwrap_or(0);
    known.insert(position.key(), Some(moves));
    moves
}

#[test]
fn torres_mates_from_every_placing_against_every_defence() {
    let fen = |square: Square| {
        let mut ranks = vec!["8".to_owned(); 6];
        let file = square.file().to_usize();
        ranks[5 - square.rank().to_usize()] = format!("{file}k{}", 7 - file).replace('0', "");
        format!("K7/1R6/{} w - - 0 1", ranks.join("/"))
    };
    let starts: Vec<Game> = Square::ALL[..48].iter().filter_map(|&square| Game::from_fen(&fen(square)).ok()).collect();
    let mut known = HashMap::new();
    assert_eq!(
        (starts.len(), starts.iter().map(|game| longest_win(game.position(), &mut known)).max()),
        (42, Some(66))
    );
}

#[test]
fn torres_says_when_it_cannot_play() {
    let mut engine = Engine::new(Player::load("torres").unwrap()).unwrap();
    for game in [Game::new(), game("8/8/8/8/4k3/8/K7/1R6 w - - 0 1", "")] {
        assert!(engine.think(&game, &Limits::depth(1)).unwrap_err().to_string().contains("cannot play"));
    }
}
