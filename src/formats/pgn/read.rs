//! Splitting a stream of PGN into games.

use super::record::{Ply, Record, parse_outcome};
use crate::error::{Result, excerpt, refuse};
use crate::io::text::{LONGEST_LINE, Lines};

/// The longest legal game has under 18,000 plies.
const MOST_PLIES: usize = 20_000;
const MOST_TAGS: usize = 200;
const DEEPEST_VARIATION: usize = 1000;
/// Of a game's tags and comments together, in bytes.
const LARGEST_GAME: usize = 16 * LONGEST_LINE;

/// Yields one game at a time, and holds no other.
pub(crate) struct Reader {
    lines: Lines,
    line: String,
    /// How much of `line` has been read.
    column: usize,
    after_blank_line: bool,
    games: usize,
    failed: bool,
}

/// The game being read.
#[derive(Default)]
struct Draft {
    record: Record,
    has_movetext: bool,
    /// How many variations are open.
    nesting: usize,
    size: usize,
}

impl Iterator for Reader {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let game = self.read_game();
        self.failed = game.is_err();
        game.transpose()
    }
}

impl Reader {
    pub(crate) fn new(lines: Lines) -> Self {
        Self { lines, line: String::new(), column: 0, after_blank_line: false, games: 0, failed: false }
    }

    fn rest(&self) -> &str {
        &self.line[self.column..]
    }

    fn next_line(&mut self) -> Result<bool> {
        let line = self.lines.next().transpose()?;
        let exists = line.is_some();
        (self.line, self.column) = (line.unwrap_or_default(), 0);
        Ok(exists)
    }

    /// Skips white space and comments that run to the end of a line, and shows what comes next.
    fn peek(&mut self) -> Result<Option<char>> {
        loop {
            self.column = self.line.len() - self.rest().trim_start().len();
            match self.rest().chars().next() {
                Some('%' | '#') if self.column == 0 => {}
                Some(';') | None => {}
                letter => return Ok(letter),
            }
            if !self.next_line()? {
                return Ok(None);
            }
            self.after_blank_line |= self.line.trim().is_empty();
        }
    }

    fn read_game(&mut self) -> Result<Option<Record>> {
        let mut draft = Draft::default();
        while let Some(letter) = self.peek()? {
            if self.begins_another_game(&draft) {
                break;
            }
            self.after_blank_line = false;
            if draft.record.place.is_empty() && letter != '{' {
                self.games += 1;
                draft.record.place = format!("{} (game {})", self.lines.place(), self.games);
            }
            match letter {
                '[' => self.read_tag(&mut draft)?,
                '{' => self.read_comment(&mut draft)?,
                '(' | ')' => self.nest(&mut draft, letter)?,
                _ if self.read_word(&mut draft)? => return Ok(Some(draft.record)),
                _ => {}
            }
            if draft.record.moves.len() > MOST_PLIES || draft.record.tags.len() > MOST_TAGS || draft.size > LARGEST_GAME
            {
                refuse!(
                    "{}: a game may have at most {MOST_PLIES} plies, {MOST_TAGS} tags and {LARGEST_GAME} bytes of text",
                    draft.record.place
                );
            }
        }
        if draft.nesting > 0 {
            refuse!("{}: a variation is never closed", draft.record.place);
        }
        Ok((!draft.record.place.is_empty()).then_some(draft.record))
    }

    /// A game may end with no result: at the next tags, or where the moves start again after a blank line.
    fn begins_another_game(&self, draft: &Draft) -> bool {
        if let Some(tag) = self.rest().strip_prefix('[') {
            let is_repeated = || draft.record.tag(tag.split_whitespace().next().unwrap_or_default()).is_some();
            return draft.has_movetext || (self.after_blank_line && is_repeated());
        }
        self.after_blank_line
            && draft.nesting == 0
            && !draft.record.moves.is_empty()
            && self.rest().starts_with("1.")
            && !self.rest().starts_with("1..")
    }

