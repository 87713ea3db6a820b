//! Lines, dots and bars against two axes.

use maud::{Markup, PreEscaped, html};

use super::{COLORS, RIGHT, STYLE, Scale, WIDTH, shortened};

const LEFT: f64 = 58.0;
const PLOT_HEIGHT: f64 = 220.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
    /// Its interval, low and high.
    pub(crate) range: Option<(f64, f64)>,
}

impl Point {
    /// An estimate with either end of its interval unknown. With no value, as after a sweep, the dot is at its bound.
    pub(crate) fn estimated(x: f64, [value, low, high]: [Option<f64>; 3]) -> Option<Self> {
        let y = value.or(low).or(high)?;
        Some(Self { x, y, range: Some((low.unwrap_or(y), high.unwrap_or(y))) })
    }

    pub(crate) fn at(x: f64, y: f64) -> Self {
        Self { x, y, range: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A line, with its intervals as a band.
    Line,
    /// Dots joined by a line, with their intervals as error bars.
    Dots,
    /// Bars from zero, side by side, at whole values of x.
    Bars,
}

pub(crate) struct Chart {
    pub(crate) title: String,
    pub(crate) x_label: String,
    pub(crate) y_label: String,
    pub(crate) shape: Shape,
    pub(crate) series: Vec<(String, Vec<Point>)>,
    /// Names for x = 0, 1, 2 and so on, in place of numbers.
    pub(crate) categories: Vec<String>,
}

impl Chart {
    pub(crate) fn new(title: &str, x_label: &str, y_label: &str, shape: Shape) -> Self {
        Self {
            title: title.to_owned(),
            x_label: x_label.to_owned(),
            y_label: y_label.to_owned(),
            shape,
            series: Vec::new(),
            categories: Vec::new(),
        }
    }

    /// A line needs two points.
    pub(crate) fn is_empty(&self) -> bool {
        self.series.iter().all(|(_, points)| points.len() <= usize::from(self.shape == Shape::Line))
    }

    pub(crate) fn render(&self) -> Markup {
        let points = || self.series.iter().flat_map(|(_, points)| points);
        let legend = if self.series.len() > 1 { &self.series[..] } else { &[] };
        let top = 40.0 + 18.0 * legend.len().div_ceil(2) as f64;
        let (bottom, is_bars) = (top + PLOT_HEIGHT, self.shape == Shape::Bars);
        let x = Scale::new(
            points().map(|point| point.x),
            if is_bars || !self.categories.is_empty() { 0.6 } else { 0.0 },
            LEFT,
            RIGHT,
        );
        let heights = || {
            points().flat_map(|point| point.range.map_or([point.y; 2], <[f64; 2]>::from).into_iter().chain([point.y]))
        };
        // Bars and Elo intervals are read against zero.
        let baseline = (is_bars || points().any(|point| point.range.is_some())).then_some(0.0);
        let y = Scale::new(heights().chain(baseline), 0.0, bottom, top);
        let x_ticks = if self.categories.is_empty() {
            x.ticks(f64::from(u8::from(is_bars)))
        } else {
            (0..).map(f64::from).zip(self.categories.iter().cloned()).collect()
        };
        html! {
            svg.plot xmlns="http://www.w3.org/2000/svg" viewBox=(format!("0 0 {WIDTH} {}", bottom + 46.0)) role="img" aria-label=(shortened(&self.title, 200)) {
                style { (PreEscaped(STYLE)) }
                text x=(LEFT) y="20" font-size="14" font-weight="600" { (shortened(&self.title, 62)) }
                @for (index, (name, _)) in legend.iter().enumerate() {
                    @let (left, line) = (LEFT + 245.0 * (index % 2) as f64, 40 + 18 * (index / 2));
                    rect x=(left) y=(line - 10) width="11" height="11" rx="2" fill=(COLORS[index % COLORS.len()]) {}
                    text x=(left + 16.0) y=(line) { (shortened(name, 34)) }
                }
                @for (value, label) in y.ticks(0.0) {
                    line class=(if value == 0.0 { "zero" } else { "rule" }) x1=(LEFT) x2=(RIGHT) y1=(y.place(value)) y2=(y.place(value)) {}
                    text x=(LEFT - 7.0) y=(y.place(value) + 4.0) text-anchor="end" { (label) }
                }
                @for (value, label) in x_ticks {
                    text x=(x.place(value)) y=(bottom + 17.0) text-anchor="middle" { (shortened(&label, 90 / self.categories.len().clamp(1, 18))) }
                }
                text x=((LEFT + RIGHT) / 2.0) y=(bottom + 38.0) text-anchor="middle" { (shortened(&self.x_label, 70)) }
                text transform=(format!("translate(14 {}) rotate(-90)", (top + bottom) / 2.0)) text-anchor="middle" { (shortened(&self.y_label, 36)) }
                @for (index, (_, points)) in self.series.iter().enumerate() {
                    (self.draw(index, points, &x, &y))
                }
                @if points().next().is_none() {
                    text x=((LEFT + RIGHT) / 2.0) y=((top + bottom) / 2.0) text-anchor="middle" { "Nothing to plot" }
                }
            }
        }
    }

    fn draw(&self, index: usize, points: &[Point], x: &Scale, y: &Scale) -> Markup {
        let color = COLORS[index % COLORS.len()];
        let path = |corners: &mut dyn Iterator<Item = (f64, f64)>| {
            corners.map(|(across, up)| format!("{},{} ", x.place(across), y.place(up))).collect::<String>()
        };
        let ranges = || points.iter().filter_map(|point| Some((point.x, point.range?)));
        match self.shape {
            Shape::Line => html! {
                polygon fill=(color) fill-opacity="0.2" points=(path(&mut ranges().map(|(at, (low, _))| (at, low)).chain(ranges().rev().map(|(at, (_, high))| (at, high))))) {}
                polyline fill="none" stroke=(color) stroke-width="2" stroke-linejoin="round" points=(path(&mut points.iter().map(|point| (point.x, point.y)))) {}
            },
            Shape::Dots => html! {
                polyline fill="none" stroke=(color) stroke-opacity="0.5" points=(path(&mut points.iter().map(|point| (point.x, point.y)))) {}
                @for (at, (low, high)) in ranges() {
                    polyline stroke=(color) stroke-width="2" points=(path(&mut [(at, low), (at, high)].into_iter())) {}
                }
                @for point in points { circle cx=(x.place(point.x)) cy=(y.place(point.y)) r="4" fill=(color) {} }
            },
            Shape::Bars => {
                let width = 0.8 / self.series.len() as f64;
                html! {
                    @for point in points {
                        @let left = point.x - 0.4 + width * index as f64;
                        polygon fill=(color) points=(path(&mut [(left, 0.0), (left, point.y), (left + width, point.y), (left + width, 0.0)].into_iter())) {
                            title { (format!("{}", (point.y * 10.0).round() / 10.0)) }
                        }
                    }
                }
            }
        }
    }
}
