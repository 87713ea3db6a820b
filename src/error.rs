//! The one error type that crosses the crate's floors.

use std::cell::Cell;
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
    /// An agent program failed. In a game that is a forfeit.
    #[doc(hidden)]
    #[error("{1}")]
    Program(Lapse, String),
    /// The work was cancelled before it was done.
    #[doc(hidden)]
    #[error("interrupted")]
    Interrupted,
}

/// How an agent program failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lapse {
    Exited,
    Silent,
    BadAnswer,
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
            Self::Program(lapse, cause) => Self::Program(lapse, format!("{place}: {cause}")),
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
    excerpt_of(text, 100)
}

/// The same for another program's own account of a fault.
pub(crate) fn long_excerpt(text: &str) -> String {
    excerpt_of(text, 300)
}

fn excerpt_of(text: &str, longest: usize) -> String {
    let mut shown = String::new();
    for letter in text.chars().take(longest) {
        if letter.is_control() {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    if text.chars().nth(longest).is_some() {
        shown.push_str("...");
    }
    shown
}

thread_local! {
    static EXPECTS_A_PANIC: Cell<bool> = const { Cell::new(false) };
}

/// Runs a library's parser that panics on bad input. `None` if it did.
pub(crate) fn unless_it_panics<T>(parse: impl FnOnce() -> T) -> Option<T> {
    EXPECTS_A_PANIC.set(true);
    let parsed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(parse));
    EXPECTS_A_PANIC.set(false);
    parsed.ok()
}

/// For the panic hook, which is not to report such a one as a fault of ours.
pub(crate) fn is_panic_expected() -> bool {
    EXPECTS_A_PANIC.get()
}
