//! `marchant "genfens N seed S book PATH" quit`, by which OpenBench asks for openings to gather data from.

use std::path::Path;

use super::console;
use crate::arena::openings::{self, Openings};
use crate::error::{Result, refuse};
use crate::random;

const MOST_OPENINGS: u64 = 1_000_000;

/// The command, if the program's arguments are one. It is a line of UCI's kind, and has no flags.
pub(super) fn among_arguments() -> Option<String> {
    let words: Vec<String> = std::env::args_os().skip(1).map(|word| word.display().to_string()).collect();
    (words.first()?.split(' ').next() == Some("genfens")).then(|| words.join(" "))
}

pub(super) fn run(command: &str) -> Result<()> {
    let words: Vec<&str> = command.split_whitespace().collect();
    let after = |key: &str| words.iter().copied().skip_while(|word| *word != key).nth(1);
    let count =
        after("genfens").and_then(|count| count.parse().ok()).filter(|count| (1..=MOST_OPENINGS).contains(count));
    let (Some(count), Ok(seed)) = (count, after("seed").map_or(Ok(0), str::parse::<u64>)) else {
        refuse!(
            "write it as \"genfens COUNT seed SEED book PATH\", with at most {MOST_OPENINGS} openings, and None for no book"
        );
    };
    let book = after("book").filter(|book| !book.eq_ignore_ascii_case("none")).map(Path::new);
    let source = Openings::new(book, count, seed)?;
    (0..count).try_for_each(|index| {
        // Every worker has the same book, so each of its lines is played on a little.
        let plies = if book.is_some() { 4 } else { 0 };
        let game = openings::played_on(source.get(index), plies, random::derive(seed, index));
        console::print_line(format_args!("info string genfens {}", game.fen()))
    })
}
