//! Agent programs: the manual's page, the protocol, and programs that misbehave.

use serde_json::{Value, json};

use crate::harness::*;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/agents");

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("marchant.py", std::fs::read(format!("{EXAMPLES}/marchant.py")).unwrap());
    desk
}

/// A program with no helper, which keeps all that it hears and its process's number. `turn` is Python that may set `answer`.
fn bare(hello: Value, turn: &str) -> String {
    format!(
        "import json, os, sys, time\nprint(os.getpid(), file=open('pids', 'a'), flush=True)\nfor line in sys.stdin:\n \
         open('heard.jsonl', 'a').write(line)\n said, answer = json.loads(line), {{}}\n \
         if said['type'] == 'hello': answer = json.loads('{hello}')\n \
         if said['type'] == 'turn':\n  {}\n print(json.dumps(answer))\n",
        turn.replace('\n', "\n  ")
    )
}

fn of_kind<'a>(records: &'a [Value], key: &str, kind: &str) -> Vec<&'a Value> {
    records.iter().filter(|record| record[key] == kind).collect()
}

#[test]
fn the_manual_goes_from_an_empty_file_to_a_tuned_program() {
    let (desk, page) = (desk(), include_str!("../../docs/agents.md"));
    let blocks = |kind: &str| -> Vec<&str> { page.split("```").filter_map(|block| block.strip_prefix(kind)).collect() };
    desk.write("scouts.py", blocks("python\n")[0]).write("greed.toml", blocks("toml\n")[0]);
    let commands = blocks("sh\n").into_iter().flat_map(str::lines).map(|line| line.split(" #").next().unwrap());
    let said: Vec<String> = commands.map(|line| desk.ok(line.strip_prefix("marchant ").unwrap()).out).collect();
    assert!(said[0].contains("white-king-e1 to white-knight-g1: request {\"hunt\":\"e8\"}"), "{}", said[0]);
    assert_eq!(said[0].lines().filter(|line| line.starts_with("--")).count(), 1, "{}", said[0]);
    let tuned = said[3].lines().find_map(|line| line.strip_prefix("The player is ")).unwrap();
    assert!(tuned.starts_with("agents:") && tuned.contains(",greed="), "{tuned}");
    desk.ok(&format!("analyse --player '{tuned}' --nodes 1"));
}

#[test]
fn mail_goes_between_the_actors_and_arrives_in_the_next_step() {
    let desk = Desk::new();
    let turn = "if said['step'] == 1 and said['role'] == 'king': answer = {'send': [{'to': 'friends', 'performative': 'cfp', 'content': [7]}]}\n\
        for letter in said['inbox']:\n if letter['performative'] == 'cfp': answer = {'send': [{'to': letter['from'], 'performative': 'refuse', 'reply_to': letter['id']}]}";
    desk.write(
        "p.py",
        bare(json!({ "base": "march", "who": ["king", "knight"], "options": { "n": { "default": 2 } } }), turn),
    );
    desk.ok("selfplay --white agents:./p.py,n=5 --black random --nodes 1 --log game.jsonl --messages");
    let (heard, log) = (desk.json_lines("heard.jsonl"), desk.json_lines("game.jsonl"));
    let game = of_kind(&heard, "type", "game");
    assert!(game.len() == 1 && game[0]["color"] == "white" && game[0]["options"] == json!({ "n": 5 }));
    let first: Vec<_> = of_kind(&heard, "type", "turn").into_iter().filter(|turn| turn["ply"] == 1).collect();
    assert_eq!(first.iter().map(|turn| turn["step"].as_i64().unwrap()).collect::<Vec<_>>(), [1, 1, 1, 2, 2, 3]);
    assert_eq!(
        (&first[0]["protected_by"], &first[0]["sees"]["e8"]),
        (&json!(["white-rook-a1"]), &json!("black-king-e8"))
    );
    assert!(first[0]["moves"][0]["facts"]["to.rank"] == 3 && first[3]["inbox"][0]["content"] == json!([7]));
    assert_eq!(first[5]["inbox"][1]["reply_to"], first[4]["inbox"][0]["id"]);

    let (moves, outcomes) = (of_kind(&log, "color", "white"), of_kind(&heard, "type", "outcome"));
    assert!(
        moves.len() == outcomes.len() && moves.iter().zip(outcomes).all(|(own, told)| own["uci"] == told["played"])
    );
    assert_eq!(heard.last().unwrap()["result"], log.last().unwrap()["result"]);
    let messages: Vec<_> =
        log.iter().filter(|own| own["event"] == "message" && own["ply"] == 1 && own["round"] != 0).collect();
    let refusal = messages.iter().rfind(|own| own["kind"] == "Mail" && own["performative"] == "refuse").unwrap();
    assert!(moves[0]["messages"] == messages.len() && refusal["in_reply_to"] == first[4]["inbox"][0]["id"]);

    let mail = |overrides: &str| {
        desk.json(&format!("explain --player agents:./p.py,{overrides}"))["mail"]
            .as_array()
            .cloned()
            .unwrap_or_default()
    };
    assert_eq!(
        ["n=1", "agents.steps=1", "agents.message_budget=1", "agents.message_budget=0"].map(|own| mail(own).len()),
        [4, 2, 2, 0]
    );
    assert!(matches!(&mail("agents.message_loss=1")[..], [one, other] if one["lost"] == true && other["lost"] == true));
}

