//! A file that may be either PGN or a list of positions. Its contents decide, and not its name.

use std::path::Path;

use super::{epd, pgn};
use crate::error::Result;
use crate::io::text::Lines;

pub(crate) enum Entry {
    Position(epd::Record),
    Game(pgn::Record),
}

pub(crate) fn read(path: &Path) -> Result<Box<dyn Iterator<Item = Result<Entry>> + Send>> {
    entries(Lines::open(path)?)
}

pub(crate) fn entries(mut lines: Lines) -> Result<Box<dyn Iterator<Item = Result<Entry>> + Send>> {
    let first = lines.peek_content(epd::is_comment)?;
    // A board has seven slashes, and even a broken one has some. The only slashes to start a PGN are a draw's.
    let is_epd = first
        .split_whitespace()
        .next()
        .is_some_and(|word| word.contains('/') && !word.starts_with(['[', '{']) && !word.starts_with("1/2"));
    Ok(if is_epd {
        Box::new(epd::read(lines).map(|record| record.map(Entry::Position)))
    } else {
        Box::new(pgn::Reader::new(lines).map(|record| record.map(Entry::Game)))
    })
}
