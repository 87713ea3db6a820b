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
fn runs_under_other_limits_or_by_other_builds_are_kept_apart_and_set_side_by_side() {
    let desk = Desk::new();
    for (out, rest) in [("a", "--nodes 50 --shard 1/2"), ("b", "--nodes 50 --shard 2/2"), ("c", "--nodes 60")] {
        desk.ok(&format!("compare march mab-cmgs --pairs 2 {rest} --out {out}"));
    }
    let apart = desk.json("report a c --out both");
    assert!(apart["warnings"][0].as_str().unwrap().contains("march was played at 50 nodes a move and at 60"));
    assert_eq!([&apart["results"][1]["first"], &apart["runs"][1]["folder"]], ["march (nodes=60)", "c"]);
    assert!(
        desk.read("both/report.html").contains("Side by side") && !desk.read("both/report.html").contains("Ratings")
    );
    assert!(desk.ok("report a/games.pgn c/games.pgn").err.contains("In 4 game(s) a player has another limit"));
    let mut manifest: Value = serde_json::from_str(&desk.read("b/manifest.json")).unwrap();
    manifest["build"] = json!("another");
    desk.write("b/manifest.json", manifest.to_string());
    let apart = desk.ok("report a b");
    assert!(apart.err.contains("by different builds") && apart.out.contains("march (b)"), "{}", apart.out);
}

#[test]
fn a_lopsided_match_gets_a_bound_and_no_empty_panel() {
    let desk = Desk::new();
    let found = desk.json("compare mab-cmgs plain --nodes 300 --pairs 8 --out run");
    let (result, page) = (&found["results"][0], desk.read("run/report.html"));
    assert!(
        result["elo_high"].as_f64() < Some(0.0) && result["elo_low"].is_null() && result["elo_error"].is_null(),
        "{result}"
    );
    assert!(
        page.contains("at least")
            && !["±", "Nothing to plot", "Likelihood", "n/a"].iter().any(|text| page.contains(text))
    );
}

#[test]
fn a_close_match_says_how_many_games_would_tell_and_can_be_played_afresh() {
    let desk = Desk::new();
    let found = desk.json("compare march march --nodes 10 --pairs 4 --out run");
    let needed = found["conclusion"]["games_needed"].as_u64().unwrap();
    let verdict = found["verdict"].as_str().unwrap();
    assert!(
        needed > 8 && verdict.contains("cannot tell") && verdict.contains(&format!("About {needed} games")),
        "{verdict}"
    );
    desk.ok("compare --from run --seed 2 --out afresh");
    desk.ok("compare march march --nodes 10 --pairs 4 --seed 2 --out direct");
    let [run, afresh, direct] =
        ["run", "afresh", "direct"].map(|name| movetexts(&desk.read(&format!("{name}/games.pgn"))));
    assert!(afresh == direct && afresh != run);
    assert_eq!(desk.json("report run afresh")["results"][0]["games"], 16);
}
