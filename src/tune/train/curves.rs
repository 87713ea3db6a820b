//! The learning curves, for the report.

use super::checkpoint::Milestone;
use super::student::Totals;
use crate::render::plot::{Chart, Point, Shape};
use crate::tune::outcome::Path;

type Measure = fn(Totals) -> Option<f64>;

/// Each with whether it is of the marks, its name in a path, and its name on an axis.
const MEASURES: [(usize, &str, &str, Measure); 3] = [
    (0, "loss", "mean loss", |totals| Some(totals.of_scores()?.loss)),
    (1, "loss", "mean loss", |totals| Some(totals.of_moves()?.loss)),
    (1, "top_3", "best move in the top 3, %", |totals| Some(100.0 * totals.of_moves()?.top_3?)),
];

/// A measure against the samples so far, on the training data and on the held-out games, if it was taken.
fn curves(history: &[Milestone], measure: Measure) -> impl Iterator<Item = (&'static str, Vec<(f64, f64)>)> {
    let curve = |totals: fn(&Milestone) -> Totals| {
        history.iter().filter_map(|own| Some((own.samples as f64, measure(totals(own))?))).collect::<Vec<_>>()
    };
    [("training", curve(|own| own.training)), ("held_out", curve(|own| own.held_out))]
        .into_iter()
        .filter(|(_, points)| !points.is_empty())
}

/// `titles` are for the scores and for the marks.
pub(super) fn charts(titles: [&str; 2], history: &[Milestone]) -> Vec<Chart> {
    let chart = |(head, _, axis, measure): (usize, &str, &str, Measure)| {
        let mut chart = Chart::new(titles[head], "millions of samples", axis, Shape::Line);
        for (data, points) in curves(history, measure) {
            chart
                .series
                .push((data.replace('_', " "), points.into_iter().map(|(x, y)| Point::at(x / 1e6, y)).collect()));
        }
        chart
    };
    MEASURES.into_iter().map(chart).filter(|chart| !chart.series.is_empty()).collect()
}

/// The same figures as paths.
pub(super) fn paths(keys: [&str; 2], history: &[Milestone]) -> Vec<Path> {
    let of_measure = |(head, name, _, measure): (usize, &'static str, &str, Measure)| {
        curves(history, measure).map(move |(data, points)| Path::new(format!("{}.{data}_{name}", keys[head]), points))
    };
    MEASURES.into_iter().flat_map(of_measure).collect()
}

/// Each of the student's own gauges, by epoch.
pub(super) fn gauges(history: &[Milestone]) -> Vec<Path> {
    let path = |(index, (key, _)): (usize, &(String, f64))| {
        Path::new(key.clone(), history.iter().map(|own| (own.epochs, own.gauges[index].1)).collect())
    };
    history.iter().take(1).flat_map(|first| first.gauges.iter().enumerate()).map(path).collect()
}
