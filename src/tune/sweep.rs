//! A sweep: every point of a grid plays the same opponent from the same openings.

use super::outcome::SweepPoint;
use super::{Folder, Recipe, TuneContext, Tuned};
use crate::config::Entrant;
use crate::error::Result;
use crate::lab::compare::Series;
use crate::params::Value;
use crate::render::plot::{Chart, Point, Shape};

type Settings = Vec<(String, Value)>;

fn name(settings: &[(String, Value)]) -> String {
    settings.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(",")
}

/// Every combination. The first axis changes fastest.
fn grid(axes: &[(String, Vec<Value>)]) -> Vec<Settings> {
    axes.iter().fold(vec![Vec::new()], |points, (key, values)| {
        values
            .iter()
            .flat_map(|value| points.iter().map(move |point| [&point[..], &[(key.clone(), value.clone())]].concat()))
            .collect()
    })
}

pub(super) fn run(recipe: &Recipe, folder: &Folder, context: &mut TuneContext<'_>) -> Result<Tuned> {
    let mut grid = grid(&recipe.selection.axes);
    let mut entrants = vec![recipe.opponent.clone()];
    for settings in &grid {
        let mut player = recipe.base.with(settings)?;
        player.name = name(settings);
        entrants.push(Entrant::Own(player));
    }
    let games = &recipe.games;
    let series = Series {
        gauntlet: true,
        entrants,
        limit: games.limit,
        pairs: games.pairs,
        openings: games.openings.as_deref(),
        seed: recipe.seed,
    };
    let results =
        series.play(&folder.file("sweep"), "pairs of the sweep", context.jobs, context.cancel, context.meter)?.results;

    let points: Vec<SweepPoint> = results
        .iter()
        .zip(&grid)
        .map(|(result, settings)| SweepPoint {
            name: result.second.clone(),
            settings: settings.iter().cloned().collect(),
            estimate: result.estimate.reversed(),
        })
        .collect();
    let best = (0..results.len()).min_by(|&a, &b| results[a].points().total_cmp(&results[b].points())).unwrap_or(0);
    let charts = vec![chart(recipe, &grid, &points)];
    Ok(Tuned { settings: grid.swap_remove(best), unit: "step", charts, points, ..Tuned::default() })
}

/// The first parameter runs along the bottom, and each combination of the others has a line.
fn chart(recipe: &Recipe, grid: &[Settings], points: &[SweepPoint]) -> Chart {
    let (key, values) = &recipe.selection.axes[0];
    let mut chart =
        Chart::new(&format!("Elo against {}", recipe.opponent.name()), key, "Elo, with its 95% interval", Shape::Dots);
    if values.iter().any(|value| value.as_number().is_none()) {
        chart.categories = values.iter().map(Value::to_string).collect();
    }
    for (settings, points) in grid.chunks(values.len()).zip(points.chunks(values.len())) {
        let dots = (0..).zip(values).zip(points).filter_map(|((index, value), SweepPoint { estimate, .. })| {
            // A sweep of the games has only a bound, which is drawn as a bare dot.
            let y = estimate.elo.or(estimate.elo_low).or(estimate.elo_high)?;
            Some(Point {
                x: value.as_number().unwrap_or(f64::from(index)),
                y,
                range: Some((estimate.elo_low.unwrap_or(y), estimate.elo_high.unwrap_or(y))),
            })
        });
        chart.series.push((name(&settings[0][1..]), dots.collect()));
    }
    chart
}
