use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::*;

const MATCH: &str = "compare mab-cmgs full-width --nodes 400";

fn games(desk: &Desk, folder: &str) -> Vec<String> {
    movetexts(&desk.read(&format!("{folder}/games.pgn")))
}

fn pairs_done(desk: &Desk, folder: &str) -> usize {
    std::fs::read_to_string(desk.path(&format!("{folder}/pairs.jsonl"))).map_or(0, |text| text.matches('\n').count())
}

#[test]
fn a_match_says_who_is_stronger_and_why_and_leaves_a_run_folder() {
    let desk = Desk::new();
    let found = desk.json("compare march full-width --nodes 2000 --pairs 6 --out run");
    let result = &found["results"][0];
    assert_eq!(
        (&result["first"], &result["games"], &result["pentanomial"], &result["elo"]),
        (&json!("march"), &json!(12), &json!([6, 0, 0, 0, 0]), &Value::Null)
    );
    assert!(found["verdict"].as_str().unwrap().starts_with("full-width is stronger than march, by at least"));
    let searcher = &found["players"][1];
    assert!(
        searcher["depth"].as_f64() > Some(2.0)
            && searcher["pruned_share"] == 0.0
            && searcher["first_move_cutoff_share"].as_f64() > Some(0.5)
    );
    assert!(searcher["roles"]["pawn"]["proposed"].as_u64() > searcher["roles"]["pawn"]["played"].as_u64());
    assert_eq!(found["differences"]["search.algorithm"], json!(["top-mark", "pvs"]));

    let games = games(&desk, "run");
    let opening = |game: &String| game.split(' ').take(16).collect::<Vec<_>>().join(" ");
    assert!(games.len() == 12 && opening(&games[0]) == opening(&games[1]) && opening(&games[1]) != opening(&games[2]));
    assert!(
        desk.read("run/report.html").contains("full-width is stronger") && desk.read("run/elo.svg").starts_with("<svg")
    );
}

#[test]
fn the_games_do_not_depend_on_jobs_and_can_be_repeated_from_the_manifest() {
    let desk = Desk::new();
    desk.ok(&format!("{MATCH} --pairs 6 --jobs 1 --out one"));
    desk.ok(&format!("{MATCH} --pairs 6 --jobs 4 --out four"));
    desk.ok("compare --from one/manifest.json --out again");
    assert!(games(&desk, "one") == games(&desk, "four") && games(&desk, "one") == games(&desk, "again"));
}

#[test]
fn shards_merge_into_what_one_run_gives() {
    let desk = Desk::new();
    let whole = desk.json(&format!("{MATCH} default --pairs 5 --out whole"));
    for shard in 1..=3 {
        desk.ok(&format!("{MATCH} default --pairs 5 --shard {shard}/3 --out part{shard}"));
    }
    let merged = desk.json("report part3 part1 part2 part1 --out merged");
    assert_eq!((&merged["results"], whole["results"].as_array().unwrap().len()), (&whole["results"], 3));
    assert_eq!(games(&desk, "merged"), games(&desk, "whole"));
    assert!(desk.ok("report part1 part2").err.contains("not complete"));
    desk.refuses(&format!("{MATCH} --shard 1/2 --sprt 0,5"), "cannot be sharded");
    desk.refuses(&format!("{MATCH} --shard 0/2"), "from 1 to N");
}

#[test]
fn a_gauntlet_leaves_out_the_games_among_the_others() {
    let found = json("compare full-width march march --gauntlet --depth 1 --pairs 1");
    let seconds: Vec<_> = found["results"].as_array().unwrap().iter().map(|result| &result["second"]).collect();
    assert_eq!(seconds, ["march", "march (2)"]);
}

