//! The figures of one part of a study, which depend on what it varies and what it measures.

use super::factors::Factor;
use super::figure::Figure;
use super::plan::Part;
use super::results::CellResult;
use crate::arena::profile::Quantity;
use crate::lab::depths;
use crate::render::plot::{self, Chart, Finding, Picture, Point, Shape};

/// With three factors or more there is a picture for each level of the others. The table has them all.
const MOST_PANELS: usize = 12;
/// As many as there are colours.
const MOST_CURVES: usize = 7;
/// Costs that differ by this factor get a logarithmic axis.
const WIDE_RANGE: f64 = 30.0;

/// One for each quantity, and for positions two more against depth.
pub(super) fn figures(part: &Part, cells: &[CellResult]) -> Vec<Figure> {
    let mut names = part.figure_names().into_iter();
    let mut figures = Vec::new();
    for (&quantity, name) in part.quantities.iter().zip(&mut names) {
        let title = if quantity == Quantity::Elo { part.title.clone() } else { format!("{}: {quantity}", part.title) };
        let mut figure = Figure::new(&name, &title, &format!("{}, with its 95% interval", quantity.in_words()));
        figure.findings = cells.iter().filter_map(|cell| cell.finding(quantity, 0)).collect();
        let decimals = figure.decimals();
        for (finding, cell) in
            figure.findings.iter_mut().zip(cells.iter().filter(|cell| cell.finding(quantity, 0).is_some()))
        {
            let opponent = cell.finding(quantity, 1).and_then(|own| own.value);
            finding.detail.extend(opponent.map(|value| format!("; opponent {value:.decimals$}")));
        }
        figure.pictures = pictures(part, &figure, quantity, cells);
        figures.push(figure);
    }
    for (quantity, name) in [Quantity::Nodes, Quantity::Time].into_iter().zip(names) {
        let mut players: Vec<_> = Vec::new();
        // A player may be in several cells, and a search to more depth has the curve of a shallower one.
        for own in cells.iter().flat_map(|cell| &cell.searched).flat_map(|found| &found.players) {
            let name = own.name.split(',').filter(|part| !part.starts_with("depth=")).collect::<Vec<_>>().join(",");
            match players.iter_mut().find(|(known, _): &&mut (String, &depths::Searches)| *known == name) {
                Some((_, known)) if known.depths.len() < own.depths.len() => *known = own,
                Some(_) => {}
                None => players.push((name, own)),
            }
        }
        let charts = players.chunks(MOST_CURVES).take(MOST_PANELS).map(|some| depths::chart(quantity, some.to_vec()));
        let pictures: Vec<Picture> = charts.filter(|chart| !chart.is_empty()).map(|chart| chart.render()).collect();
        figures.extend(
            pictures.first().map(|first| Figure { pictures: pictures.clone(), ..Figure::new(&name, &first.title, "") }),
        );
    }
    figures
}

/// Curves over the first factor that is a number, and a heat map of that and the next. The main picture comes first.
fn pictures(part: &Part, figure: &Figure, quantity: Quantity, cells: &[CellResult]) -> Vec<Picture> {
    let mut order: Vec<usize> =
        (0..part.factors.len()).filter(|&factor| part.factors[factor].levels.len() > 1).collect();
    order.sort_by_key(|&factor| part.factors[factor].axis().is_none());
    let axis = order.first().and_then(|&first| part.factors[first].axis());
    let (axes, others) = order.split_at(order.len().min(2));
    let axis = axis.filter(|_| axes.get(1).is_none_or(|&down| part.factors[down].levels.len() <= MOST_CURVES));
    let mut pictures =
        Vec::from_iter((axis.is_none() && !figure.findings.is_empty()).then(|| forest(figure, quantity, cells)));
    let rest = |cell: &CellResult| others.iter().map(|&factor| cell.levels[factor]).collect::<Vec<_>>();
    let mut cells: Vec<&CellResult> = cells.iter().collect();
    cells.sort_by_cached_key(|cell| rest(cell));
    for cells in cells.chunk_by(|one, next| rest(one) == rest(next)).take(MOST_PANELS) {
        let fixed = others.iter().map(|&factor| format!("{}: ", part.factors[factor].label(cells[0].levels[factor])));
        let panel =
            Panel { title: fixed.collect::<String>() + &figure.title, figure, quantity, factors: &part.factors, cells };
        pictures.extend(axis.as_ref().map(|axis| panel.curves(axes[0], axis, axes.get(1).copied())));
        pictures.extend(axes.get(1).map(|&down| panel.heat_map(axes[0], down)));
    }
    pictures
}

