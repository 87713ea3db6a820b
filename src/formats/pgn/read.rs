//! Splitting a stream of PGN into games. A fault spoils its own game, and only a limit or a failed read ends the stream.

use std::fmt::Display;

use super::annotation::{Annotation, braced};
use super::record::{Ply, Record, is_forfeit, parse_outcome};
use crate::error::{Result, excerpt, refuse};
use crate::io::text::{LONGEST_LINE, Lines};

/// The longest legal game has under 18,000 plies.
const MOST_PLIES: usize = 20_000;
const MOST_TAGS: usize = 200;
const DEEPEST_VARIATION: usize = 1000;
/// Of a game's text, in bytes.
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
    keeps_annotations: bool,
}

/// The game being read.
#[derive(Default)]
struct Draft {
    record: Record,
    has_movetext: bool,
    /// How many variations are open.
    nesting: usize,
    /// The last word was a result, though it was in a variation.
    seems_over: bool,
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
        Self {
            lines,
            line: String::new(),
            column: 0,
            after_blank_line: false,
            games: 0,
            failed: false,
            keeps_annotations: false,
        }
    }

    pub(crate) fn keep_annotations(&mut self) {
        self.keeps_annotations = true;
    }

    /// Where the latest move's annotation goes, if it is wanted.
    fn annotation<'a>(&self, record: &'a mut Record) -> Option<&'a mut Annotation> {
        let Record { moves, preface, .. } = self.keeps_annotations.then_some(record)?;
        Some(moves.last_mut().map_or(preface, |ply| ply.annotation.get_or_insert_default()))
    }

    fn note_comment(&self, draft: &mut Draft, comment: &str) {
        let Some(annotation) = self.annotation(&mut draft.record) else { return };
        draft.size += comment.len();
        if draft.nesting == 0 {
            annotation.add_comment(comment)
        } else {
            annotation.add_to_variation(braced(comment.trim()))
        }
    }

    /// A comment on the line of the result is about the game that has ended.
    fn read_closing_comment(&mut self, draft: &mut Draft) {
        if let Some((comment, after)) = self.rest().trim_start().strip_prefix('{').and_then(|rest| rest.split_once('}'))
        {
            self.note_comment(draft, comment);
            self.column = self.line.len() - after.len();
        }
    }

    fn rest(&self) -> &str {
        &self.line[self.column..]
    }

    /// `file:line (game N)`.
    fn place(&self) -> String {
        format!("{} (game {})", self.lines.place(), self.games)
    }

    fn spoil(&self, draft: &mut Draft, cause: impl Display) {
        draft.record.fault.get_or_insert_with(|| format!("{}: {cause}", self.place()));
    }

    fn next_line(&mut self) -> Result<bool> {
        let line = self.lines.next().transpose()?;
        let exists = line.is_some();
        (self.line, self.column) = (line.unwrap_or_default(), 0);
        Ok(exists)
    }

    /// Skips white space and comments that run to the end of a line, and shows what comes next.
    fn peek(&mut self, draft: &mut Draft) -> Result<Option<char>> {
        loop {
            self.column = self.line.len() - self.rest().trim_start().len();
            match self.rest().chars().next() {
                Some('%' | '#') if self.column == 0 => {}
                Some(';') if draft.has_movetext => self.note_comment(draft, &self.rest()[1..]),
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
        while let Some(letter) = self.peek(&mut draft)? {
            if self.begins_another_game(&draft) {
                break;
            }
            self.after_blank_line = false;
            if draft.record.place.is_empty() && letter != '{' {
                self.games += 1;
                draft.record.place = self.place();
            }
            match letter {
                '[' => self.read_tag(&mut draft).unwrap_or_else(|cause| {
                    self.spoil(&mut draft, cause);
                    (draft.size, self.column) = (draft.size + self.line.len(), self.line.len());
                }),
                '{' if self.read_comment(&mut draft)? => {}
                '{' => return Ok(Some(draft.record)),
                '(' | ')' => self.nest(&mut draft, letter)?,
                _ if self.read_word(&mut draft) => {
                    self.read_closing_comment(&mut draft);
                    return Ok(Some(draft.record));
                }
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
            draft.record.fault.get_or_insert(format!("{}: a variation is never closed", draft.record.place));
        }
        // `0-0` is castling anywhere but here.
        let is_result = draft.record.forfeit().is_some_and(|result| result.starts_with('0'));
        draft.record.moves.pop_if(|last| is_result && is_forfeit(&last.text));
        // And `+/-` is an assessment.
        if let Some(forfeit) = draft.record.forfeit().map(str::to_owned)
            && let Some(last) = self.annotation(&mut draft.record)
        {
            last.glyphs.pop_if(|glyph| *glyph == forfeit);
        }
        Ok((!draft.record.place.is_empty()).then_some(draft.record))
    }

    /// A game may end with no result: at the next tags, or where the moves start again after a blank line.
    fn begins_another_game(&self, draft: &Draft) -> bool {
        if let Some(tag) = self.rest().strip_prefix('[') {
            let is_repeated = || draft.record.tag(tag.split_whitespace().next().unwrap_or_default()).is_some();
            return (draft.has_movetext && (self.column == 0 || is_tag_pair(self.rest())) && !tag.starts_with('%'))
                || (self.after_blank_line && is_repeated());
        }
        let has_moves = !draft.record.moves.is_empty() || (draft.has_movetext && draft.record.fault.is_some());
        self.after_blank_line && (draft.nesting == 0 || draft.seems_over) && has_moves && is_first_move(self.rest())
    }

    fn read_tag(&mut self, draft: &mut Draft) -> Result<()> {
        let rest = self.rest();
        let is_quote = |letter: char| matches!(letter, '"' | '“' | '”');
        let Some((name, quoted)) = rest[1..].split_once(is_quote) else {
            refuse!("this is not a tag: {}", excerpt(rest))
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
                None => refuse!("this tag is never closed: {}", excerpt(rest)),
            }
        };
        draft.size += name.len() + value.len();
        draft.record.tags.push((name.trim().to_owned(), value));
        self.column = self.line.len() - after;
        Ok(())
    }

    /// Says whether the comment was closed. One that is not ends its game, where the next begins.
    fn read_comment(&mut self, draft: &mut Draft) -> Result<bool> {
        let opened_at = self.place();
        let (mut comment, mut after_result) = (String::new(), false);
        self.column += 1;
        while !self.rest().contains('}') {
            comment.push_str(self.rest());
            comment.push(' ');
            after_result = self.rest().split_whitespace().next_back().map_or(after_result, is_result);
            if comment.len() > LONGEST_LINE {
                refuse!("{opened_at}: a comment is never closed, or is longer than the limit of {LONGEST_LINE} bytes");
            }
            let follows_a_game = after_result && self.line.trim().is_empty();
            let opens_another = |line: &str| line.split('}').next().is_some_and(|start| start.contains('{'));
            let restarts = |line: &str| is_first_move(line) && (follows_a_game || opens_another(line));
            if !self.next_line()? || is_tag_pair(&self.line) || restarts(&self.line) {
                draft.record.fault.get_or_insert(format!("{opened_at}: a comment is never closed"));
                return Ok(false);
            }
        }
        let length = self.rest().find('}').unwrap_or_default();
        comment.push_str(&self.rest()[..length]);
        self.column += length + 1;
        if let Some(ply) = draft.record.moves.last_mut().filter(|_| draft.nesting == 0) {
            draft.size += comment.len();
            ply.comment.push_str(comment.trim());
        }
        self.note_comment(draft, &comment);
        Ok(true)
    }

    fn nest(&mut self, draft: &mut Draft, bracket: char) -> Result<()> {
        (self.column, draft.size) = (self.column + 1, draft.size + 1);
        match (self.annotation(&mut draft.record), bracket, draft.nesting) {
            (Some(annotation), '(', 0) => annotation.variations.push(Vec::new()),
            (None, ..) | (_, ')', 0 | 1) => {}
            (Some(annotation), ..) => annotation.add_to_variation(bracket.to_string()),
        }
        draft.nesting = match (bracket, draft.nesting) {
            (')', 0) => {
                self.spoil(draft, "a `)` closes no variation");
                0
            }
            (')', open) => open - 1,
            (_, DEEPEST_VARIATION) => {
                refuse!("{}: variations nest deeper than the limit of {DEEPEST_VARIATION}", self.lines.place())
            }
            (_, open) => open + 1,
        };
        Ok(())
    }

    /// Reads a move, a move number, a glyph or a result, and says whether it ended the game.
    fn read_word(&mut self, draft: &mut Draft) -> bool {
        let rest = &self.line[self.column..];
        let ends_word =
            |(index, letter): &(usize, char)| *index > 0 && (letter.is_whitespace() || "{}()[;$".contains(*letter));
        let word = &rest[..rest.char_indices().find(ends_word).map_or(rest.len(), |(index, _)| index)];
        self.column += word.len();
        (draft.has_movetext, draft.seems_over, draft.size) = (true, is_result(word), draft.size + word.len());
        if draft.nesting > 0 {
            self.annotation(&mut draft.record)
                .into_iter()
                .for_each(|annotation| annotation.add_to_variation(word.to_owned()));
            return false;
        }
        if draft.seems_over {
            draft.record.ending = parse_outcome(word);
            return true;
        }
        let unnumbered = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let is_numbered = unnumbered.starts_with(['.', '…']) || (unnumbered.is_empty() && word != "0000");
        let text = if is_numbered { unnumbered.trim_start_matches(['.', '…']) } else { word };
        let is_glyph = text.starts_with('$')
            || ["e.p.", "N", "D"].contains(&text)
            || (!["--", "@@@@"].contains(&text) && !text.contains(|letter: char| letter.is_ascii_alphanumeric()));
        if is_glyph {
            self.annotation(&mut draft.record).into_iter().for_each(|annotation| annotation.add_glyph(text));
            return false;
        }
        if text.chars().count() > 16
            || !(text.contains(|letter: char| letter.is_ascii_digit()) || text.starts_with(['O', 'o', '-', '@']))
        {
            self.spoil(draft, format_args!("\"{}\" is not a move; is this a PGN file?", excerpt(word)));
        } else if draft.record.fault.is_none() {
            draft.record.moves.push(Ply { text: text.to_owned(), comment: String::new(), annotation: None });
            let suffix = &text[text.trim_end_matches(['!', '?']).len()..];
            self.annotation(&mut draft.record).into_iter().for_each(|annotation| annotation.add_glyph(suffix));
        }
        false
    }
}

/// Whether the word can only be a game's result. `0-0` may be castling, and `+/-` an assessment.
pub(super) fn is_result(word: &str) -> bool {
    word.starts_with(['0', '1', '½', '*'])
        && (word == "*" || parse_outcome(word).is_some() || (is_forfeit(word) && word.contains(['1', '½'])))
}

fn is_first_move(text: &str) -> bool {
    text.starts_with("1.") && !text.starts_with("1..")
}

/// Whether the line begins as `[Name "` does.
fn is_tag_pair(line: &str) -> bool {
    let name = line.trim_start().strip_prefix('[').and_then(|tag| tag.split_once(" \"")).map(|(name, _)| name);
    name.is_some_and(|name| {
        !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    })
}
