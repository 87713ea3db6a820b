//! A heat map, for one figure under two factors.

use maud::html;

use super::label::{Label, greatest};
use super::{COLORS, Picture, RIGHT, WIDTH};

const TOP: f64 = 8.0;
/// The least that a cell needs for its two lines of text.
const CELL: [f64; 2] = [62.0, 38.0];

/// A factor's name, and its levels.
pub(crate) type Axis<'a> = (&'a str, &'a [String]);

/// `cell` takes a column and a row, and gives a value and two lines of text. Blue is above zero and orange below.
pub(crate) fn heat_map(
    title: &str,
    (across, columns): Axis<'_>,
    (down, rows): Axis<'_>,
    cell: impl Fn(usize, usize) -> Option<(f64, [String; 2])>,
) -> Picture {
    let places = || (0..rows.len()).flat_map(|row| (0..columns.len()).map(move |column| (column, row)));
    let cells: Vec<_> = places().filter_map(|(column, row)| Some((column, row, cell(column, row)?))).collect();
    let values = || cells.iter().map(|(.., (value, _))| *value);
    let (low, high) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
    // If all lie on one side of zero, the shades are spent on the range that they cover.
    let (palest, deepest) = (low.max(-high).max(0.0), high.max(-low));
    let of_rows: Vec<Label> = rows.iter().map(|label| Label::new(label, 170.0)).collect();
    let height = CELL[1].max(6.0 + greatest(&of_rows, Label::height));
    let bottom = TOP + height * rows.len() as f64;
    let down = Label::new(down, bottom + 40.0);
    let left = down.height() + 18.0 + greatest(&of_rows, Label::width);
    let width = CELL[0].max((RIGHT - left) / columns.len() as f64);
    let (right, middle) = (left + width * columns.len() as f64, |column: usize| left + width * (column as f64 + 0.5));
    let of_columns: Vec<Label> = columns.iter().map(|label| Label::new(label, width - 4.0)).collect();
    let (across, foot) = (Label::new(across, right - left), bottom + 10.0 + greatest(&of_columns, Label::height));
    let body = html! {
        @for (column, row, (value, [main, detail])) in &cells {
            @let (y, depth) = (TOP + height * (*row as f64 + 0.5), (value.abs() - palest) / (deepest - palest).max(1e-9));
            rect x=(left + width * *column as f64 + 1.0) y=(y - height / 2.0 + 1.0) width=(width - 2.0) height=(height - 2.0) rx="3"
                fill=(COLORS[usize::from(*value < 0.0)]) fill-opacity=(format!("{:.2}", 0.08 + 0.52 * depth)) {}
            text x=(middle(*column)) y=(y - 2.0) text-anchor="middle" font-weight="600" { (main) }
            text x=(middle(*column)) y=(y + 12.0) text-anchor="middle" font-size="10" { (detail) }
        }
        @for (row, label) in of_rows.iter().enumerate() {
            (label.at(left - 8.0, TOP + height * (row as f64 + 0.5) - label.height() / 2.0, "end"))
        }
        @for (column, label) in of_columns.iter().enumerate() { (label.at(middle(column), bottom + 4.0, "middle")) }
        (across.at((left + right) / 2.0, foot, "middle"))
        (down.upright(bottom / 2.0 + 20.0))
    };
    Picture::new(title, right + WIDTH - RIGHT, foot + 8.0 + across.height(), &body)
}
