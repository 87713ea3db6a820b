//! A forest plot, for estimates that have names and no order.

use maud::html;

use super::label::{Label, greatest};
use super::{COLORS, Picture, RIGHT, Scale, WIDTH};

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
pub(crate) fn forest(title: &str, unit: &str, findings: &[Finding]) -> Picture {
    const TOP: f64 = 8.0;
    let labels: Vec<Label> = findings.iter().map(|finding| Label::new(&finding.label, 280.0)).collect();
    let (left, row) = (20.0 + greatest(&labels, Label::width), 8.0 + greatest(&labels, Label::height));
    let known =
        || findings.iter().flat_map(|finding| [finding.value, finding.low, finding.high]).flatten().chain([0.0]);
    let spread = known().fold(0.0, f64::max) - known().fold(0.0, f64::min);
    let (x, bottom) = (Scale::new(known(), spread / 20.0, left, RIGHT), TOP + row * findings.len() as f64);
    let unit = Label::new(unit, RIGHT - left);
    let body = html! {
        @for (value, label) in x.ticks(spread / 5.0) {
            line class=(if value == 0.0 { "zero" } else { "rule" }) x1=(x.place(value)) x2=(x.place(value)) y1=(TOP) y2=(bottom) {}
            text x=(x.place(value)) y=(bottom + 16.0) text-anchor="middle" { (label) }
        }
        (unit.at((left + RIGHT) / 2.0, bottom + 24.0, "middle"))
        @for (index, (finding, label)) in findings.iter().zip(&labels).enumerate() {
            @let y = TOP + row * (index as f64 + 0.5);
            (label.at(left - 8.0, y - label.height() / 2.0, "end"))
            line x1=(x.place(finding.low.unwrap_or(f64::MIN))) x2=(x.place(finding.high.unwrap_or(f64::MAX))) y1=(y) y2=(y) stroke=(COLORS[4]) stroke-width="3" {}
            @if let Some(value) = finding.value { circle cx=(x.place(value)) cy=(y) r="4" fill=(COLORS[0]) {} }
        }
    };
    Picture::new(title, WIDTH, bottom + 32.0 + unit.height(), &body)
}
