//! What the agents did: the commentary, the messages, and the reports on a log.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::harness::*;

fn events<'a>(log: &'a [Value], event: &str) -> Vec<&'a Value> {
    log.iter().filter(|record| record["event"] == event).collect()
}

fn piece<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["pieces"].as_array().unwrap().iter().find(|own| own["piece"] == name).expect(name)
}

#[test]
fn each_line_of_selfplay_shows_who_proposed_the_move_and_what_the_marks_cut() {
    let desk = Desk::new();
    let told = desk.ok("selfplay --nodes 1500 --log game.jsonl").err;
    let log = desk.json_lines("game.jsonl");
    for (line, record) in told.lines().skip(1).zip(events(&log, "move")).take(14) {
        let played = record["moves"].as_array().unwrap().iter().find(|marked| marked["uci"] == record["uci"]).unwrap();
        assert!(line.contains(played["piece"].as_str().unwrap()) && line.contains("% of the tree"), "{line}");
        assert_eq!(line.split("rank").nth(1).unwrap().split_whitespace().next().unwrap(), played["rank"].to_string());
        assert_eq!(line.contains("at random"), record["ply"].as_u64() <= Some(10), "{line}");
    }
    let [one, other] = [1, 2].map(|seed| desk.ok(&format!("selfplay --nodes 300 --no-variety --seed {seed}")));
    assert!(movetexts(&one.out) == movetexts(&other.out) && !one.err.contains("at random"));
}

#[test]
fn every_message_is_an_event_with_its_place_its_parties_and_its_content() {
    let desk = Desk::new();
    let fen = "6k1/5ppp/8/8/8/2n5/1P3PPP/R5K1 b - - 0 1";
    desk.ok(&format!(
        "selfplay --fen '{fen}' --black default,agents.nodes_per_round=200 --nodes 1000 --log game.jsonl --messages"
    ));
    let log = desk.json_lines("game.jsonl");
    let messages = events(&log, "message");
    for record in events(&log, "move") {
        let own = messages.iter().filter(|message| message["ply"] == record["ply"] && message["round"] != 0);
        assert!(own.clone().all(|message| message["colony"] == record["color"]));
        assert_eq!(own.count(), record["messages"]);
    }
    let threat = json!({
        "format": 1, "event": "message", "game": 1, "ply": 1, "colony": "black", "round": 1, "line": [], "from": "white-pawn-b2",
        "to": "black-knight-c3", "kind": "Threatened", "origin": "b2", "target": "c3", "performative": "inform",
    });
    let is_the_threat =
        |message: &&Value| threat.as_object().unwrap().iter().all(|(key, value)| message[key] == *value);
    assert!(messages.iter().any(is_the_threat) && messages.iter().any(|message| message["line"][0].is_string()));
    let orders: Vec<_> = messages.iter().filter(|message| message["kind"] == "Move" && message["ply"] == 1).collect();
    assert_eq!(
        (orders.len(), &orders[0]["to"]),
        (
            1,
            &events(&log, "move")[0]["moves"]
                .as_array()
                .unwrap()
                .iter()
                .find(|marked| marked["uci"] == events(&log, "move")[0]["uci"])
                .unwrap()["piece"]
        )
    );
    assert_eq!(messages.iter().map(ToString::to_string).collect::<HashSet<_>>().len(), messages.len());

    desk.ok("compare march random --nodes 10 --pairs 1 --log match.jsonl --messages=root");
    assert!(
        events(&desk.json_lines("match.jsonl"), "message")
            .iter()
            .any(|message| message["game"] == 2 && message["performative"] == "cfp")
    );
}

/// 1. e4 d5 2. Nc3 Qd6 3. exd5, with marks for White alone.
fn log_by_hand() -> String {
    let (mut game, mut lines) = (marchant::Game::new(), Vec::new());
    lines.push(json!({ "event": "game", "game": 1, "white": "=<i>", "black": "other", "fen": game.fen(), "chess960": false, "opening": [] }));
    let marked = |uci, piece, rank: i32| json!({ "uci": uci, "san": uci, "piece": piece, "role": "", "mark": -rank, "terms": {}, "rank": rank, "verdict": if rank < 3 { "searched" } else { "pruned" }, "reason": "" });
    let marks = [
        json!([
            marked("e2e4", "white-pawn-e2", 1),
            marked("b1c3", "white-knight-b1", 2),
            marked("b1a3", "white-knight-b1", 3)
        ]),
        json!([marked("e4d5", "white-pawn-e2", 1), marked("b1c3", "white-knight-b1", 2)]),
        json!([marked("e4d5", "white-pawn-e2", 1)]),
    ];
    for (ply, uci) in ["e2e4", "d7d5", "b1c3", "d8d6", "e4d5"].into_iter().enumerate() {
        let (player, moves) = if ply % 2 == 0 { ("=<i>", marks[ply / 2].clone()) } else { ("other", json!([])) };
        lines.push(json!({
            "event": "move", "game": 1, "ply": ply + 1, "player": player, "color": "", "fen": game.fen(), "uci": uci, "san": uci,
            "score": { "cp": 30 }, "depth": 5, "time_ms": 1, "pv": [], "legal": 20, "moves": moves,
        }));
        game.play(uci).unwrap();
    }
    lines.push(json!({ "event": "result", "game": 1, "result": "0-1", "termination": "resignation" }));
    lines.iter().map(|line| line.to_string().replacen('{', "{\"format\":1,", 1) + "\n").collect()
}

