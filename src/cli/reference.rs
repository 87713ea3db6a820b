//! The pages of the manual that are made from declarations.

use crate::config::Params;
use crate::error::Result;
use crate::marks::behaviours::facts::{SUBJECTS, Type};
use crate::marks::behaviours::{
    BehaviourParams, DEEPEST, LARGEST_TERM, LARGEST_VALUE, LONGEST, SignalParams, TrailParams,
};
use crate::params::{Entry, Field, Kind, Parameter};

pub(super) fn parameters() -> Result<String> {
    let mut params = Params::default();
    ["behaviours.NAME.", "signals.NAME.", "trails.NAME."].into_iter().try_for_each(|table| params.make_room(table))?;
    let mut tables: Vec<(String, String)> = Vec::new();
    for parameter in params.parameters() {
        let Parameter { declared, kind, .. } = &parameter;
        let (table, name) = declared.key.rsplit_once('.').unwrap_or_default();
        let values = match (kind, declared.range) {
            (Kind::Choice(words), _) => words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", "),
            (_, Some((min, max))) => format!("{min} to {max}"),
            _ => parameter.domain(),
        };
        let step = declared.step.map(|step| step.to_string()).unwrap_or_default();
        let row = format!("| `{name}` | `{}` | {values} | {step} | {} |\n", parameter.to_toml(), declared.doc);
        match tables.iter_mut().find(|(listed, _)| listed == table) {
            Some((_, rows)) => *rows += &row,
            None => tables.push((table.to_owned(), row)),
        }
    }
    let mut page = "# Parameters\n\n`marchant config reference` prints this page. The defaults are the `default` preset, and\n`marchant config show PLAYER` prints another's own values. A parameter with a step can be tuned, and the step is a\nchange large enough to show in play.\n".to_owned();
    // Tables that are alike, as the six roles' are, share one section.
    for alike in tables.chunk_by(|one, next| one.1 == next.1) {
        let names: Vec<String> = alike.iter().map(|(table, _)| format!("`[{table}]`")).collect();
        page += &format!(
            "\n## {}\n\n| Key | Default | Values | Step | Meaning |\n| --- | --- | --- | --- | --- |\n{}",
            names.join(", "),
            alike[0].1
        );
        if alike[0].0 == "marks.pawn" {
            page += "\nA table such as `[marks.pieces.white-knight-g1]` takes the same keys, for [one piece](behaviours.md#individuals).\n";
        }
    }
    Ok(page)
}

pub(super) fn facts() -> String {
    let mut page = String::from(
        "# Facts\n\n\
        `marchant config facts` prints this page. These are what the expressions of [behaviours](behaviours.md) can read, as in\n\
        `to.rank`, and what `Prospect::fact` gives to a rule in Rust. `SIGNAL` and `TRAIL` stand for the names of the player's own.\n\n\
        `from` is the piece's square and `to` is where it would land. Both are read in the position before the move, and through\n\
        the piece's radius: a square out of sight has no strength, attackers or trail. A signal or a trail is about no move, so it\n\
        cannot read `to` or `move`.\n\n\
        A truth is 1 or 0. A count can stand for a truth, and holds if it is not 0. A number must be compared with something.\n",
    );
    for alike in SUBJECTS.chunk_by(|one, next| one.1[0].name == next.1[0].name) {
        let subjects: Vec<String> = alike.iter().map(|(subject, _)| format!("`{subject}`")).collect();
        page += &format!("\n## {}\n\n| Fact | Type | Meaning |\n| --- | --- | --- |\n", subjects.join(", "));
        for fact in alike[0].1 {
            let kind = match fact.kind {
                Type::Truth => "truth",
                Type::Count => "count",
                Type::Number => "number",
            };
            page += &format!("| `{}` | {kind} | {} |\n", fact.name, fact.doc);
        }
    }
    let (behaviours, signals, trails) = (BehaviourParams::MOST, SignalParams::MOST, TrailParams::MOST);
    page + &format!(
        "\n## The language\n\n\
        An expression has numbers, `true`, `false`, facts, brackets, `min(a, b)`, `max(a, b)`, `abs(a)`, and these operators, from\n\
        the tightest to the loosest: `-` and `!`; `*` and `/`; `+` and `-`; `<`, `<=`, `==`, `!=`, `>=` and `>`; `&&`; `||`.\n\
        It has no loops and no state, and can reach nothing but these facts, so a stranger's file is safe to run.\n\n\
        Arithmetic is in thousandths, and rounds towards zero. Division by zero gives 0.\n\n\
        | Limit | Value |\n| --- | --- |\n\
        | A player | {behaviours} behaviours, {signals} signals and {trails} trails |\n\
        | An expression | {LONGEST} bytes, with brackets and signs {DEEPEST} deep |\n\
        | A value | It stops at ±{LARGEST_VALUE} |\n\
        | A term | It stops at ±{LARGEST_TERM} |\n"
    )
}
