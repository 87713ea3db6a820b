//! A heat map, for one figure under two factors.

use maud::{Markup, PreEscaped, html};

use super::{COLORS, RIGHT, STYLE, WIDTH, shortened};

const ROW: f64 = 38.0;
const TOP: f64 = 36.0;

/// A factor's name, and its levels.
pub(crate) type Axis<'a> = (&'a str, &'a [String]);

/// `cell` takes a column and a row, and gives a value and two lines of text. Blue is above zero and orange below.
pub(crate) fn heat_map(
    title: &str,
    (across, columns): Axis<'_>,
    (down, rows): Axis<'_>,
    cell: impl Fn(usize, usize) -> Option<(f64, [String; 2])>,
) -> Markup {
    let places = || (0..rows.len()).flat_map(|row| (0..columns.len()).map(move |column| (column, row)));
    let cells: Vec<_> = places().filter_map(|(column, row)| Some((column, row, cell(column, row)?))).collect();
    let values = || cells.iter().map(|(.., (value, _))| *value);
    let (low, high) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
    // If all lie on one side of zero, the shades are spent on the range that they cover.
    let (palest, deepest) = (low.max(-high).max(0.0), high.max(-low));
    let left = 36.0 + 6.3 * rows.iter().map(|label| label.chars().count().min(22)).max().unwrap_or(0) as f64;
    let (width, bottom) = ((RIGHT - left) / columns.len() as f64, TOP + ROW * rows.len() as f64);
    let middle = |column: usize| left + width * (column as f64 + 0.5);
    html! {
        svg.plot xmlns="http://www.w3.org/2000/svg" viewBox=(format!("0 0 {WIDTH} {}", bottom + 46.0)) role="img" aria-label=(shortened(title, 200)) {
            style { (PreEscaped(STYLE)) }
            text x="12" y="21" font-size="14" font-weight="600" { (shortened(title, 72)) }
            @for (column, row, (value, [main, detail])) in &cells {
                @let (y, depth) = (TOP + ROW * *row as f64, (value.abs() - palest) / (deepest - palest).max(1.0));
                rect x=(left + width * *column as f64 + 1.0) y=(y + 1.0) width=((width - 2.0).max(0.5)) height=(ROW - 2.0) rx="3"
                    fill=(COLORS[usize::from(*value < 0.0)]) fill-opacity=(format!("{:.2}", 0.08 + 0.52 * depth)) { title { (main) " " (detail) } }
                @if width >= 44.0 {
                    text x=(middle(*column)) y=(y + 17.0) text-anchor="middle" font-weight="600" { (main) }
                    text x=(middle(*column)) y=(y + 31.0) text-anchor="middle" font-size="10" { (detail) }
                }
            }
            @for (row, label) in rows.iter().enumerate() {
                text x=(left - 8.0) y=(TOP + ROW * (row as f64 + 0.5) + 4.0) text-anchor="end" { (shortened(label, 22)) }
            }
            @for (column, label) in columns.iter().enumerate() {
                text x=(middle(column)) y=(bottom + 16.0) text-anchor="middle" { (shortened(label, (width / 6.3).max(2.0) as usize)) }
            }
            text x=((left + RIGHT) / 2.0) y=(bottom + 36.0) text-anchor="middle" { (shortened(across, 60)) }
            text transform=(format!("translate(14 {}) rotate(-90)", (TOP + bottom) / 2.0)) text-anchor="middle" { (shortened(down, 6 * rows.len() + 8)) }
        }
    }
}
