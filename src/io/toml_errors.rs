//! Saying where in a TOML file a mistake is.

use std::ops::Range;

use crate::error::Error;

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
    let quotation =
        if shown.trim().is_empty() { String::new() } else { format!(", in: {}", crate::error::excerpt(shown.trim())) };
    Error::Input(format!("{origin}:{line}: {}{quotation}", error.message().trim_end()))
}
