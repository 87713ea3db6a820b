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
        let line = line.replace("format = 1", "format = 2").replace("old_", "origin_");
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
    let reported = desk.json("report run --out again");
    for key in ["first", "second", "games", "wins", "draws", "losses", "pentanomial", "elo"] {
        assert_eq!(reported["results"][0][key], stored["results"][0][key], "{key}");
    }
    desk.ok("compare --from run/manifest.json --out repeated");
    assert_eq!(
        desk.json("report repeated --out reported")["differences"],
        desk.json("report run --out once-more")["differences"]
    );
    assert_eq!(movetexts(&desk.read("repeated/games.pgn")).len(), 4);
}

/// `moves.json` has a game of each preset as it was released. These are fixed by their sources.
#[test]
fn march_and_the_pioneers_play_the_very_same_moves() {
    let desk = format_1();
    let games: std::collections::BTreeMap<String, String> = serde_json::from_str(&desk.read("moves.json")).unwrap();
    for player in ["march", "player/march.toml", "shannon-a", "shannon-b", "turochamp", "material", "random"] {
        let moves = games[player].clone();
        let played = desk.ok(&format!("selfplay --white {player} --black {player} --nodes 1500 --seed 1 -q")).out;
        assert_eq!(movetexts(&played), [moves], "{player}");
    }
}

#[test]
fn behaviours_signals_trails_and_individuals_keep_their_meaning() {
    let desk = format_1();
    desk.ok("compare --from behaviours --out stored");
    desk.ok("compare behaviours/player.toml mab-cmgs --nodes 300 --pairs 1 --out loaded");
    let own_keys = |folder: &str| -> Vec<String> {
        let is_own = |line: &&str| {
            ["\"behaviours.", "\"signals.", "\"trails.", "\"individuals."].iter().any(|key| line.contains(key))
        };
        desk.read(&format!("{folder}/manifest.json"))
            .lines()
            .filter(is_own)
            .map(|line| line.trim().to_owned())
            .collect()
    };
    assert!(own_keys("behaviours").len() > 10);
    assert_eq!([own_keys("stored"), own_keys("loaded")], [own_keys("behaviours"), own_keys("behaviours")]);
}

#[test]
fn a_log_is_audited() {
    let desk = format_1();
    let moves = desk.json_lines("log.jsonl").iter().filter(|record| record["event"] == "move").count();
    assert_eq!(desk.json("audit log.jsonl --depth 2")["moves"], moves);
}

#[test]
fn training_data_gives_the_same_player() {
    let desk = format_1();
    desk.ok("tune fit.toml --out afresh");
    let check = |folder: &str| {
        let player = desk.read(&format!("{folder}/player.toml"));
        player.lines().find_map(|line| line.strip_prefix("check = ")).unwrap().parse::<f64>().unwrap()
    };
    assert!((check("afresh") - check("fit")).abs() < 0.2, "{} {}", check("afresh"), check("fit"));
}

#[test]
fn every_kind_of_tuning_is_reported_and_its_player_plays() {
    let desk = format_1();
    for folder in ["fit", "training", "spsa", "sweep"] {
        let stored: serde_json::Value = serde_json::from_str(&desk.read(&format!("{folder}/results.json"))).unwrap();
        assert_eq!(
            desk.json(&format!("report {folder} --out {folder}-again"))["tunings"][0]["summary"],
            stored["summary"]
        );
        desk.ok(&format!("analyse --player {folder}/player.toml --nodes 300"));
    }
}

/// The figures are those of the release that made these networks.
#[test]
fn networks_of_format_1_score_and_mark_as_they_did() {
    let (desk, position) = (format_1(), "--moves 'e4 Nf6 e5'");
    let player = "--player networks/player.toml";
    let best = &desk.json(&format!("explain {player} {position}"))["moves"][0];
    assert_eq!((&best["san"], &best["mark"]), (&json!("Nd5"), &json!(3.014)));
    let unsearched = desk.json(&format!("analyse {player},search.algorithm=top-mark --depth 1 {position}"));
    assert_eq!(unsearched["score"]["cp"], -1);
}

#[test]
fn a_study_of_a_users_own_questions_is_reported() {
    let desk = format_1();
    desk.ok("report questions --out again");
    let (stored, reported) = (desk.rows("questions/results.csv"), desk.rows("again/results.csv"));
    assert_eq!(stored.len(), reported.len());
    // The intervals are worked out afresh.
    for (stored, reported) in stored.iter().zip(&reported) {
        for (name, value) in stored.iter().filter(|(name, _)| !name.starts_with("elo_") && *name != "p_value") {
            assert_eq!(&reported[name], value, "{name}");
        }
    }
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
fn a_run_whose_player_lacks_a_later_key_is_not_resumed_with_another_value_for_it() {
    let (desk, command) = (Desk::new(), "compare conventional march --nodes 50 --out run --pairs");
    desk.ok(&format!(
        "{} 1",
        command.replace("conventional", "conventional,eval.evaluator=hand-written,name=conventional")
    ));
    let released: String =
        desk.read("run/manifest.json").lines().filter(|line| !line.contains("eval.evaluator")).collect();
    desk.write("run/manifest.json", released);
    desk.refuses(&format!("{command} 2"), "choose another --out");
    assert_eq!(desk.json("compare --from run --out run --pairs 2")["results"][0]["games"], 4);
}

#[test]
fn a_player_and_a_network_of_format_2_keep_their_values() {
    let desk = Desk::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/2"), &desk.path(""));
    let (stored, shown) = (desk.read("player.toml"), desk.ok("config show player.toml").out);
    for line in stored.lines().filter(|line| !line.starts_with('#') && !line.starts_with("network")) {
        assert!(shown.lines().any(|now| now == line), "{line}");
    }
    let found = desk.json("explain --player player.toml --fen 'r3k3/8/8/3N4/8/8/PPP5/2K4R b - - 0 1'");
    assert_eq!(found["evaluation"]["score"], json!({ "cp": -146 }));
    assert_eq!((&found["moves"][0]["san"], &found["moves"][0]["mark"]), (&json!("Rxa2"), &json!(0.0)));
}

#[test]
fn training_data_of_format_2_is_read_whole() {
    let desk = Desk::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/2"), &desk.path(""));
    let recipe = "base = 'march'\nmethod = 'fit-marks'\nparameters = ['marks.check']\ncheck.pairs = 0\nfit = { epochs = 1, held_out = 0.3 }";
    let run = desk.write("r.toml", format!("{recipe}\n[[data]]\nfile = 'data.bin'")).ok("tune r.toml --json");
    let found: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!((&found["held_out"]["positions"], run.err.contains("warning")), (&json!(63), false));
}
