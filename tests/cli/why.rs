//! `audit`, `analyse --line` and `suite`.

use serde_json::json;

use crate::harness::*;

/// Rd8 mates, but MARCH gives its top mark to taking the knight.
const MISSED_MATE: &str = "6k1/5ppp/8/8/n7/1P6/5PPP/3R2K1 w - - 0 1";
const NARROW: &str = "mab-cmgs,select.keep=1";

#[test]
fn an_audit_names_the_lost_move_its_piece_and_the_terms_to_blame() {
    let desk = Desk::new();
    desk.ok(&format!("selfplay --white {NARROW} --black full-width --depth 2 --fen '{MISSED_MATE}' --log game.jsonl"));
    let found = &desk.json("audit game.jsonl --depth 3")["findings"][0];
    assert_eq!(
        (&found["ply"], &found["better_san"], &found["piece"]),
        (&json!(1), &json!("Rd8#"), &json!("white-rook-d1"))
    );
    assert_eq!(
        (&found["better_score"], &found["blame"][0]),
        (&json!({"mate": 1}), &json!({"term": "capture", "difference": -6.0}))
    );
}

#[test]
fn an_audit_reads_a_match_log_even_if_it_was_cut_short() {
    let desk = Desk::new();
    desk.ok("compare mab-cmgs full-width --nodes 300 --pairs 2 --log match.jsonl");
    let log = desk.read("match.jsonl");
    desk.write("cut.jsonl", &log[..log.len() - 20]).write("wrong.jsonl", "hello\n");
    let audit = desk.json("audit cut.jsonl --nodes 1000");
    assert_eq!(audit["moves"], log.matches("\"event\":\"move\"").count());
    let findings = audit["findings"].as_array().unwrap();
    assert!(
        !findings.is_empty()
            && findings.iter().all(|found| found["player"] == "mab-cmgs" && found["loss"].as_i64() >= Some(50))
    );
    desk.refuses("audit wrong.jsonl", "wrong.jsonl:1: this is not a line of a Marchant log");
}

#[test]
fn a_line_is_told_where_it_was_pruned_reduced_or_refuted() {
    let fate = |player: &str, line: &str| {
        let found = json(&format!("analyse --player {player} --depth 4 --line '{line}'"));
        (found["line"]["fate"].as_str().unwrap().to_owned(), found["line"]["ply"].as_u64().unwrap())
    };
    assert_eq!(fate("mab-cmgs", "1. e4 e5"), ("pruned".to_owned(), 1));
    assert_eq!(fate("mab-cmgs-every-ply,select.keep=1", "1.Nc3 h5"), ("pruned".to_owned(), 2));
    assert_eq!(fate("mab-cmgs,select.prune=false,select.reduce=true", "h2h4"), ("reduced".to_owned(), 1));
    assert_eq!(fate("full-width", "g4"), ("refuted".to_owned(), 1));
    Desk::new().refuses("analyse --line e4 e4", "--line: e4 is not legal");
}

#[test]
fn following_a_line_does_not_change_the_search() {
    let plain = json("analyse --depth 6");
    let line: Vec<_> = plain["pv"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect();
    let followed = json(&format!("analyse --depth 6 --line {}", line.join(" ")));
    assert_eq!((&followed["nodes"], &followed["line"]["fate"]), (&plain["nodes"], &json!("principal")));
}

#[test]
fn the_move_that_is_played_is_never_called_reduced() {
    let desk = Desk::new();
    desk.ok("selfplay --white agent-pruned --black agent-pruned --nodes 2000 --log game.jsonl");
    for record in desk.json_lines("game.jsonl").iter().filter(|record| record["event"] == "move") {
        let played = record["moves"].as_array().unwrap().iter().find(|marked| marked["uci"] == record["uci"]).unwrap();
        assert_eq!(played["verdict"], "searched", "{}", record["ply"]);
    }
}

#[test]
fn a_suite_counts_solutions_points_ranks_and_pruned_best_moves() {
    let desk = Desk::new();
    desk.write(
        "two.epd",
        format!("{MISSED_MATE} bm Rd8#; id \"mate\"; c0 \"Rd8#=10, bxa4=3\";\n{MISSED_MATE} am bxa4;"),
    );
    let found = desk.json(&format!("suite two.epd --player {NARROW} --player full-width --depth 3"));
    let [narrow, wide] = [0, 1].map(|player| &found["results"][player]);
    assert_eq!(
        [&narrow["positions"], &narrow["solved"], &narrow["sts_points"], &wide["solved"], &wide["sts_points"]],
        [2, 0, 3, 2, 10]
    );
    assert_eq!(
        (&narrow["top"]["1"], &found["agreement"][0]["same"], &found["same_depth"]),
        (&json!(0.0), &json!(0), &json!(3.0))
    );
    assert_eq!((&narrow["missed"][0], &wide["missed"]), (&json!("mate"), &json!([])));
    assert!(desk.ok(&format!("suite two.epd --player {NARROW} --depth 3")).out.contains("missed mate; two.epd"));
    let command = narrow["pruned"][0]["command"].as_str().unwrap().strip_prefix("marchant ").unwrap();
    assert!(desk.ok(command).out.lines().any(|line| line.contains("Rd8#") && line.ends_with("pruned")));
}

#[test]
fn the_command_for_a_pruned_move_of_a_game_shows_the_same_marks() {
    let desk = Desk::new();
    desk.write("game.pgn", "1. e4 d5 2. a3 dxe4 3. h3 *");
    let found = desk.json("suite game.pgn --player level-3 --depth 1");
    let lost = found["results"][0]["pruned"].as_array().unwrap().last().unwrap();
    let shown = desk.json(lost["command"].as_str().unwrap().strip_prefix("marchant ").unwrap());
    let marked = shown["moves"].as_array().unwrap().iter().find(|marked| marked["san"] == "h3").unwrap();
    assert!(marked["rank"] == lost["rank"] && lost["command"].as_str().unwrap().ends_with("--moves d5e4"));
}

#[test]
#[ignore = "needs MARCHANT_TEST_DATA"]
fn every_public_suite_and_book_reads_whole() {
    for (file, count) in [
        ("suites/wacnew", 300),
        ("suites/STS1-STS15_LAN_v3", 1500),
        ("suites/bratko-kopec", 24),
        ("suites/eret", 111),
        ("suites/nullmove", 5),
        ("suites/zugzwang", 30),
        ("suites/mates2000", 2000),
        ("suites/mate_in_1", 64),
        ("suites/mate_in_2", 880),
        ("suites/mate_in_3", 1277),
        ("openings/noob_2moves", 7314),
        ("openings/8mvs_big_+80_+109", 25857),
        ("openings/FRC_openings", 960),
    ] {
        let found = &json(&format!("suite '{}.epd' --player march,search.hash=1", data(file).display()))["results"][0];
        assert_eq!(
            (&found["positions"], &found["sts_max_points"]),
            (&json!(count), &json!(if count == 1500 { 15_000 } else { 0 })),
            "{file}"
        );
    }
}
