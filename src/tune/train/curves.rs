//! The learning curves, for the report.

use super::checkpoint::Milestone;
use super::student::Totals;
use crate::render::plot::{Chart, Point, Shape};
use crate::tune::outcome::{Path, Tuned};

/// Adds a chart for each measure, and the same figures as paths. `keys` name what scores and what marks.
pub(super) fn add(tuned: &mut Tuned, [scores, moves]: [&str; 2], history: &[Milestone]) {
    type Measure = fn(Totals) -> Option<f64>;
    let measures: [(&str, &str, &str, Measure); 3] = [
        (scores, "loss", "mean loss", |totals| Some(totals.of_scores()?.loss)),
        (moves, "loss", "mean loss", |totals| Some(totals.of_moves()?.loss)),
        (moves, "top_3", "best move in the top 3, %", |totals| Some(100.0 * totals.of_moves()?.top_3?)),
    ];
    for (key, name, axis, measure) in measures {
        let mut chart = Chart::new(key, "millions of samples", axis, Shape::Line);
        for (data, is_held_out) in [("training", false), ("held_out", true)] {
            let point = |milestone: &Milestone| {
                let value = measure(if is_held_out { milestone.held_out } else { milestone.training })?;
                Some((milestone.samples as f64, value))
            };
            let points: Vec<(f64, f64)> = history.iter().filter_map(point).collect();
            if !points.is_empty() {
                chart
                    .series
                    .push((data.replace('_', " "), points.iter().map(|&(x, y)| Point::at(x / 1e6, y)).collect()));
                tuned.paths.push(Path::new(format!("{key}.{data}_{name}"), points));
            }
        }
        tuned.charts.extend((!chart.series.is_empty()).then_some(chart));
    }
}
