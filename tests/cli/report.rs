use serde_json::{Value, json};

use crate::harness::*;

fn game(round: u32, white: &str, black: &str, first_move: &str, result: &str) -> String {
    format!(
        "[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n1. {first_move} {{book}} a6 {{+0.10/{round} 0.1s}} {result}\n\n"
    )
}

#[test]
fn pairs_are_found_though_a_runner_wrote_them_out_of_order() {
    let desk = Desk::new();
    let games = [
        game(1, "a", "b", "e4", "1-0"),
        game(2, "a", "b", "d4", "1/2-1/2"),
        game(2, "b", "a", "d4", "1-0"),
        game(1, "b", "a", "e4", "0-1"),
        game(3, "a", "b", "c4", "*"),
    ];
    desk.write("games.pgn", games.concat());
    let found = desk.json("report games.pgn");
    let result = &found["results"][0];
    assert_eq!(
        (&result["first"], &result["wins"], &result["pentanomial"]),
        (&json!("a"), &json!(2), &json!([0, 1, 0, 0, 1]))
    );
    // A score of 62.5%.
    assert!((result["elo"].as_f64().unwrap() - 88.74).abs() < 0.01);
    assert_eq!(found["players"][0]["depth"], 1.5);
    assert!(found["warnings"][0].as_str().unwrap().contains("skipped 1 game(s) with no result"));
}

#[test]
fn games_that_are_not_paired_have_no_pentanomial() {
    let desk = Desk::new();
    desk.write(
        "games.pgn",
        [game(1, "a", "b", "e4", "1-0"), game(2, "b", "a", "d4", "1-0"), game(3, "a", "b", "c4", "1-0")].concat(),
    );
    let result = &desk.json("report games.pgn")["results"][0];
    assert!(result["pentanomial"] == Value::Null && (result["elo"].as_f64().unwrap() - 120.41).abs() < 0.01);
}

#[test]
fn our_own_pgn_gives_the_results_of_its_run_folder() {
    let desk = Desk::new();
    let run = desk.json("compare default full-width --nodes 300 --pairs 8 --out run");
    assert_eq!(desk.json("report run/games.pgn")["results"], run["results"]);
}

#[test]
fn names_stay_text_in_the_page_and_the_spreadsheets() {
    let desk = Desk::new();
    desk.write("games.pgn", game(1, "<script>alert(1)</script>", "=cmd|x", "e4", "1-0"));
    desk.ok("report games.pgn --out page");
    assert!(!desk.read("page/report.html").contains("<script") && !desk.read("page/pairs.svg").contains("<script"));
    assert!(desk.read("page/results.csv").contains(",'=cmd|x,"));
    desk.refuses("report games.pgn --out page", "already exists");
}

#[test]
fn what_holds_no_games_is_refused() {
    let desk = Desk::new();
    desk.write("empty.pgn", "").write("positions.epd", "8/8/8/8/8/8/8/K6k w - -");
    desk.refuses("report empty.pgn", "holds no game");
    desk.refuses("report positions.epd", "needs games in PGN");
    desk.refuses("report .", "not a run folder");
}

#[test]
fn runs_under_other_limits_or_by_other_builds_are_not_merged() {
    let desk = Desk::new();
    for (out, rest) in [("a", "--nodes 50 --shard 1/2"), ("b", "--nodes 50 --shard 2/2"), ("c", "--nodes 60")] {
        desk.ok(&format!("compare march mab-cmgs --pairs 2 {rest} --out {out}"));
    }
    desk.refuses("report a c", "march was played at 50 nodes a move and at 60");
    assert!(desk.ok("report a/games.pgn c/games.pgn").err.contains("In 4 game(s) a player has another limit"));
    let mut manifest: Value = serde_json::from_str(&desk.read("b/manifest.json")).unwrap();
    manifest["build"] = json!("another");
    desk.write("b/manifest.json", manifest.to_string()).refuses("report a b", "by different builds");
}
