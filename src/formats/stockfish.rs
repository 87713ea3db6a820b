//! Stockfish's training data, as text (`.plain`) and packed (`.binpack`). Scores and results are the mover's.

use super::columns::Row;
use super::labels::{self, View};
use crate::error::{Result, excerpt, refuse};
use crate::io::text::Lines;

pub(super) fn is_plain(first_line: &str) -> bool {
    first_line.starts_with("fen ") && first_line.contains('/')
}

/// The next record of a `.plain` file: a line for each of `fen`, `move`, `score`, `ply` and `result`, and then `e`.
pub(super) fn next_plain(lines: &mut Lines) -> Result<Option<Row>> {
    let mut row = Row::default();
    while let Some(line) = lines.next().transpose()? {
        match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
            ("fen", fen) if row.fen.is_empty() => fen.clone_into(&mut row.fen),
            ("move", mv) => row.best = Some(mv.to_owned()),
            ("score", score) if let Some(score) = labels::parse_score(score) => {
                row.labels.score = Some((score, View::Mover))
            }
            ("result", sign) if let Ok(sign) = sign.parse() => {
                row.labels.outcome = Some((labels::outcome_of_sign(sign), View::Mover))
            }
            ("ply" | "", _) => {}
            ("e", _) => return Ok(Some(row)),
            _ => refuse!("{}: \"{}\" has no place in Stockfish's plain format", lines.place(), excerpt(&line)),
        }
    }
    if !row.fen.is_empty() {
        refuse!("{}: the last position is cut short", lines.place());
    }
    Ok(None)
}
