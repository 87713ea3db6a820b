//! The format version that every stored file of our own design carries.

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
pub(crate) fn parse<T: DeserializeOwned>(json: &str, what: &str, newest: u32) -> Result<T> {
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
pub(crate) fn line<T: serde::Serialize>(value: &T, format: u32) -> String {
    #[derive(serde::Serialize)]
    struct Versioned<'a, T> {
        format: u32,
        #[serde(flatten)]
        value: &'a T,
    }
    serde_json::to_string(&Versioned { format, value }).unwrap_or_default() + "\n"
}
