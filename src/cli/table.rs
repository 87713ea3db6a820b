//! Columns of text for the terminal.

use anstyle::Style;

use super::console::{BOLD, styled};

pub(super) struct Table {
    /// For each column, whether it is aligned left.
    left: Vec<bool>,
    rows: Vec<(Style, Vec<String>)>,
}

impl Table {
    /// A heading that begins with `<` is of a column aligned left.
    pub(super) fn new<'a>(headings: impl IntoIterator<Item = &'a str>) -> Self {
        let (left, headings) = headings
            .into_iter()
            .map(|heading| (heading.starts_with('<'), heading.trim_start_matches('<').to_owned()))
            .unzip();
        Self { left, rows: vec![(BOLD, headings)] }
    }

    pub(super) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.styled_row(Style::new(), cells);
    }

    pub(super) fn styled_row(&mut self, style: Style, cells: impl IntoIterator<Item = String>) {
        self.rows.push((style, cells.into_iter().map(|cell| cell.replace(char::is_control, " ")).collect()));
    }

    /// A line across the table, with a caption in it.
    pub(super) fn rule(&mut self, caption: &str) {
        self.row([caption.to_owned()]);
    }

    pub(super) fn render(&self) -> String {
        let full_rows = || self.rows.iter().map(|(_, cells)| cells).filter(|cells| cells.len() == self.left.len());
        let widths: Vec<usize> = (0..self.left.len())
            .map(|column| full_rows().map(|cells| cells[column].chars().count()).max().unwrap_or(0))
            .collect();
        let mut text = String::new();
        for (style, cells) in &self.rows {
            let line = if cells.len() == widths.len() {
                let pad = |((cell, &width), &left): ((&String, &usize), &bool)| {
                    if left { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
                };
                cells.iter().zip(&widths).zip(&self.left).map(pad).collect::<Vec<_>>().join("  ")
            } else {
                format!(
                    "{:-<width$}",
                    format!("-- {} ", cells.join(" ")),
                    width = widths.iter().sum::<usize>() + 2 * (widths.len() - 1)
                )
            };
            text += &(styled(*style, line.trim_end()) + "\n");
        }
        text
    }
}
