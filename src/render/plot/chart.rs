//! Lines, dots and bars against two axes.

use maud::{Markup, html};

use super::label::{Label, greatest};
use super::{COLORS, Picture, RIGHT, Scale, WIDTH};

const LEFT: f64 = 74.0;
/// How far apart the error bars of different series stand.
const DODGE: f64 = 5.0;
/// Dots whose values of x differ by this factor get a logarithmic axis.
const WIDE_RANGE: f64 = 30.0;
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
    /// Of the heights.
    pub(crate) is_logarithmic: bool,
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
            is_logarithmic: false,
        }
    }

    /// A line needs two points.
    pub(crate) fn is_empty(&self) -> bool {
        self.series.iter().all(|(_, points)| points.len() <= usize::from(self.shape == Shape::Line))
    }

    fn points(&self) -> impl Iterator<Item = &Point> + Clone {
        self.series.iter().flat_map(|(_, points)| points)
    }

    /// The scale along the bottom, and its ticks.
    fn across(&self) -> (Scale, Vec<(f64, String)>) {
        let values = self.points().map(|point| point.x);
        let (least, most) = (values.clone().fold(f64::MAX, f64::min), values.clone().fold(f64::MIN, f64::max));
        let scale = match self.shape {
            _ if !self.categories.is_empty() => Scale::new(values, 0.6, LEFT, RIGHT),
            Shape::Bars => Scale::new(values, 0.6, LEFT, RIGHT),
            Shape::Dots if least > 0.0 && most >= WIDE_RANGE * least => Scale::logarithmic(values, 0.05, LEFT, RIGHT),
            Shape::Dots => Scale::new(values, 0.05 * (most - least), LEFT, RIGHT),
            Shape::Line => Scale::new(values, 0.0, LEFT, RIGHT),
        };
        let is_whole = self.points().all(|point| point.x.fract() == 0.0);
        let named = (0..).map(f64::from).zip(self.categories.iter().cloned());
        let ticks =
            if self.categories.is_empty() { scale.ticks(f64::from(u8::from(is_whole))) } else { named.collect() };
        (scale, ticks)
    }

    fn up(&self, bottom: f64, top: f64) -> Scale {
        let heights = self
            .points()
            .flat_map(|point| point.range.map_or([point.y; 2], <[f64; 2]>::from).into_iter().chain([point.y]));
        // Bars and intervals are read against zero.
        let baseline = (self.shape == Shape::Bars || self.points().any(|point| point.range.is_some())).then_some(0.0);
        if self.is_logarithmic {
            Scale::logarithmic(heights, 0.05, bottom, top)
        } else {
            Scale::new(heights.chain(baseline), 0.0, bottom, top)
        }
    }

    pub(crate) fn render(&self) -> Picture {
        let named = self.series.iter().filter(|_| self.series.len() > 1);
        let legend: Vec<Label> = named.map(|(name, _)| Label::new(name, RIGHT - LEFT - 16.0)).collect();
        let columns = if greatest(&legend, Label::width) < (RIGHT - LEFT) / 2.0 - 24.0 { 2 } else { 1 };
        let row = 4.0 + greatest(&legend, Label::height);
        let top = 14.0 + row * legend.len().div_ceil(columns) as f64;
        let (bottom, middle) = (top + PLOT_HEIGHT, (LEFT + RIGHT) / 2.0);
        let ((x, ticks), y) = (self.across(), self.up(bottom, top));
        let room = (RIGHT - LEFT) / self.categories.len().max(1) as f64 - 4.0;
        let ticks: Vec<(f64, Label)> = ticks.iter().map(|(value, label)| (*value, Label::new(label, room))).collect();
        let (foot, x_label) = (
            bottom + 12.0 + greatest(ticks.iter().map(|(_, label)| label), Label::height),
            Label::new(&self.x_label, RIGHT - LEFT),
        );
        let body = html! {
            @for (index, name) in legend.iter().enumerate() {
                @let (left, line) = (LEFT + (RIGHT - LEFT) / 2.0 * (index % columns) as f64, 4.0 + row * (index / columns) as f64);
                rect x=(left) y=(line + 1.0) width="11" height="11" rx="2" fill=(COLORS[index % COLORS.len()]) {}
                (name.at(left + 16.0, line, "start"))
            }
            @for (value, label) in y.ticks(0.0) {
                line class=(if value == 0.0 { "zero" } else { "rule" }) x1=(LEFT) x2=(RIGHT) y1=(y.place(value)) y2=(y.place(value)) {}
                text x=(LEFT - 7.0) y=(y.place(value) + 4.0) text-anchor="end" { (label) }
            }
            @for (value, label) in &ticks { (label.at(x.place(*value), bottom + 6.0, "middle")) }
            (x_label.at(middle, foot, "middle"))
            (Label::new(&self.y_label, PLOT_HEIGHT + 20.0).upright((top + bottom) / 2.0))
            @for (index, (_, points)) in self.series.iter().enumerate() { (self.draw(index, points, &x, &y)) }
            @if self.points().next().is_none() { text x=(middle) y=((top + bottom) / 2.0) text-anchor="middle" { "Nothing to plot" } }
        };
        Picture::new(&self.title, WIDTH, foot + 8.0 + x_label.height(), &body)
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
            Shape::Dots => {
                html! { g transform=(format!("translate({} 0)", DODGE * (index as f64 - (self.series.len() - 1) as f64 / 2.0))) {
                    polyline fill="none" stroke=(color) stroke-opacity="0.5" points=(path(&mut points.iter().map(|point| (point.x, point.y)))) {}
                    @for (at, (low, high)) in ranges() {
                        polyline stroke=(color) stroke-width="2" points=(path(&mut [(at, low), (at, high)].into_iter())) {}
                    }
                    @for point in points { circle cx=(x.place(point.x)) cy=(y.place(point.y)) r="3.5" fill=(color) {} }
                } }
            }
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
