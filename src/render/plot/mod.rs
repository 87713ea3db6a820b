//! Charts as SVG that stands alone or sits in a page. A file is light and has no title, as a paper wants it. A page
//! adds the title, and may darken it.

mod chart;
mod forest;
mod heat;
mod label;

use maud::{Markup, PreEscaped, html};

pub(crate) use chart::{Chart, Point, Shape};
pub(crate) use forest::{Finding, forest};
pub(crate) use heat::heat_map;

const WIDTH: f64 = 560.0;
const RIGHT: f64 = WIDTH - 18.0;
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLORS: [&str; 7] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999"];
const STYLE: &str = ".plot{font:12px system-ui,sans-serif;color:#22272e;background:#fff}\
    .plot text{fill:currentColor}.plot .rule{stroke:currentColor;stroke-opacity:.14}.plot .zero{stroke:currentColor;stroke-opacity:.6}";
/// The width of a letter, with a little to spare, and the height of a line.
const LETTER: f64 = 6.8;
const LINE: f64 = 14.0;

#[derive(Debug, Clone)]
pub(crate) struct Picture {
    pub(crate) title: String,
    pub(crate) svg: String,
}

impl Picture {
    fn new(title: &str, width: f64, height: f64, body: &Markup) -> Self {
        let svg = html! {
            svg.plot xmlns="http://www.w3.org/2000/svg" viewBox=(format!("0 0 {width} {height}")) width=(width) height=(height) role="img" {
                style { (PreEscaped(STYLE)) }
                (body)
            }
        };
        Self { title: title.replace(char::is_control, " "), svg: svg.into_string() }
    }
}

/// Maps data to the picture along one axis.
struct Scale {
    low: f64,
    high: f64,
    from: f64,
    to: f64,
    /// Then `low` and `high` are logarithms.
    is_logarithmic: bool,
}

impl Scale {
    fn new(values: impl Iterator<Item = f64>, padding: f64, from: f64, to: f64) -> Self {
        let (low, high) = values
            .filter(|value| value.is_finite())
            .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if low > high { (0.0, 1.0) } else { (low - padding, high + padding) };
        let spare = if high - low < 1e-9 { 1.0 } else { 0.0 };
        Self { low: low - spare, high: high + spare, from, to, is_logarithmic: false }
    }

    /// For values above zero. `padding` is a share of the range.
    fn logarithmic(values: impl Iterator<Item = f64> + Clone, padding: f64, from: f64, to: f64) -> Self {
        let logarithms = values.filter(|&value| value > 0.0).map(f64::log10);
        let bare = Self::new(logarithms.clone(), 0.0, from, to);
        Self { is_logarithmic: true, ..Self::new(logarithms, padding * (bare.high - bare.low), from, to) }
    }

    fn place(&self, value: f64) -> f64 {
        let value = if self.is_logarithmic { value.max(f64::MIN_POSITIVE).log10() } else { value };
        let share = ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        ((self.from + share * (self.to - self.from)) * 10.0).round() / 10.0
    }

    /// Round numbers, about six of them and at least `least` apart, each with its label.
    fn ticks(&self, least: f64) -> Vec<(f64, String)> {
        if self.is_logarithmic {
            let factors: &[f64] = if self.high - self.low > 3.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
            let powers = self.low.floor() as i32..=self.high.ceil() as i32;
            let all = powers.flat_map(|power| {
                factors.iter().map(move |factor| (factor * 10f64.powi(power), (-power).max(0) as usize))
            });
            let inside = all.filter(|(value, _)| (self.low..=self.high).contains(&value.log10()));
            return inside.map(|(value, decimals)| (value, in_figures(value, decimals))).collect();
        }
        let rough = ((self.high - self.low) / 7.0).max(least);
        let magnitude = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|factor| factor * magnitude)
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * magnitude);
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let multiples = (self.low / step).ceil() as i64..=(self.high / step).floor() as i64;
        multiples.map(|multiple| multiple as f64 * step).map(|value| (value, in_figures(value, decimals))).collect()
    }
}

fn in_figures(value: f64, decimals: usize) -> String {
    match value.abs() {
        1e6.. => format!("{}M", value / 1e6),
        1e4.. => format!("{}k", value / 1e3),
        _ => format!("{value:.decimals$}"),
    }
}
