use std::fs;

use tempfile::TempDir;

use super::*;
use crate::chess::testing::{KIWIPETE, game};
use crate::params::{self, Field, Kind, Parameter, Value};
use crate::{Engine, Limits};

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn path(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).display().to_string()
}

#[test]
fn every_preset_loads_and_survives_being_shown_and_read_again() {
    for preset in presets::ALL {
        let player = Player::load(preset.name).unwrap();
        let shown = folder(&[("shown.toml", &player.to_toml())]);
        assert_eq!(Player::load(&path(&shown, "shown.toml")).unwrap().params(), player.params());
        assert_eq!(check_player(preset.name).unwrap().1, [""; 0]);
    }
}

#[test]
fn every_default_is_within_its_own_range_and_described() {
    for parameter in Params::default().parameters() {
        assert_eq!(parameter.accept(&parameter.value).unwrap(), parameter.value);
        assert!(parameter.declared.doc.ends_with('.'), "{}", parameter.declared.key);
    }
}

#[test]
fn overrides_beat_the_file_which_beats_what_it_extends() {
    let files = folder(&[
        ("a,b/child.toml", "extends = '../base.toml'\n[select]\nkeep = 9.0\nmargin = 4"),
        ("base.toml", "\u{feff}extends = 'mab-cmgs'\r\nselect.keep = 7\r\nmarks.threat = 2"),
    ]);
    let player = Player::load(&(path(&files, "a,b/child.toml") + ",select.margin=6")).unwrap();
    let values = ["select.keep", "select.margin", "marks.threat", "select.scope"]
        .map(|key| player.value_of(key).unwrap().to_string());
    assert_eq!(values, ["9", "6.0", "2.0", "root"]);
    assert_eq!(player.name(), "child,select.margin=6");
}

#[test]
fn a_pattern_sets_every_key_that_it_matches_and_leaves_the_rule_alone() {
    let each =
        ["pawn", "knight", "bishop", "rook", "queen", "king"].map(|role| format!(",marks.{role}.attack=0")).concat();
    let [tied, listed] = [",marks.*.attack=0", &each].map(|rest| Player::load(&format!("default{rest}")).unwrap());
    assert_eq!(tied.params(), listed.params());
    assert!(Player::load("default,marks.*.raduis=2").unwrap_err().to_string().contains("matches no parameter"));
}

#[test]
fn a_pattern_of_the_learned_rules_keys_alone_needs_that_rule() {
    assert!(Player::load("default,marks.terms.*=0").unwrap_err().to_string().contains("`marks.rule = \"learned\"`"));
    let player = Player::load("default,marks.rule=learned,marks.terms.*=0").unwrap();
    assert_eq!(player.value_of("marks.terms.fork"), Some(Value::Real(0.0)));
}

