use crate::harness::*;

const PIONEERS: [&str; 5] = ["shannon-a", "shannon-b", "turochamp", "material", "random"];
const TORRES_START: &str = "K7/1R6/8/8/4k3/8/8/8 w - - 0 1";

#[test]
fn each_pioneer_explains_itself_in_its_own_terms() {
    for (player, term) in PIONEERS.into_iter().zip(["isolated", "mobility", "king_safety", "queen", "chance"]) {
        let explanation = json(&format!("explain --player {player}"));
        assert!(explanation["moves"][0]["terms"][term].is_number(), "{player}");
    }
    assert!(ok("explain --player turochamp").out.contains("The position is worth 10.23"));
    assert!(ok(&format!("explain --player torres --fen '{TORRES_START}'")).out.contains("rule 2"));
}

#[test]
fn the_pioneers_and_the_textbook_searches_answer_stop() {
    for player in PIONEERS.into_iter().chain(["minimax", "sss"]) {
        let mut gui = Gui::start(&format!("uci --player {player},search.max_depth=100"));
        gui.reaction("position startpos moves e2e4 e7e5;go infinite");
        assert_ne!(gui.best("stop").0, "0000", "{player}");
    }
}

#[test]
fn torres_wins_its_ending_and_refuses_any_other() {
    let desk = Desk::new();
    let played =
        desk.json("selfplay --white torres --black default --nodes 500 --fen 'K7/1R6/8/8/8/8/8/4k3 w - - 0 1'");
    assert_eq!(played["games"][0]["termination"], "checkmate");
    desk.refuses("selfplay --white torres", "torres cannot play");
    desk.refuses("compare torres random --nodes 10", "torres cannot play");
    assert!(
        Gui::start("uci --player torres").send("go depth 1").until("bestmove 0000").concat().contains("cannot play")
    );
}

#[test]
fn a_historical_players_parameters_can_be_tuned() {
    let desk = Desk::new();
    desk.write("r.toml", "base = 'shannon-a,search.max_depth=1'\nmethod = 'sweep'\nparameters = [{ key = 'classic.shannon.queen', values = [0, 9] }]\n[games]\npairs = 2\n[check]\npairs = 1");
    assert_eq!(desk.json("tune r.toml")["sweep"].as_array().unwrap().len(), 2);
}

#[test]
fn a_level_is_capped_by_nodes_and_is_offered_as_a_skill_level() {
    let nodes =
        |level: u32| json(&format!("analyse --player level-{level} --movetime 60000"))["nodes"].as_u64().unwrap();
    assert!(nodes(1) < nodes(5) && nodes(5) <= 140 && nodes(5) < nodes(10));
    let mut gui = Gui::start("");
    let (_, info) = gui.best("setoption name Skill Level value 5;setoption name Variety value 0;go depth 99");
    assert!(after(&info, "depth") == "3" && after(&info, "nodes").parse::<u64>().unwrap() <= 140, "{info}");
    let (_, info) = gui.best("setoption name Skill Level value 20;go nodes 30000");
    assert_eq!(after(&info, "nodes"), "30000");
}

#[test]
fn from_level_4_up_they_recapture_and_mate_with_a_queen_or_a_rook() {
    let recaptures = [
        ("r1bqkbnr/1ppp1ppp/p1B5/4p3/4P3/5N2/PPPP1PPP/RNBQK2R b KQkq - 0 4", "c6"),
        ("rnbQkbnr/ppp2ppp/8/4p3/4P3/8/PPP2PPP/RNB1KBNR b KQkq - 0 4", "d8"),
        ("r2qkbnr/ppp2ppp/2np4/4p3/2B1P3/5b1P/PPPP1PP1/RNBQK2R w KQkq - 0 6", "f3"),
    ];
    for level in 4..=10 {
        for (fen, square) in recaptures {
            let best = json(&format!("analyse --player level-{level} --fen '{fen}'"))["best"].take();
            assert!(best.as_str().unwrap().ends_with(square), "level {level} plays {best} in {fen}");
        }
    }
    for (level, piece) in [(4, 'Q'), (4, 'R'), (10, 'R')] {
        let played =
            json(&format!("selfplay --white level-{level} --nodes 20000 --fen '8/8/8/3k4/8/8/8/{piece}3K3 w - - 0 1'"));
        assert_eq!(played["games"][0]["termination"], "checkmate", "level {level} with {piece}");
    }
}

#[test]
fn risk_changes_some_moves_but_gives_nothing_away() {
    let game = |player: &str| movetexts(&ok(&format!("selfplay -q --white {player} --black level-4 --depth 5")).out);
    assert_ne!(game("default,search.risk=40"), game("default"));
    let free_queen = "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3";
    assert_eq!(
        json(&format!("analyse --player default,search.risk=100 --depth 6 --fen '{free_queen}'"))["best"],
        "f3h4"
    );
}

#[test]
fn the_attacking_style_gives_more_checks_and_captures() {
    let players = json("compare attacking positional --nodes 100000 --pairs 60")["players"].take();
    for share in ["check_share", "capture_share"] {
        assert!(players[0][share].as_f64() > players[1][share].as_f64(), "{share}");
    }
}

#[test]
fn turochamp_reports_the_search_that_it_had_time_for_and_makes_no_other() {
    let desk = Desk::new();
    let dropped = |limit: &str| {
        let fen = "4k3/8/8/8/1n6/8/8/Q3K3 w - - 0 1";
        desk.ok(&format!("selfplay --white turochamp --black march --fen '{fen}' {limit} --log log --overwrite"));
        let first = desk.json_lines("log").into_iter().find(|record| record["event"] == "move").unwrap();
        first["moves"].as_array().unwrap().iter().filter(|marked| marked["reason"] == "worse for material").count()
    };
    assert!(dropped("--nodes 1") == 0 && dropped("--depth 2") > 0);
}
