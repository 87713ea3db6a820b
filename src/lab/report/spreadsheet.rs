//! A report's figures as CSV.

use super::{MatchResult, Summary};
use crate::arena::pair::GameEnd;
use crate::arena::profile::Quantity;
use crate::lab::measures::Measures;
use crate::render::sheet::{Sheet, number, text};

/// What is measured of two players: the first's, and then the opponent's, each with its interval.
pub(crate) fn measure_columns(players: [Option<&Measures>; 2]) -> Vec<(String, String)> {
    let mut columns = Vec::new();
    for (prefix, measures) in ["", "opponent_"].into_iter().zip(players) {
        for quantity in Quantity::OF_A_PLAYER {
            let own = measures.and_then(|measures| measures.get(&quantity));
            let figures = [
                ("", own.map(|own| own.value)),
                ("_low", own.and_then(|own| own.low)),
                ("_high", own.and_then(|own| own.high)),
            ];
            columns.extend(figures.map(|(suffix, figure)| (format!("{prefix}{quantity}{suffix}"), number(figure))));
        }
    }
    columns
}

/// How many of a match's games were repeats, and how they ended.
pub(crate) fn ending_columns(result: Option<&MatchResult>) -> Vec<(String, String)> {
    let known = result.filter(|result| !result.endings.is_empty());
    let count = |end: GameEnd| (end.to_string(), known.map(|own| own.endings.get(&end).copied().unwrap_or(0)));
    let counts = [("repeated_games".to_owned(), result.map(|own| own.repeated_games))]
        .into_iter()
        .chain(GameEnd::ALL.map(count));
    counts.map(|(name, count)| (name, count.map(|count| count.to_string()).unwrap_or_default())).collect()
}

pub(super) fn results(summary: &Summary) -> String {
    // A player's measures are of all its matches, so they belong to a row only if there is one.
    let of = |name: &str| {
        summary.players.iter().find(|own| own.name == name && summary.results.len() == 1).map(|own| &own.intervals)
    };
    let more = |result: Option<&MatchResult>| {
        let players = result.map_or([None; 2], |result| [of(&result.first), of(&result.second)]);
        [measure_columns(players), ending_columns(result)].concat()
    };
    let headings =
        ["first", "second", "games", "wins", "draws", "losses", "elo", "elo_error", "nelo", "los", "verdict"];
    let mut sheet =
        Sheet::new(&headings.into_iter().chain(more(None).iter().map(|(name, _)| name.as_str())).collect::<Vec<_>>());
    for result in &summary.results {
        let counts = [result.games, result.wins, result.draws, result.losses].map(|count| count.to_string());
        let figures =
            [result.estimate.elo, result.estimate.elo_error, result.estimate.nelo, result.estimate.los].map(number);
        let rest = [text(&result.verdict())].into_iter().chain(more(Some(result)).into_iter().map(|(_, cell)| cell));
        sheet.row([text(&result.first), text(&result.second)].into_iter().chain(counts).chain(figures).chain(rest));
    }
    sheet.finish()
}

pub(super) fn elo(summary: &Summary) -> String {
    let mut sheet = Sheet::new(&["first", "second", "games", "elo", "elo_low", "elo_high"]);
    for result in &summary.results {
        for (games, estimate) in &result.history {
            sheet.row([
                text(&result.first),
                text(&result.second),
                games.to_string(),
                number(estimate.elo),
                number(estimate.elo_low),
                number(estimate.elo_high),
            ]);
        }
    }
    sheet.finish()
}

pub(super) fn pairs(summary: &Summary) -> String {
    let mut sheet = Sheet::new(&["first", "second", "points", "pairs"]);
    for result in &summary.results {
        for (halves, count) in (0..).zip(result.pentanomial.into_iter().flatten()) {
            sheet.row([
                text(&result.first),
                text(&result.second),
                (f64::from(halves) / 2.0).to_string(),
                count.to_string(),
            ]);
        }
    }
    sheet.finish()
}

pub(super) fn depth(summary: &Summary) -> String {
    let mut sheet = Sheet::new(&["player", "depth", "moves"]);
    for player in &summary.players {
        for (depth, moves) in player.depths.iter().enumerate() {
            sheet.row([text(&player.name), depth.to_string(), moves.to_string()]);
        }
    }
    sheet.finish()
}
