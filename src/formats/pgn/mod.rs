//! PGN.
//!
//! The reader is our own because pgn-reader drops a token that it does not know without a word, and
//! cannot say on which line a fault lies.

mod annotation;
mod read;
mod record;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use annotation::Annotation;
pub(crate) use read::Reader;
pub(crate) use record::{Ply, Record, is_forfeit, parse_outcome};
pub(crate) use write::{score, write, write_annotated};
