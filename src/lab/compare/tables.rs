//! A run's games and moves as tidy CSV: one row for each.

use super::Runs;
use crate::arena::pair::{MOVE_COLUMNS, Pair};
use crate::error::Result;
use crate::io::output;
use crate::render::sheet::{Sheet, text};

pub(super) const TABLES: [&str; 2] = ["games.csv", "moves.csv"];

pub(super) fn write(runs: &Runs) -> Result<()> {
    let setup = runs.manifest().setup;
    let matches = setup.matches();
    // The number and the names, White's first, of one of a pair's games.
    let seating = |pair: &Pair, game: usize| {
        let players = matches[pair.index as usize % matches.len()];
        let names = [game, 1 - game].map(|side| text(setup.players[players[side]].entrant.name()));
        ((2 * pair.index + game as u64 + 1).to_string(), names)
    };
    let mut games =
        Sheet::new(&["game", "pair", "white", "black", "result", "white_points", "end", "forfeit", "plies"]);
    output::replace(&runs.path().join(TABLES[1]), |file| {
        file.write(&format!("game,player,{MOVE_COLUMNS}\n"))?;
        runs.replay(|pair| {
            let mut moves = Sheet::without_headings();
            for (index, (game, rows)) in pair.games.iter().zip(&pair.moves).enumerate() {
                let (number, [white, black]) = seating(&pair, index);
                for row in rows.lines() {
                    let player = if row.starts_with("white") { &white } else { &black };
                    moves.row([number.as_str(), player].into_iter().chain(row.split(',')));
                }
                let points = if index == 0 { game.points } else { 2 - game.points };
                games.row([
                    number,
                    (pair.index + 1).to_string(),
                    white,
                    black,
                    // A spreadsheet would take `1-0` for a date.
                    ["black", "draw", "white"][usize::from(points)].to_owned(),
                    (f64::from(points) / 2.0).to_string(),
                    game.end.map(|end| end.to_string()).unwrap_or_default(),
                    game.forfeit.map(|(_, forfeit)| forfeit.to_string()).unwrap_or_default(),
                    rows.lines().last().and_then(|row| row.split(',').nth(1)).unwrap_or_default().to_owned(),
                ]);
            }
            file.write(&moves.finish())
        })
        .map(drop)
    })?;
    output::replace_with(&runs.path().join(TABLES[0]), &games.finish())
}
