//! Charts as SVG that stands alone or sits in a page, and follows the reader's light or dark setting.

use maud::{Markup, PreEscaped, html};

const WIDTH: f64 = 560.0;
const LEFT: f64 = 58.0;
const RIGHT: f64 = WIDTH - 18.0;
const PLOT_HEIGHT: f64 = 220.0;
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLORS: [&str; 7] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999"];
const STYLE: &str = ".plot{font:12px system-ui,sans-serif;color:#39414d;background:#fff}\
    @media(prefers-color-scheme:dark){.plot{color:#c4ccd8;background:#1b2029}}\
    .plot text{fill:currentColor}.plot .rule{stroke:currentColor;stroke-opacity:.14}.plot .zero{stroke:currentColor;stroke-opacity:.6}";

#[derive(Debug, Clone, Copy)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
    /// Its interval, low and high.
    pub(crate) range: Option<(f64, f64)>,
}

impl Point {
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

/// Maps data to the picture along one axis.
struct Scale {
    low: f64,
    high: f64,
    from: f64,
    to: f64,
}

impl Scale {
    fn new(values: impl Iterator<Item = f64>, padding: f64, from: f64, to: f64) -> Self {
        let (low, high) = values
            .filter(|value| value.is_finite())
            .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if low > high { (0.0, 1.0) } else { (low - padding, high + padding) };
        let spare = if high - low < 1e-9 { 1.0 } else { 0.0 };
        Self { low: low - spare, high: high + spare, from, to }
    }

    fn place(&self, value: f64) -> f64 {
        let share = ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        ((self.from + share * (self.to - self.from)) * 10.0).round() / 10.0
    }

    /// Round numbers, about six of them and at least `least` apart, each with its label.
    fn ticks(&self, least: f64) -> Vec<(f64, String)> {
        let rough = ((self.high - self.low) / 7.0).max(least);
        let magnitude = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|factor| factor * magnitude)
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * magnitude);
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let multiples = (self.low / step).ceil() as i64..=(self.high / step).floor() as i64;
        multiples.map(|multiple| multiple as f64 * step).map(|value| (value, format!("{value:.decimals$}"))).collect()
    }
}

fn shortened(text: &str, most: usize) -> String {
    let text = text.replace(char::is_control, " ");
    if text.chars().count() > most { text.chars().take(most - 1).chain(['…']).collect() } else { text }
}

/// One line of a [`forest`].
#[derive(Debug, Clone, serde::Serialize)]
pub(crate) struct Finding {
    pub(crate) label: String,
    /// `None` where it is off the scale, as after a clean sweep. The same goes for each end of its 95% interval.
    pub(crate) value: Option<f64>,
    pub(crate) low: Option<f64>,
    pub(crate) high: Option<f64>,
    /// What it rests on.
    pub(crate) detail: String,
}

/// Named estimates, one above another, each with its error bar. A bar with an open end runs to the edge.
pub(crate) fn forest(title: &str, unit: &str, findings: &[Finding]) -> Markup {
    const ROW: f64 = 22.0;
    let left =
        20.0 + 6.3 * findings.iter().map(|finding| finding.label.chars().count().min(44)).max().unwrap_or(0) as f64;
    let known =
        || findings.iter().flat_map(|finding| [finding.value, finding.low, finding.high]).flatten().chain([0.0]);
    let spread = known().fold(0.0, f64::max) - known().fold(0.0, f64::min);
    let (x, bottom) = (Scale::new(known(), spread / 20.0, left, RIGHT), 36.0 + ROW * findings.len() as f64);
    html! {
        svg.plot xmlns="http://www.w3.org/2000/svg" viewBox=(format!("0 0 {WIDTH} {}", bottom + 46.0)) width=(WIDTH) role="img" aria-label=(title) {
            style { (PreEscaped(STYLE)) }
            text x="12" y="21" font-size="14" font-weight="600" { (shortened(title, 72)) }
            @for (value, label) in x.ticks(spread / 5.0) {
                line class=(if value == 0.0 { "zero" } else { "rule" }) x1=(x.place(value)) x2=(x.place(value)) y1="34" y2=(bottom) {}
                text x=(x.place(value)) y=(bottom + 16.0) text-anchor="middle" { (label) }
            }
            text x=((left + RIGHT) / 2.0) y=(bottom + 36.0) text-anchor="middle" { (shortened(unit, 60)) }
            @for (row, finding) in findings.iter().enumerate() {
                @let y = 36.0 + ROW * (row as f64 + 0.5);
                text x=(left - 8.0) y=(y + 4.0) text-anchor="end" { (shortened(&finding.label, 44)) }
                line x1=(x.place(finding.low.unwrap_or(f64::MIN))) x2=(x.place(finding.high.unwrap_or(f64::MAX))) y1=(y) y2=(y) stroke=(COLORS[4]) stroke-width="3" {}
                @if let Some(value) = finding.value { circle cx=(x.place(value)) cy=(y) r="4" fill=(COLORS[0]) {} }
            }
        }
    }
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
