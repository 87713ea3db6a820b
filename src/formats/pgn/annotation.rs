//! All that a PGN says about a move besides the move.

use serde::{Deserialize, Serialize};

use crate::error::{Result, excerpt, refuse};

/// In the order of their numbers, from `$1`.
const SUFFIXES: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Annotation {
    /// Such as `$1` or `±`.
    pub(crate) glyphs: Vec<String>,
    pub(crate) comment: String,
    /// Each as its tokens: numbers, moves, glyphs, `{comments}`, and the brackets of any variations within it. Nobody
    /// checks these moves.
    pub(crate) variations: Vec<Vec<String>>,
}

pub(super) fn braced(comment: &str) -> String {
    format!("{{{}}}", comment.replace(|letter: char| letter == '}' || letter.is_control(), " "))
}

impl Annotation {
    pub(crate) fn add_comment(&mut self, comment: &str) {
        self.comment = [self.comment.as_str(), comment.trim()].join(" ").trim().to_owned();
    }

    /// Takes a glyph, or the `!?` on the end of a move.
    pub(super) fn add_glyph(&mut self, glyph: &str) {
        let numbered = SUFFIXES.iter().position(|suffix| *suffix == glyph).map(|index| format!("${}", index + 1));
        self.glyphs.extend(numbered.or_else(|| (!glyph.is_empty() && glyph != "e.p.").then(|| glyph.to_owned())));
    }

    pub(super) fn add_to_variation(&mut self, token: String) {
        self.variations.last_mut().into_iter().for_each(|variation| variation.push(token.clone()));
    }

    /// Its tokens as they are written. Whatever its text, it cannot end the game or begin another.
    pub(super) fn tokens(&self) -> Result<Vec<String>> {
        // Other programs take only numbered glyphs.
        let (numbered, signs): (Vec<&str>, Vec<&str>) = self
            .glyphs
            .iter()
            .map(String::as_str)
            .partition(|glyph| glyph.strip_prefix('$').is_some_and(|number| number.parse::<u8>().is_ok()));
        let mut tokens: Vec<String> = numbered.into_iter().map(str::to_owned).collect();
        let comment = [&signs[..], &[&self.comment]].concat().join(" ");
        tokens.extend((!comment.trim().is_empty()).then(|| braced(comment.trim())));
        for variation in &self.variations {
            tokens.push("(".to_owned());
            tokens.extend(line_tokens(variation)?);
            tokens.push(")".to_owned());
        }
        Ok(tokens)
    }
}

/// A line of unchecked moves as it is written: its brackets are closed, and whatever is no plain word is a comment.
pub(super) fn line_tokens(line: &[String]) -> Result<Vec<String>> {
    let (mut tokens, mut open) = (Vec::new(), 0usize);
    for token in line {
        let is_a_word = !token.starts_with(['%', '#'])
            && !token
                .contains(|letter: char| letter.is_whitespace() || letter.is_control() || "{}()[];\"".contains(letter));
        open = match token.as_str() {
            "(" => open + 1,
            ")" if open == 0 => {
                refuse!("a variation closes a bracket that it never opened: {}", excerpt(&line.join(" ")))
            }
            ")" => open - 1,
            _ => open,
        };
        let comment = token.strip_prefix('{').and_then(|inner| inner.strip_suffix('}'));
        let is_plain = ["(", ")"].contains(&token.as_str()) || is_a_word && !super::read::is_result(token);
        tokens.push(if is_plain { token.clone() } else { braced(comment.unwrap_or(token)) });
    }
    tokens.extend(std::iter::repeat_n(")".to_owned(), open));
    Ok(tokens)
}