#[test]
fn a_log_is_reported_piece_by_piece() {
    let desk = Desk::new();
    let found = desk.write("game.jsonl", log_by_hand()).json("report game.jsonl --out out");
    let figures = |name| {
        ["proposed", "kept", "top", "played", "shown_right", "survived", "lived"]
            .map(|key| piece(&found, name)[key].as_f64().unwrap())
    };
    // The score holds for two moves after e4, and the other two moves are followed by a loss.
    assert_eq!(figures("white-pawn-e2"), [3.0, 3.0, 3.0, 2.0, 1.0, 1.0, 5.0]);
    assert_eq!(figures("white-knight-b1"), [3.0, 2.0, 0.0, 1.0, 0.0, 1.0, 5.0]);
    assert_eq!(figures("black-pawn-d7")[3..], [1.0, 1.0, 0.0, 5.0]);
    // On e2 it has four defenders. On e4 it is attacked twice, and the second time the knight defends it.
    assert_eq!(piece(&found, "white-pawn-e2")["told"], json!({ "threatened": 2, "protected": 5, "signals": 0 }));
    let colony = &found["colonies"][0];
    assert_eq!(
        [&colony["overruled_share"], &colony["threats"], &colony["answered_by_another_share"]],
        [&json!(0.5), &json!(1), &json!(1.0)]
    );
    assert!(
        !desk.read("out/report.html").contains("<i>") && desk.read("out/pieces.csv").contains("\n'=<i>,white-rook-a1,")
    );
    desk.refuses("report game.jsonl --out out", "--overwrite");
}

#[test]
fn a_real_log_has_traps_and_every_move_has_its_piece() {
    let desk = Desk::new();
    desk.ok("compare plain-pruned march --nodes 1000 --pairs 2 --log match.jsonl");
    let (found, log) = (desk.json("report match.jsonl --out out"), desk.json_lines("match.jsonl"));
    let played: u64 = found["pieces"].as_array().unwrap().iter().map(|own| own["played"].as_u64().unwrap()).sum();
    assert_eq!(played, events(&log, "move").len() as u64);
    let [march, searcher] = [&found["colonies"][0], &found["colonies"][1]];
    assert!(
        searcher["traps_sprung"].as_u64() > Some(0)
            && searcher["overruled_share"].as_f64() > Some(0.0)
            && march["overruled_share"].as_f64() <= Some(0.0)
    );
    assert!(desk.read("out/report.html").contains("How much the pieces agree"));
}

#[test]
fn the_audit_looks_inside_the_tree_and_finds_more_mistakes_where_the_marks_are_noise() {
    let desk = Desk::new();
    desk.ok("compare plain-pruned,name=learned plain-pruned,marks.rule=shuffled,name=noise --nodes 3000 --pairs 1 --log match.jsonl");
    let command = "audit match.jsonl --nodes 500 --sample 1200";
    let found = desk.json(command);
    let (tree, overrulings) = (&found["tree"], &found["overrulings"]);
    for group in ["by_depth", "by_reason", "by_role"] {
        assert_eq!(
            tree["sampled"],
            tree[group].as_object().unwrap().values().map(|own| own["sampled"].as_u64().unwrap()).sum::<u64>()
        );
    }
    assert!(tree["by_player"]["noise"]["rate"].as_f64() > tree["by_player"]["learned"]["rate"].as_f64(), "{tree}");
    assert!(
        tree["examples"][0]["loss"].as_i64() > Some(0) && overrulings["right"].as_u64() > overrulings["wrong"].as_u64()
    );
    assert_eq!(desk.json(&format!("{command} --jobs 1")), found);
    assert_ne!(desk.json(&format!("{command} --seed 2"))["tree"], *tree);
}

#[test]
fn the_audit_totals_its_findings() {
    let desk = Desk::new();
    desk.ok("selfplay --white mab-cmgs --black mab-cmgs --nodes 300 --log game.jsonl");
    let found = desk.json("audit game.jsonl --nodes 1000 --sample 0");
    let findings = found["findings"].as_array().unwrap();
    for (group, key) in [("by_piece", "piece"), ("by_role", "role")] {
        let name = findings[0][key].as_str().unwrap();
        let losses: Vec<i64> =
            findings.iter().filter(|own| own[key] == name).map(|own| own["loss"].as_i64().unwrap()).collect();
        assert_eq!(found[group][name], json!({ "findings": losses.len(), "loss": losses.iter().sum::<i64>() }));
    }
    assert!(!found["by_term"].as_object().unwrap().is_empty());
}
