//! The text of the Universal Chess Interface, in both directions.

mod command;
mod reply;

use std::io::{self, BufRead, Read};

pub(crate) use command::{Command, Go, parse_position};
pub(crate) use reply::{Info, Reply};

use crate::io::text::LONGEST_LINE;

/// One line from the other end of a pipe.
pub(crate) enum Line {
    /// Bytes that are not UTF-8 have become U+FFFD.
    Text(String),
    /// The start of a line that was over [`LONGEST_LINE`]. The rest has been skipped.
    TooLong(String),
}

/// The next line, or `None` once the pipe has closed.
pub(crate) fn read_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    if input.by_ref().take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let decode = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').trim().to_owned();
    if bytes.len() > LONGEST_LINE && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some(Line::TooLong(decode(&bytes[..80]))));
    }
    Ok(Some(Line::Text(decode(&bytes))))
}

/// The first word of `text` and what follows it.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).unwrap_or((text, ""))
}

/// What stands before and after the first `keyword`, in any case, with inner spacing kept.
fn split_at_keyword<'a>(text: &'a str, keyword: &str) -> Option<(&'a str, &'a str)> {
    let mut rest = text;
    while !rest.trim_start().is_empty() {
        let (word, after) = split_word(rest);
        if word.eq_ignore_ascii_case(keyword) {
            return Some((text[..text.len() - rest.len()].trim(), after.trim()));
        }
        rest = after;
    }
    None
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
