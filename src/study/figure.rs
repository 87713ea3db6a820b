//! One plot of the study, and its table.

use serde::Serialize;
use serde_json::Value;

use crate::render::plot::{self, Finding};

#[derive(Serialize)]
pub(super) struct Figure {
    name: String,
    title: String,
    unit: &'static str,
    findings: Vec<Finding>,
    /// What a reader should know before believing it.
    pub(super) notes: Vec<String>,
}

impl Figure {
    pub(super) const ELO: &'static str = "Elo, with its 95% interval";

    pub(super) fn new(name: &str, title: impl ToString, unit: &'static str) -> Self {
        Self { name: name.to_owned(), title: title.to_string(), unit, findings: Vec::new(), notes: Vec::new() }
    }

    pub(super) fn add(&mut self, label: impl ToString, value: f64, error: f64, detail: String) {
        let [value, low, high] = [value, value - error, value + error].map(Some);
        self.findings.push(Finding { label: label.to_string(), value, low, high, detail });
    }

    /// Adds what `compare` found for its first player.
    pub(super) fn add_match(&mut self, label: impl ToString, report: &Value) {
        let (label, result) = (label.to_string(), &report["results"][0]);
        let [value, low, high] = ["elo", "elo_low", "elo_high"].map(|key| result[key].as_f64());
        let detail = format!("+{} ={} −{}", result["wins"], result["draws"], result["losses"]);
        self.notes.extend(Self::forfeits(report));
        let warnings = report["warnings"].as_array().into_iter().flatten().filter_map(Value::as_str);
        self.notes.extend(warnings.map(|warning| format!("{label}: {warning}")));
        self.findings.push(Finding { label, value, low, high, detail });
    }

    /// A sentence for each way in which a player of a match forfeited.
    pub(super) fn forfeits(report: &Value) -> Vec<String> {
        let mut notes = Vec::new();
        for player in report["players"].as_array().into_iter().flatten() {
            let name = player["name"].as_str().unwrap_or_default();
            for (cause, count) in player["forfeits"].as_object().into_iter().flatten().filter(|(_, count)| **count != 0)
            {
                notes.push(format!("`{name}` forfeited {count} game(s): {cause}."));
            }
        }
        notes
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
        let row = |finding: &Finding| {
            let interval = match (finding.low, finding.high) {
                (low @ Some(_), None) => format!("at least {}", number(low)),
                (None, high @ Some(_)) => format!("at most {}", number(high)),
                (low, high) if low == high => "–".to_owned(),
                (low, high) => format!("{} to {}", number(low), number(high)),
            };
            // A label may hold the name of a user's file.
            let label = finding.label.replace(|letter: char| letter.is_control() || "|<>[]`*\\".contains(letter), "?");
            format!("| {label} | {} | {interval} | {} |\n", number(finding.value), finding.detail)
        };
        let rows: String = self.findings.iter().map(row).collect();
        let notes: String = self.notes.iter().map(|note| format!("\n{note}\n")).collect();
        format!(
            "\n![{0}]({1})\n\n| {0} | {quantity} | 95% interval | From |\n| --- | --- | --- | --- |\n{rows}{notes}",
            self.title,
            self.file_name()
        )
    }
}