/// A single cell is shown beside its opponent.
fn forest(figure: &Figure, quantity: Quantity, cells: &[CellResult]) -> Picture {
    let [only] = cells else { return figure.plot() };
    let named = |player: usize| Some(Finding { label: only.names[player].clone(), ..only.finding(quantity, player)? });
    named(0)
        .zip(named(1))
        .map_or_else(|| figure.plot(), |both| plot::forest(&figure.title, &figure.unit, &<[_; 2]>::from(both)))
}

struct Panel<'a> {
    title: String,
    figure: &'a Figure,
    quantity: Quantity,
    factors: &'a [Factor],
    cells: &'a [&'a CellResult],
}

impl Panel<'_> {
    /// A curve for each level of another factor, or with none, for the player and its opponent.
    fn curves(&self, across: usize, (name, places): &(String, Vec<f64>), each: Option<usize>) -> Picture {
        let mut chart = Chart::new(&self.title, name, &self.figure.unit, Shape::Dots);
        for curve in 0..each.map_or(2, |each| self.factors[each].levels.len()) {
            let point = |cell: &&CellResult| {
                let Finding { value, low, high, .. } =
                    cell.finding(self.quantity, if each.is_some() { 0 } else { curve })?;
                Point::estimated(places[cell.levels[across]], [value, low, high])
            };
            let own = self.cells.iter().filter(|cell| each.is_none_or(|each| cell.levels[each] == curve));
            let mut points: Vec<Point> = own.filter_map(point).collect();
            points.sort_by(|one, other| one.x.total_cmp(&other.x));
            let name = each.map_or_else(|| self.common_name(curve), |each| self.factors[each].label(curve));
            chart.series.extend((!points.is_empty()).then_some((name, points)));
        }
        let heights = || chart.series.iter().flat_map(|(_, points)| points).map(|point| point.y);
        let (least, most) = (heights().fold(f64::MAX, f64::min), heights().fold(0.0, f64::max));
        chart.is_logarithmic = self.quantity != Quantity::Elo && least > 0.0 && most >= WIDE_RANGE * least;
        chart.render()
    }

    /// A player's name without the overrides that differ from cell to cell.
    fn common_name(&self, player: usize) -> String {
        let is_common =
            |part: &&str| self.cells.iter().all(|cell| cell.names[player].split(',').any(|own| own == *part));
        self.cells[0].names[player].split(',').filter(is_common).collect::<Vec<_>>().join(",")
    }

    fn heat_map(&self, across: usize, down: usize) -> Picture {
        let ([columns, rows], decimals) = ([across, down].map(|factor| &self.factors[factor]), self.figure.decimals());
        let shown = |value: f64| {
            if self.quantity == Quantity::Elo { format!("{value:+.0}") } else { format!("{value:.decimals$}") }
        };
        plot::heat_map(&self.title, (&columns.name, &columns.labels()), (&rows.name, &rows.labels()), |column, row| {
            let cell = self.cells.iter().find(|cell| cell.levels[across] == column && cell.levels[down] == row)?;
            let Finding { value, low, high, .. } = cell.finding(self.quantity, 0)?;
            let detail = match (value, low, high) {
                (_, Some(low), Some(high)) => format!("± {:.decimals$}", (high - low) / 2.0),
                (None, Some(_), _) => "or more".to_owned(),
                (None, ..) => "or less".to_owned(),
                (_, Some(low), None) => format!("≥ {}", shown(low)),
                (_, None, Some(high)) => format!("≤ {}", shown(high)),
                _ => String::new(),
            };
            value.or(low).or(high).map(|value| (value, [shown(value), detail]))
        })
    }
}