#[test]
fn marks_decide_at_the_root_and_goals_reach_the_whole_tree_in_every_dispatch_mode() {
    let desk = Desk::new();
    desk.write(
        "m.py",
        bare(json!({ "base": "march" }), "if said['square'] == 'h2': answer = {'marks': {'h2h3': 1000}}"),
    );
    let found = desk.json("explain --player agents:./m.py");
    assert_eq!(
        (&found["moves"][0]["uci"], &found["moves"][0]["terms"]),
        (&json!("h2h3"), &json!({ "program": 1000.0 }))
    );
    assert!(desk.ok("analyse --player agents:./m.py --nodes 1").out.contains("h3"));

    // No knight can reach these squares at the root.
    desk.write("g.py", bare(json!({ "who": ["knight"] }), "answer = {'goals': {'d4': 9, 'e4': 9, 'b5': 9, 'g5': 9}}"));
    let nodes = |player: &str| desk.json(&format!("analyse --player {player} --depth 7"))["nodes"].clone();
    let [root, upper, all] =
        ["root", "upper", "all"].map(|mode| nodes(&format!("agents:./g.py,agents.dispatch={mode}")));
    desk.write("idle.py", bare(json!({}), "pass"));
    assert!(root == upper && root == all && root != nodes("default"), "{root} {upper} {all}");
    assert_eq!(nodes("agents:./idle.py"), nodes("default"));
}

#[test]
fn a_program_that_misbehaves_loses_its_games_with_a_clear_message_and_leaves_no_process() {
    for (turn, forfeit, words) in [
        ("raise ValueError('my own slip')", "crash", "ValueError: my own slip"),
        ("time.sleep(600)", "hang", "did not answer the `turn` of"),
        ("print('{}', file=sys.stderr); continue", "hang", "its standard error ends:\n  {}"),
        ("print('debugging')", "bad_answer", "line 3 of its output is `debugging`"),
        ("while True: print('x' * 9999, end='')", "bad_answer", "a line of over"),
        ("while True: print('{}')", "bad_answer", "out of turn"),
        ("print('{}\\n{}'); continue", "bad_answer", "out of turn"),
        ("answer = {'marks': {'a1a1': 1}}", "bad_answer", "`a1a1` is not one of this piece's moves"),
        ("answer = {'goals': {'d5': 1e9}}", "bad_answer", "not within ±10000"),
        ("answer = {'send': [{'to': 'king', 'performative': 'propse'}]}", "bad_answer", "the nearest is `propose`"),
        ("answer = {'send': [{'to': 'God'}]}", "bad_answer", "`to` must be a piece"),
        ("answer = {'send': [{'to': 'king', 'reply_to': 1}]}", "bad_answer", "no such message"),
    ] {
        let desk = Desk::new();
        desk.write("p.py", bare(json!({ "base": "march" }), turn));
        let timeout = if forfeit == "hang" { 2 } else { 100 };
        let run = desk.ok(&format!("compare agents:./p.py random --nodes 1 --pairs 1 --timeout {timeout} --json"));
        let found: Value = serde_json::from_str(&run.out).unwrap();
        assert!(found["players"][0]["forfeits"][forfeit] == 2 && run.err.contains(words), "{turn}: {}", run.err);
        let is_alive = |pid: &str| std::path::Path::new("/proc").join(pid).exists();
        assert!(!desk.read("pids").lines().any(is_alive), "{turn}");
    }
}

#[test]
fn a_mistake_in_naming_one_is_refused_and_no_file_or_log_can_start_one() {
    let desk = Desk::new();
    desk.write(
        "p.py",
        bare(json!({ "base": "march", "options": { "greed": { "default": 1, "min": 0, "max": 3 } } }), "pass"),
    );
    for (overrides, cause) in [
        ("gred=1", "the nearest is `greed`"),
        ("greed=1.5", "a whole number from 0 to 3"),
        ("base=uci:stockfish", "must be a preset or a player file"),
        ("program=other.py", "cannot be set"),
    ] {
        desk.refuses(&format!("explain --player agents:./p.py,{overrides}"), cause);
    }
    desk.refuses("explain --player agents:./missing.py", "there is no agent program");
    desk.write("dead.py", "import nothing_by_this_name")
        .refuses("explain --player agents:./dead.py", "ModuleNotFoundError");
    desk.write("o.py", bare(json!({ "options": { "depth": { "default": 1 } } }), "pass"));
    desk.refuses("explain --player agents:./o.py", "cannot be called `depth`");

    desk.ok("selfplay --white agents:./p.py,base=mab-cmgs --black march --nodes 50 --log game.jsonl");
    desk.write("shown.toml", desk.ok("config show agents:./p.py").out);
    let started = desk.read("pids");
    desk.write("f.toml", "extends = 'agents:./p.py'").refuses("explain --player f.toml", "cannot read");
    desk.write("f.toml", "program = 'p.py'").refuses("explain --player f.toml", "unknown key");
    desk.ok("audit game.jsonl --nodes 50");
    desk.ok("explain --player shown.toml");
    assert_eq!(desk.read("pids"), started);
}

