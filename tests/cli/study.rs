//! A user's own experiment, from its file to its report.

use serde_json::{Value, json};

use crate::harness::*;

const STUDY: &str = r#"
limit = "nodes=100"
pairs = 2

[[questions]]
title = "=Does <b>sight</b> matter?"
base = "mab-cmgs,search.hash=1"
against = "march"
vary = { "select.keep" = [1, 9], "marks.*.radius" = [1, 7] }
"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", STUDY);
    desk
}

/// Without where their games lie, or how fast they were played.
fn cells(found: &Value) -> Vec<Value> {
    let mut cells = found["questions"][0]["results"].as_array().unwrap().clone();
    cells.iter_mut().for_each(forget);
    cells
}

fn forget(value: &mut Value) {
    match value {
        Value::Object(own) => {
            own.retain(|key, _| !["runs", "nps", "_ms"].iter().any(|word| key.contains(word)));
            own.values_mut().for_each(forget);
        }
        Value::Array(own) => own.iter_mut().for_each(forget),
        _ => {}
    }
}

#[test]
fn each_cell_is_the_match_that_compare_would_play() {
    let desk = desk();
    let run = desk.ok("study s.toml --out out --json");
    assert!(
        run.err.contains("16 games to play")
            && run.err.contains("will take about")
            && run.err.contains("too few to detect"),
        "{}",
        run.err
    );
    let cells = cells(&serde_json::from_str(&run.out).unwrap());
    assert_eq!((cells.len(), &cells[2]["values"]), (4, &json!({ "select.keep": 9, "marks.*.radius": 1 })));
    let alone = desk
        .json("compare mab-cmgs,search.hash=1,select.keep=9,marks.*.radius=1 march --nodes 100 --pairs 2 --out alone");
    for (key, value) in alone["results"][0].as_object().unwrap() {
        assert_eq!(&cells[2][key], value, "{key}");
    }
    let (page, sheet) = (desk.read("out/report.html"), desk.read("out/results.csv"));
    assert!(page.contains("&lt;b&gt;sight") && !page.contains("<b>") && page.matches("<svg").count() == 2);
    assert!(sheet.starts_with("question,title,part,select.keep,marks.*.radius,limit,"), "{sheet}");
    assert!(sheet.lines().skip(1).filter(|row| row.starts_with("1,'=Does")).count() == 4, "{sheet}");
    assert!(
        desk.write("s.toml", STUDY.replace("pairs = 2", "pairs = 100"))
            .ok("study s.toml --dry-run")
            .out
            .contains("about 56 Elo")
    );
}

#[test]
fn an_edit_plays_only_what_is_new() {
    let desk = desk();
    let first = desk.json("study s.toml --out out");
    assert_eq!(desk.ok("study s.toml --out out").err, "");
    for (old, new, games) in
        [("[1, 9]", "[1, 4, 9]", 8), ("pairs = 2", "pairs = 2\nseeds = [1, 5]", 16), ("pairs = 2", "pairs = 3", 8)]
    {
        let run = desk.write("s.toml", STUDY.replace(old, new)).ok("study s.toml --out out");
        assert!(run.err.contains(&format!("There are {games} games to play")), "{new}: {}", run.err);
    }
    assert_eq!(cells(&desk.write("s.toml", STUDY).json("study s.toml --out out")), cells(&first));
}

#[test]
fn shards_give_the_result_of_a_single_run_in_one_folder_or_in_several() {
    let desk = desk();
    let whole = desk.json("study s.toml --out whole");
    for (shard, out) in [(1, "shared"), (2, "shared"), (1, "a"), (2, "b")] {
        let part = desk.json(&format!("study s.toml --shard {shard}/2 --out {out}"));
        assert_eq!(part["complete"], (shard, out) == (2, "shared"));
    }
    let merged = desk.ok("study s.toml --out shared --json");
    assert_eq!((merged.err.as_str(), cells(&serde_json::from_str(&merged.out).unwrap())), ("", cells(&whole)));
    assert_eq!(desk.read("shared/results.md"), desk.read("whole/results.md"));
    std::fs::remove_file(desk.path("s.toml")).unwrap();
    assert_eq!(cells(&desk.json("report a b --out both")), cells(&whole));
    let untimed = |folder: &str| {
        let mut rows = desk.rows(&format!("{folder}/results.csv"));
        rows.iter_mut().for_each(|row| row.retain(|name, _| !name.contains("nps") && !name.contains("time_ms")));
        rows
    };
    assert_eq!(["shared", "both"].map(untimed), ["whole"; 2].map(untimed));
}

