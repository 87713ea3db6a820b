//! The pictures of one part of a study, which depend on what it varies.

use maud::Markup;

use super::factors::Factor;
use super::figure::Figure;
use super::plan::Part;
use super::results::CellResult;
use crate::lab::stats::Estimate;
use crate::render::plot::{self, Chart, Point, Shape};

/// With three factors or more there is a picture for each level of the others. The table has them all.
const MOST_PANELS: usize = 12;
/// As many as there are colours.
const MOST_CURVES: usize = 7;

/// Curves over the first factor that is a number, and a heat map of that and the next. The main picture comes first.
pub(super) fn of(part: &Part, figure: &Figure, results: &[CellResult]) -> Vec<Markup> {
    let mut order: Vec<usize> =
        (0..part.factors.len()).filter(|&factor| part.factors[factor].levels.len() > 1).collect();
    order.sort_by_key(|&factor| !part.factors[factor].is_numeric());
    let has_curves = order.first().is_some_and(|&first| part.factors[first].is_numeric());
    let mut pictures = Vec::from_iter((!has_curves && !figure.findings.is_empty()).then(|| figure.plot()));
    let (axes, others) = order.split_at(order.len().min(2));
    let rest = |cell: &CellResult| others.iter().map(|&factor| cell.levels[factor]).collect::<Vec<_>>();
    let mut cells: Vec<&CellResult> =
        results.iter().filter(|cell| cell.part == part.name && !part.is_a_ladder).collect();
    cells.sort_by_cached_key(|cell| rest(cell));
    for cells in cells.chunk_by(|one, next| rest(one) == rest(next)).take(MOST_PANELS) {
        let fixed = others.iter().map(|&factor| format!("{}: ", part.factors[factor].label(cells[0].levels[factor])));
        let panel = Panel { title: fixed.collect::<String>() + &part.title, factors: &part.factors, cells };
        match *axes {
            [across] => pictures.extend(has_curves.then(|| panel.curves(across, None))),
            [across, down] => {
                let is_legible = has_curves && part.factors[down].levels.len() <= MOST_CURVES;
                pictures.extend(is_legible.then(|| panel.curves(across, Some(down))));
                pictures.push(panel.heat_map(across, down));
            }
            _ => {}
        }
    }
    pictures
}

struct Panel<'a> {
    title: String,
    factors: &'a [Factor],
    cells: &'a [&'a CellResult],
}

impl Panel<'_> {
    fn curves(&self, across: usize, each: Option<usize>) -> Markup {
        let mut chart = Chart::new(&self.title, &self.factors[across].name, Figure::ELO, Shape::Dots);
        for level in 0..each.map_or(1, |each| self.factors[each].levels.len()) {
            let point = |cell: &&CellResult| {
                let Estimate { elo, elo_low, elo_high, .. } = cell.result.estimate;
                Point::estimated(
                    self.factors[across].levels[cell.levels[across]].as_number()?,
                    [elo, elo_low, elo_high],
                )
            };
            let own = self.cells.iter().filter(|cell| each.is_none_or(|each| cell.levels[each] == level));
            let mut points: Vec<Point> = own.filter_map(point).collect();
            points.sort_by(|one, other| one.x.total_cmp(&other.x));
            chart.series.push((each.map(|each| self.factors[each].label(level)).unwrap_or_default(), points));
        }
        chart.render()
    }

    fn heat_map(&self, across: usize, down: usize) -> Markup {
        let [columns, rows] = [across, down].map(|factor| &self.factors[factor]);
        plot::heat_map(&self.title, (&columns.name, &columns.labels()), (&rows.name, &rows.labels()), |column, row| {
            let cell = self.cells.iter().find(|cell| cell.levels[across] == column && cell.levels[down] == row)?;
            let Estimate { elo, elo_error, elo_low, elo_high, .. } = cell.result.estimate;
            let value = elo.or(elo_low).or(elo_high)?;
            let detail = match (elo, elo_error, elo_low, elo_high) {
                (_, Some(error), ..) => format!("± {error:.0}"),
                (None, _, Some(_), _) => "or more".to_owned(),
                (None, ..) => "or less".to_owned(),
                (_, _, Some(low), None) => format!("≥ {low:+.0}"),
                (_, _, None, Some(high)) => format!("≤ {high:+.0}"),
                _ => String::new(),
            };
            Some((value, [format!("{value:+.0}"), detail]))
        })
    }
}
