//! Two players on the same positions: what each depth costs them, and how often they choose the same move.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::bench;
use super::measures::{Measures, Trials};
use super::stats::{Interval, Mean, Z};
use crate::arena::profile::{Quantity, SearchProfile};
use crate::arena::{Choice, Limit, Seat, probe};
use crate::chess::Game;
use crate::config::Entrant;
use crate::error::{Result, refuse};
use crate::formats::positions::{self, Entry};
use crate::io::{Cancel, pool};
use crate::render::plot::{Chart, Point, Shape};
use crate::search::Limits;

const MOST_POSITIONS: usize = 100_000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct OnPositions {
    pub(crate) positions: u64,
    /// The share of them in which both chose the same move.
    pub(crate) agreement: Interval,
    pub(crate) players: [Searches; 2],
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Searches {
    pub(crate) name: String,
    pub(crate) measures: Measures,
    /// Those that it finished in at least nine positions of ten.
    pub(crate) depths: Vec<ToDepth>,
}

/// Geometric means, since a few positions take most of the nodes.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ToDepth {
    pub(crate) depth: usize,
    pub(crate) nodes: Interval,
    pub(crate) time_ms: Interval,
}

/// Those of a file that have a move, where a game stands for its last. With no file they are the bench's.
pub(crate) fn positions(file: Option<&Path>) -> Result<Vec<Game>> {
    let Some(path) = file else { return bench::positions() };
    let mut entries = positions::read(path)?;
    let game = |entry: Result<Entry>| match entry? {
        Entry::Position(record) => Ok(Game::starting_at(record.position)),
        Entry::Game(_, game) => Ok(game),
    };
    let mut games: Vec<Game> = entries.by_ref().take(MOST_POSITIONS + 1).map(game).collect::<Result<_>>()?;
    entries.warn();
    let is_within_the_limit = games.len() <= MOST_POSITIONS;
    games.retain(|game| game.position().has_legal_move());
    if games.is_empty() || !is_within_the_limit {
        refuse!("{} must hold 1 to {MOST_POSITIONS} positions that have a legal move", path.display());
    }
    Ok(games)
}

#[derive(Default)]
struct Tally {
    trials: Trials,
    /// From depth 1: the logarithms of the nodes, and of the milliseconds.
    depths: Vec<[Mean; 2]>,
}

impl Tally {
    fn count(&mut self, game: &Game, choice: &Choice) {
        let mut profile = SearchProfile::default();
        profile.count(game.position(), choice);
        self.trials.add(&profile);
        for iteration in choice.iterations.iter().filter(|iteration| iteration.depth > 0) {
            self.depths.resize(self.depths.len().max(iteration.depth as usize), Default::default());
            // Over UCI a time is in whole milliseconds, and is often 0.
            let costs = [iteration.nodes.max(1) as f64, (1000.0 * iteration.time.as_secs_f64()).max(0.01)];
            self.depths[iteration.depth as usize - 1]
                .iter_mut()
                .zip(costs)
                .for_each(|(mean, cost)| mean.add(libm::log(cost), 1.0));
        }
    }

    /// A depth that only the easy positions reached would look too cheap.
    fn into_searches(self, name: &str, positions: u64) -> Searches {
        let common = (1..).zip(&self.depths).filter(|(_, [nodes, _])| 10 * nodes.trials() >= 9 * positions);
        let to_depth = |(depth, [nodes, time]): (usize, &[Mean; 2])| {
            Some(ToDepth { depth, nodes: nodes.interval(libm::exp)?, time_ms: time.interval(libm::exp)? })
        };
        Searches {
            name: name.to_owned(),
            measures: self.trials.measures(),
            depths: common.filter_map(to_depth).collect(),
        }
    }
}

impl OnPositions {
    /// Each search begins afresh. `on_position` hears how many are done.
    pub(crate) fn search(
        players: &[(Entrant, Limit); 2],
        games: &[Game],
        jobs: usize,
        cancel: &Cancel,
        mut on_position: impl FnMut(u64),
    ) -> Result<Self> {
        players.iter().try_for_each(|(entrant, limit)| probe::check_obeys(entrant, *limit, cancel))?;
        let limits =
            players.each_ref().map(|(_, limit)| limit.share_of_a_move().map_or(limit.limits(), Limits::movetime));
        let spawn = |cancel: &Cancel| Ok([Seat::new(&players[0].0, cancel)?, Seat::new(&players[1].0, cancel)?]);
        let search = |[first, second]: &mut [Seat; 2], index: usize| {
            Ok((&games[index], [first.analyse(&games[index], &limits[0])?, second.analyse(&games[index], &limits[1])?]))
        };
        let ([mut first, mut second], mut positions, mut agreed) = (<[Tally; 2]>::default(), 0, 0);
        pool::run_in_order(jobs, cancel, 0..games.len(), spawn, search, |(game, [one, other])| {
            first.count(game, &one);
            second.count(game, &other);
            (positions, agreed) = (positions + 1, agreed + u64::from(one.mv == other.mv));
            on_position(positions);
            pool::MORE
        })?;
        let players =
            [(first, 0), (second, 1)].map(|(tally, index)| tally.into_searches(players[index].0.name(), positions));
        Ok(Self { positions, agreement: share(agreed as f64, positions as f64), players })
    }

    pub(crate) fn in_words(&self) -> String {
        let [first, second] = &self.players;
        let agreement = format!(
            "In {} positions the two chose the same move in {:.0}%.",
            self.positions,
            100.0 * self.agreement.value
        );
        let common = first.depths.iter().zip(&second.depths).next_back();
        let cost = |(one, other): (&ToDepth, &ToDepth)| {
            format!(
                " Depth {} took {} {:.0} nodes, and {} {:.0}.",
                one.depth, first.name, one.nodes.value, second.name, other.nodes.value
            )
        };
        agreement + &common.map(cost).unwrap_or_default()
    }
}

/// With Wilson's interval.
fn share(part: f64, whole: f64) -> Interval {
    let middle = (part + Z * Z / 2.0) / (whole + Z * Z);
    let reach = Z * (part * (whole - part) / whole + Z * Z / 4.0).sqrt() / (whole + Z * Z);
    Interval { value: part / whole, low: Some((middle - reach).max(0.0)), high: Some((middle + reach).min(1.0)) }
}

/// Nodes or time against depth, with a curve for each of the players.
pub(crate) fn chart<'a>(quantity: Quantity, players: impl IntoIterator<Item = (String, &'a Searches)>) -> Chart {
    let unit = if quantity == Quantity::Time { "Milliseconds" } else { "Nodes" };
    let mut chart = Chart::new(&format!("{unit} to each depth"), "Depth in plies", unit, Shape::Dots);
    chart.is_logarithmic = true;
    for (name, searches) in players {
        let point = |own: &ToDepth| {
            let Interval { value, low, high } = if quantity == Quantity::Time { own.time_ms } else { own.nodes };
            Point::estimated(own.depth as f64, [Some(value), low, high])
        };
        chart.series.push((name, searches.depths.iter().filter_map(point).collect()));
    }
    chart
}
