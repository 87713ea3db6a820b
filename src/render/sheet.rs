//! CSV that is safe to open in a spreadsheet.

pub(crate) struct Sheet(csv::Writer<Vec<u8>>);

impl Sheet {
    pub(crate) fn new(headings: &[&str]) -> Self {
        let mut sheet = Self::without_headings();
        sheet.row(headings.iter().map(|heading| text(heading)));
        sheet
    }

    /// For more rows of one that is written in parts.
    pub(crate) fn without_headings() -> Self {
        Self(csv::WriterBuilder::new().flexible(true).from_writer(Vec::new()))
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item: AsRef<[u8]>>) {
        // Writing to memory cannot fail.
        let _ = self.0.write_record(cells);
    }

    pub(crate) fn finish(self) -> String {
        String::from_utf8_lossy(&self.0.into_inner().unwrap_or_default()).into_owned()
    }
}

/// A user's text. A spreadsheet would run it as a formula if it began like one.
pub(crate) fn text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

/// Empty where it is undefined.
pub(crate) fn number(number: Option<f64>) -> String {
    number.map(|number| format!("{number:.4}")).unwrap_or_default()
}
