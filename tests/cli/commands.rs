use std::process::Stdio;

use crate::harness::*;

/// Any change to how `default` searches changes this. Put the new count in the commit message too.
const BENCH_SIGNATURE: &str = include_str!("bench-signature.txt").trim_ascii();

#[test]
fn the_bench_signature_is_unchanged() {
    let out = ok("bench").out;
    let words: Vec<_> = out.lines().last().unwrap().split(' ').collect();
    assert_eq!((words[0], words[1], words[3]), (BENCH_SIGNATURE, "nodes", "nps"));
}

#[test]
fn perft_prints_the_published_count() {
    assert_eq!(ok("perft 4").out, "197281\n");
}

#[test]
fn explain_gives_strengths_and_terms_that_sum_to_each_mark() {
    let explanation = json("explain --player mab-cmgs");
    assert_eq!(
        (explanation["white_strength"][11].as_f64(), explanation["black_strength"].as_array().unwrap().len()),
        (Some(4.0), 64)
    );
    let moves = explanation["moves"].as_array().unwrap();
    assert_eq!((moves.len(), &moves[0]["san"], moves[0]["mark"].as_f64()), (20, &"Nc3".into(), Some(11.0)));
    for marked in moves {
        assert_eq!(
            marked["terms"].as_object().unwrap().values().map(|term| term.as_f64().unwrap()).sum::<f64>(),
            marked["mark"]
        );
    }
}

#[test]
fn explain_shows_the_cut_and_uses_colour_only_when_asked() {
    let desk = Desk::new();
    let plain = desk.ok("explain --player mab-cmgs,select.keep=1").out;
    assert!(plain.contains("the cut: 1 of 20 moves") && !plain.contains('\x1b'));
    let coloured = desk.command("explain").env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap();
    assert!(coloured.stdout.contains(&0x1b));
}

#[test]
fn analyse_finds_a_mate_and_counts_the_messages() {
    let analyse = |dispatch| {
        json(&format!(
            "analyse --player default,agents.dispatch={dispatch} --depth 5 --fen '7k/8/8/8/8/8/R7/1R4K1 w - -'"
        ))
    };
    let (root, all) = (analyse("root"), analyse("all"));
    assert_eq!(
        (&root["score"]["mate"], root["pv"].as_array().unwrap().len(), &root["pv"][0]),
        (&2.into(), 3, &root["best"])
    );
    assert!(
        root["nodes"] == all["nodes"]
            && root["messages"].as_u64() > Some(0)
            && all["messages"].as_u64() > root["messages"].as_u64()
    );
}

#[test]
fn a_finished_game_is_analysed_and_explained_without_a_move() {
    let mated = "--fen 'R5k1/5ppp/8/8/8/8/8/6K1 b - - 0 1'";
    assert!(json(&format!("analyse {mated}"))["best"].is_null());
    assert!(ok(&format!("explain {mated}")).out.contains("checkmate"));
}

#[test]
fn config_lists_shows_and_checks() {
    let desk = Desk::new();
    assert!(desk.ok("config list").out.contains("mab-cmgs-every-ply"));
    desk.write("mine.toml", desk.ok("config show mab-cmgs,select.keep=8").out);
    assert_eq!(desk.ok("config check mine.toml").err, "");
    assert!(desk.ok("config show mine.toml").out.contains("\nkeep = 8\n"));
    desk.write("idle.toml", "extends = 'full-width'\nmarks.threat = 2");
    assert!(desk.ok("config check idle.toml").err.contains("idle.toml:2: `marks.threat` has no effect"));
}

#[test]
fn bad_input_gets_its_cause_and_status_2() {
    let desk = Desk::new();
    desk.refuses("explain --fen '8/8/8/8/8/8/8/K7 w - -'", "a king is missing");
    desk.refuses("analyse --player default,select.kep=3", "the nearest is `select.keep`");
    desk.refuses("analyse --player uci:stockfish", "one of Marchant's own players");
    desk.refuses("selfplay --tc fast", "not a time control");
    desk.refuses("selfplay --nodes 5 --depth 5", "cannot be used with");
    desk.refuses("selfplay --white uci:no-such-engine", "uci:no-such-engine");
    desk.refuses("config check missing.toml", "cannot read missing.toml");
}

#[test]
fn completions_name_the_commands() {
    assert!(ok("completions bash").out.contains("selfplay"));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let desk = Desk::new();
    let mut child = desk
        .command("selfplay -q --games 100000 --depth 1")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn genfens_gives_openbench_seeded_openings_with_or_without_a_book() {
    let desk = Desk::new();
    desk.write("book.epd", "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - - 0 1");
    let fens = |rest: &str| {
        let out = desk.ok(&format!("'genfens 5 {rest}' quit")).out;
        out.lines().map(|line| line.strip_prefix("info string genfens ").unwrap().to_owned()).collect::<Vec<_>>()
    };
    let first = fens("seed 18446744073709551615 book None");
    assert!(first.len() == 5 && first.iter().all(|fen| marchant::Game::from_fen(fen).is_ok()));
    assert!(first == fens("seed 18446744073709551615 book None") && first != fens("seed 2 book None"));
    assert!(fens("seed 1 book book.epd").iter().all(|fen| !fen.contains('R') && fen.ends_with(" 3")));
    desk.refuses("'genfens many'", "genfens COUNT seed SEED");
}

#[test]
fn a_listing_is_warned_of_only_where_another_rules_key_was_changed() {
    let desk = Desk::new();
    let listing = desk.ok("config show default").out;
    assert_eq!(desk.write("same.toml", &listing).ok("config check same.toml").err, "");
    desk.write("changed.toml", listing.replace("\nfork = 1.0", "\nfork = 0.0"));
    assert!(desk.ok("config check changed.toml").err.contains("`marks.terms.fork` has no effect"));
}
