use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::*;

pub const OWN_GAMES: &str = "[[data]]\nteacher = 'full-width,search.hash=1'\nlimit = 'nodes=400'\npositions = 5000\n";

/// A line for each of many places of Black's king, given as the top six ranks of a FEN. Black has four pawns.
pub fn kings_everywhere(line: impl Fn(&str) -> String) -> String {
    let ranks = ["k7", "1k6", "2k5", "3k4", "4k3", "5k2", "6k1", "7k"];
    let places = ["K/pppp4/8/8/8/8", "8/pppp4/K/8/8/8", "8/pppp4/8/K/8/8", "8/pppp4/8/8/K/8"];
    places.iter().flat_map(|place| ranks.map(|rank| line(&place.replace('K', rank)))).collect()
}

pub fn with_recipe(recipe: &str) -> Desk {
    let desk = Desk::new();
    desk.write("r.toml", recipe);
    desk
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Runs the recipe unbroken with one job, and again with three, killed each time that `file` has grown.
pub fn assert_resumes(recipe: &str, file: &str, results: &[&str]) {
    let desk = with_recipe(recipe);
    desk.ok("tune r.toml --out whole --cache whole-data --jobs 1");
    let (command, size) = ("tune r.toml --out broken --jobs 3", || {
        desk.path(&format!("broken/{file}")).metadata().map_or(0, |found| found.len())
    });
    for _ in 0..3 {
        let (before, mut child) =
            (size(), desk.command(command).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        wait_for("progress", || size() != before || child.try_wait().unwrap().is_some());
        let _ = child.kill();
        child.wait().unwrap();
    }
    desk.ok(command);
    for name in results {
        assert!(desk.bytes(&format!("broken/{name}")) == desk.bytes(&format!("whole/{name}")), "{name}");
    }
}

#[test]
fn a_sweep_picks_the_best_point_and_checks_it_on_fresh_openings() {
    let desk = with_recipe(
        "base = 'mab-cmgs,select.keep=1'\nmethod = 'sweep'\nparameters = [{ key = 'select.keep', values = [2, 60] }]\n[games]\nlimit = 'nodes=1000'\npairs = 12\nopponent = 'mab-cmgs,select.keep=12'\n[check]\npairs = 12",
    );
    let found = desk.json("tune r.toml --out run");
    assert_eq!(
        (&found["changes"], &found["improved"]),
        (&json!([{"key": "select.keep", "before": 1, "after": 60}]), &json!(true))
    );
    assert!(
        desk.ok("config show run/player.toml").out.contains("\nkeep = 60\n")
            && desk.read("run/report.html").contains("It got better")
    );
    let check = std::fs::read_dir(desk.path("run/check")).unwrap().next().unwrap().unwrap().path();
    let openings = |pgn: &str| {
        movetexts(pgn).iter().map(|game| game.split(' ').take(16).collect::<Vec<_>>().join(" ")).collect::<Vec<_>>()
    };
    let tuned_on = openings(&desk.read("run/sweep/games.pgn"));
    assert!(
        openings(&std::fs::read_to_string(check.join("games.pgn")).unwrap())
            .iter()
            .all(|opening| !tuned_on.contains(opening))
    );
}

#[test]
fn spsa_brings_back_a_deliberately_bad_parameter() {
    let recipe = "base = 'mab-cmgs,search.hash=1'\nmethod = 'spsa'\nparameters = [{ key = 'select.keep', start = 2, max = 60, step = 4 }]\n[games]\nlimit = 'nodes=300'\npairs = 96\nbatch = 8\nr_end = 0.05\n[check]\npairs = 0";
    assert!(number(&with_recipe(recipe).json("tune r.toml")["changes"][0]["after"]) >= 10.0);
}

#[test]
fn fitting_marchs_constants_frees_the_king() {
    let games = OWN_GAMES.replace("full-width", "plain").replace("5000", "10000");
    let found = with_recipe(&format!("base = 'mab-cmgs'\nmethod = 'fit-marks'\nparameters = ['marks.values.*', {{ key = 'marks.values.king', max = 30 }}]\nfit = {{ batch = 64, learning_rate = 0.5, epochs = 2 }}\n{games}")).json("tune r.toml");
    let king = found["changes"].as_array().unwrap().iter().find(|change| change["key"] == "marks.values.king").unwrap();
    assert!(found["improved"] == true && king["before"] == 1000.0 && number(&king["after"]) < 15.0, "{found}");
}

#[test]
fn learned_marks_fitted_from_nothing_predict_held_out_moves_and_load_as_a_player() {
    let desk = with_recipe(&format!(
        "base = 'default,marks.rule=learned,marks.weights=zero.json'\nmethod = 'fit-marks'\nfit = {{ batch = 128, epochs = 6, held_out = 0.2 }}\n{OWN_GAMES}"
    ));
    desk.write("zero.json", r#"{"format": 1, "kind": "marks", "arrays": {}}"#);
    let held_out = &desk.json("tune r.toml --out run")["held_out"];
    assert!(number(&held_out["top_3_after"]) > number(&held_out["top_3_before"]) + 0.2, "{held_out}");
    // The folder is whole by itself: it works after a move, with the base's weights gone.
    std::fs::remove_file(desk.path("zero.json"))
        .and_then(|()| std::fs::rename(desk.path("run"), desk.path("moved")))
        .unwrap();
    let best =
        &desk.json("explain --player moved/player.toml --fen '6k1/5ppp/8/8/3r4/5N2/5PPP/6K1 w - - 0 30'")["moves"][0];
    assert!(best["san"] == "Nxd4" && number(&best["terms"]["capture"]) > 0.0, "{best}");
}

#[test]
fn the_evaluation_learns_from_each_kind_of_label_and_moves_only_the_chosen_weights() {
    // White's one knight always wins here, whoever is to move.
    let fens = ["PPPP4/4K1N1 w - -", "PPPP4/4K1N1 b - -"];
    for labels in [["c9 \"1-0\";"; 2], ["0 1 [1.0]"; 2], ["0 1 [1.0] 900"; 2], ["ce 900;", "ce -900;"]] {
        let desk = with_recipe(
            "base = 'plain,eval.weights=zero.json'\nmethod = 'fit-eval'\nparameters = ['eval.weights.material']\nfit = { batch = 16, learning_rate = 2, held_out = 0.3 }\n[[data]]\nfile = 'd.epd'",
        );
        desk.write("zero.json", r#"{"format": 1, "kind": "eval", "arrays": {}}"#).write(
            "d.epd",
            kings_everywhere(|rank| format!("{rank}/{} {}\n{rank}/{} {}\n", fens[0], labels[0], fens[1], labels[1]))
                .repeat(6),
        );
        assert_eq!(desk.json("tune r.toml --out run")["improved"], true, "{labels:?}");
        let arrays = &serde_json::from_str::<Value>(&desk.read("run/eval.json")).unwrap()["arrays"];
        assert!(number(&arrays["material"][3]) > 200.0 && arrays["tempo"] == json!([0, 0]), "{}", arrays["material"]);
    }
}

#[test]
fn marks_are_fitted_to_a_pgn_with_whole_games_held_out() {
    let desk = with_recipe(
        "base = 'plain-pruned'\nmethod = 'fit-marks'\nfit = { epochs = 1, held_out = 0.3 }\n[[data]]\nfile = 'games.pgn'",
    );
    desk.write("games.pgn", games_ending_in_a_pawn_move("1. e4 e5 2. Nf3 Nc6 3. Bc4", "abdfgh").repeat(3));
    let held_out = &desk.json("tune r.toml")["held_out"];
    assert!((2.0..12.0).contains(&number(&held_out["games"])), "a copy is not counted again: {held_out}");
    assert_eq!(number(&held_out["positions"]), 6.0 * number(&held_out["games"]));
}

#[test]
fn generated_data_is_small_and_is_used_again() {
    let desk = with_recipe(&format!("base = 'plain'\nmethod = 'fit-eval'\nfit.epochs = 1\n{OWN_GAMES}"));
    assert!(desk.ok("tune r.toml").err.contains("positions from full-width"));
    desk.write("marks.toml", format!("base = 'plain-pruned'\nmethod = 'fit-marks'\nfit.epochs = 1\n{OWN_GAMES}"));
    assert!(!desk.ok("tune marks.toml").err.contains("positions from"));
    let files: Vec<_> = std::fs::read_dir(desk.path("runs/data"))
        .unwrap()
        .map(|entry| entry.unwrap().metadata().unwrap().len())
        .collect();
    assert!(files.len() == 1 && files[0] < 6 * 5000, "{files:?}");
}

#[test]
fn killed_tuning_resumes_to_the_result_of_an_unbroken_run() {
    let games = "[games]\nlimit = 'nodes=200'\npairs = 20\n[check]\npairs = 2";
    assert_resumes(
        &format!(
            "base = 'agent-pruned'\nmethod = 'spsa'\nparameters = ['select.*']\n{}",
            games.replace("[check]", "batch = 6\n[check]")
        ),
        "spsa.jsonl",
        &["player.toml", "paths.csv"],
    );
    assert_resumes(
        &format!("base = 'mab-cmgs'\nmethod = 'sweep'\nparameters = ['select.order']\n{games}"),
        "sweep/pairs.jsonl",
        &["player.toml", "sweep/elo.csv", "sweep/games.csv"],
    );
    assert_resumes(
        &format!("base = 'plain-pruned'\nmethod = 'fit-marks'\nfit.batch = 600\n{OWN_GAMES}"),
        "train/fit.checkpoint",
        &["marks.json", "paths.csv"],
    );
    assert_resumes(
        &format!("base = 'plain'\nmethod = 'fit-eval'\nfit.batch = 600\n{OWN_GAMES}"),
        "train/fit.checkpoint",
        &["eval.json"],
    );
}

#[test]
fn tuning_never_overwrites_its_input_or_another_recipes_run() {
    let recipe = |seed| {
        format!(
            "base = 'player.toml'\nseed = {seed}\nmethod = 'spsa'\nparameters = ['select.keep']\ngames = {{ limit = 'depth=1', pairs = 1 }}\ncheck.pairs = 0"
        )
    };
    let desk = with_recipe(&recipe(1));
    desk.write("player.toml", "extends = 'mab-cmgs'");
    desk.refuses("tune r.toml --out .", "already holds player.toml");
    desk.ok("tune r.toml --out run");
    desk.write("r.toml", recipe(2)).refuses("tune r.toml --out run", "`seed` was 1 and is now 2");
    assert_eq!(desk.read("player.toml"), "extends = 'mab-cmgs'");
}

#[test]
fn a_built_in_recipe_can_be_listed_and_copied() {
    assert!(ok("tune").out.contains("sweep-width") && ok("tune quick --show").out.contains("base = \"mab-cmgs\""));
    Desk::new().refuses("tune quik", "the built-in recipes are quick");
}

#[test]
fn a_sweep_spends_its_games_on_the_contenders_and_none_on_the_base() {
    let desk = with_recipe(
        "base = 'mab-cmgs'\nmethod = 'sweep'\nparameters = [{ key = 'select.keep', values = [1, 2, 5, 30, 60] }]\n[games]\nlimit = 'nodes=500'\npairs = 4\n[check]\nsprt = [0, 100]",
    );
    let found = desk.json("tune r.toml --out run");
    let games: Vec<&Value> = found["sweep"].as_array().unwrap().iter().map(|point| &point["games"]).collect();
    assert_eq!(games, [4, 4, 0, 12, 12]);
    assert!(
        found["improved"] == true
            && found["check"]["games"].as_u64() < Some(100)
            && found["evidence"].to_string().contains("H1 accepted")
    );
    let path = desk.read("run/paths.csv");
    assert!(
        path.starts_with("key,step,value\nselect.keep,0,5.0000\nselect.keep,8,") && path.lines().count() == 4,
        "{path}"
    );
    assert_eq!(desk.json("tune r.toml --out run"), found);

    let (own, report) = (desk.read("run/report.html"), desk.json("report run"));
    assert_eq!((&report["results"][0], &report["tunings"][0]["summary"]), (&found["check"], &found["summary"]));
    assert_eq!(desk.read("run/report.html"), own);
}

#[test]
fn a_sweep_that_the_base_wins_changes_nothing_and_plays_no_check() {
    let desk = with_recipe(
        "base = 'plain-pruned'\nmethod = 'sweep'\nparameters = [{ key = 'marks.*.radius', values = [0, 7] }]\n[games]\nlimit = 'nodes=1000'\npairs = 40",
    );
    let found = desk.json("tune r.toml --out run");
    assert!(found["summary"].as_str().unwrap().starts_with("Nothing changed") && found["check"].is_null(), "{found}");
    assert_eq!(desk.read("run/sweep/manifest.json").matches(".radius\": 0").count(), 6);
}

#[test]
fn spsa_moves_tied_keys_as_one_and_warns_of_a_bound() {
    let keys =
        "[{ key = 'select.keep', min = 1, max = 4, start = 2, step = 2 }, { key = 'marks.*.attack', tie = true }]";
    let desk = with_recipe(&format!(
        "base = 'mab-cmgs'\nmethod = 'spsa'\nparameters = {keys}\ngames = {{ limit = 'nodes=200', pairs = 12, r_end = 0.5 }}\ncheck.pairs = 2"
    ));
    let found = desk.json("tune r.toml --out run");
    assert!(found["warnings"].to_string().contains("`select.keep` ended on its bound, the `max` of 4"), "{found}");
    assert!(
        found["summary"].as_str().unwrap().contains("cannot tell")
            && found["conclusion"]["games_needed"].as_u64() > Some(4)
    );
    let tuned = format!("\nattack = {}\n", found["changes"][1]["after"]);
    assert!(desk.read("run/player.toml").matches(&tuned).count() >= 6 && tuned != "\nattack = 1.0\n");
}

#[test]
fn a_fit_learns_the_style_of_the_player_that_it_is_told_to() {
    let desk = Desk::new();
    let game = |white, black, moves| {
        format!("[White \"{white}\"]\n[Black \"{black}\"]\n[WhiteElo \"2400\"]\n[BlackElo \"1500\"]\n\n{moves}")
    };
    let games =
        games_ending_in_a_pawn_move(&game("Rider, Ann", "Walker", "1. Nf3 a6 2. Nc3 b6 3. Ne4"), "cdefgh").repeat(2);
    desk.write("games.pgn", games)
        .write("base.toml", "marks.rule = 'none'\n[behaviours.ride]\nwho = ['knight']\nweight = 0");
    let recipe = |choice| {
        format!("base = 'base.toml'\nmethod = 'fit-marks'\nfit.batch = 16\n[[data]]\nfile = 'games.pgn'\n{choice}")
    };
    let liking =
        |choice| desk.write("r.toml", recipe(choice)).json("tune r.toml")["changes"][0]["after"].as_f64().unwrap();
    assert!(
        liking("player = 'ann rider'") > 0.2 && liking("min_rating = 2000") > 0.2 && liking("max_rating = 2000") < -0.2
    );
    desk.write("r.toml", recipe("player = 'Ride'")).refuses("tune r.toml", "has no game of Ride");
}

#[test]
fn more_pairs_extend_the_closing_match() {
    let desk = Desk::new();
    for pairs in [2, 3] {
        let sweep = "base = 'march'\nmethod = 'sweep'\nparameters = [{ key = 'marks.capture_factor', values = [9] }]";
        desk.write("r.toml", format!("{sweep}\n[games]\nlimit = 'depth=1'\npairs = 20\n[check]\npairs = {pairs}"));
        assert_eq!(desk.json("tune r.toml --out run")["check"]["games"], 2 * pairs);
    }
    assert_eq!(desk.path("run/check").read_dir().unwrap().count(), 1);
}

#[test]
fn a_recipe_whose_base_lacks_what_it_tunes_is_told_what_to_set() {
    let recipe = |parameters: &str| {
        format!(
            "base = 'default'\nmethod = 'spsa'\nparameters = [{parameters}]\ncheck.pairs = 0\ngames = {{ limit = 'nodes=50', pairs = 2 }}"
        )
    };
    with_recipe(&recipe("'marks.*.attack', 'marks.terms.fork'")).refuses("tune r.toml", "default,marks.rule=learned");
    let kept = with_recipe(&recipe("'marks.*.attack'")).ok("tune r.toml");
    assert!(!kept.out.contains("marks.rule") && kept.out.contains("marks.king.attack"), "{}", kept.out);
}
