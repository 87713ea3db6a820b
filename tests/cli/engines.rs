//! Other engines as players: fakes that misbehave, and Debian's real ones.
#![cfg(unix)]

use std::process::Command;

use serde_json::json;

use crate::harness::*;

/// A desk with `./fake`, an engine that runs these shell commands on `go` and on `stop`.
pub fn with_fake(on_go: &str, on_stop: &str) -> Desk {
    let desk = Desk::new();
    let script = format!(
        "#!/bin/sh\nwhile read -r word rest; do echo $word $rest >> heard; case $word in\n\
         uci) echo $$ >> pids; echo 'option name Hash type spin default 1 min 1 max 8'; cat more 2>/dev/null; echo uciok;;\n\
         isready) echo readyok;;\ngo) {on_go};;\nstop) {on_stop};;\nquit) exit;;\nesac; done\n"
    );
    // Copied by another process: a file that this one has open for writing cannot be run by a parallel test's child.
    desk.write("source", script);
    assert!(Command::new("install").args([desk.path("source"), desk.path("fake")]).status().unwrap().success());
    desk
}

fn assert_loses_by(desk: &Desk, limit: &str, cause: &str) {
    let found = desk.json(&format!("compare uci:./fake march {limit} --pairs 1"));
    let forfeits = found["players"][0]["forfeits"].as_object().unwrap();
    assert_eq!((&found["results"][0]["losses"], &forfeits[cause]), (&json!(2), &json!(2)), "{forfeits:?}");
    let is_alive =
        |pid: &str| Command::new("sh").args(["-c", &format!("kill -0 {pid} 2>/dev/null")]).status().unwrap().success();
    assert!(!desk.read("pids").lines().any(is_alive));
}

#[test]
fn an_engine_that_crashes_loses_and_is_restarted() {
    assert_loses_by(&with_fake("exit 1", ":"), "--nodes 100", "crash");
}

#[test]
fn an_engine_that_hangs_loses_even_under_a_node_limit() {
    assert_loses_by(&with_fake("sleep 1000", ":"), "--nodes 100 --timeout 1", "hang");
}

#[test]
fn an_engine_that_moves_late_loses_on_time() {
    assert_loses_by(&with_fake(":", "echo bestmove a2a3"), "--tc 1", "time");
}

#[test]
fn an_engine_that_moves_illegally_loses() {
    assert_loses_by(&with_fake("echo bestmove a1h8", ":"), "--depth 2", "illegal_move");
}

#[test]
fn an_engine_that_cannot_play_as_asked_is_refused() {
    let desk = with_fake(":", "echo bestmove a2a3");
    desk.refuses("compare uci:./fake march --nodes 100", "ignores this kind of limit");
    desk.refuses("compare uci:./fake,Hsah=2 march", "no option `Hsah`; the nearest is `Hash`");
    desk.refuses("compare uci:./fake,Hash=99 march", "does not take \"99\"");
    desk.refuses("compare uci:true march", "engine uci:true: it exited");
    desk.write("960.epd", "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1");
    desk.refuses("compare uci:./fake march --openings 960.epd", "does not play Chess960");
    assert!(!desk.path("runs").exists());
}

#[test]
#[ignore = "needs Debian's stockfish, toga2, glaurung and ethereal-chess"]
fn debians_engines_play_whole_games() {
    let engines = "uci:stockfish uci:toga2,OwnBook=false uci:glaurung,Threads=1,OwnBook=false uci:ethereal-chess";
    let found = json(&format!("compare march {engines} --gauntlet --depth 4 --pairs 1"));
    for result in found["results"].as_array().unwrap() {
        assert_eq!(result["losses"], 2, "{result}");
    }
    assert!(
        found["players"].as_array().unwrap().iter().all(|player| player["forfeits"]
            .as_object()
            .unwrap()
            .values()
            .all(|count| count == 0))
    );
}

