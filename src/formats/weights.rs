//! Files of fitted weights: named arrays of integers, in versioned JSON.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use serde::Deserialize;

use crate::error::{Error, Result, excerpt, refuse};
use crate::io::{Interned, digest, text, versioned};

const FORMAT: u32 = 1;
const LARGEST_FILE: usize = 8 << 20;
/// Keeps every sum of weights far from overflow.
pub(crate) const LARGEST_WEIGHT: i32 = 30_000;

/// Weights as a run folder keeps them, and the hash by which it knows them.
pub(crate) struct WeightsFile {
    pub(crate) bytes: Cow<'static, [u8]>,
    pub(crate) sha256: String,
}

impl WeightsFile {
    pub(crate) fn new(bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        let bytes = bytes.into();
        Self { sha256: digest::of_bytes(&bytes), bytes }
    }

    /// What `parse` makes of the contents of the file at `path`, unless that is in use already.
    pub(crate) fn intern<T: Send + Sync + 'static>(
        bytes: &[u8],
        path: &Path,
        parse: impl FnOnce(Self) -> Result<T>,
    ) -> Result<Interned<T>> {
        Interned::new(bytes, || parse(Self::new(bytes.to_vec()))).map_err(|cause| cause.at(path.display()))
    }
}

impl std::fmt::Debug for WeightsFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.sha256)
    }
}

/// The weights of a hand-written rule or evaluation.
pub(crate) trait Fitted: Sized + Send + Sync + 'static {
    /// The text of the file that is in the binary.
    const BUILT_IN: &'static str;

    fn layout() -> Layout;
    /// From the layout's arrays, end to end.
    fn from_numbers(numbers: &[i32]) -> Self;
    /// Where [`Fitted::file`] is kept, since it is slow to write.
    fn written(&self) -> &OnceLock<WeightsFile>;
    fn to_numbers(&self) -> Vec<i32>;

    /// Reads a file, or with no path takes the built-in weights.
    fn load(path: Option<&Path>) -> Result<Interned<Self>> {
        let parse = |json: &str| Ok(Self::from_numbers(&Self::layout().parse(json)?));
        let Some(path) = path else { return Interned::built_in(Self::BUILT_IN.as_bytes(), || parse(Self::BUILT_IN)) };
        let json = text::read_whole(path, LARGEST_FILE)?;
        Interned::new(json.as_bytes(), || parse(&json)).map_err(|cause| cause.at(path.display()))
    }

    /// The same numbers give the same file, whatever the spacing and the note of the one that they came from.
    fn file(&self) -> &WeightsFile {
        self.written().get_or_init(|| WeightsFile::new(Self::layout().write(&self.to_numbers(), "").into_bytes()))
    }
}

/// The arrays that one kind of file holds.
#[derive(Debug, Clone)]
pub(crate) struct Layout {
    /// `marks` or `eval`.
    pub(crate) kind: &'static str,
    /// Each array's name and length.
    pub(crate) arrays: Vec<(&'static str, usize)>,
}

#[derive(Deserialize)]
struct Stored {
    kind: String,
    arrays: BTreeMap<String, Vec<i32>>,
}

/// The format calls the terms of a move's origin `old_`.
fn in_a_file(term: &str) -> String {
    term.replace("origin_", "old_")
}

impl Layout {
    /// A file of these weights, one array a line. `note` says where they came from.
    pub(crate) fn write(&self, weights: &[i32], note: &str) -> String {
        let mut rest = weights;
        let mut line = |&(name, length): &(&str, usize)| {
            format!("\"{}\":{}", in_a_file(name), serde_json::json!(rest.split_off(..length)))
        };
        let arrays: Vec<String> = self.arrays.iter().map(&mut line).collect();
        format!(
            "{{\"format\":{FORMAT},\"kind\":\"{}\",\"note\":{},\"arrays\":{{\n{}\n}}}}\n",
            self.kind,
            serde_json::json!(note),
            arrays.join(",\n")
        )
    }

    /// The arrays end to end. One that the file lacks is all zeros, so weights older than a term still load.
    pub(crate) fn parse(&self, json: &str) -> Result<Vec<i32>> {
        let mut stored: Stored = versioned::parse(json, "a weights file", FORMAT)?;
        if stored.kind != self.kind {
            refuse!("these are weights for `{}`, not for `{}`", excerpt(&stored.kind), self.kind);
        }
        let mut weights = Vec::new();
        for &(name, length) in &self.arrays {
            let array = stored.arrays.remove(&in_a_file(name)).unwrap_or_else(|| vec![0; length]);
            if array.len() != length {
                refuse!("the array `{name}` has {} numbers and needs {length}", array.len());
            }
            if let Some(weight) = array.iter().find(|weight| !(-LARGEST_WEIGHT..=LARGEST_WEIGHT).contains(weight)) {
                refuse!("the array `{name}` holds {weight}, and a weight must be within ±{LARGEST_WEIGHT}");
            }
            weights.extend(array);
        }
        match stored.arrays.keys().next() {
            Some(name) => Err(Error::Input(format!("this version has no term `{}`", excerpt(name)))),
            None => Ok(weights),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(json: &str) -> Result<Vec<i32>> {
        Layout { kind: "eval", arrays: vec![("old", 2), ("new", 1)] }.parse(json)
    }

    #[test]
    fn a_term_that_the_file_lacks_loads_as_zero() {
        assert_eq!(parse(r#"{"format":1,"kind":"eval","arrays":{"old":[3,4]}}"#).unwrap(), [3, 4, 0]);
    }

    #[test]
    fn a_wrong_file_is_refused_with_its_cause() {
        for (json, cause) in [
            (r#"{"format":2,"whatever":1}"#, "newer"),
            (r#"{"format":1,"kind":"marks","arrays":{}}"#, "for `marks`"),
            (r#"{"format":1,"kind":"eval","arrays":{"old":[3]}}"#, "needs 2"),
            (r#"{"format":1,"kind":"eval","arrays":{"odd":[3]}}"#, "no term `odd`"),
            (r#"{"format":1,"kind":"eval","arrays":{"new":[99999]}}"#, "within"),
        ] {
            let error = parse(json).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
