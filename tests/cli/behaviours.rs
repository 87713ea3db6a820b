//! A player with behaviours of its own is a player like any other.

use serde_json::{Value, json};

use crate::harness::*;

const PLAYER: &str = r#"
extends = "mab-cmgs"
agents.message_loss = 0.1

[signals.help]
when = "me.threats > 0"
range = 2

[trails.seen]
who = ["knight"]

[behaviours.Rally]
when = "heard.help > 0"
amount = "min(2, heard.help) + to.trail.seen"
weight = 3

[marks.pieces.black-knight-g8]
attack = 2
"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("mine.toml", PLAYER);
    desk
}

fn marked<'a>(explanation: &'a Value, san: &str) -> &'a Value {
    explanation["moves"].as_array().unwrap().iter().find(|marked| marked["san"] == san).unwrap()
}

#[test]
fn explain_shows_the_terms_the_signals_and_the_trails() {
    let (desk, command) = (desk(), "explain --player mine.toml,agents.message_loss=0 --moves 'e4 e5 Nf3'");
    let explanation = desk.json(command);
    assert_eq!(explanation["signals"], json!([{ "name": "help", "from": "e5", "to": ["c7", "d7", "f7", "g7"] }]));
    assert_eq!(explanation["trails"][0]["white"][21], 1.0);
    assert_eq!(
        [&marked(&explanation, "d6")["terms"]["Rally"], &marked(&explanation, "a6")["terms"]["Rally"]],
        [3.0, 0.0]
    );
    for rule in ["march", "network"] {
        let text = desk.ok(&command.replace("mine.toml", &format!("mine.toml,marks.rule={rule}"))).out;
        assert!(text.contains("Signal help, from pe5 to pc7, pd7, pf7, pg7.") && text.contains(" Rally "), "{text}");
    }
}

#[test]
fn signals_are_logged_as_messages_and_the_log_is_audited_without_the_file() {
    let desk = desk();
    desk.ok("selfplay --white mine.toml --black random --nodes 200 --seed 1 -vv --log game.jsonl");
    let log = desk.json_lines("game.jsonl");
    for lost in [Value::Null, json!(true)] {
        let message = log.iter().find(|record| record["kind"] == "Signal" && record["lost"] == lost).unwrap();
        assert!(message["message"].as_str().unwrap().starts_with("help from") && message["piece"] == message["from"]);
    }
    std::fs::remove_file(desk.path("mine.toml")).unwrap();
    assert!(desk.json("audit game.jsonl --depth 2")["moves"].as_u64() > Some(0));
}

#[test]
fn a_run_repeats_without_the_file() {
    let desk = desk();
    desk.ok("compare mine.toml mab-cmgs --nodes 200 --pairs 2 --out run");
    desk.ok("compare mab-cmgs mab-cmgs --nodes 200 --pairs 2 --out base");
    assert!(desk.read("run/report.html").contains("behaviours.Rally.weight"));
    desk.write("mine.toml", format!("{PLAYER}[behaviours.more]\nwho = ['king']"));
    desk.refuses("compare mine.toml mab-cmgs --nodes 200 --pairs 3 --out run", "behaviours.more");
    std::fs::remove_file(desk.path("mine.toml")).unwrap();
    desk.ok("compare --from run --out again");
    let [run, again, base] = ["run", "again", "base"].map(|name| movetexts(&desk.read(&format!("{name}/games.pgn"))));
    assert!(run == again && run != base);
}

#[test]
fn a_gui_can_choose_such_a_player_and_set_its_keys() {
    let (desk, mut gui) = (desk(), Gui::start("uci"));
    let choose = format!("setoption name Player value {}", desk.path("mine.toml").display());
    assert!(gui.reaction("setoption name behaviours.Rally.weight value 1").contains("the player has no"));
    assert_eq!(gui.reaction(&format!("{choose};setoption name behaviours.rally.weight value 2")), "readyok");
    assert!(gui.reaction("setoption name behaviours.Rally.when value heard.hlep").contains("`heard.help`"));
    // The weight has no behaviour to go to at a level, and waits for the player to come back.
    assert_eq!(gui.reaction("setoption name Skill Level value 3;setoption name Skill Level value 20"), "readyok");
    gui.send(
        "setoption name select.keep value 1;setoption name behaviours.edge.when value to.file == 8 && to.rank == 4",
    );
    assert_eq!(gui.best("setoption name behaviours.edge.weight value 100;position startpos;go depth 2").0, "h2h4");
}

