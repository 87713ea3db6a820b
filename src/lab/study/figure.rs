//! One plot of the study, and its table.

use serde::Serialize;
use serde_json::Value;

use crate::lab::plot::{self, Finding};

#[derive(Serialize)]
pub(super) struct Figure {
    name: String,
    title: String,
    unit: &'static str,
    findings: Vec<Finding>,
    /// For each finding, what it rests on.
    details: Vec<String>,
}

impl Figure {
    pub(super) const ELO: &'static str = "Elo, with its 95% interval";

    pub(super) fn new(name: &str, title: impl ToString, unit: &'static str) -> Self {
        Self { name: name.to_owned(), title: title.to_string(), unit, findings: Vec::new(), details: Vec::new() }
    }

    pub(super) fn add(&mut self, label: impl ToString, value: f64, error: f64, detail: String) {
        self.findings.push(Finding {
            label: label.to_string(),
            value: Some(value),
            low: Some(value - error),
            high: Some(value + error),
        });
        self.details.push(detail);
    }

    /// Adds one of the `results` of `compare`.
    pub(super) fn add_match(&mut self, label: impl ToString, result: &Value) {
        let [value, low, high] = ["elo", "elo_low", "elo_high"].map(|key| result[key].as_f64());
        self.findings.push(Finding { label: label.to_string(), value, low, high });
        self.details.push(format!("+{} ={} −{}", result["wins"], result["draws"], result["losses"]));
    }

    pub(super) fn file_name(&self) -> String {
        format!("{}.svg", self.name)
    }

    pub(super) fn plot(&self) -> String {
        plot::forest(&self.title, self.unit, &self.findings).into_string() + "\n"
    }

    pub(super) fn markdown(&self) -> String {
        let quantity = self.unit.split(',').next().unwrap_or_default();
        let decimals = usize::from(quantity.contains('%'));
        let number = |value: Option<f64>| {
            value.map_or("–".to_owned(), |value| format!("{value:.decimals$}").replace('-', "−"))
        };
        let row = |(finding, detail): (&Finding, &String)| {
            let interval = match (finding.low, finding.high) {
                (low @ Some(_), None) => format!("at least {}", number(low)),
                (None, high @ Some(_)) => format!("at most {}", number(high)),
                (low, high) if low == high => "–".to_owned(),
                (low, high) => format!("{} to {}", number(low), number(high)),
            };
            // A label may hold the name of a user's file.
            let label = finding.label.replace(|letter: char| letter.is_control() || "|<>[]`*\\".contains(letter), "?");
            format!("| {label} | {} | {interval} | {detail} |\n", number(finding.value))
        };
        let rows: String = self.findings.iter().zip(&self.details).map(row).collect();
        format!(
            "\n![{0}]({1})\n\n| {0} | {quantity} | 95% interval | From |\n| --- | --- | --- | --- |\n{rows}",
            self.title,
            self.file_name()
        )
    }
}
