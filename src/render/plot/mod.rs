//! Charts as SVG that stands alone or sits in a page, and follows the reader's light or dark setting.

mod chart;
mod forest;
mod heat;

pub(crate) use chart::{Chart, Point, Shape};
pub(crate) use forest::{Finding, forest};
pub(crate) use heat::heat_map;

const WIDTH: f64 = 560.0;
const RIGHT: f64 = WIDTH - 18.0;
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLORS: [&str; 7] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999"];
const STYLE: &str = ".plot{font:12px system-ui,sans-serif;color:#39414d;background:#fff}\
    @media(prefers-color-scheme:dark){.plot{color:#c4ccd8;background:#1b2029}}\
    .plot text{fill:currentColor}.plot .rule{stroke:currentColor;stroke-opacity:.14}.plot .zero{stroke:currentColor;stroke-opacity:.6}";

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