#[test]
fn a_mistake_in_a_file_is_named_with_its_line() {
    for (toml, expected) in [
        ("\n[select]\nkep = 3", "p.toml:3: unknown key `select.kep`; the nearest is `select.keep`"),
        ("keep = 3", "the nearest is `select.keep`"),
        ("[select]\nextends = 'march'", "the nearest is `extends`"),
        ("[select]\n\nkeep = 0", "p.toml:3: `select.keep` must be a whole number from 1 to 256, not 0"),
        ("marks.threat = nan", "must be a number from 0 to 100"),
        ("select.scope = 'leaves'", "one of none, root, every-ply"),
        ("select.keep = [1]", "must be a whole number"),
        ("[select\nkeep = 3", "p.toml:1: "),
        ("odd = 1\nformat = 3", "p.toml:2: format 3 is newer"),
        ("extends = './p.toml'", "goes in a circle"),
        ("extends = 'mab-cgms'", "the nearest preset is `mab-cmgs`"),
        ("eval.weights = 'missing.json'", "cannot read"),
        (
            "[behaviours.b]\nwhen = 'to.rank > 4 &&  me.pined'",
            "p.toml:2:25: `behaviours.b.when`: unknown fact `me.pined`",
        ),
        (
            "[trails.t]\namount = \"\"\"\r\n  1 + \\\r\n  2 2\"\"\"",
            "p.toml:4:5: `trails.t.amount`: expected an operator",
        ),
        (
            "[behaviours.b]\nwieght = 1",
            "p.toml:2: unknown key `behaviours.b.wieght`; the nearest is `behaviours.b.weight`",
        ),
        ("[behaviors.b]\nweight = 1", "the nearest is `behaviours`"),
        ("[behaviours]\nweight = 1", "needs a table of its own"),
        ("[signals.s]\nwho = [1]", "must be a list of names"),
    ] {
        let error = Player::load(&path(&folder(&[("p.toml", toml)]), "p.toml")).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn weights_are_read_when_their_key_is_set_and_at_no_other_time() {
    let weights = |fork: i32| format!(r#"{{"format":1,"kind":"marks","arrays":{{"fork":{:?}}}}}"#, [fork; 144]);
    let files = folder(&[("a.json", &weights(1)), ("b.json", &weights(1))]);
    let load = |name| Player::load(&format!("level-5,marks.weights={}", path(&files, name))).unwrap();
    let (mut player, twin) = (load("a.json"), load("b.json"));
    assert!(std::ptr::eq(player.rulebook().learned().unwrap(), twin.rulebook().learned().unwrap()));

    fs::write(path(&files, "a.json"), weights(2)).unwrap();
    let strongest = |player: &Player| player.rulebook().learned().unwrap().fitted.iter().copied().max();
    player.set("marks.knight.attack", 2).unwrap();
    let before = player.clone();
    assert_eq!(strongest(&player), Some(1));
    player.set("marks.weights", path(&files, "a.json")).unwrap();
    assert_eq!((strongest(&player), player.judges_like(&before)), (Some(2), false));
}

#[test]
fn a_key_that_does_nothing_gets_a_warning() {
    let files = folder(&[("p.toml", "extends = 'full-width'\n[select]\nkeep = 5\n[search]\nhash = 8")]);
    let (_, warnings) = check_player(&path(&files, "p.toml")).unwrap();
    assert_eq!(warnings, [path(&files, "p.toml") + ":3: `select.keep` has no effect, because `select.scope` is none"]);
}

#[test]
fn behaviours_are_inherited_by_name_and_a_signal_may_come_from_another_file() {
    let files = folder(&[
        ("base.toml", "extends = 'march'\n[behaviours.b]\nwho = ['rook', 'queen']\nwhen = 'heard.s'\nweight = 2"),
        ("heir.toml", "extends = 'base.toml'\n[signals.s]\n[behaviours.b]\nweight = 0"),
    ]);
    let player =
        Player::load(&(path(&files, "heir.toml") + ",behaviours.b.amount=min(1, 2) >= 1,signals.s.range=2")).unwrap();
    let keys = ["who", "when", "amount", "weight"]
        .map(|key| player.value_of(&format!("behaviours.b.{key}")).unwrap().to_string());
    assert_eq!(keys, ["rook, queen", "heard.s", "min(1, 2) >= 1", "0.0"]);
    assert!(Player::load(&path(&files, "base.toml")).is_err());
}

#[test]
fn an_individual_follows_its_role_in_whatever_it_does_not_set() {
    let player = Player::load("bold-knights,marks.pieces.black-knight-b8.survive=3").unwrap();
    let of = |key| player.value_of(&format!("marks.pieces.black-knight-b8.{key}")).unwrap().to_string();
    assert_eq!([of("survive"), of("attack")], ["3.0", "2.0"]);
    let stored = Entrant::Own(player.clone()).to_stored().restore("".as_ref()).unwrap();
    assert!(matches!(stored, Entrant::Own(restored) if restored.params() == player.params()));
}

#[test]
fn a_table_that_does_nothing_gets_a_warning() {
    let toml = "[signals.s]\nrange = 2\n[behaviours.b]\nweight = 0.5\n[marks.pieces.white-rook-b1]\nattack = 2";
    let (_, warnings) = check_player(&path(&folder(&[("p.toml", toml)]), "p.toml")).unwrap();
    let expected =
        [":2: `signals.s` has no effect", ":4: `behaviours.b` has no effect", ":6: `white-rook-b1` has no effect"];
    assert!(
        warnings.len() == 3 && warnings.iter().zip(expected).all(|(found, part)| found.contains(part)),
        "{warnings:?}"
    );
}

#[test]
fn every_condition_names_a_real_key_and_a_value_that_it_takes() {
    let all = Params::default().parameters();
    let conditions = all.iter().flat_map(|parameter| &parameter.declared.conditions);
    let mentions: Vec<_> = conditions.flat_map(|condition| condition().mentions()).collect();
    assert!(mentions.len() > all.len());
    for (key, value) in mentions {
        assert_eq!(params::find(&all, key).unwrap().accept(&value).unwrap(), value, "{key}");
    }
}

/// Some value that the parameter takes, as far as can be from the one that it has.
fn another_value(parameter: &Parameter) -> Option<Value> {
    let value = match (parameter.kind, parameter.declared.range.zip(parameter.value.as_number())) {
        (Kind::Switch, _) => Value::Switch(parameter.value == Value::Switch(false)),
        (Kind::Choice(words), _) => words.iter().map(|&word| word.into()).find(|word| *word != parameter.value)?,
        (_, Some(((min, max), own))) => Value::Real(if own > min { min } else { max.min(min + 50.0) }),
        _ => return None,
    };
    parameter.accept(&value).ok()
}

#[test]
fn changing_every_idle_parameter_changes_no_search() {
    let games = [game(KIWIPETE, "O-O Bxe2"), crate::Game::new_in(crate::chess::Variant::LosAlamos)];
    let search = |player: Player| {
        let game = &games[usize::from(player.name() == "maniac")];
        let decision = Engine::new(player).unwrap().think(game, &Limits::nodes(6000)).unwrap();
        (decision.pv(), decision.iterations().iter().map(|iteration| iteration.nodes).collect::<Vec<_>>())
    };
    let variants = [
        "default,select.prune=false",
        "default,select.reduce=false",
        "default,select.scope=root",
        "default,select.method=margin,select.prune=false",
        "default,marks.rule=shuffled",
        "default,search.quiescence=false,search.singular.on=false,search.checks.spare=false",
        "alpha-beta,select.order=true",
    ];
    for spec in presets::ALL.iter().map(|preset| preset.name).filter(|&name| name != "torres").chain(variants) {
        let player = Player::load(spec).unwrap();
        let all = player.params().parameters();
        let idle = all.iter().filter(|parameter| parameter.why_idle(&all).is_some());
        let changes: Vec<_> = idle.filter_map(|idle| Some((idle.declared.key.clone(), another_value(idle)?))).collect();
        let mut changed = player.params().clone();
        changed.assign(&changes);
        assert_eq!(search(Player::new(spec.to_owned(), changed).unwrap()), search(player), "{spec}");
    }
}

#[test]
fn a_whole_player_of_format_1_has_that_formats_defaults_and_any_other_file_todays() {
    let files = folder(&[("1.toml", "format = 1"), ("2.toml", "format = 2"), ("own.toml", "name = 'own'")]);
    let params = |path: &str| Player::load(path).unwrap().params().clone();
    let listed = params(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/1/defaults.toml"));
    assert_eq!((params(&path(&files, "1.toml")), listed.eval.evaluator.word()), (listed, "hand-written"));
    for spec in ["default".to_owned(), path(&files, "2.toml"), path(&files, "own.toml")] {
        assert_eq!(params(&spec), Params::default());
    }
}

#[test]
fn an_old_key_is_upgraded_in_an_old_file_and_refused_with_its_remedy_anywhere_else() {
    let load = |format: &str, line: &str| {
        Player::load(&path(&folder(&[("p.toml", &format!("{format}\nextends = 'default'\n{line}"))]), "p.toml"))
    };
    for (line, remedy, upgraded) in [
        ("search.vote = true", "no longer vote", "default"),
        ("search.read_threats = true", "`select.threats.on`", "default"),
        ("marks.terms.fork = 2", "`marks.rule = \"learned\"`", "default,marks.rule=learned,marks.terms.fork=2"),
        (
            "marks.terms.old_mobility = 2",
            "`marks.terms.origin_mobility`",
            "default,marks.rule=learned,marks.terms.origin_mobility=2",
        ),
    ] {
        for format in ["format = 1", ""] {
            assert_eq!(load(format, line).unwrap().params(), Player::load(upgraded).unwrap().params());
        }
        for refusal in [load("format = 2", line), Player::load(&format!("default,{line}"))] {
            assert!(refusal.as_ref().unwrap_err().to_string().contains(remedy), "{refusal:?}");
        }
    }
}
