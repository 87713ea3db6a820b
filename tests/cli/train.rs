//! Training networks, and networks as files.

use serde_json::json;

use crate::harness::*;
use crate::tune::{assert_resumes, kings_everywhere, number, with_recipe};

const GAMES: &str =
    "[[data]]\nteacher = 'level-7'\nlimit = 'nodes=200'\nplies = 100\npositions = 20000\nrandom_moves = 0.1\n";
const TINY: &str = "{ width = 64, from_zero = true, epochs = 4, batch = 256, learning_rate = 0.01 }";

/// A base that knows nothing, so that even a tiny network is better.
fn from_nothing() -> Desk {
    let desk = with_recipe(&format!(
        "base = 'default,search.hash=1,marks.rule=shuffled,eval.evaluator=hand-written,eval.weights=zeros.json'\nmethod = 'train'\n\
         check = {{ limit = 'nodes=400', pairs = 40 }}\ntrain = {{ held_out = 0.2, eval = {TINY} }}\n{GAMES}"
    ));
    desk.write("zeros.json", r#"{"format": 1, "kind": "eval", "arrays": {}}"#);
    desk
}

#[test]
fn both_heads_learn_and_make_a_player_that_can_be_moved_and_trained_on() {
    let desk = from_nothing();
    let found = desk.json("tune r.toml --out run");
    assert_eq!(found["improved"], true, "{found}");
    let [value, marks] = [0, 1].map(|index| &found["networks"][index]["held_out"]);
    assert!(number(&value["loss_after"]) < 0.9 * number(&value["loss_before"]), "{value}");
    assert!(number(&marks["top_3_after"]) > number(&marks["top_3_before"]) + 0.2, "{marks}");
    assert!(
        desk.read("run/paths.csv").contains("marks.network.held_out_top_3")
            && desk.read("run/report.html").contains("<svg")
    );
    let note = String::from_utf8_lossy(&desk.bytes("run/eval.network")[..900]).into_owned();
    assert!(note.contains("games of level-7 against itself") && note.contains("method = 'train'"), "{note}");

    // A wider network that barely moves is as good as the one that it went on from.
    std::fs::rename(desk.path("run"), desk.path("moved")).unwrap();
    let train = "train = { held_out = 0.2, eval = { width = 128, epochs = 1, learning_rate = 0.000001 } }";
    desk.write(
        "on.toml",
        format!("base = 'moved/player.toml'\nmethod = 'train-eval'\ncheck.pairs = 0\n{train}\n{GAMES}"),
    );
    let wider = &desk.json("tune on.toml")["networks"][0];
    assert_eq!((&wider["width"], &wider["held_out"]["loss_before"]), (&json!(128), &value["loss_after"]));
    assert!((number(&wider["held_out"]["loss_after"]) / number(&value["loss_after"]) - 1.0).abs() < 0.02, "{wider}");
}

#[test]
fn killed_training_resumes_to_the_networks_of_an_unbroken_run_with_other_jobs() {
    let schedule = "{ width = 64, from_zero = true, epochs = 12, batch = 700 }";
    assert_resumes(
        &format!(
            "base = 'level-5'\nmethod = 'train'\ncheck.pairs = 0\ntrain = {{ generations = 2, eval = {schedule} }}\n{}",
            GAMES.replace("level-7", "self").replace("20000", "2000")
        ),
        "train/1/eval.checkpoint",
        &["eval.network", "paths.csv"],
    );
}

const STREAM: &str = "base = 'default'\nmethod = 'train'\ncheck.pairs = 0\n[[data]]\nstream = 'self'\npositions = 60000\n\
    [train]\neval = { width = 64, from_zero = true, epochs = 6, learning_rate = 0.01 }\n";

#[test]
fn a_killed_stream_resumes_to_the_network_of_an_unbroken_run_with_other_jobs() {
    assert_resumes(STREAM, "train/1/eval.checkpoint", &["eval.network", "paths.csv"]);
}

#[test]
fn a_stream_keeps_no_data_and_a_control_has_no_messages() {
    let desk = with_recipe(&format!("{STREAM}messages = false"));
    assert!(number(&desk.json("tune r.toml --out run")["networks"][0]["samples"]) > 360_000.0);
    assert!(!desk.path("runs").exists() && !desk.path("run/marks.network").exists());
    let explained = desk.json("explain --player run/tuned.toml --moves 'e4 Nf6 e5'");
    assert!(explained["evaluation"].is_null() && explained["moves"][0]["influences"].is_null(), "{explained}");
    assert_eq!(desk.read("run/tuned.toml").lines().last(), Some("network = \"eval.network\""));

    let mut checkpoint = desk.bytes("run/train/1/eval.checkpoint");
    checkpoint[100_000] ^= 1;
    desk.write("run/train/1/eval.checkpoint", checkpoint)
        .refuses("tune r.toml --out run", "eval.checkpoint is damaged");
}

#[test]
fn a_teacher_that_cannot_be_read_is_refused() {
    let desk = with_recipe(&STREAM.replace("'self'", "'net.nnue'"));
    desk.refuses("tune r.toml", "cannot read net.nnue");
    desk.write("net.nnue", b"\x20\x2f\xf3\x7a\0\0").refuses("tune r.toml", "network of Stockfish's is cut short");
    desk.write("r.toml", STREAM.replace("'self'", "'turochamp'")).refuses("tune r.toml", "needs `search.algorithm");
}

#[test]
fn each_generation_is_taught_by_the_one_before() {
    let games = GAMES.replace("level-7", "self").replace("20000", "400");
    let desk = with_recipe(&format!(
        "base = 'level-5'\nmethod = 'train-eval'\ncheck.pairs = 0\ntrain = {{ generations = 3, eval = {TINY} }}\n{games}"
    ));
    let progress = desk.ok("tune r.toml --out run").err;
    for teacher in ["level-5", "Marchant's generation 1", "Marchant's generation 2"] {
        assert!(progress.contains(&format!("positions from {teacher}")), "{progress}");
    }
    assert!(desk.bytes("run/eval.network") == desk.bytes("run/train/3/eval.network"));

    // Run again, it reads only the three tables that the last generation is checked on. A comment changes nothing.
    desk.write("r.toml", format!("# Again\n{}", desk.read("r.toml")));
    let (network, again) = (desk.bytes("run/eval.network"), desk.ok("tune r.toml --out run").err);
    assert_eq!([progress, again].map(|said| said.matches("400 positions to shuffle\n").count()), [6, 3]);
    assert!(["run/eval.network", "run/train/3/eval.network"].iter().all(|name| desk.bytes(name) == network));

    // Another recipe's networks have its text in them, but the same weights play the same games.
    desk.write("r.toml", desk.read("r.toml").replace("generations = 3", "generations = 4"));
    let longer = desk.ok("tune r.toml --out longer").err;
    let played = [1, 2, 3].map(|number| longer.contains(&format!("positions from Marchant's generation {number}")));
    assert_eq!(played, [false, false, true], "{longer}");
}

#[test]
fn a_network_learns_from_epd_and_too_little_data_is_refused() {
    let desk = with_recipe(&format!(
        "base = 'plain'\nmethod = 'train-eval'\ncheck.pairs = 0\ntrain.held_out = 0.4\ntrain.eval = {TINY}\n[[data]]\nfile = 'd.epd'\ncheck_labels = false"
    ));
    // Here the side with the extra knight always loses.
    let line = "4k3/pppp4/8/8/8/8/PPPP4/4K1N1 w - - ce -300;\n";
    let lines = kings_everywhere(|ranks| format!("{ranks}/PPPP4/4K1N1 w - - ce -300;\n"));
    desk.write("d.epd", line).refuses("tune r.toml --out little", "too few games");
    assert_eq!(desk.write("d.epd", lines.repeat(100)).json("tune r.toml --out run")["improved"], true);
    let score =
        &desk.json("analyse --player run/player.toml --depth 1 --fen '4k3/pppp4/8/8/8/8/PPPP4/4K1N1 b - -'")["score"];
    assert!(score["cp"].as_i64().is_some() && !desk.path("run/train/1/spool").exists(), "{score}");
}

#[test]
fn a_run_folder_keeps_its_networks() {
    let desk = Desk::new();
    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1/networks");
    for name in ["eval.network", "marks.network"] {
        std::fs::copy(stored.join(name), desk.path(name)).unwrap();
    }
    desk.ok(
        "compare default,eval.network=eval.network,marks.network=marks.network march --nodes 200 --pairs 1 --out run",
    );
    let eval = desk.bytes("eval.network");
    desk.write("eval.network", &eval[..eval.len() / 2]).write("marks.network", &eval);
    desk.ok("compare --from run --out again");
    assert_eq!(movetexts(&desk.read("again/games.pgn")), movetexts(&desk.read("run/games.pgn")));
    desk.refuses("explain --player default,eval.network=eval.network", "eval.network: the network is cut short");
    desk.refuses("explain --player default,marks.network=marks.network", "a network of the kind `eval`");
    desk.refuses("explain --player default,eval.network=run/games.pgn", "not one of Marchant's networks");
}

#[test]
fn a_gui_can_load_a_network_and_its_defaults_change_nothing() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/1/networks/eval.network");
    let mut gui = Gui::start("uci --tunable");
    let mut nodes = |commands: &str| {
        after(&gui.best(&format!("{commands};ucinewgame;position startpos;go depth 6")).1, "nodes").to_owned()
    };
    let usual = nodes("setoption name Seed value 1");
    assert_eq!(nodes("setoption name EvalFile value <empty>;setoption name marks.terms.fork value 1.0"), usual);
    assert_ne!(nodes(&format!("setoption name EvalFile value {stored}")), usual);
    assert_eq!(nodes("setoption name EvalFile value <empty>"), usual);
    assert!(gui.reaction("setoption name EvalFile value Cargo.toml").contains("not one of Marchant's networks"));
}

#[test]
fn explain_names_the_messages_that_moved_a_mark() {
    let best = &json("explain --moves 'e4 Nf6 e5'")["moves"][0];
    let sum: f64 = best["terms"].as_object().unwrap().values().map(number).sum();
    assert!((sum - number(&best["mark"])).abs() < 1e-6 && best["terms"]["target"] != 0.0, "{best}");
    let loudest = &best["influences"][0];
    let words = format!("{}{}", loudest["letter"].as_str().unwrap(), loudest["square"].as_str().unwrap());
    assert!(ok("explain --moves 'e4 Nf6 e5'").out.contains(&words) && loudest["piece"].is_string());
}
