//! Chess as text and files: notation, FEN, EPD, PGN, UCI and weights.

pub(crate) mod digest;
pub(crate) mod epd;
pub(crate) mod fen;
pub(crate) mod notation;
pub(crate) mod pgn;
pub(crate) mod polyglot;
pub(crate) mod positions;
pub(crate) mod shell;
pub(crate) mod text;
pub(crate) mod typed;
pub(crate) mod uci;
pub(crate) mod weights;

use serde::de::DeserializeOwned;

use crate::error::{Error, Result, refuse};

/// Refuses a stored format that this version does not know.
pub(crate) fn check_format(found: i64, newest: u32) -> Result<()> {
    if found > i64::from(newest) {
        refuse!("format {found} is newer than this version of Marchant, which reads up to format {newest}");
    }
    if found < 1 {
        refuse!("there is no format {found}: formats count from 1");
    }
    Ok(())
}

/// Reads JSON of our own design. Its `format` is checked first, since a newer one may differ in any way.
pub(crate) fn parse_versioned<T: DeserializeOwned>(json: &str, what: &str, newest: u32) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: i64,
    }
    let unreadable = |cause: serde_json::Error| {
        Error::Input(format!("this is not {what}: {}", crate::error::excerpt(&cause.to_string())))
    };
    check_format(serde_json::from_str::<Versioned>(json).map_err(unreadable)?.format, newest)?;
    serde_json::from_str(json).map_err(unreadable)
}

/// A value as one line of JSON, with its `format` first.
pub(crate) fn versioned_line<T: serde::Serialize>(value: &T, format: u32) -> String {
    #[derive(serde::Serialize)]
    struct Versioned<'a, T> {
        format: u32,
        #[serde(flatten)]
        value: &'a T,
    }
    serde_json::to_string(&Versioned { format, value }).unwrap_or_default() + "\n"
}

/// The number of the line that holds byte `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

pub(crate) fn toml_error(origin: &str, toml: &str, error: &toml::de::Error) -> Error {
    let line = line_at(toml, error.span().map_or(0, |span| span.start));
    let shown = toml.lines().nth(line - 1).unwrap_or_default();
    let quotation =
        if shown.trim().is_empty() { String::new() } else { format!(", in: {}", crate::error::excerpt(shown.trim())) };
    Error::Input(format!("{origin}:{line}: {}{quotation}", error.message().trim_end()))
}
