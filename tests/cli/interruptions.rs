//! Signals, suspension, and commands that get in each other's way.
#![cfg(unix)]

use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::engines::with_fake;
use crate::harness::*;

fn signal(child: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

fn count(desk: &Desk, file: &str, text: &str) -> usize {
    std::fs::read_to_string(desk.path(file)).unwrap_or_default().matches(text).count()
}

#[test]
fn a_run_under_nohup_outlives_a_hang_up() {
    let (desk, mut command) = (Desk::new(), Command::new("nohup"));
    command.arg(BINARY).args("compare march mab-cmgs --nodes 100 --pairs 100000 --jobs 1 --out run".split(' '));
    let mut child = command.current_dir(desk.path("")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let pairs = || count(&desk, "run/pairs.jsonl", "\n");
    wait_for("a pair", || pairs() > 0);
    signal(&child, "HUP");
    let before = pairs();
    wait_for("more pairs", || pairs() > before + 5 || child.try_wait().unwrap().is_some());
    assert_eq!(child.try_wait().unwrap(), None);
    signal(&child, "TERM");
    assert_eq!(exit_of(&mut child).code(), Some(130));
}

#[test]
fn selfplay_keeps_its_pgn_to_itself_and_prints_its_finished_games_on_ctrl_c() {
    let (desk, command) = (Desk::new(), "selfplay --white march --black march --games 100000 --pgn games.pgn -q");
    let child =
        desk.command(&format!("{command} --json")).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    wait_for("a game", || count(&desk, "games.pgn", "[Event") > 0);
    desk.refuses(&format!("{command} --overwrite"), "games.pgn is in use by another run");
    signal(&child, "INT");
    let output = child.wait_with_output().unwrap();
    let printed: Value = serde_json::from_slice(&output.stdout).unwrap();
    let games = printed["games"].as_array().unwrap().len();
    assert_eq!((output.status.code(), games), (Some(130), count(&desk, "games.pgn", "[Event")));
}

#[test]
fn a_game_in_which_the_match_was_suspended_is_played_again() {
    // It waits through its first move, and makes an illegal one ever after.
    let desk = with_fake("echo >> asked; [ $(wc -l < asked) = 1 ] || echo bestmove a1h8", ":");
    let command = "compare uci:./fake march --tc 3 --pairs 1 --json";
    let child = desk.command(command).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_for("the first move", || count(&desk, "asked", "\n") > 0);
    signal(&child, "STOP");
    std::thread::sleep(std::time::Duration::from_secs(1));
    signal(&child, "CONT");
    let output = child.wait_with_output().unwrap();
    let forfeits = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["players"][0]["forfeits"];
    assert_eq!((&forfeits["hang"], &forfeits["illegal_move"]), (&0.into(), &2.into()), "{output:?}");
}
