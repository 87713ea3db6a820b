//! The plots of a report.

use super::{MatchResult, PlayerResult, Summary};
use crate::arena::profile::Quantity;
use crate::lab::depths;
use crate::render::plot::{Chart, Point, Shape};

pub(super) fn elo(result: Option<&MatchResult>) -> Chart {
    let title = result.map(|result| format!("Elo of {} against {}", result.first, result.second)).unwrap_or_default();
    let mut chart = Chart::new(&title, "games played", "Elo, with its 95% interval", Shape::Line);
    if let Some(result) = result {
        // The first few games give a band so wide that it would flatten the rest.
        let settled = result.history.iter().filter(|(games, _)| *games >= result.games / 10);
        let points = settled.filter_map(|(games, found)| {
            Some(Point { x: *games as f64, y: found.elo?, range: Some((found.elo_low?, found.elo_high?)) })
        });
        chart.series.push((String::new(), points.collect()));
    }
    chart
}

pub(super) fn outcomes(result: Option<&MatchResult>) -> Chart {
    let Some(result) = result else { return Chart::new("", "", "", Shape::Bars) };
    let (unit, counts, labels) = match result.pentanomial {
        Some(pairs) => ("pair", pairs.to_vec(), &["0", "½", "1", "1½", "2"][..]),
        None => ("game", vec![result.losses, result.draws, result.wins], &["0", "½", "1"][..]),
    };
    let mut chart = Chart::new(
        &format!("Points of {} in each {unit}", result.first),
        &format!("points in the {unit}"),
        &format!("{unit}s"),
        Shape::Bars,
    );
    chart.categories = labels.iter().map(|label| (*label).to_owned()).collect();
    chart
        .series
        .push((String::new(), (0..).zip(counts).map(|(x, count)| Point::at(f64::from(x), count as f64)).collect()));
    chart
}

pub(super) fn depth(summary: &Summary) -> Chart {
    let shape = if summary.players.len() > 3 { Shape::Line } else { Shape::Bars };
    let mut chart = Chart::new("Depth reached", "depth in plies", "% of moves", shape);
    for player in summary.leaders(7).into_iter().filter(|player| !player.depths.is_empty()) {
        let moves = player.depths.iter().sum::<u64>() as f64;
        let shares =
            (0..).zip(&player.depths).map(|(depth, &count)| Point::at(f64::from(depth), 100.0 * count as f64 / moves));
        chart.series.push((player.name.clone(), shares.filter(|point| point.y >= 0.3).collect()));
    }
    chart
}

pub(super) fn to_depth(summary: &Summary, quantity: Quantity) -> Chart {
    depths::chart(
        quantity,
        summary.positions.iter().flat_map(|found| &found.players).map(|own| (own.name.clone(), own)),
    )
}

pub(super) fn kept(summary: &Summary) -> Chart {
    let mut chart = Chart::new("Root moves that God kept", "the role that proposed them", "% kept", Shape::Bars);
    // A player that keeps every move has nothing to show.
    let prunes = |player: &&PlayerResult| player.profile.root_pruned_share > Some(0.0);
    for player in summary.leaders(7).into_iter().filter(prunes) {
        let roles = &player.profile.roles;
        let shares = (0..)
            .zip(roles)
            .map(|(x, (_, role))| Point::at(f64::from(x), 100.0 * role.kept as f64 / role.proposed.max(1) as f64));
        chart.series.push((player.name.clone(), shares.collect()));
        if !roles.is_empty() {
            chart.categories = roles.iter().map(|(name, _)| (*name).to_owned()).collect();
        }
    }
    chart
}
