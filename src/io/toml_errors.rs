//! Saying where in a TOML file a mistake is.

use std::ops::Range;

use serde::de::DeserializeOwned;

use super::versioned::check_format;
use crate::error::{Error, Result, excerpt, nearest};

/// The number of the line that holds byte `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The line and column of what follows `before` in the string that is written at `span`. A string may be broken over
/// lines, so the place is found by counting what is not blank.
pub(crate) fn place_in_string(toml: &str, span: Range<usize>, before: &str) -> (usize, usize) {
    let is_blank = |letter: char| letter.is_whitespace() || letter == '\\';
    let written = &toml[span.clone()];
    let opening = written.len() - written.trim_start_matches(['"', '\'']).len();
    let mut letters = written.char_indices().skip(opening).filter(|&(_, letter)| !is_blank(letter));
    let place = letters.nth(before.chars().filter(|&letter| !is_blank(letter)).count());
    let offset = span.start + place.map_or(0, |(offset, _)| offset);
    (line_at(toml, offset), 1 + toml[..offset].chars().rev().take_while(|&letter| letter != '\n').count())
}

pub(crate) fn located(origin: &str, toml: &str, error: &toml::de::Error) -> Error {
    let line = line_at(toml, error.span().map_or(0, |span| span.start));
    let shown = toml.lines().nth(line - 1).unwrap_or_default();
    let quotation = if shown.trim().is_empty() { String::new() } else { format!(", in: {}", excerpt(shown.trim())) };
    Error::Input(format!("{origin}:{line}: {}{quotation}", error.message().trim_end()))
}

/// serde lists the keys that it knows, and the nearest of them is the useful one.
fn explained(origin: &str, toml: &str, error: &toml::de::Error) -> Error {
    let mut quoted = error.message().split('`').skip(1).step_by(2);
    match quoted
        .next()
        .filter(|_| error.message().starts_with("unknown field"))
        .and_then(|key| Some((key, nearest(key, quoted)?)))
    {
        Some((key, near)) => {
            let line = line_at(toml, error.span().map_or(0, |span| span.start));
            Error::Input(format!("{origin}:{line}: unknown key `{}`; the nearest is `{near}`", excerpt(key)))
        }
        None => located(origin, toml, error),
    }
}

/// Reads a file of our own design. Its `format` is checked first, since a newer one may have keys that look like mistakes.
pub(crate) fn parse<T: DeserializeOwned>(origin: &str, toml: &str, newest: u32) -> Result<T> {
    let untyped: toml::Table = toml.parse().unwrap_or_default();
    if let Some(format) = untyped.get("format").and_then(toml::Value::as_integer) {
        check_format(format, newest).map_err(|cause| cause.at(origin))?;
    }
    toml::from_str(toml).map_err(|error| explained(origin, toml, &error))
}
