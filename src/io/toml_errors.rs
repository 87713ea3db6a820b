//! Saying where in a TOML file a mistake is.

use crate::error::Error;

/// The number of the line that holds byte `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

pub(crate) fn located(origin: &str, toml: &str, error: &toml::de::Error) -> Error {
    let line = line_at(toml, error.span().map_or(0, |span| span.start));
    let shown = toml.lines().nth(line - 1).unwrap_or_default();
    let quotation =
        if shown.trim().is_empty() { String::new() } else { format!(", in: {}", crate::error::excerpt(shown.trim())) };
    Error::Input(format!("{origin}:{line}: {}{quotation}", error.message().trim_end()))
}
