//! From games to a verdict: statistics of run folders or of any PGN, and the files that show them.

mod doubts;
mod figures;
mod games;
mod page;
mod side_by_side;
mod sources;
mod spreadsheet;
mod summary;
mod tally;
mod words;

use std::path::Path;

pub(crate) use doubts::Warning;
pub(crate) use side_by_side::Tuning;
pub(crate) use sources::Sources;
pub(crate) use spreadsheet::{ending_columns, measure_columns};
pub(crate) use summary::{MatchResult, PlayerResult, Summary};
pub(crate) use tally::Tally;

use crate::arena::profile::Quantity;
use crate::error::Result;
use crate::io::output;

pub(crate) const PAGE: &str = "report.html";
/// Everything that [`write`] writes.
pub(crate) const FILES: [&str; 11] = [
    PAGE,
    "results.json",
    "results.csv",
    "elo.csv",
    "pairs.csv",
    "depth.csv",
    "elo.svg",
    "pairs.svg",
    "depth.svg",
    "kept.svg",
    "nodes.svg",
];

/// Writes the page, and its figures as SVG, CSV and JSON.
pub(crate) fn write(summary: &Summary, folder: &Path) -> Result<()> {
    let headline = summary.results.first();
    let contents = [
        page::render(summary),
        serde_json::to_string_pretty(summary).unwrap_or_default() + "\n",
        spreadsheet::results(summary),
        spreadsheet::elo(summary),
        spreadsheet::pairs(summary),
        spreadsheet::depth(summary),
        figures::elo(headline).render().svg,
        figures::outcomes(headline).render().svg,
        figures::depth(summary).render().svg,
        figures::kept(summary).render().svg,
        figures::to_depth(summary, Quantity::Nodes).render().svg,
    ];
    FILES.iter().zip(contents).try_for_each(|(name, text)| output::replace_with(&folder.join(name), &text))
}
