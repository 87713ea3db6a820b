use serde_json::json;

use crate::harness::*;

/// The game of 1956.
const GAME: &str = "1.d3 b4 2.Nf3 d4 3.b3 e4 4.Ne1 a4 5.bxa4 Nxa4 6.Kd2 Nc3 7.Nxc3 bxc3+ 8.Kd1 f4 9.a3 Rb6 10.a4 Ra6 \
    11.a5 Kd5 12.Qa3 Qb5 13.Qa2+ Ke5 14.Rb1 Rxa5 15.Rxb5 Rxa2 16.Rb1 Ra5 17.f3 Ra4 18.fxe4 c4 19.Nf3+ Kd6 20.e5+ Kd5 \
    21.exf6=Q Nc5 22.Qxd4+ Kc6 23.Ne5#";
const START: &str = "rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - - 0 1";

fn moves_of_1956() -> Vec<&'static str> {
    GAME.split([' ', '.']).filter(|word| word.parse::<u32>().is_err()).collect()
}

#[test]
fn the_move_counts_are_those_of_fairy_stockfish() {
    let desk = Desk::new();
    for (fen, counts) in [
        (START, &[10, 100, 1212, 14_332][..]),
        ("r3nr/Pqpk2/3ppp/Q1pP2/2P1PP/R2KNR w - - 3 13", &[16, 283, 4656]),
        ("4nr/3kP1/r1pp1p/2pP1N/2P1P1/1R1K1R w - - 1 21", &[19, 197, 3581]),
    ] {
        for (depth, &count) in (1..).zip(counts) {
            assert_eq!(
                desk.json(&format!("perft {depth} --variant los-alamos --fen '{fen}'"))["nodes"],
                count,
                "{fen}"
            );
        }
    }
}

#[test]
fn the_game_of_1956_ends_in_mate_and_is_written_as_it_was_recorded() {
    let pgn = Desk::new().ok(&format!("selfplay -q --variant los-alamos --moves '{GAME}'")).out;
    for tag in ["[Variant \"losalamos\"]", &format!("[FEN \"{START}\"]"), "[Result \"1-0\"]"] {
        assert!(pgn.contains(tag), "{pgn}");
    }
    let is_a_move = |word: &&str| word.starts_with(char::is_alphabetic) && !word.ends_with('}');
    let written: Vec<&str> = pgn.split_once("\n\n").unwrap().1.split_whitespace().filter(is_a_move).collect();
    assert_eq!(written, moves_of_1956());
}

#[test]
fn the_manual_says_how_many_of_maniacs_moves_ours_repeats() {
    let (desk, moves) = (Desk::new(), moves_of_1956());
    let (mut repeated, mut by_chance) = (0, 0.0);
    for ply in (0..moves.len()).step_by(2) {
        let position = format!("--variant los-alamos --moves '{}'", moves[..ply].join(" ")).replace(" --moves ''", "");
        let said = desk.ok(&format!("analyse -q --depth 4 {position}")).out;
        repeated += usize::from(said.split_whitespace().nth(2) == Some(moves[ply]));
        by_chance += 1.0 / desk.json(&format!("perft 1 {position}"))["nodes"].as_f64().unwrap();
    }
    let claim = format!("repeats {repeated} of its 23 moves, where a random mover would repeat {by_chance:.1}");
    assert!(include_str!("../../docs/classic.md").replace('\n', " ").contains(&claim), "{claim}");
}

#[test]
fn the_players_that_can_play_it_stay_on_the_board_and_their_games_read_back() {
    let desk = Desk::new();
    let players = "maniac random material minimax negascout mtdf sss aspiration shannon-a march mab-cmgs mab-cmgs-every-ply plain";
    desk.ok(&format!(
        "compare -q {players} --gauntlet --variant los-alamos --nodes 300 --pairs 1 --no-adjudication --out run"
    ));
    desk.ok(
        "selfplay -q --variant los-alamos --white march --black mab-cmgs --depth 3 --log game.jsonl --messages=root",
    );
    let is_off_the_board =
        |word: &str| matches!(word.as_bytes(), [b'g' | b'h', b'1'..=b'8'] | [b'a'..=b'h', b'7' | b'8']);
    assert_eq!(desk.read("game.jsonl").split('"').find(|word| is_off_the_board(word)), None);
    assert_eq!(desk.json("report run --out again")["results"].as_array().unwrap().len(), 12);
    desk.refuses("selfplay --variant los-alamos --openings run/games.pgn", "holds no opening to play");
}

#[test]
fn a_match_takes_openings_of_the_variant_and_resumes_only_as_that() {
    let desk = Desk::new();
    desk.write("small.epd", "rnqknr/pp1ppp/2p3/3P2/PPP1PP/RNQKNR w - - 0 2\n");
    desk.write("mixed.pgn", "1. e4 *\n\n[Variant \"Los Alamos\"]\n\n1. d3 c4 *\n");
    for (file, opening) in [("small.epd", "rnqknr/pp1ppp/2p3/3P2/PPP1PP/RNQKNR w - - 0 2"), ("mixed.pgn", "1. d3")] {
        desk.ok(&format!(
            "compare -q material random --variant los-alamos --pairs 1 --depth 2 --openings {file} --out {file}.run"
        ));
        assert!(desk.read(&format!("{file}.run/games.pgn")).contains(opening));
    }
    desk.refuses(
        "compare material random --pairs 1 --depth 2 --openings mixed.pgn --out mixed.pgn.run",
        "`variant` was",
    );
    desk.ok("compare -q material random --pairs 1 --depth 1 --out usual");
    desk.refuses("report usual small.epd.run", "different variants");
    desk.ok("compare -q --from small.epd.run --out again");
    let manifest: serde_json::Value = serde_json::from_str(&desk.read("again/manifest.json")).unwrap();
    assert_eq!(manifest["variant"], json!("los-alamos"));
}

#[test]
fn whoever_cannot_play_a_game_says_so() {
    let desk = Desk::new();
    for (command, cause) in [
        ("analyse --player maniac", "MANIAC plays only Los Alamos chess"),
        ("compare maniac random --out run", "MANIAC plays only Los Alamos chess"),
        ("compare default maniac --variant los-alamos --out run", "default cannot play Los Alamos chess"),
        ("selfplay --variant los-alamos --black turochamp", "turochamp cannot play Los Alamos chess"),
        ("play --variant los-alamos --player level-3", "level-3 cannot play Los Alamos chess"),
        ("analyse --variant los-alamos --player full-width", "full-width cannot play Los Alamos chess"),
        ("explain --variant los-alamos", "this command plays only standard chess"),
        (&format!("analyse --fen '{START}'"), "needs `--variant los-alamos`"),
        ("perft 1 --variant los-alamos --fen '4k3/8/8/8/8/8/8/4K3 w - -'", "six ranks of six squares"),
        ("perft 1 --variant los-alamos --fen '3k2/6/6/6/6/B2K2 w - -'", "no bishops"),
        ("perft 1 --variant los-alamos --fen 'P2k2/6/6/6/6/3K2 w - -'", "back rank"),
        ("perft 1 --variant los-alamos --moves d4", "not legal"),
    ] {
        desk.refuses(command, cause);
    }
    assert!(!desk.path("run").exists());
}
