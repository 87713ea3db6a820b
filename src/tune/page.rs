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
    let paths = outcome.paths.iter().map(|path| {
        let mut chart = Chart::new(
            &path.key,
            outcome.unit,
            if outcome.changes.is_empty() { "root mean square" } else { "value" },
            Shape::Line,
        );
        chart.series.push((String::new(), path.points.iter().map(|&(x, y)| Point::at(x, y)).collect()));
        chart.render()
    });
    let body = html! {
        div.kicker { "Marchant tuning report: " (outcome.method) }
        h1 { (outcome.summary) }
        @for sentence in &outcome.evidence { p { (sentence) } }
        @if !outcome.charts.is_empty() {
            h2 { "Progress" }
            (html::figures(outcome.charts.iter().map(Chart::render)))
        }
        @if !outcome.sweep.is_empty() {
            p { "The best point of a sweep looks better than it is, because it was picked for its result. The closing match is the fair measure." }
            (table(["point", "Elo"], outcome.sweep.iter().map(|point| vec![point.name.clone(), point.estimate.in_words()])))
        }
        @if !outcome.changes.is_empty() {
            h2 { "Before and after" }
            (table(["parameter", "before", "after"], changes))
        } @else if outcome.networks.is_empty() {
            h2 { "Before and after" }
            (table(["table of weights", "root mean square at the start", "at the end"], sizes))
        }
        @if !outcome.paths.is_empty() && outcome.networks.is_empty() {
            h2 { "Each parameter's path" }
            div.small { (html::figures(paths)) }
        }
    };
    html::document(&outcome.summary, &body)
}
