//! Training data as a job of its own.

use serde_json::Value;

use crate::harness::*;
use crate::tune::with_recipe;

fn recipe(teacher: &str, more: &str) -> String {
    format!(
        "base = 'level-5'\nmethod = 'fit-marks'\n[[data]]\nteacher = '{teacher}'\nlimit = 'nodes=60'\nplies = 40\n{more}"
    )
}

fn gather(desk: &Desk, options: &str) -> Value {
    desk.json(&format!("gather r.toml {options}"))["data"][0].take()
}

fn bytes(desk: &Desk, gathered: &Value) -> Vec<u8> {
    desk.bytes(gathered["file"].as_str().unwrap())
}

#[test]
fn shards_merge_into_the_file_of_a_single_run() {
    let desk = with_recipe(&recipe("level-5", "positions = 900"));
    let whole = gather(&desk, "--cache whole --jobs 1");
    // The second of three is lost, and another was cut short by a kill.
    let shards = ["1/3", "3/3"].map(|shard| gather(&desk, &format!("--cache parts --shard {shard}")));
    let cut = bytes(&desk, &shards[1]);
    desk.write(shards[1]["file"].as_str().unwrap(), &cut[..cut.len() / 2]);
    assert!(gather(&desk, "--cache parts --shard 3/3")["played"] != 0 && bytes(&desk, &shards[1]) == cut);

    let merged = gather(&desk, "--cache parts --jobs 3");
    assert!(bytes(&desk, &merged) == bytes(&desk, &whole));
    let (played, games) = (merged["played"].as_u64().unwrap(), merged["games"].as_u64().unwrap());
    assert!(games > 20 && played.abs_diff(games / 3) <= 2, "{merged}");
    assert!(!desk.path("runs").exists(), "nothing is trained");
}

#[test]
fn the_caches_key_covers_what_changes_the_games_and_nothing_else() {
    let desk = Desk::new();
    let weights = |tempo| format!(r#"{{"format":1,"kind":"eval","arrays":{{"tempo":[{tempo},0]}}}}"#);
    desk.write("a.json", weights(1)).write("b.json", weights(1)).write("c.json", weights(2));
    let file = |overrides: &str, more: &str| {
        desk.write(
            "r.toml",
            recipe(&format!("level-5,eval.weights=a.json{overrides}"), &format!("positions = 1\n{more}")),
        );
        gather(&desk, "")["file"].take()
    };
    let usual = file("", "");
    assert_eq!(file("", "follow = 1"), usual);
    for same in [",name=other", ",eval.weights=b.json", ",agents.dispatch=root", ",time.horizon=9", ",marks.check=3"] {
        assert_eq!(file(same, ""), usual, "{same}");
    }
    for (overrides, more) in [
        (",eval.weights=c.json", ""),
        (",select.keep=9", ""),
        ("", "seed = 2"),
        ("", "random_moves = 0.1"),
        ("", "follow = 2"),
    ] {
        assert_ne!(file(overrides, more), usual, "{overrides}{more}");
    }
}

#[test]
fn a_recipe_with_no_teacher_has_nothing_to_gather() {
    Desk::new().refuses("gather sweep-width", "nothing to gather");
}

#[test]
fn damage_to_the_cache_is_named_and_those_games_are_played_again() {
    let desk = with_recipe(&recipe("level-5", "positions = 400"));
    let first = gather(&desk, "");
    let whole = bytes(&desk, &first);
    for damage in [
        |bytes: &mut [u8]| bytes[500..900].fill(0),
        |bytes: &mut [u8]| bytes[700] ^= 4,
        |bytes: &mut [u8]| bytes[..99].fill(0),
    ] {
        let mut damaged = whole.clone();
        damage(&mut damaged);
        assert!(
            desk.write(first["file"].as_str().unwrap(), damaged).ok("gather r.toml").err.contains("is damaged at byte")
        );
        assert_eq!(bytes(&desk, &first), whole);
    }
}
