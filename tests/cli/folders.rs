//! A result folder holds the results of one set-up, and nothing of the user's in it is lost.

use std::process::Stdio;

use crate::harness::*;

const MATCH: &str = "compare mab-cmgs march --nodes 100 --out run --pairs";
const STUDY: &str =
    "limit = 'nodes=50'\npairs = 1\n[[questions]]\ntitle = 'Width'\nbase = 'plain-pruned'\nagainst = 'march'\n";
const RECIPE: &str = "base = 'mab-cmgs'\nmethod = 'sweep'\nparameters = [{ key = 'select.keep', values = [1, 2] }]\n\
    games = { limit = 'nodes=50', pairs = 1 }\ncheck.pairs = 0";

#[cfg(unix)]
#[test]
fn a_match_whose_engine_is_slow_to_start_does_not_share_its_folder() {
    let desk =
        crate::engines::with_fake("echo >> asked; while [ ! -e ready ]; do sleep 0.05; done; echo bestmove a1h8", ":");
    let mut slow =
        desk.command("compare uci:./fake march --depth 1 --pairs 1 --out run").stdout(Stdio::null()).spawn().unwrap();
    wait_for("the engine to be tried", || desk.path("asked").exists());
    desk.refuses(&format!("{MATCH} 1"), "in use by another run");
    desk.write("ready", "");
    assert!(exit_of(&mut slow).success());
    desk.refuses(&format!("{MATCH} 1"), "another set-up");
    desk.write("r.toml", RECIPE).refuses("tune r.toml --out run", "holds a match");
}

#[test]
fn another_build_is_refused_with_the_command_that_starts_afresh() {
    let desk = Desk::new();
    desk.write("s.toml", STUDY).write("r.toml", RECIPE);
    for (command, folder, manifest, key) in [
        ("compare march random --depth 1 --pairs 1", "a", "manifest.json", "\"build\": \""),
        ("study s.toml", "b", "study.json", "\"binary\":\""),
        ("tune r.toml", "c", "tuning.json", "\"build\":\""),
    ] {
        let (line, manifest) = (format!("{command} --out {folder}"), format!("{folder}/{manifest}"));
        desk.ok(&line);
        desk.write(&manifest, desk.read(&manifest).replace(key, &format!("{key}0")));
        desk.refuses(&line, "by another build");
        desk.refuses(&line, &format!("marchant {command} --out {folder}-2"));
    }
}

#[test]
fn notes_in_the_games_are_kept() {
    let desk = Desk::new();
    desk.ok(&format!("{MATCH} 1"));
    let noted = desk.read("run/games.pgn").replacen("{book}", "{book, and a favourite}", 1);
    desk.write("run/games.pgn", &noted).ok(&format!("{MATCH} 1"));
    assert_eq!(desk.read("run/games.pgn"), noted);
    assert!(desk.ok(&format!("{MATCH} 2")).err.contains("has been edited"));
    assert_eq!((desk.read("run/games.1.pgn"), movetexts(&desk.read("run/games.pgn")).len()), (noted, 4));
}

#[test]
fn a_journal_that_is_cut_or_changed_costs_no_game_and_no_report() {
    let desk = Desk::new();
    desk.ok(&format!("{MATCH} 2"));
    let (journal, kept) =
        (desk.read("run/pairs.jsonl"), || ["games.pgn", "report.html"].map(|name| desk.read(&format!("run/{name}"))));
    let before = kept();
    for (damaged, cause) in [
        (journal[..journal.len() - 9].to_owned(), "has lost its pairs.jsonl, or part of it"),
        (journal.replacen("\"moves\":", "\"moves\":1", 1), "its checksum is wrong"),
    ] {
        desk.write("run/pairs.jsonl", damaged);
        desk.refuses(&format!("{MATCH} 2"), cause);
        desk.refuses("report run", cause);
        assert_eq!(kept(), before);
    }
}

#[test]
fn a_log_cannot_be_one_of_the_runs_own_files() {
    let desk = Desk::new();
    for name in ["games.pgn", "pairs.jsonl", "../run/report.html"] {
        desk.refuses(&format!("{MATCH} 1 --log run/{name}"), "one of the run's own files");
    }
    desk.ok(&format!("{MATCH} 1 --log run/log.jsonl"));
}

#[test]
fn a_study_never_replaces_the_report_of_another() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("other")).unwrap();
    desk.write("study.toml", STUDY).write("other/study.toml", STUDY.replace("march", "random")).ok("study study.toml");
    let sheet = desk.read("runs/study-study/results.csv");
    desk.refuses("study other/study.toml --out runs/study-study", "holds another study");
    assert_ne!(desk.json("study other/study.toml")["folder"], "runs/study-study");
    assert_eq!(desk.read("runs/study-study/results.csv"), sheet);
    desk.write("study.toml", STUDY.replace("nodes=50", "nodes=60")).ok("study study.toml");
    assert_eq!(desk.read("runs/study-study/earlier/1/results.csv"), sheet);
}

#[test]
fn a_study_keeps_one_copy_of_each_network_and_its_runs_can_be_repeated() {
    let desk = Desk::new();
    let study =
        STUDY.replace("march", "default") + "vary = { 'search.aspiration' = { min = 2e1, max = 80, step = 30 } }";
    let cells = &desk.write("s.toml", study).json("study s.toml --out out")["questions"][0]["results"];
    let widths: Vec<_> = cells.as_array().unwrap().iter().map(|cell| &cell["values"]["search.aspiration"]).collect();
    assert_eq!(widths, [20, 50, 80]);
    let (run, copies) = (cells[0]["runs"][0]["folder"].as_str().unwrap(), desk.path("out/weights").read_dir().unwrap());
    assert_eq!(copies.filter(|copy| copy.as_ref().unwrap().path().extension().unwrap() == "network").count(), 1);
    assert!(!desk.path(run).join("weights").exists());
    desk.ok(&format!("compare --from {run} --out again"));
}

#[cfg(target_os = "linux")]
#[test]
fn work_that_cannot_fit_is_refused_at_once() {
    let desk = Desk::new();
    for (arguments, cause) in
        [("march random --jobs 300", "use --jobs"), ("plain,search.hash=8000 march", "not enough memory")]
    {
        let line = format!("ulimit -v 4000000; exec {BINARY} compare {arguments}");
        let output = std::process::Command::new("sh").args(["-c", &line]).current_dir(desk.path("")).output().unwrap();
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
    desk.refuses("compare march random --shard 999999/1000000", "at most 10000 shards");
}

#[test]
fn a_match_does_not_begin_without_a_players_book_or_tables() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("tables")).unwrap();
    desk.write("tables/KQvK.rtbw", [0; 80]).write("cut.bin", [1; 24]);
    for (setting, cause) in [
        ("book=missing.bin", "cannot use the book"),
        ("book=cut.bin", "is cut short"),
        ("syzygy=missing", "cannot read Syzygy tables"),
        ("syzygy=tables", "it is corrupt"),
    ] {
        desk.refuses(&format!("compare plain,knowledge.{setting} march --depth 1"), cause);
    }
    assert!(!desk.path("runs").exists());
}
