//! The terminal. Results go to standard output, and logs and progress to standard error. Styles are
//! dropped for a pipe or `NO_COLOR`.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

use anstyle::{AnsiColor, Style};
use indicatif::MultiProgress;

use crate::error::{Error, Result};

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const ERROR: Style = AnsiColor::Red.on_default().bold();

/// What an [`Error::Write`] calls it.
pub(super) const STANDARD_OUTPUT: &str = "standard output";

/// Every progress bar belongs to this, so that other lines can step around them.
pub(super) static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub(super) fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub(super) fn print(text: &str) -> Result<()> {
    let mut output = anstream::stdout().lock();
    BARS.suspend(|| output.write_all(text.as_bytes()).and_then(|()| output.flush()))
        .map_err(Error::writing(Path::new(STANDARD_OUTPUT)))
}

pub(super) fn print_line(text: impl Display) -> Result<()> {
    print(&format!("{text}\n"))
}

pub(super) fn print_json(document: &impl serde::Serialize) -> Result<()> {
    print_line(serde_json::to_string(document).map_err(Error::failed)?)
}

/// A line on standard error. If that is closed there is nobody to tell.
pub(super) fn note(text: impl Display) {
    let line = format!("{text}\n");
    let _ = BARS.suspend(|| anstream::stderr().write_all(line.as_bytes()));
}

pub(super) fn complain(error: &Error) {
    note(format_args!("{}: {error}", styled(ERROR, "error")));
}

/// `1234567` as `1,234,567`.
pub(super) fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}
