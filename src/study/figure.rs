//! Some estimates with their intervals, as a plot and as a table.

use maud::Markup;
use serde::{Deserialize, Serialize};

use crate::render::plot::{self, Finding};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Figure {
    pub(super) name: String,
    pub(crate) title: String,
    pub(super) unit: String,
    pub(super) findings: Vec<Finding>,
    /// What a reader should know before believing it.
    pub(crate) notes: Vec<String>,
}

impl Figure {
    pub(super) const ELO: &'static str = "Elo, with its 95% interval";

    pub(super) fn new(name: &str, title: &str, unit: &str) -> Self {
        Self {
            name: name.to_owned(),
            title: title.to_owned(),
            unit: unit.to_owned(),
            findings: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, label: impl ToString, value: f64, error: f64, detail: String) {
        let [value, low, high] = [value, value - error, value + error].map(Some);
        self.findings.push(Finding { label: label.to_string(), value, low, high, detail });
    }

    pub(super) fn plot(&self) -> Markup {
        plot::forest(&self.title, &self.unit, &self.findings)
    }

    pub(crate) fn headings(&self) -> [&str; 4] {
        ["", self.unit.split(',').next().unwrap_or_default(), "95% interval", "From"]
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        let decimals = usize::from(self.headings()[1].contains('%'));
        let number = move |value: Option<f64>| {
            value.map_or("–".to_owned(), |value| format!("{value:.decimals$}").replace('-', "−"))
        };
        self.findings.iter().map(move |finding| {
            let interval = match (finding.low, finding.high) {
                (low @ Some(_), None) => format!("at least {}", number(low)),
                (None, high @ Some(_)) => format!("at most {}", number(high)),
                (low, high) if low == high => "–".to_owned(),
                (low, high) => format!("{} to {}", number(low), number(high)),
            };
            vec![finding.label.clone(), number(finding.value), interval, finding.detail.clone()]
        })
    }

    /// `plot` is the name of its picture's file.
    pub(super) fn markdown(&self, plot: &str) -> String {
        let notes: String = self
            .notes
            .iter()
            .map(|note| format!("\n{}\n", note.split('`').map(as_markdown).collect::<Vec<_>>().join("`")))
            .collect();
        if self.findings.is_empty() {
            return notes;
        }
        let row = |cells: Vec<String>| {
            format!("| {} |\n", cells.iter().map(|cell| as_markdown(cell)).collect::<Vec<_>>().join(" | "))
        };
        let (title, rows): (_, String) = (as_markdown(&self.title), self.rows().map(row).collect());
        format!(
            "\n![{title}]({plot})\n\n| {title}{} |\n| --- | --- | --- | --- |\n{rows}{notes}",
            self.headings().join(" | ")
        )
    }
}

/// A user's text, which must stay text.
pub(super) fn as_markdown(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '<' => "&lt;".to_owned(),
        _ if letter.is_control() => " ".to_owned(),
        _ if "|[]`*\\&".contains(letter) => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    text.chars().map(escaped).collect()
}