#[test]
fn one_study_is_not_taken_for_another_nor_a_quick_or_unmeasured_one_for_the_whole() {
    let desk = desk();
    let questions =
        "limit = 'depth=1'\nmatches = [['material', 'random']]\n[[questions]]\nbase = 'march'\nagainst = 'plain'";
    desk.write("t.toml", format!("{questions}\n[[questions]]\nbase = 'march'\nmeasure = 'human-moves'"));
    let shard = desk.json("study t.toml --quick --shard 1/1 --out t");
    assert!(shard["questions"][0]["results"][0]["first"] == "march" && shard["complete"] == false, "{shard}");
    assert!(["a quick run", "not been measured"].iter().all(|words| desk.read("t/report.html").contains(words)));
    desk.ok("study s.toml --out s");
    desk.refuses("report s t --out both", "different studies");
    desk.refuses("report t --out s", "holds another study");
}

#[test]
fn a_mistake_is_named_before_anything_is_played() {
    let desk = Desk::new();
    for (old, new, cause) in [
        ("against", "agianst", "s.toml:8: unknown key `agianst`; the nearest is `against`"),
        ("[1, 9]", "[1, 0]", "s.toml:5: `select.keep` must be a whole number from 1 to 256"),
        ("[1, 9]", "[1, 1]", "has 1 twice"),
        ("[1, 9]", "[]", "`select.keep` is empty"),
        ("*.radius", "*.raduis", "matches no parameter"),
        ("base =", "matches = [['march', 'random']]\nbase =", "only one of `base`, `matches` and `ladder`"),
        ("select.keep", "marks.knight.radius", "`marks.*.radius` sets `marks.knight.radius` too"),
        ("base = ", "base = 'torres' # ", "s.toml:5: torres cannot play"),
        ("base = ", "measure = 'human-moves'\nbase = 'nobody' # ", "s.toml:5: there is no preset or file"),
        ("base = ", "ladder = ['random', 'march'] # ", "nothing can vary beside it"),
        ("pairs = 2", "seeds = 9000", "more than the limit of 10000 runs"),
        ("pairs = 2", "openings = 'missing.epd'", "cannot read"),
        ("base =", "name = '../up'\nbase =", "must begin with a letter"),
    ] {
        desk.write("s.toml", STUDY.replace(old, new)).refuses("study s.toml --out out", cause);
        assert!(!desk.path("out").exists());
    }
    let idle = desk.write("s.toml", STUDY.replace("mab-cmgs", "plain")).ok("study s.toml --dry-run").out;
    assert!(idle.contains("`select.keep` has no effect"), "{idle}");
}

#[test]
fn a_ladder_gives_ratings_from_its_foot() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "limit = 'nodes=300'\npairs = 3\n[[questions]]\nladder = ['random', 'uci:no-such-engine', 'march', 'plain']",
    );
    let figure = &desk.json("study s.toml")["figures"][0];
    let (top, foot) = (&figure["findings"][0], &figure["findings"][2]);
    assert_eq!((&top["label"], &foot["label"], &foot["value"]), (&json!("plain"), &json!("random"), &json!(0.0)));
    assert!(figure["notes"][0].as_str().unwrap().contains("is not installed"));
}

#[test]
fn our_own_quick_study_writes_plots_and_tables_and_resumes() {
    let desk = Desk::new();
    desk.ok("study --quick --questions 1,7 --out study");
    let results = desk.read("study/results.md");
    assert!(
        results.contains("| Root, top 5 |")
            && results.contains("This needs `--human-games`")
            && desk.read("study/paper.svg").starts_with("<svg")
    );
    let again = desk.ok("study --quick --questions 1,7 --out study");
    assert_eq!((again.err.as_str(), desk.read("study/results.md")), ("", results));
    desk.refuses("study --quick --out .", "something other than a study");
}

#[test]
fn every_player_of_our_own_study_loads() {
    let desk = Desk::new();
    // Tuning the constants takes a minute.
    desk.write("own.toml", desk.ok("study --show").out.replace("tuned:quick", "bold-knights"));
    assert!(desk.ok("study own.toml --quick --dry-run").out.contains("Question 6"));
}