#[test]
fn a_fit_finds_the_weight_that_the_teacher_played_by_on_top_of_any_rule() {
    let desk = Desk::new();
    // The teacher goes back to where its pieces have stood, and only the games can tell where that is.
    let tables = "[trails.home]\nevaporation = 0.2\n[behaviours.back]\namount = 'min(to.trail.home, 1)'";
    desk.write("teacher.toml", format!("extends = 'march'\nmarks.rule = 'shuffled'\n{tables}\nweight = 2"));
    for rule in ["none", "march", "learned", "network"] {
        desk.write("base.toml", format!("marks.rule = '{rule}'\n{tables}\nweight = 0"));
        let data =
            "[[data]]\nteacher = 'teacher.toml'\npositions = 1500\n[fit]\nbatch = 64\nepochs = 2\nheld_out = 0.3";
        let result =
            desk.write("fit.toml", format!("base = 'base.toml'\nmethod = 'fit-marks'\n{data}")).json("tune fit.toml");
        let change = &result["changes"][0];
        assert!(change["key"] == "behaviours.back.weight" && change["after"].as_f64() > Some(0.2), "{rule}: {result}");
    }
}

#[test]
fn sweeps_and_spsa_move_weights_trails_and_individuals() {
    let desk = desk();
    let rest = "base = 'mine.toml'\ngames = { pairs = 2, limit = 'nodes=100' }\ncheck.pairs = 0";
    let keys = "['behaviours.*.weight', 'trails.seen.evaporation', 'marks.pieces.white-queen-d1.attack']";
    desk.write("spsa.toml", format!("method = 'spsa'\nparameters = {keys}\n{rest}")).ok("tune spsa.toml --out spsa");
    assert!(desk.read("spsa/player.toml").contains("[marks.pieces.white-queen-d1]"));
    let axis = "[{ key = 'behaviours.Rally.when', values = ['heard.help', 'me.threats'] }]";
    desk.write("sweep.toml", format!("method = 'sweep'\nparameters = {axis}\n{rest}"))
        .ok("tune sweep.toml --out sweep");
    assert!(!desk.read("sweep/player.toml").contains("heard.help > 0"));
    desk.write("typo.toml", format!("method = 'spsa'\nparameters = ['behaviours.rallly.weight']\n{rest}"));
    desk.refuses("tune typo.toml", "the nearest is [behaviours.Rally]");
}

#[test]
fn a_fit_reads_the_move_counters_as_play_does() {
    let desk = Desk::new();
    // White's third move takes a knight that has moved, and has not captured.
    let tables = "[behaviours.again]\nwhen = 'move.recaptures'\nweight = 0\n[behaviours.late]\nwhen = 'game.ply == 4 && move.captures'\nweight = 0";
    desk.write("games.pgn", games_ending_in_a_pawn_move("1. e4 Nf6 2. a3 Nd5 3. exd5", "abcefgh").repeat(3))
        .write("base.toml", format!("marks.rule = 'none'\n{tables}"));
    desk.write("fit.toml", "base = 'base.toml'\nmethod = 'fit-marks'\nfit.batch = 16\n[[data]]\nfile = 'games.pgn'");
    let changes = &desk.json("tune fit.toml")["changes"];
    assert!(changes[0]["after"] == 0.0 && changes[1]["after"].as_f64() > Some(0.5), "{changes}");
}

#[test]
fn a_mistyped_ablation_gets_a_warning_wherever_it_is_used() {
    let desk = Desk::new();
    let run = desk
        .write("off.toml", "extends = 'call-for-help'\n[behaviours.raly]\nweight = 0")
        .ok("explain --player off.toml");
    assert!(
        run.err.contains("off.toml:3: `behaviours.raly` has no effect") && run.err.contains("`behaviours.rally`"),
        "{}",
        run.err
    );
}
