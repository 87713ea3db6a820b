//! Saying where in a TOML file a mistake is.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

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

/// What to do about a mistake that the parser's own words hide.
fn advice(line: &str, message: &str) -> Option<String> {
    let stray = line.chars().find_map(|letter| match letter {
        '“' | '”' | '„' | '‘' | '’' => Some(format!("the curly quote {letter}; write a plain \" or '")),
        '\u{a0}' | '\u{202f}' => Some("a no-break space; write a plain one".to_owned()),
        '\u{200b}' | '\u{feff}' => Some("an invisible space; delete it".to_owned()),
        _ => None,
    });
    let is_of_syntax = !message.starts_with("invalid type") && !message.starts_with("unknown");
    match line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((name, _)) if message == "invalid type: map, expected a sequence" => Some(format!("write `[[{name}]]`")),
        _ if line.contains('\\') && ["escape", "unicode"].iter().any(|word| message.contains(word)) => {
            Some("between double quotes a backslash begins an escape, so use single quotes, or / in a path".to_owned())
        }
        _ => stray.filter(|_| is_of_syntax).map(|stray| format!("the line has {stray}")),
    }
}

pub(crate) fn located(origin: &str, toml: &str, error: &toml::de::Error) -> Error {
    let (line, message) = (line_at(toml, error.span().map_or(0, |span| span.start)), error.message().trim_end());
    let shown = toml.lines().nth(line - 1).unwrap_or_default();
    let quotation = if shown.trim().is_empty() { String::new() } else { format!(", in: {}", excerpt(shown.trim())) };
    let cause = advice(shown.trim_start_matches([' ', '\t']), message).unwrap_or_else(|| message.to_owned());
    Error::Input(format!("{origin}:{line}: {cause}{quotation}"))
}

/// Each number of a document that has a fraction or an exponent.
fn floats<'a, 'i>(value: &'a mut DeValue<'i>, found: &mut Vec<&'a mut DeValue<'i>>) {
    match value {
        DeValue::Float(_) => found.push(value),
        DeValue::Array(items) => items.iter_mut().for_each(|item| floats(item.get_mut(), found)),
        DeValue::Table(table) => table.iter_mut().for_each(|(_, item)| floats(item.get_mut(), found)),
        _ => {}
    }
}

/// Reads a document in which `2e3` serves for 2000.
fn with_whole_numbers<T: DeserializeOwned>(toml: &str) -> Result<T, toml::de::Error> {
    // The document borrows these, so they must outlive it.
    let mut digits: Vec<Option<String>> = Vec::new();
    let (mut root, mut numbers) = (DeTable::parse(toml)?, Vec::new());
    root.get_mut().iter_mut().for_each(|(_, item)| floats(item.get_mut(), &mut numbers));
    let whole = |number: &DeValue<'_>| {
        let number: f64 = number.as_float().filter(|text| text.as_str().contains(['e', 'E']))?.as_str().parse().ok()?;
        (number.fract() == 0.0 && number.abs() < 1e18).then(|| format!("{number:.0}"))
    };
    digits.extend(numbers.iter().map(|number| whole(number)));
    for (number, digits) in numbers.into_iter().zip(&digits) {
        if let Some(digits) = digits {
            *number = DeValue::parse(digits)?.into_inner();
        }
    }
    T::deserialize(toml::de::Deserializer::from(root))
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
    with_whole_numbers(toml).map_err(|error| explained(origin, toml, &error))
}
