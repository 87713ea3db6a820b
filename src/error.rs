//! The one error type that crosses the crate's floors.

use std::io;
use std::path::{Path, PathBuf};

/// A result whose error is Marchant's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done. Its text names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A player, position, move, file or option is wrong, and the caller can correct it.
    #[error("{0}")]
    Input(String),
    /// A file could not be written.
    #[doc(hidden)]
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The input was sound, but the work failed.
    #[error("{0}")]
    Failed(String),
    /// The work was cancelled before it was done.
    #[doc(hidden)]
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub(crate) fn input(cause: impl ToString) -> Self {
        Self::Input(cause.to_string())
    }

    pub(crate) fn failed(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string())
    }

    /// For `map_err` on a read. A file that cannot be read is bad input.
    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        move |cause| Self::Input(format!("cannot read {}: {cause}", path.display()))
    }

    /// For `map_err` on a write.
    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }

    /// Says where the cause lies, such as a file and line.
    pub(crate) fn at(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Input(cause) => Self::Input(format!("{place}: {cause}")),
            Self::Failed(cause) => Self::Failed(format!("{place}: {cause}")),
            other @ (Self::Write { .. } | Self::Interrupted) => other,
        }
    }
}

/// Returns early with an [`Error::Input`].
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::Input(format!($($message)*)))
    };
}
pub(crate) use refuse;

/// The candidate most like a mistyped `word`, for "did you mean".
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and no real name is longer than this.
    let word: String = word.chars().take(80).collect::<String>().to_lowercase();
    let last_part = |name: &str| name.rsplit('.').next().unwrap_or(name).to_lowercase();
    candidates.into_iter().min_by_key(|candidate| {
        let whole = strsim::damerau_levenshtein(&word, &candidate.to_lowercase());
        // A key that is right but in the wrong table is a near miss too.
        let misplaced = strsim::damerau_levenshtein(&last_part(&word), &last_part(candidate)) + 2;
        (whole.min(misplaced), whole)
    })
}

/// A user's text, cut short and with control characters escaped, fit to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    let mut shown = String::new();
    for letter in text.chars().take(LONGEST) {
        if letter.is_control() {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    if text.chars().nth(LONGEST).is_some() {
        shown.push_str("...");
    }
    shown
}
