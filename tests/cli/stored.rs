//! What users stored with a release opens whole in every later one. The files in `tests/formats` are never changed: a
//! new format version gets a new folder beside them.

use std::path::Path;

use serde_json::json;

use crate::harness::*;

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

fn format_1() -> Desk {
    let desk = Desk::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1"), &desk.path(""));
    desk
}

#[test]
fn a_player_keeps_every_value_and_its_weights() {
    let desk = format_1();
    let (stored, shown) = (desk.read("player/player.toml"), desk.ok("config show player/player.toml").out);
    for line in
        stored.lines().filter(|line| line.contains(" = ") && !line.starts_with('#') && !line.starts_with("weights"))
    {
        assert!(shown.lines().any(|now| now == line), "{line}");
    }
    // Its only weights for the marks give 1.5 to a safe fork.
    let fork = desk.json("explain --player player/player.toml --fen 'r3k3/8/8/3N4/8/8/8/4K3 w - - 0 1'");
    assert_eq!((&fork["moves"][0]["san"], &fork["moves"][0]["mark"]), (&json!("Nc7+"), &json!(1.5)));
}

#[test]
fn a_run_folder_is_reported_and_repeated() {
    let desk = format_1();
    let stored: serde_json::Value = serde_json::from_str(&desk.read("run/results.json")).unwrap();
    assert_eq!(desk.json("report run --out again")["results"], stored["results"]);
    desk.ok("compare --from run/manifest.json --out repeated");
    let games = movetexts(&desk.read("run/games.pgn"));
    assert_eq!((games.len(), movetexts(&desk.read("repeated/games.pgn"))), (4, games));
}

/// `moves.json` has the game that each stored player, and each preset that is a fixed point, played when it was released.
#[test]
fn stored_players_and_fixed_presets_play_the_very_same_moves() {
    let desk = format_1();
    let games: std::collections::BTreeMap<String, String> = serde_json::from_str(&desk.read("moves.json")).unwrap();
    assert!(games.len() > 30);
    for (player, moves) in games {
        let played = desk.ok(&format!("selfplay --white {player} --black {player} --nodes 1500 --seed 1 -q")).out;
        assert_eq!(movetexts(&played), [moves], "{player}");
    }
}

#[test]
fn behaviours_signals_trails_and_individuals_keep_their_meaning() {
    let desk = format_1();
    desk.ok("compare --from behaviours --out stored");
    desk.ok("compare behaviours/player.toml mab-cmgs --nodes 300 --pairs 1 --out loaded");
    let games = |folder: &str| movetexts(&desk.read(&format!("{folder}/games.pgn")));
    assert_eq!([games("stored"), games("loaded")], [games("behaviours"), games("behaviours")]);
}

#[test]
fn a_log_is_audited() {
    let desk = format_1();
    let moves = desk.json_lines("log.jsonl").iter().filter(|record| record["event"] == "move").count();
    assert_eq!(desk.json("audit log.jsonl --depth 2")["moves"], moves);
}

#[test]
fn training_data_and_a_fits_checkpoint_give_the_same_player() {
    let desk = format_1();
    let before = desk.read("fit/player.toml");
    std::fs::remove_file(desk.path("fit/player.toml")).unwrap();
    desk.ok("tune fit.toml --out fit");
    desk.ok("tune fit.toml --out afresh");
    let check = |text: &str| text.lines().find(|line| line.starts_with("check = ")).unwrap().to_owned();
    assert_eq!(
        [check(&desk.read("fit/player.toml")), check(&desk.read("afresh/player.toml"))],
        [check(&before), check(&before)]
    );
}

#[test]
fn a_trainings_checkpoint_gives_the_same_network() {
    let desk = format_1();
    // The data alone would give it too, so the checkpoint is first shown to be what is read.
    let checkpoint = desk.bytes("training/train/1/eval.checkpoint");
    desk.write("training/train/1/eval.checkpoint", &checkpoint[..checkpoint.len() - 4]);
    desk.refuses("tune train.toml --out training", "eval.checkpoint is damaged");
    desk.write("training/train/1/eval.checkpoint", checkpoint).ok("tune train.toml --out training");
    assert!(desk.bytes("training/train/1/eval.network") == desk.bytes("training/eval.network"));
}

#[test]
fn an_spsa_journal_gives_the_same_result() {
    let desk = format_1();
    let stored: serde_json::Value = serde_json::from_str(&desk.read("spsa/results.json")).unwrap();
    assert_eq!(desk.json("tune spsa.toml --out spsa")["changes"], stored["changes"]);
}

#[test]
fn a_sweep_that_dropped_its_worst_points_gives_the_same_result() {
    let desk = format_1();
    let before = desk.read("sweep/sweep/pairs.jsonl");
    assert_eq!(desk.json("tune sweep.toml --out sweep")["changes"][0]["after"], 9.0);
    assert_eq!(desk.read("sweep/sweep/pairs.jsonl"), before);
}

#[test]
fn a_study_of_a_users_own_questions_is_reported() {
    let desk = format_1();
    desk.ok("report questions --out again");
    assert_eq!(desk.read("again/results.csv"), desk.read("questions/results.csv"));
}

#[test]
fn a_log_with_messages_is_reported_piece_by_piece() {
    let report = format_1().json("report messages.jsonl --out pieces");
    let movers = report["pieces"].as_array().unwrap().iter().filter(|piece| piece["played"] == 1);
    assert_eq!(movers.map(|piece| &piece["piece"]).collect::<Vec<_>>(), ["white-rook-a1", "black-knight-c4"]);
}

#[test]
fn a_match_of_los_alamos_chess_is_repeated() {
    let desk = format_1();
    desk.ok("compare --from los-alamos --out repeated");
    assert_eq!(movetexts(&desk.read("repeated/games.pgn")), movetexts(&desk.read("los-alamos/games.pgn")));
}

#[test]
fn a_study_is_known_for_another_builds_and_left_alone() {
    let desk = format_1();
    let before = desk.read("study/results.md");
    desk.refuses("study --quick --out study", "a study by another build");
    assert_eq!(desk.read("study/results.md"), before);
}

#[test]
fn a_released_run_is_found_under_its_name_and_is_not_resumed_with_a_network() {
    assert!(ok("compare march mab-cmgs --nodes 50 --pairs 1").out.contains("march-vs-mab-cmgs-9858d0c7"));
    let (desk, command) = (Desk::new(), "compare conventional march --nodes 50 --out run --pairs");
    desk.ok(&format!(
        "{} 1",
        command.replace("conventional", "conventional,eval.evaluator=hand-written,name=conventional")
    ));
    let released: String =
        desk.read("run/manifest.json").lines().filter(|line| !line.contains("eval.evaluator")).collect();
    desk.write("run/manifest.json", released);
    desk.refuses(&format!("{command} 2"), "eval.evaluator` was \"hand-written\" and is now \"network\"");
    assert_eq!(desk.json("compare --from run --out run --pairs 2")["results"][0]["games"], 4);
}
