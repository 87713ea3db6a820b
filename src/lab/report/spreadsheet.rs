//! A report's figures as CSV.

use super::Summary;
use crate::render::sheet::{Sheet, number, text};

pub(super) fn results(summary: &Summary) -> String {
    let mut sheet =
        Sheet::new(&["first", "second", "games", "wins", "draws", "losses", "elo", "elo_error", "nelo", "los"]);
    for result in &summary.results {
        let counts = [result.games, result.wins, result.draws, result.losses].map(|count| count.to_string());
        let figures =
            [result.estimate.elo, result.estimate.elo_error, result.estimate.nelo, result.estimate.los].map(number);
        sheet.row([text(&result.first), text(&result.second)].into_iter().chain(counts).chain(figures));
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