#[test]
fn a_run_is_of_one_program_and_its_options_are_parameters() {
    let desk = desk();
    let source = std::fs::read_to_string(format!("{EXAMPLES}/voting_king.py")).unwrap();
    let command = "compare agents:./king.py,ballot=3 march --nodes 1 --pairs 2";
    desk.write("king.py", &source).ok(&format!("{command} --jobs 1 --out one"));
    desk.ok("compare --from one --jobs 2 --out two");
    assert_eq!(movetexts(&desk.read("one/games.pgn")), movetexts(&desk.read("two/games.pgn")));
    let player = &serde_json::from_str::<Value>(&desk.read("one/manifest.json")).unwrap()["players"][0];
    assert!(
        player["id_name"] == "voting-king"
            && player["parameters"]["ballot"] == 3
            && player["files"]["program"].is_string(),
        "{player}"
    );

    let recipe = "base = 'agents:./king.py'\nparameters = ['selfishness', 'ballot']\nmethod = 'spsa'\ngames = { limit = 'nodes=1', pairs = 8 }\ncheck.pairs = 0";
    let question =
        "limit = 'nodes=1'\npairs = 1\n[[questions]]\nbase = 'tuned:r.toml'\nagainst = 'march'\nvary.ballot = [1, 5]";
    desk.write("r.toml", recipe).write("s.toml", question).ok("study s.toml --out study");
    assert!(desk.rows("study/results.csv")[1]["first"].starts_with("voting-king"));

    desk.write("king.py", source + "# edited\n").refuses(&format!("{command} --out one"), "files.program` was");
}

#[test]
fn each_example_plays_and_sends_mail() {
    for name in ["contract_net", "voting_king", "learners"] {
        let desk = Desk::new();
        let found = desk.json(&format!(
            "compare 'agents:{EXAMPLES}/{name}.py' march --nodes 50 --pairs 1 --log log.jsonl --messages=root"
        ));
        assert!(found["results"][0]["endings"]["forfeit"].is_null(), "{name}: {found}");
        assert!(!of_kind(&desk.json_lines("log.jsonl"), "kind", "Mail").is_empty(), "{name}");
    }
}

#[test]
fn over_uci_it_keeps_its_game_while_the_moves_follow() {
    let desk = desk();
    let program = "from marchant import *\nclass P(Piece):\n turns = 0\n def turn(self):\n  self.turns += 1\n  \
        if self.square == 'h2' and self.turns == self.game.options['wait']: self.mark('h2h3', 999)\n\
        run(P, base='march', options={'wait': Option(1, 1, 9)})";
    let mut gui = Gui::start(&format!("uci --player 'agents:{}'", desk.write("p.py", program).path("p.py").display()));
    assert!(
        gui.reaction("uci;setoption name wait value 2").contains("option name wait type spin default 1 min 1 max 9")
    );
    let (first, _) = gui.best("position startpos;go nodes 1");
    let again = format!("position startpos moves {first} a7a6;go nodes 1");
    assert!(first != "h2h3" && gui.best(&again).0 == "h2h3" && gui.best(&again).0 != "h2h3");
}

#[test]
fn a_move_knows_how_often_the_game_has_had_its_position() {
    let player = "--player 'march,behaviours.again.amount=move.repeats'";
    let found = json(&format!("explain {player} --moves 'Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1'"));
    for marked in found["moves"].as_array().unwrap() {
        assert_eq!(marked["terms"]["again"], if marked["san"] == "Ng8" { 2.0 } else { 0.0 }, "{marked}");
    }
}

#[test]
fn stop_ends_the_steps_of_a_slow_program_and_a_hung_one_dies_with_marchant() {
    let desk = Desk::new();
    let turn = "time.sleep(600 if said['ply'] == 2 else 0.1)\nanswer = {'send': [{'to': 'friends'}]}";
    desk.write(
        "p.py",
        format!("import os\nos.chdir(os.path.dirname(__file__))\n{}", bare(json!({ "base": "march" }), turn)),
    );
    let mut gui = Gui::start(&format!("uci --player 'agents:{},agents.steps=64'", desk.path("p.py").display()));
    let has_heard =
        |words: &str| std::fs::read_to_string(desk.path("heard.jsonl")).is_ok_and(|heard| heard.contains(words));
    gui.send("position startpos;go infinite");
    wait_for("a turn", || has_heard("\"ply\":1,"));
    assert_ne!(gui.best("stop").0, "0000");
    gui.send("position startpos moves e2e4;go infinite");
    wait_for("the turn that hangs", || has_heard("\"ply\":2,"));
    drop(gui);
    let is_running =
        |pid: &str| std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|own| !own.contains(") Z"));
    wait_for("the program to end", || !desk.read("pids").lines().any(is_running));
}
