//! Tables of positions, as spreadsheets and scripts save them: a FEN, and a score, a result or a move beside it.

use super::labels::{self, Labels, View};
use super::pgn;
use crate::chess::Outcome;
use crate::error::{Result, excerpt, refuse};

const SEPARATORS: [char; 4] = ['|', '\t', ';', ','];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Column {
    Fen,
    Score(View),
    Result,
    Move,
    Other,
}

/// A table's first line, which says what each column is.
#[derive(Debug, Clone)]
pub(super) struct Heading {
    separator: char,
    columns: Vec<Column>,
}

#[derive(Debug, Default)]
pub(super) struct Row {
    pub(super) fen: String,
    pub(super) labels: Labels,
    pub(super) best: Option<String>,
}

fn cells(line: &str, separator: char) -> Vec<&str> {
    let mut is_quoted = false;
    let separates = |letter: char| {
        is_quoted ^= letter == '"';
        letter == separator && !is_quoted
    };
    line.split(separates).map(|cell| cell.trim().trim_matches('"').trim()).collect()
}

/// A result as PGN has it, or as points.
pub(super) fn parse_result(text: &str) -> Option<Outcome> {
    let points = [(0.0, Outcome::BlackWins), (0.5, Outcome::Draw), (1.0, Outcome::WhiteWins)];
    let by_points = |number: f64| points.into_iter().find(|(points, _)| *points == number).map(|(_, outcome)| outcome);
    pgn::parse_outcome(text).or_else(|| by_points(labels::parse_number(text)?))
}

impl Heading {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let column = |name: &str| match name.to_lowercase().replace([' ', '_', '-'], "").as_str() {
            "fen" | "epd" | "position" => Column::Fen,
            "score" | "eval" | "evaluation" | "cp" | "value" => Column::Score(View::White),
            "ce" => Column::Score(View::Mover),
            "result" | "outcome" | "wdl" => Column::Result,
            "move" | "best" | "bestmove" | "bm" => Column::Move,
            _ => Column::Other,
        };
        let by = |separator| Self { separator, columns: cells(line, separator).into_iter().map(column).collect() };
        let headings = SEPARATORS.into_iter().filter(|_| !line.contains('/')).map(by);
        headings.filter(|own| own.columns.contains(&Column::Fen)).max_by_key(|own| own.columns.len())
    }

    /// What the heading of a line would be, if it is a row: any index, the FEN, and then a score and a result, or either.
    pub(super) fn infer(line: &str) -> Option<Self> {
        SEPARATORS.into_iter().filter(|&separator| line.contains(separator)).find_map(|separator| {
            let cells = cells(line.trim_end_matches(separator), separator);
            let indices = usize::from(cells[0].parse::<u64>().is_ok());
            let (fields, rest) = (cells.get(indices)?.split_whitespace().collect::<Vec<_>>(), &cells[indices + 1..]);
            // After only four fields, two numbers and a tab could be a FEN's counters.
            let is_bare = fields.len() >= if separator == '\t' { 6 } else { 4 }
                && fields[4..].iter().all(|counter| counter.parse::<u32>().is_ok());
            let labels: &[Column] = match *rest {
                [only] if pgn::parse_outcome(only).is_some() || ["1.0", "0.5", "0.0"].contains(&only) => {
                    &[Column::Result]
                }
                [score, ..] if separator == '|' || labels::parse_score(score).is_some() => {
                    &[Column::Score(View::White), Column::Result]
                }
                _ => return None,
            };
            is_bare.then(|| Self { separator, columns: [&[Column::Other][..indices], &[Column::Fen], labels].concat() })
        })
    }

    /// Whether it has more than the FEN.
    pub(super) fn is_of_a_table(&self) -> bool {
        self.columns.len() > 1
    }

    /// An empty cell is no label, and one that cannot be read is an error.
    pub(super) fn row(&self, line: &str) -> Result<Row> {
        let mut row = Row::default();
        for (column, cell) in self.columns.iter().zip(cells(line, self.separator)).filter(|(_, cell)| !cell.is_empty())
        {
            match *column {
                Column::Fen => cell.clone_into(&mut row.fen),
                Column::Score(view) => match labels::parse_score(cell) {
                    Some(score) => row.labels.score = Some((score, view)),
                    None => refuse!("\"{}\" is not a score; write centipawns, or a mate as #3", excerpt(cell)),
                },
                Column::Result => match parse_result(cell) {
                    Some(outcome) => row.labels.outcome = Some((outcome, View::White)),
                    None => refuse!("\"{}\" is not a result; write 1.0, 0.5 or 0.0, or as in PGN", excerpt(cell)),
                },
                Column::Move => row.best = Some(cell.to_owned()),
                Column::Other => {}
            }
        }
        Ok(row)
    }
}