#[test]
#[ignore = "needs Debian's toga2 and ethereal-chess"]
fn debians_engines_that_ignore_a_node_limit_are_caught() {
    Desk::new().refuses("compare march uci:toga2,OwnBook=false --nodes 5000", "ignores this kind of limit");
    assert!(
        ok("compare march uci:ethereal-chess --nodes 5000 --pairs 1")
            .err
            .contains("seems to ignore this kind of limit")
    );
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_runs_the_shards_of_one_run() {
    let (desk, run) = (Desk::new(), "compare mab-cmgs full-width --nodes 400 --pairs 7");
    let shards = format!("--will-cite {BINARY} {run} --jobs 1 --shard {{}}/3 --out shards/{{}} ::: 1 2 3");
    assert!(
        Command::new("parallel").args(shards.split(' ')).current_dir(desk.path("")).output().unwrap().status.success()
    );
    assert_eq!(desk.json("report shards/1 shards/2 shards/3")["results"], desk.json(run)["results"]);
}

#[test]
fn a_rebuilt_engine_does_not_resume_the_old_ones_run() {
    let (desk, command) =
        (with_fake("echo bestmove a1h8", ":"), "compare uci:./fake march --depth 1 --pairs 1 --out run");
    desk.ok(command);
    assert!(
        Command::new("sh")
            .args(["-c", "echo '# version 2' >> fake"])
            .current_dir(desk.path(""))
            .status()
            .unwrap()
            .success()
    );
    desk.refuses(command, "`players[0].sha256` was");
}

#[test]
fn an_engine_is_set_up_without_ambiguity_and_its_resources_are_recorded() {
    let desk = with_fake("echo bestmove a1h8", ":");
    let options =
        ["Ponder type check default true", "UCI_Chess960 type check default false", "Threads type spin default 3"];
    desk.write("more", options.map(|option| format!("option name {option}\n")).concat());
    desk.write("960.epd", "1k2r2r/8/8/8/8/8/8/1K2R2R w Kk - 0 1");
    let out = desk.ok("compare uci:./fake,hash=4 march --openings 960.epd --depth 1 --pairs 1 --out run").out;
    assert!(out.contains("fake,hash=4 has Threads 3 and Hash 4."), "{out}");
    let heard = desk.read("heard");
    assert!(heard.contains("setoption name Ponder value false") && heard.contains("1K2R2R w Hh - 0 1"), "{heard}");
}

#[test]
fn a_file_that_cannot_be_run_does_not_hide_an_engine_later_on_the_path() {
    let (desk, decoy) = (with_fake("echo bestmove a1h8", ":"), Desk::new());
    decoy.write("fake", "notes");
    let path = format!("{}:{}:/usr/bin:/bin", decoy.path("").display(), desk.path("").display());
    let output = desk.command("compare uci:fake march --depth 1 --pairs 1").env("PATH", path).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn forfeits_crowding_and_an_idle_clock_stand_beside_the_verdict() {
    let desk = with_fake("echo bestmove a2a3", ":");
    desk.write("start.pgn", "1. e4 e5 *").write("more", "option name Threads type spin default 9999\n");
    let run = desk.ok("compare uci:./fake march --tc 4000 --pairs 1 --openings start.pgn --out run");
    for said in [run.err, desk.read("run/results.json"), desk.read("run/report.html")] {
        for doubt in ["2 of the 2 games of fake against march ended in a forfeit", "9999 threads", "ms a move where"] {
            assert!(said.contains(doubt), "{doubt}: {said}");
        }
    }
}

#[test]
fn the_files_that_options_name_and_the_engines_own_name_are_part_of_the_set_up() {
    let (desk, command) =
        (with_fake("echo bestmove a1h8", ":"), "compare uci:./fake,EvalFile=net march --depth 1 --pairs 1 --out run");
    let declare = |name: &str| format!("id name {name}\noption name EvalFile type string default <empty>\n");
    desk.write("more", declare("Fake 1")).write("net", "first").ok(command);
    assert!(desk.read("run/manifest.json").contains("\"id_name\": \"Fake 1\""));
    desk.write("net", "second").refuses(command, "`players[0].files.evalfile` was");
    desk.write("net", "first").write("more", declare("Fake 2")).refuses(command, "`players[0].id_name` was");
}

#[test]
fn an_engine_that_cannot_use_its_file_is_refused_in_its_own_words() {
    for (on_go, file, cause) in [
        (
            "echo info string ERROR: bad net; exit 1",
            "net",
            "exits when it searches with EvalFile=net; it said \"ERROR: bad net\"",
        ),
        (
            "echo Cannot load it >&2; sleep 0.2; echo bestmove a2a3",
            "net",
            "cannot use EvalFile=net; it said \"Cannot load it\"",
        ),
        ("echo bestmove a2a3", "missing", "there is no such file"),
    ] {
        let desk = with_fake(on_go, ":");
        desk.write("more", "option name EvalFile type string default <empty>\n").write("net", "damaged");
        desk.refuses(&format!("compare uci:./fake,EvalFile={file} march"), cause);
        assert!(!desk.path("runs").exists());
    }
}

#[test]
fn an_engine_is_given_what_its_options_need_and_no_line_is_logged_for_another_move() {
    let desk = with_fake("echo info depth 1 score cp 5 pv e2e4 e7e5; echo bestmove a2a3", ":");
    let options =
        ["UCI_Elo type spin default 1 min 1 max 9", "UCI_LimitStrength type check", "UCI_Chess960 type check"];
    desk.write("more", options.map(|option| format!("option name {option}\n")).concat());
    desk.ok("selfplay --white uci:./fake,UCI_Elo=5,UCI_Chess960=true --black march --depth 1 --log log");
    let (heard, log) = (desk.read("heard"), desk.json_lines("log"));
    assert!(heard.contains("UCI_LimitStrength value true") && !heard.contains("UCI_Chess960 value true"), "{heard}");
    let first = log.iter().find(|record| record["event"] == "move").unwrap();
    assert_eq!((&first["uci"], &first["pv"]), (&json!("a2a3"), &json!([])));
    desk.refuses("compare uci:./fake,UCI_Elo=5,UCI_LimitStrength=false march", "`UCI_Elo` has no effect");
}

#[test]
fn a_search_has_the_same_depth_and_branching_over_uci() {
    let [own, over_uci] = ["default".to_owned(), format!("'uci:{BINARY}'")].map(|player| {
        let found = json(&format!("compare {player} march --nodes 3000 --pairs 1"));
        ["depth", "branching_factor"].map(|key| found["players"][0][key].as_f64().unwrap())
    });
    assert!((0..2).all(|key| (own[key] - over_uci[key]).abs() < 0.02), "{own:?} {over_uci:?}");
}
