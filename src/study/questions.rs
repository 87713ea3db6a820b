//! The paper's open questions, and the experiments that answer them.

use std::path::PathBuf;

use serde_json::Value;

use super::figure::Figure;
use super::runner::Runner;
use crate::arena::{Limit, external};
use crate::chess::{Role, role_name};
use crate::error::{Error, Result};
use crate::lab::stats;

type Experiment = fn(&mut Runner<'_>, &[PathBuf]) -> Result<Vec<Figure>>;

pub(super) const ALL: [(&str, Experiment); super::QUESTIONS] = [
    ("Does selection by the paper's marks beat full-width search?", paper),
    ("What do tuned constants gain, and what do learned marks?", learning),
    ("How much is due to the agents?", credit),
    ("Which objectives matter, and how far must a piece see?", objectives),
    ("What do the actors cost?", actors),
    ("Where does everyone stand?", ratings),
    ("Do the marks pick the moves that people play?", people),
];

/// The limit of some games, in full and in a quick study.
type Pace = [&'static str; 2];
const NODES: Pace = ["nodes=10000", "nodes=400"];
const FEW_NODES: Pace = ["nodes=5000", "nodes=400"];
const TIME: Pace = ["tc=1+0.01", "movetime=2"];
const FIVE_TIMES: Pace = ["tc=5+0.05", "movetime=10"];
/// Toga keeps a second of any clock in hand, so other engines are met at a fixed time a move.
const MOVE_TIME: Pace = ["movetime=25", "movetime=5"];

pub(super) const HUMAN_POSITIONS: usize = 10_000;

const TUNED: &str = "tuned-march/player.toml";

impl Runner<'_> {
    fn limit(&self, pace: Pace) -> Result<Limit> {
        pace[usize::from(self.is_quick)].parse()
    }

    fn in_words(&self, pace: Pace) -> Result<String> {
        self.limit(pace).map(Limit::in_words)
    }

    /// Plays a match. Gives its report, and the run's folder.
    fn play(&mut self, players: [&str; 2], pace: Pace, pairs: u64) -> Result<(Value, String)> {
        self.compare(players, self.limit(pace)?, if self.is_quick { 2 } else { pairs })
    }

    /// Each labelled player against one opponent.
    fn gauntlet(
        &mut self,
        name: &str,
        opponent: &str,
        players: &[(impl ToString, impl AsRef<str>)],
        pace: Pace,
        pairs: u64,
    ) -> Result<Figure> {
        let mut figure = Figure::new(name, format!("Against {opponent}, at {}", self.in_words(pace)?), Figure::ELO);
        for (label, player) in players {
            figure.add_match(label.to_string(), &self.play([player.as_ref(), opponent], pace, pairs)?.0);
        }
        Ok(figure)
    }

    fn tune_the_constants(&mut self) -> Result<()> {
        self.tune("quick", "tuned-march").map(drop)
    }
}

fn paper(runner: &mut Runner<'_>, _: &[PathBuf]) -> Result<Vec<Figure>> {
    let mut players = vec![("The top mark alone".to_owned(), "march".to_owned())];
    for (place, preset, widths) in
        [("Root", "mab-cmgs", [2, 5, 10, 20, 30]), ("Every ply", "mab-cmgs-every-ply", [4, 8, 16, 24, 32])]
    {
        players.extend(widths.map(|keep| (format!("{place}, top {keep}"), format!("{preset},select.keep={keep}"))));
        players.push((format!("{place}, adaptive"), format!("{preset},select.method=adaptive")));
    }
    Ok(vec![runner.gauntlet("paper", "plain", &players, TIME, 25)?])
}

fn learning(runner: &mut Runner<'_>, _: &[PathBuf]) -> Result<Vec<Figure>> {
    runner.tune_the_constants()?;
    let rules = [("published", "mab-cmgs"), ("tuned", TUNED), ("learned", "mab-cmgs,marks.rule=learned")];
    let selections = [
        ("Root, top 5", ""),
        ("Every ply, top 8", ",select.scope=every-ply,select.keep=8"),
        (
            "By probability",
            ",select.scope=every-ply,select.method=probability,select.order=true,select.reduce=true,select.threats.on=false",
        ),
    ];
    let each_rule = |(selection, overrides): (&str, &str)| {
        rules.map(|(rule, base)| (format!("{selection}: {rule}"), format!("{base}{overrides}")))
    };
    Ok(vec![runner.gauntlet("learning", "plain", selections.map(each_rule).as_flattened(), NODES, 50)?])
}

fn credit(runner: &mut Runner<'_>, _: &[PathBuf]) -> Result<Vec<Figure>> {
    let sides = [
        ["agent-pruned", "full-width"],
        ["default", "conventional"],
        ["conventional", "full-width"],
        ["default", "agent-pruned"],
    ];
    let diagonals = [["default", "full-width"], ["conventional", "agent-pruned"]];
    let mut figures = Vec::new();
    for (name, pace, pairs) in [("equal-time", TIME, 50), ("equal-nodes", NODES, 50), ("five-times", FIVE_TIMES, 25)] {
        let mut figure = Figure::new(name, format!("The four presets, at {}", runner.in_words(pace)?), Figure::ELO);
        for players in sides.iter().chain(diagonals.iter().filter(|_| pace != FIVE_TIMES)) {
            figure.add_match(players.join(" against "), &runner.play(*players, pace, pairs)?.0);
        }
        figures.push(figure);
    }
    let parts = [
        ("The marks, not reading threats", ""),
        ("Control: captures-first", ",marks.rule=captures-first"),
        ("Control: shuffled", ",marks.rule=shuffled"),
        ("Only ordering", ",select.reduce=false,select.prune=false"),
        ("Only reducing", ",select.order=false,select.prune=false"),
        ("Only pruning", ",select.order=false,select.reduce=false"),
    ];
    for [with_marks, without] in &sides[..2] {
        let players =
            parts.map(|(label, overrides)| (label, format!("{with_marks},select.threats.on=false{overrides}")));
        let mut players = [&[("The marks, in full", with_marks.to_string())], &players[..]].concat();
        // Only `conventional` has margins of its own.
        players.extend(
            (*with_marks == "default").then(|| ("No marks, same margins", "default,select.scope=none".to_owned())),
        );
        figures.push(runner.gauntlet(&format!("parts-of-{with_marks}"), without, &players, TIME, 50)?);
    }
    Ok(figures)
}

fn objectives(runner: &mut Runner<'_>, _: &[PathBuf]) -> Result<Vec<Figure>> {
    let for_every_role = |key: &str, value: i32| {
        Role::ALL
            .into_iter()
            .fold("agent-pruned".to_owned(), |spec, role| format!("{spec},marks.{}.{key}={value}", role_name(role)))
    };
    let lacking = ["survive", "capture", "attack", "protect", "control"]
        .map(|objective| (format!("Without {objective}"), for_every_role(objective, 0)));
    let sighted = [0, 1, 2, 3, 4, 5, 6].map(|radius| (format!("Radius {radius}"), for_every_role("radius", radius)));
    Ok(vec![
        runner.gauntlet("objectives", "agent-pruned", &lacking, FEW_NODES, 100)?,
        runner.gauntlet("radius", "agent-pruned", &sighted, FEW_NODES, 75)?,
    ])
}

fn actors(runner: &mut Runner<'_>, _: &[PathBuf]) -> Result<Vec<Figure>> {
    let speeds = runner.bench_dispatch()?;
    let number = |mode: usize, key: &str| speeds["results"][mode][key].as_f64().unwrap_or_default();
    let mut figure = Figure::new("dispatch-speed", "Speed in each dispatch mode", "% of root's nodes a second");
    for (mode, name) in ["root", "upper", "all"].into_iter().enumerate() {
        let detail = format!(
            "{:.0} rounds below the root in 100 ms; {:.1}% of the time in actors",
            number(mode, "consultations") / number(mode, "searches"),
            100.0 * number(mode, "actors_ms") / number(mode, "time_ms")
        );
        figure.add(name, 100.0 * number(mode, "nps") / number(0, "nps"), 0.0, detail);
    }
    let modes = [("upper", "default"), ("all", "default,agents.dispatch=all")];
    Ok(vec![figure, runner.gauntlet("dispatch-elo", "default,agents.dispatch=root", &modes, TIME, 50)?])
}

/// Roughly from weakest to strongest. Each meets the next two, since a sweep measures nothing.
const LADDER: [&str; 21] = [
    "random",
    "march",
    "mab-cmgs",
    "level-1",
    "shannon-a",
    "mab-cmgs-every-ply",
    "material",
    "shannon-b",
    "turochamp",
    "level-3",
    "level-5",
    "level-7",
    "level-9",
    "uci:glaurung,OwnBook=false,Threads=1,Hash=16,Ponder=false,name=glaurung",
    "uci:toga2,OwnBook=false,Hash=16,name=toga2",
    "full-width",
    "uci:ethereal-chess,Hash=16,name=ethereal",
    "agent-pruned",
    "conventional",
    "default",
    "uci:stockfish,Hash=16,name=stockfish",
];

fn ratings(runner: &mut Runner<'_>, _: &[PathBuf]) -> Result<Vec<Figure>> {
    let is_at_hand = |spec: &&str| {
        let program = spec.strip_prefix("uci:").and_then(|rest| rest.split(',').next());
        let missing = program.filter(|program| external::locate(program).is_none());
        missing
            .inspect(|program| tracing::warn!("{program} is not installed, and is left out of the rating list"))
            .is_none()
    };
    let (players, missing): (Vec<&str>, Vec<&str>) = LADDER.into_iter().partition(is_at_hand);
    let (mut folders, mut notes) = (Vec::new(), Vec::new());
    for (index, weaker) in players.iter().enumerate() {
        for stronger in players.iter().skip(index + 1).take(if runner.is_quick { 1 } else { 2 }) {
            let (report, folder) = runner.play([stronger, weaker], MOVE_TIME, 20)?;
            folders.push(folder);
            notes.extend(Figure::forfeits(&report));
        }
    }
    let mut report = runner.report(&folders)?;
    let mut rated: Vec<Value> = serde_json::from_value(report["players"].take()).map_err(Error::failed)?;
    let rating = |player: &Value| player["rating"].as_f64().unwrap_or_default();
    rated.sort_by(|a, b| rating(b).total_cmp(&rating(a)));
    let zero = rated.iter().find(|player| player["name"] == "random").map_or(0.0, rating);
    let mut figure = Figure::new(
        "ratings",
        format!("Ratings with random at 0, at {}", runner.in_words(MOVE_TIME)?),
        "Elo, with its 95% interval against its own opponents",
    );
    figure.notes = notes;
    figure.notes.extend(missing.iter().map(|spec| format!("`{spec}` is not installed.")));
    figure.notes.push(
        "Each player met only its neighbours, so errors add up along the list, and a gap between two that never shared a point is a guess."
            .to_owned(),
    );
    for player in &rated {
        let error = player["rating_error"].as_f64().unwrap_or_default();
        figure.add(
            player["name"].as_str().unwrap_or_default(),
            rating(player) - zero,
            error,
            format!("{} of {} games", player["points"], player["games"]),
        );
    }
    Ok(vec![figure])
}

fn people(runner: &mut Runner<'_>, files: &[PathBuf]) -> Result<Vec<Figure>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    runner.tune_the_constants()?;
    let rules = [
        ("chance", "default,marks.rule=shuffled"),
        ("captures first", "default,marks.rule=captures-first"),
        ("MARCH", "mab-cmgs"),
        ("MARCH, tuned", TUNED),
        ("learned", "default,marks.rule=learned"),
        ("network", "default"),
    ];
    let players = rules.map(|(_, spec)| format!("{spec},select.scope=none,search.hash=1"));
    let positions = if runner.is_quick { 300 } else { HUMAN_POSITIONS };
    let mut figure =
        Figure::new("people", "The move played is among the top 3 marks", "% of positions, with its 95% interval");
    figure.notes.push("The intervals take the positions as independent, which those of one game are not.".to_owned());
    for file in files {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let found = runner.suite(file, &players.each_ref().map(String::as_str), positions)?;
        for (index, (rule, _)) in rules.iter().enumerate() {
            let result = &found["results"][index];
            let [first, three, ten] =
                ["1", "3", "10"].map(|places| 100.0 * result["top"][places].as_f64().unwrap_or_default());
            let error = stats::Z * (three * (100.0 - three) / result["positions"].as_f64().unwrap_or(1.0)).sqrt();
            figure.add(
                format!("{name}: {rule}"),
                three,
                error,
                format!("{} positions; top 1: {first:.1}%, top 10: {ten:.1}%", result["positions"]),
            );
        }
    }
    Ok(vec![figure])
}
