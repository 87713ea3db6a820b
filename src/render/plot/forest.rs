//! A forest plot, for estimates that have names and no order.

use maud::{Markup, PreEscaped, html};

use super::{COLORS, RIGHT, STYLE, Scale, WIDTH, shortened};

/// One line of a [`forest`].
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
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