    fn read_tag(&mut self, draft: &mut Draft) -> Result<()> {
        let rest = self.rest();
        let is_quote = |letter: char| matches!(letter, '"' | '“' | '”');
        let Some((name, quoted)) = rest[1..].split_once(is_quote) else {
            refuse!("{}: this is not a tag: {}", self.lines.place(), excerpt(rest))
        };
        let (mut value, mut letters) = (String::new(), quoted.chars());
        let after = loop {
            let closes = |after: &str| after.trim_start().strip_prefix(']').map(str::len);
            match letters.next() {
                // A Windows path may end in a lone backslash, just before the closing quote.
                Some('\\') if letters.as_str().starts_with(['"', '\\']) && letters.as_str().trim_end() != "\"]" => {
                    value.extend(letters.next())
                }
                // People leave quotes inside a value unescaped, so only one before `]` ends it.
                Some(letter) => match closes(letters.as_str()).filter(|_| is_quote(letter)) {
                    Some(after) => break after,
                    None => value.push(letter),
                },
                None => refuse!("{}: this tag is never closed: {}", self.lines.place(), excerpt(rest)),
            }
        };
        draft.size += name.len() + value.len();
        draft.record.tags.push((name.trim().to_owned(), value));
        self.column = self.line.len() - after;
        Ok(())
    }

    fn read_comment(&mut self, draft: &mut Draft) -> Result<()> {
        let opened_at = self.lines.place();
        let mut comment = String::new();
        self.column += 1;
        while !self.rest().contains('}') {
            comment.push_str(self.rest());
            comment.push(' ');
            // Running into the next game would swallow it in silence.
            if !self.next_line()? || comment.len() > LONGEST_LINE || self.line.starts_with("[Event \"") {
                refuse!("{opened_at}: a comment is never closed");
            }
        }
        let length = self.rest().find('}').unwrap_or_default();
        comment.push_str(&self.rest()[..length]);
        self.column += length + 1;
        if let Some(ply) = draft.record.moves.last_mut().filter(|_| draft.nesting == 0) {
            draft.size += comment.len();
            ply.comment.push_str(comment.trim());
        }
        Ok(())
    }

    fn nest(&mut self, draft: &mut Draft, bracket: char) -> Result<()> {
        self.column += 1;
        draft.nesting = match (bracket, draft.nesting) {
            (')', 0) => refuse!("{}: a `)` closes no variation", self.lines.place()),
            (')', open) => open - 1,
            (_, DEEPEST_VARIATION) => {
                refuse!("{}: variations nest deeper than the limit of {DEEPEST_VARIATION}", self.lines.place())
            }
            (_, open) => open + 1,
        };
        Ok(())
    }

    /// Reads a move, a move number, a glyph or a result, and says whether it ended the game.
    fn read_word(&mut self, draft: &mut Draft) -> Result<bool> {
        let rest = &self.line[self.column..];
        let ends_word =
            |(index, letter): &(usize, char)| *index > 0 && (letter.is_whitespace() || "{}()[;$".contains(*letter));
        let word = &rest[..rest.char_indices().find(ends_word).map_or(rest.len(), |(index, _)| index)];
        self.column += word.len();
        draft.has_movetext = true;
        if draft.nesting > 0 {
            return Ok(false);
        }
        if word.starts_with(['0', '1', '½', '*']) && (word == "*" || parse_outcome(word).is_some()) {
            draft.record.ending = parse_outcome(word);
            return Ok(true);
        }
        let unnumbered = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let is_numbered = unnumbered.starts_with(['.', '…']) || (unnumbered.is_empty() && word != "0000");
        let text = if is_numbered { unnumbered.trim_start_matches(['.', '…']) } else { word };
        let is_glyph = text.starts_with('$')
            || ["e.p.", "N", "D"].contains(&text)
            || (!["--", "@@@@"].contains(&text) && !text.contains(char::is_alphanumeric));
        if is_glyph {
            return Ok(false);
        }
        if text.len() > 16
            || !(text.contains(|letter: char| letter.is_ascii_digit()) || text.starts_with(['O', 'o', '-', '@']))
        {
            refuse!("{}: \"{}\" is not a move; is this a PGN file?", self.lines.place(), excerpt(word));
        }
        draft.record.moves.push(Ply { text: text.to_owned(), comment: String::new() });
        Ok(false)
    }
}
