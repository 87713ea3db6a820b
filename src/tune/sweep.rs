//! A sweep: the points of a grid play one opponent from the same openings, and the worse half drop out after each round.

use super::outcome::{Path, SweepPoint};
use super::{Folder, Recipe, TuneContext, Tuned};
use crate::config::Entrant;
use crate::error::Result;
use crate::lab::compare::{Manifest, Match, Runs, Series};
use crate::lab::report::MatchResult;
use crate::lab::stats::Estimate;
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

/// Successive halving. For each round: how many points play in it, and the pairs that each has by its end. Every round
/// gets an equal share of the games.
fn rounds(points: usize, pairs: u64) -> Vec<(usize, u64)> {
    let (count, mut total) = (points.next_power_of_two().ilog2().max(1), 0);
    let round = |round: u32| {
        let left = points.div_ceil(1 << round);
        total += (points as u64 * pairs / (u64::from(count) * left as u64)).max(1);
        (left, total.min(Manifest::MOST_PAIRS))
    };
    (0..count).map(round).collect()
}

/// The half points that the opponent gave away to each point, in its first `pairs` pairs.
fn scores(run: &Match, pairs: u64) -> Result<Vec<u64>> {
    let (mut runs, mut scores) = (Runs::new(run.folder.clone())?, vec![0; run.folder.manifest.setup.matches().len()]);
    runs.cut_to(pairs);
    let matches = scores.len();
    runs.replay(|pair| {
        scores[pair.index as usize % matches] += 4 - pair.points() as u64;
        Ok(())
    })?;
    Ok(scores)
}

/// The point that leads after some round.
struct Leader {
    /// In all, by then.
    pairs: u64,
    /// Among those that play.
    index: usize,
    beats_the_opponent: bool,
}

fn race(
    series: Series<'_>,
    rounds: &[(usize, u64)],
    folder: &Folder,
    context: &mut TuneContext<'_>,
) -> Result<(Vec<Leader>, Vec<MatchResult>)> {
    let (mut quotas, mut leaders) = (series.quotas.clone(), Vec::new());
    let mut field: Vec<usize> = (0..series.entrants.len() - 1).collect();
    let mut run = series.open(&folder.file("sweep"), context.cancel)?;
    for (round, &(size, pairs)) in (1..).zip(rounds) {
        field.truncate(size);
        quotas.iter_mut().enumerate().filter(|(index, _)| field.contains(index)).for_each(|(_, quota)| *quota = pairs);
        run.allot(quotas.clone())?;
        let unit = format!("pairs of the sweep, to round {round} of {}", rounds.len());
        run.play_metered(&unit, context.jobs, context.cancel, context.meter)?;
        let scores = scores(&run, pairs)?;
        field.sort_by_key(|&index| std::cmp::Reverse(scores[index]));
        let played = run.folder.manifest.schedule().count() as u64;
        leaders.push(Leader { pairs: played, index: field[0], beats_the_opponent: scores[field[0]] > 2 * pairs });
    }
    Ok((leaders, run.conclude()?.results))
}

pub(super) fn run(recipe: &Recipe, folder: &Folder, context: &mut TuneContext<'_>) -> Result<Tuned> {
    let (grid, games) = (grid(&recipe.selection.axes), &recipe.games);
    let (mut entrants, mut playing, mut as_opponent) = (vec![recipe.opponent.clone()], Vec::new(), None);
    for (index, settings) in grid.iter().enumerate() {
        let mut player = recipe.base.with(settings)?;
        player.name = name(settings);
        if matches!(&recipe.opponent, Entrant::Own(opponent) if opponent.params() == player.params()) {
            as_opponent = as_opponent.or(Some(index));
        } else {
            entrants.push(Entrant::Own(player));
            playing.push(index);
        }
    }
    let (leaders, results) = if playing.is_empty() {
        Default::default()
    } else {
        let rounds = rounds(playing.len(), games.pairs);
        let (pairs, quotas) = (rounds[rounds.len() - 1].1, vec![rounds[0].1; playing.len()]);
        let (limit, openings, seed) = (games.limit, games.openings.as_deref(), recipe.seed);
        race(Series { entrants, limit, pairs, quotas, sprt: None, openings, seed }, &rounds, folder, context)?
    };

    let point = |(index, settings): (usize, &Settings)| {
        let result = playing.iter().position(|&own| own == index).map(|place| &results[place]);
        let level = Estimate { elo: Some(0.0), ..Estimate::default() };
        SweepPoint {
            name: result.map_or_else(|| name(settings), |result| result.second.clone()),
            settings: settings.iter().cloned().collect(),
            games: result.map_or(0, |result| result.games),
            estimate: result.map_or(level, |result| result.estimate.reversed()),
        }
    };
    let points: Vec<SweepPoint> = grid.iter().enumerate().map(point).collect();
    let best =
        |leader: &Leader| &grid[as_opponent.filter(|_| !leader.beats_the_opponent).unwrap_or(playing[leader.index])];
    let history: Vec<(u64, &Settings)> = leaders.iter().map(|leader| (leader.pairs, best(leader))).collect();
    Ok(Tuned {
        settings: history.last().map_or(&grid[0], |(_, settings)| settings).clone(),
        unit: "pairs",
        paths: (0..recipe.selection.axes.len()).map(|axis| path(recipe, axis, &history)).collect(),
        charts: vec![chart(recipe, &grid, &points)],
        points,
        ..Tuned::default()
    })
}

/// One parameter's value in the base, and then in the leader of each round.
fn path(recipe: &Recipe, axis: usize, history: &[(u64, &Settings)]) -> Path {
    let mut path = Path::new(recipe.selection.axes[axis].0.clone(), Vec::new());
    let start = recipe.base.value_of(&path.key).map(|value| (0, value));
    for (pairs, value) in
        start.into_iter().chain(history.iter().map(|(pairs, leader)| (*pairs, leader[axis].1.clone())))
    {
        let height = value.as_number().unwrap_or_else(|| {
            path.labels.push(value.to_string());
            (path.labels.len() - 1) as f64
        });
        path.points.push((pairs as f64, height));
    }
    path
}

/// The first parameter runs along the bottom, and each combination of the others has a line.
fn chart(recipe: &Recipe, grid: &[Settings], points: &[SweepPoint]) -> Chart {
    let (key, values) = &recipe.selection.axes[0];
    let opponent = if recipe.games.opponent.is_some() { recipe.opponent.name() } else { &recipe.base.name };
    let mut chart = Chart::new(&format!("Elo against {opponent}"), key, "Elo, with its 95% interval", Shape::Dots);
    if values.iter().any(|value| value.as_number().is_none()) {
        chart.categories = values.iter().map(Value::to_string).collect();
    }
    for (settings, points) in grid.chunks(values.len()).zip(points.chunks(values.len())) {
        let dots = (0..).zip(values).zip(points).filter_map(|((index, value), SweepPoint { estimate, .. })| {
            Point::estimated(
                value.as_number().unwrap_or(f64::from(index)),
                [estimate.elo, estimate.elo_low, estimate.elo_high],
            )
        });
        chart.series.push((name(&settings[0][1..]), dots.collect()));
    }
    chart
}

#[cfg(test)]
mod tests {
    #[test]
    fn halving_spends_the_same_games_in_all_and_most_on_the_last_two() {
        // 8 × 10, 4 × 20 and 2 × 40 are 80 pairs each.
        assert_eq!(super::rounds(8, 30), [(8, 10), (4, 30), (2, 70)]);
        assert_eq!([super::rounds(1, 30), super::rounds(2, 30)], [[(1, 30)], [(2, 30)]]);
    }
}