#[test]
fn a_killed_run_resumes_to_the_games_and_the_log_of_an_unbroken_one() {
    let desk = Desk::new();
    desk.ok(&format!("{MATCH} --pairs 16 --out whole --log whole.jsonl"));
    let command = format!("{MATCH} --pairs 16 --out broken --log broken.jsonl");
    for pairs in [2, 7] {
        let mut child = desk.command(&command).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_for("some pairs", || pairs_done(&desk, "broken") >= pairs);
        child.kill().unwrap();
        child.wait().unwrap();
    }
    // What a full disk leaves: each file ends in half a line.
    for name in ["broken/pairs.jsonl", "broken/games.pgn", "broken.jsonl"] {
        desk.write(name, desk.read(name) + "{\"format\":1,\"pa");
    }
    desk.ok(&command);
    assert_eq!(games(&desk, "broken"), games(&desk, "whole"));
    let moves = |name| desk.json_lines(name).iter().filter(|record| record["event"] == "move").count();
    assert_eq!(moves("broken.jsonl"), moves("whole.jsonl"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_finished_pairs_and_says_how_to_resume() {
    let desk = Desk::new();
    let child = desk
        .command(&format!("{MATCH} --pairs 100000 --out run"))
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_for("a pair", || pairs_done(&desk, "run") > 0);
    desk.refuses(&format!("{MATCH} --pairs 100000 --out run"), "in use by another run");
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let expected = format!("{} of 100000 pairs are kept in run. The same command resumes", pairs_done(&desk, "run"));
    assert!(
        output.status.code() == Some(130) && String::from_utf8_lossy(&output.stderr).contains(&expected),
        "{output:?}"
    );
}

#[test]
fn a_run_can_grow_but_not_change() {
    let desk = Desk::new();
    desk.ok(&format!("{MATCH} --pairs 2 --out run"));
    desk.refuses("compare mab-cmgs full-width --nodes 500 --pairs 2 --out run", "`players[0].limit` was \"nodes=400\"");
    desk.refuses(&format!("{MATCH} --pairs 1 --out run"), "not shrink");
    assert!(desk.ok(&format!("{MATCH} --pairs 3 --out run")).err.contains("has 2 of 3 pairs"));
    desk.write("games.pgn", "precious");
    desk.refuses(&format!("{MATCH} --out ."), "already holds games.pgn");
}

#[test]
fn an_sprt_stops_at_the_same_pair_for_any_jobs_and_warns_of_bias() {
    let [one, three] =
        [1, 3].map(|jobs| json(&format!("compare full-width march --nodes 300 --sprt 0,100 --jobs {jobs}")));
    assert_eq!((&one["sprt"]["accepted"], &one["results"]), (&json!("H1"), &three["results"]));
    assert!(one["warnings"][0].as_str().unwrap().contains("biased"));
}

#[test]
fn too_few_openings_get_a_warning_and_repeated_games_are_counted() {
    let desk = Desk::new();
    desk.write("one.epd", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -");
    let run = desk.ok(&format!("{MATCH} --pairs 3 --openings one.epd"));
    assert!(run.err.contains("only 1 openings for 3 pairs") && run.err.contains("4 game(s) repeat"), "{}", run.err);
}

#[test]
fn chess960_is_played_and_labelled() {
    let desk = Desk::new();
    desk.write("960.epd", "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1");
    desk.ok(&format!("compare default 'uci:{BINARY}' --nodes 300 --pairs 1 --openings 960.epd --out run"));
    let pgn = desk.read("run/games.pgn");
    assert!(pgn.matches("[Variant \"Chess960\"]").count() == 2 && !pgn.contains("forfeit"));
}

#[test]
fn a_player_can_have_a_limit_of_its_own() {
    let found = json("compare full-width,depth=1 full-width --depth 3 --pairs 1");
    assert_eq!((&found["players"][0]["depth"], &found["players"][1]["depth"]), (&json!(1.0), &json!(3.0)));
}

#[test]
fn adjudication_can_be_set_or_switched_off() {
    let desk = Desk::new();
    let adjudicated = |flags: &str, folder: &str| {
        desk.ok(&format!("{MATCH} --pairs 2 {flags} --out {folder}"));
        desk.read(&format!("{folder}/games.pgn")).matches("[Termination \"adjudication\"]").count()
    };
    assert_eq!(
        (adjudicated("--draw 1,5000,1 --resign off", "early"), adjudicated("--no-adjudication", "never")),
        (4, 0)
    );
}

#[test]
fn a_book_with_no_good_opening_is_refused_before_any_game() {
    let desk = Desk::new();
    desk.write("book.pgn", "1. e5 *\n\n1. e4 e4 *");
    desk.refuses(
        &format!("{MATCH} --pairs 1 --openings book.pgn --out run"),
        "book.pgn:1 (game 1), move 1: e5 is not legal",
    );
    assert!(!desk.path("run").exists());
}

#[test]
fn resuming_never_destroys_another_log_or_games_that_lost_their_journal() {
    let (desk, command) = (Desk::new(), format!("{MATCH} --pairs 1 --out run --log run.jsonl"));
    desk.ok(&command);
    desk.ok("selfplay --depth 1 --log run.jsonl --overwrite");
    desk.refuses(&command, "run.jsonl already exists");
    std::fs::remove_file(desk.path("run/pairs.jsonl")).unwrap();
    desk.refuses(&format!("{MATCH} --pairs 1 --out run"), "has lost its pairs.jsonl");
    assert_eq!(games(&desk, "run").len(), 2);
}

#[test]
fn a_merged_folder_can_be_completed_and_is_then_safe_from_another_merge() {
    let desk = Desk::new();
    for shard in 1..=2 {
        desk.ok(&format!("{MATCH} --pairs 3 --shard {shard}/3 --out part{shard}"));
    }
    desk.ok("report part1 part2 --out merged");
    assert!(desk.ok(&format!("{MATCH} --pairs 3 --out merged")).err.contains("has 2 of 3 pairs"));
    desk.refuses("report part1 part2 --out merged --overwrite", "holds games that these folders lack");
    desk.refuses("report merged merged/games.pgn", "would count twice");
}

#[test]
fn a_run_knows_its_log_from_that_of_a_run_with_the_same_players() {
    let desk = Desk::new();
    desk.ok(&format!("{MATCH} --pairs 1 --out a --log log.jsonl"));
    std::fs::remove_file(desk.path("log.jsonl")).unwrap();
    desk.ok(&format!("{MATCH} --pairs 3 --out b --log log.jsonl"));
    let of_b = desk.read("log.jsonl");
    desk.refuses(&format!("{MATCH} --pairs 2 --out a --log log.jsonl"), "log.jsonl already exists");
    assert_eq!(desk.read("log.jsonl"), of_b);
}

#[test]
fn the_json_has_every_key_that_the_manual_names() {
    let (found, manual) = (json(&format!("{MATCH} --pairs 1")), include_str!("../../docs/matches.md"));
    let mut checked = 0;
    for line in manual.split("## JSON").nth(1).unwrap().lines() {
        let mut keys = line.split('`').skip(1).step_by(2).filter(|key| !["--json", "null"].contains(key));
        let object = if line.starts_with("| `") { &found[keys.next().unwrap()][0] } else { &found };
        for key in keys {
            assert!(object.get(key).is_some(), "{key}");
            checked += 1;
        }
    }
    assert!(checked > 20);
}

#[test]
fn one_pair_played_many_times_shows_nothing() {
    let desk = Desk::new();
    desk.write("one.epd", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -");
    let found = desk.json("compare plain mab-cmgs --depth 2 --pairs 12 --openings one.epd");
    assert_eq!((&found["results"][0]["wins"], &found["results"][0]["repeated_games"]), (&24.into(), &22.into()));
    assert!(found["verdict"].as_str().unwrap().contains("cannot tell"), "{found}");
    assert_eq!(found["results"][0]["pentanomial"], json!([0, 0, 0, 0, 1]));
    let tested = desk.json("compare plain mab-cmgs --depth 2 --sprt 0,10 --openings one.epd --out run");
    assert_eq!((&tested["sprt"]["accepted"], &tested["results"][0]["games"]), (&Value::Null, &json!(202)));
    assert_eq!(desk.json("report run/games.pgn")["results"][0]["pentanomial"], json!([0, 0, 0, 0, 1]));
}
