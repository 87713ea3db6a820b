//! Some estimates with their intervals, as a plot and as a table.

use serde::{Deserialize, Serialize};

use crate::render::plot::{self, Finding, Picture};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Figure {
    pub(super) name: String,
    pub(crate) title: String,
    pub(super) unit: String,
    pub(super) findings: Vec<Finding>,
    /// What a reader should know before believing it.
    pub(crate) notes: Vec<String>,
    /// The main one comes first, and gets a file.
    #[serde(skip)]
    pub(super) pictures: Vec<Picture>,
}

impl Figure {
    pub(super) fn new(name: &str, title: &str, unit: &str) -> Self {
        Self {
            name: name.to_owned(),
            title: title.to_owned(),
            unit: unit.to_owned(),
            findings: Vec::new(),
            notes: Vec::new(),
            pictures: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, label: impl ToString, value: f64, error: f64, detail: String) {
        let [value, low, high] = [value, value - error, value + error].map(Some);
        self.findings.push(Finding { label: label.to_string(), value, low, high, detail });
    }

    pub(super) fn plot(&self) -> Picture {
        plot::forest(&self.title, &self.unit, &self.findings)
    }

    pub(crate) fn headings(&self) -> [&str; 4] {
        ["", self.unit.split(',').next().unwrap_or_default(), "95% interval", "From"]
    }

    /// Elo is in whole numbers, and anything else has three figures.
    pub(super) fn decimals(&self) -> usize {
        match self.findings.iter().filter_map(|finding| finding.value).fold(0.0, f64::max) {
            _ if self.unit.starts_with("Elo") => 0,
            _ if self.unit.starts_with('%') => 1,
            100.0.. => 0,
            10.0.. => 1,
            1.0.. => 2,
            _ => 3,
        }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        let decimals = self.decimals();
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

    pub(super) fn file(&self) -> String {
        format!("{}.svg", self.name)
    }

    pub(super) fn markdown(&self) -> String {
        let notes: String = self
            .notes
            .iter()
            .map(|note| format!("\n{}\n", note.split('`').map(as_markdown).collect::<Vec<_>>().join("`")))
            .collect();
        let title = as_markdown(&self.title);
        let image = self.pictures.first().map(|_| format!("\n![{title}]({})\n", self.file())).unwrap_or_default();
        if self.findings.is_empty() {
            return image + &notes;
        }
        let row = |cells: Vec<String>| {
            format!("| {} |\n", cells.iter().map(|cell| as_markdown(cell)).collect::<Vec<_>>().join(" | "))
        };
        let rows: String = self.rows().map(row).collect();
        format!("{image}\n| {title}{} |\n| --- | --- | --- | --- |\n{rows}{notes}", self.headings().join(" | "))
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
