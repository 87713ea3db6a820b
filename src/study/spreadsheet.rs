//! A study's results as CSV.

use serde_json::Value;

use super::Results;
use super::results::{Answer, CellResult};
use crate::lab::report::{ending_columns, measure_columns};
use crate::render::sheet::{self, Sheet};

fn cells(results: &Results) -> impl Iterator<Item = (&Answer, &CellResult)> {
    results.questions.iter().flat_map(|answer| answer.results.iter().map(move |cell| (answer, cell)))
}

/// A cell's figures, or with no cell only their names.
fn figures(cell: Option<&CellResult>) -> Vec<(String, String)> {
    let (result, searched) = (cell.and_then(|cell| cell.result.as_ref()), cell.and_then(|cell| cell.searched.as_ref()));
    let (estimate, agreement) = (result.map(|own| own.estimate).unwrap_or_default(), searched.map(|own| own.agreement));
    let count = |count: Option<u64>| count.map(|count| count.to_string()).unwrap_or_default();
    let text = |text: Option<&String>| text.map(|text| sheet::text(text)).unwrap_or_default();
    let named = [
        ("limit", cell.map(|cell| cell.limit.to_string()).unwrap_or_default()),
        ("first", text(cell.map(|cell| &cell.names[0]))),
        ("second", text(cell.map(|cell| &cell.names[1]))),
        ("games", count(result.map(|own| own.games))),
        ("wins", count(result.map(|own| own.wins))),
        ("draws", count(result.map(|own| own.draws))),
        ("losses", count(result.map(|own| own.losses))),
        ("elo", sheet::number(estimate.elo)),
        ("elo_error", sheet::number(estimate.elo_error)),
        ("elo_low", sheet::number(estimate.elo_low)),
        ("elo_high", sheet::number(estimate.elo_high)),
        ("p_value", sheet::number(result.map(|own| own.conclusion.p_value))),
        ("verdict", text(cell.map(|cell| &cell.verdict))),
        ("positions", count(searched.map(|own| own.positions))),
        ("agreement", sheet::number(agreement.map(|own| own.value))),
        ("agreement_low", sheet::number(agreement.and_then(|own| own.low))),
        ("agreement_high", sheet::number(agreement.and_then(|own| own.high))),
    ];
    let measures = measure_columns([0, 1].map(|player| cell.map(|cell| &cell.measures[player])));
    named
        .map(|(name, figure)| (name.to_owned(), figure))
        .into_iter()
        .chain(measures)
        .chain(ending_columns(result))
        .collect()
}

/// A row for each cell, and a column for each factor of any question.
pub(super) fn results(results: &Results) -> String {
    let mut factors: Vec<&str> = Vec::new();
    for name in cells(results).flat_map(|(_, cell)| cell.values.keys()) {
        if name != "limit" && !factors.contains(&name.as_str()) {
            factors.push(name);
        }
    }
    // A factor such as `depth` keeps its name.
    let heading =
        |(name, _): (String, _)| if factors.contains(&name.as_str()) { format!("measured_{name}") } else { name };
    let headings: Vec<String> = figures(None).into_iter().map(heading).collect();
    let mut sheet = Sheet::new(
        &[&["question", "title", "part"], &factors[..], &headings.iter().map(String::as_str).collect::<Vec<_>>()]
            .concat(),
    );
    for (answer, cell) in cells(results) {
        let level = |name: &&str| match cell.values.get(*name) {
            Some(Value::String(text)) => sheet::text(text),
            other => other.map(Value::to_string).unwrap_or_default(),
        };
        let place = [answer.number.to_string(), sheet::text(&answer.title), cell.part.clone()];
        sheet.row(
            place
                .into_iter()
                .chain(factors.iter().map(level))
                .chain(figures(Some(cell)).into_iter().map(|(_, figure)| figure)),
        );
    }
    sheet.finish()
}

/// A row for each depth of each player of each cell that searched positions, if any did.
pub(super) fn depths(results: &Results) -> Option<String> {
    let figures = ["depth", "nodes", "nodes_low", "nodes_high", "time_ms", "time_ms_low", "time_ms_high"];
    let mut sheet = Sheet::new(&[&["question", "part", "cell", "player"], &figures[..]].concat());
    for (answer, cell) in cells(results) {
        for player in cell.searched.iter().flat_map(|found| &found.players) {
            for own in &player.depths {
                let place = [
                    answer.number.to_string(),
                    cell.part.clone(),
                    sheet::text(&cell.label),
                    sheet::text(&player.name),
                    own.depth.to_string(),
                ];
                let figures = [own.nodes, own.time_ms].into_iter().flat_map(|own| [Some(own.value), own.low, own.high]);
                sheet.row(place.into_iter().chain(figures.map(sheet::number)));
            }
        }
    }
    cells(results).any(|(_, cell)| cell.searched.is_some()).then(|| sheet.finish())
}
