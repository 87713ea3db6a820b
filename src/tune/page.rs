//! A tuning run's `report.html`.

use maud::html;

use super::Outcome;
use crate::render::html::{self, table};
use crate::render::plot::{Chart, Point, Shape};

pub(super) fn render(outcome: &Outcome) -> String {
    let changes = outcome.changes.iter().map(|change| change.cells());
    let sizes = outcome.paths.iter().map(|path| {
        let size = |point: Option<&(f64, f64)>| point.map(|(_, size)| format!("{size:.3}")).unwrap_or_default();
        vec![path.key.clone(), size(path.points.first()), size(path.points.last())]
    });
    let paths = outcome.paths.iter().filter(|path| path.labels.is_empty()).map(|path| {
        let mut chart = Chart::new(
            &path.key,
            outcome.unit,
            if outcome.changes.is_empty() { "root mean square" } else { "value" },
            Shape::Line,
        );
        chart.series.push((String::new(), path.points.iter().map(|&(x, y)| Point::at(x, y)).collect()));
        chart
    });
    let paths: Vec<Chart> = paths.filter(|chart| !chart.is_empty()).collect();
    let body = html! {
        div.kicker { "Marchant tuning report: " (outcome.method) }
        h1 { (outcome.summary) }
        @for sentence in &outcome.evidence { p { (sentence) } }
        @for warning in &outcome.warnings { p.warning { (warning) } }
        @if !outcome.charts.iter().all(Chart::is_empty) {
            h2 { "Progress" }
            (html::charts(&outcome.charts))
        }
        @if !outcome.sweep.is_empty() {
            p { "The best point of a sweep looks better than it is, because it was picked for its result. The closing match is the fair measure." }
            (table(["point", "games", "Elo"], outcome.sweep.iter().map(|point| point.cells())))
        }
        @if !outcome.changes.is_empty() {
            h2 { "Before and after" }
            (table(["parameter", "before", "after"], changes))
        } @else if outcome.networks.is_empty() {
            h2 { "Before and after" }
            (table(["table of weights", "root mean square at the start", "at the end"], sizes))
        }
        @if !paths.is_empty() && outcome.networks.is_empty() {
            h2 { "Each parameter's path" }
            div.small { (html::charts(&paths)) }
        }
    };
    html::document(&outcome.summary, &body)
}
