//! What `RUST_LOG` selects, and what the events say.

use std::collections::HashMap;

use serde_json::Value;

use crate::harness::*;

/// White mates in three plies, so the game is short.
const GAME: &str =
    "selfplay --fen 'k7/8/2K5/8/8/8/p7/1R5R w - - 0 1' --depth 5 --no-variety --log game.jsonl --overwrite";

/// The console's lines, and the log's trace without its times.
fn trace(desk: &Desk, directives: &str) -> (Vec<String>, Vec<Value>) {
    let output = desk.command(GAME).env("RUST_LOG", directives).output().unwrap();
    let mut records = desk.json_lines("game.jsonl");
    records.retain(|record| record["event"] == "trace");
    for record in &mut records {
        record.as_object_mut().unwrap().retain(|key, _| !key.starts_with("time"));
    }
    (String::from_utf8(output.stderr).unwrap().lines().map(str::to_owned).collect(), records)
}

#[test]
fn each_directive_selects_exactly_its_part_of_the_full_trace() {
    let desk = Desk::new();
    let (_, all) = trace(&desk, "trace");
    type Selects = fn(&Value) -> bool;
    let table: [(&str, Selects); 8] = [
        ("marchant::search=trace", |own| own["target"] == "marchant::search"),
        ("marchant::message=trace", |own| own["target"] == "marchant::message"),
        ("marchant=debug", |own| own["level"] != "trace"),
        ("marchant[piece{piece=white-rook-h1}]=trace", |own| own["piece"] == "white-rook-h1"),
        ("marchant[move{ply=2}]=trace", |own| own["ply"] == 2),
        ("[move{colony=black}]=debug", |own| own["colony"] == "black" && own["level"] != "trace"),
        ("[piece]=trace", |own| own["piece"].is_string()),
        ("hyper=trace, marchant::search=debug", |own| own["target"] == "marchant::search" && own["level"] == "debug"),
    ];
    for (directives, selects) in table {
        let wanted: Vec<Value> = all.iter().filter(|record| selects(record)).cloned().collect();
        let (lines, found) = trace(&desk, directives);
        assert!(!wanted.is_empty() && wanted.len() < all.len(), "{directives}");
        assert_eq!((found.len(), &found), (wanted.len(), &wanted), "{directives}");
        let shown =
            lines.iter().filter(|line| line.starts_with("TRACE marchant") || line.starts_with("DEBUG marchant"));
        assert_eq!(shown.count(), wanted.iter().filter(|own| own["level"] != "info").count(), "{directives}");
    }
    assert_eq!(trace(&desk, "hyper=trace"), (vec![], vec![]));
    assert!(trace(&desk, "marchant=loud").0[0].contains("ignoring `marchant=loud`"));
}

#[test]
fn a_reply_names_the_request_that_it_answers() {
    let desk = Desk::new();
    desk.ok(&format!("{GAME} --messages"));
    let log = desk.json_lines("game.jsonl");
    let messages: Vec<&Value> = log.iter().filter(|own| own["event"] == "message" && own["ply"] == 1).collect();
    let by_id: HashMap<_, _> = messages.iter().map(|own| (own["id"].as_u64().unwrap(), own)).collect();
    assert!(by_id.len() == messages.len() && messages.is_sorted_by_key(|own| own["time_ms"].as_f64().unwrap()));
    for (reply, request) in [("Surveyed", "Survey"), ("Responded", "Respond"), ("Field", "Look"), ("Marks", "Propose")]
    {
        let replies: Vec<_> = messages.iter().filter(|own| own["kind"] == reply).collect();
        assert!(!replies.is_empty(), "{reply}");
        for own in replies {
            let asked = by_id[&own["in_reply_to"].as_u64().unwrap()];
            assert!(asked["kind"] == request && asked["to"] == own["from"] && asked["round"] == own["round"], "{own}");
        }
    }
}

#[test]
fn the_search_tells_its_iterations_its_windows_and_why_it_ended() {
    let mut command = Desk::new().command("analyse --nodes 60000 --moves 'e4 e5 f4 exf4 Bc4 Qh4+'");
    let told = command.current_dir(".").env("RUST_LOG", "marchant::search=trace").output().unwrap().stderr;
    let told = String::from_utf8(told).unwrap();
    for words in
        ["DEBUG marchant::search move{ply=7}: iteration: ", "aspiration window failed", "limit of nodes", "verdict="]
    {
        assert!(told.contains(words), "{words}: {told}");
    }
}

#[test]
fn the_manual_follows_a_real_decision() {
    let blocks: Vec<_> =
        include_str!("../../docs/logs.md").split("```").filter_map(|own| own.strip_prefix("console\n")).collect();
    assert_eq!(blocks.len(), 3);
    for block in blocks {
        let (command, shown) = block.split_once('\n').unwrap();
        let (directives, arguments) = command.trim_start_matches("$ RUST_LOG='").split_once("' marchant ").unwrap();
        let told = Desk::new().command(arguments).current_dir(".").env("RUST_LOG", directives).output().unwrap().stderr;
        let told = String::from_utf8(told).unwrap();
        shown.lines().for_each(|line| assert!(told.contains(line), "{line}: {told}"));
    }
}