#[test]
fn a_cell_measures_both_players_and_a_limit_gives_a_curve() {
    let desk = Desk::new();
    let question = "base = 'mab-cmgs'\nagainst = 'plain'\nvary.nodes = [100, 400]\nmeasure = ['nodes', 'pruned_share']";
    desk.write("s.toml", format!("limit = 'nodes=200'\npairs = 2\n[[questions]]\n{question}"));
    desk.ok("study s.toml --out out --log study.jsonl");
    let rows = desk.rows("out/results.csv");
    let figure = |row: usize, name: &str| rows[row][name].parse::<f64>().unwrap();
    assert!(figure(0, "measured_nodes") <= 101.0 && (200.0..=401.0).contains(&figure(1, "measured_nodes")));
    assert!(figure(1, "depth_low") < figure(1, "depth") && figure(1, "opponent_nodes") <= 201.0);
    assert!(
        figure(1, "pruned_share") > 0.0 && figure(1, "opponent_pruned_share") == 0.0 && figure(1, "messages") > 0.0
    );
    let page = desk.read("out/report.html");
    assert!(page.contains("Nodes a move") && page.contains("Share of moves pruned") && !rows[0]["verdict"].is_empty());

    let runs: Vec<_> = desk.path("out/runs").read_dir().unwrap().map(|run| run.unwrap().file_name()).collect();
    let run = runs.iter().filter_map(|run| run.to_str()).find(|run| run.contains("400")).unwrap();
    let (games, moves) =
        (desk.rows(&format!("out/runs/{run}/games.csv")), desk.rows(&format!("out/runs/{run}/moves.csv")));
    let logged = desk.json_lines("study.jsonl").iter().filter(|record| record["event"] == "result").count();
    assert_eq!((games.len(), logged), (4, 8));
    let log = desk.json_lines("study.jsonl");
    let logged: Vec<_> = log.iter().filter(|own| own["event"] == "move" && own["run"] == run).collect();
    assert_eq!(logged.len(), moves.len());
    for row in &moves {
        let record = logged
            .iter()
            .find(|own| [&own["game"], &own["ply"]].map(Value::to_string) == [&*row["game"], &row["ply"]])
            .unwrap();
        assert!(
            record["player"] == *row["player"]
                && record["uci"] == *row["uci"]
                && record["nodes"].as_u64() == row["nodes"].parse().ok()
        );
    }
    let points = |game: &std::collections::BTreeMap<String, String>| {
        let of_white = game["white_points"].parse::<f64>().unwrap();
        if game["white"] == "plain" { 1.0 - of_white } else { of_white }
    };
    assert_eq!(games.iter().map(points).sum::<f64>(), figure(1, "wins") + figure(1, "draws") / 2.0);
    desk.ok("report study.jsonl --out pieces");
    desk.refuses("study s.toml --out out --log s.toml", "already exists");
    desk.refuses("study s.toml --out out --log out/results.csv", "end in .jsonl");
}

#[test]
fn a_question_of_positions_gives_nodes_to_each_depth_and_agreement() {
    let desk = Desk::new();
    desk.write("p.epd", "r3k3/8/8/3N4/8/8/4P3/4K3 w - -\n4k3/pp6/8/8/8/8/PP6/R3K3 b - -\n");
    let question = "positions = 'p.epd'\nmatches = [['plain', 'plain,name=twin'], ['agent-pruned', 'full-width']]";
    desk.write("s.toml", format!("limit = 'depth=5'\n[[questions]]\n{question}")).ok("study s.toml --out out");
    let (cells, depths) = (desk.rows("out/results.csv"), desk.rows("out/depths.csv"));
    assert_eq!((cells[0]["positions"].as_str(), cells[0]["agreement"].parse(), depths.len()), ("2", Ok(1.0), 20));
    let deepest =
        |player: &str| depths.iter().rfind(|row| row["player"] == player).unwrap()["nodes"].parse::<f64>().unwrap();
    assert!(deepest("plain") == deepest("twin") && deepest("agent-pruned") < deepest("full-width"));
    desk.write("p.epd", "k7/1Q6/1K6/8/8/8/8/8 b - -\n").refuses("study s.toml --out other", "have a legal move");
}

#[test]
fn agent_pruned_and_full_width_differ_only_in_how_they_use_the_marks() {
    let desk = Desk::new();
    let found = desk.json("compare agent-pruned full-width --nodes 300 --pairs 1 --out out");
    let keys: Vec<_> = found["differences"].as_object().unwrap().keys().collect();
    assert!(!keys.is_empty() && keys.iter().all(|key| key.starts_with("select.")), "{keys:?}");
    assert!(desk.read("out/nodes.svg").contains("Depth in plies"));
}
