//! A game from the page, as PGN.

use serde::Deserialize;
use serde_json::{Value, json};

use super::board::Scoresheet;
use crate::arena::referee::seven_tags;
use crate::chess::ByColor;
use crate::error::{Result, excerpt, refuse};
use crate::formats::pgn::{self, Annotation};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PgnQuestion {
    game: Scoresheet,
    white: String,
    black: String,
    /// The result of a game that did not end on the board, which may be a forfeit's.
    result: Option<String>,
    /// Without these it is a casual game of today.
    tags: Option<Vec<(String, String)>>,
    #[serde(default)]
    preface: Annotation,
    /// One for each move.
    #[serde(default)]
    annotations: Vec<Annotation>,
    /// The main line from a null move on.
    #[serde(default)]
    continuation: Vec<String>,
}

pub(super) fn pgn(question: &PgnQuestion) -> Result<Value> {
    let game = question.game.game()?;
    let given = match question.result.as_deref().map(|text| (text, pgn::parse_outcome(text))) {
        None => None,
        Some((_, Some(outcome))) => Some(outcome.word()),
        Some((text, None)) if pgn::is_forfeit(text) => Some(text),
        Some((text, None)) => refuse!("\"{}\" is not a result", excerpt(text)),
    };
    // A game from a file may have been played on past a repetition, or lost on time in a dead position.
    let result = given.filter(|_| question.tags.is_some()).or(game.result()).or(given).unwrap_or("*");
    let mut tags = seven_tags("Casual game", "-", ByColor { white: &question.white, black: &question.black }, result);
    let plain = |(name, value): &(String, String)| {
        (name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"), value.clone())
    };
    let own: Vec<(String, String)> = question.tags.iter().flatten().map(plain).collect();
    if question.tags.is_some() {
        let is_known = |name: &str| ["White", "Black", "Result"].contains(&name);
        tags.iter_mut()
            .filter(|(name, _)| !is_known(name))
            .for_each(|(name, value)| *value = if *name == "Date" { "????.??.??" } else { "?" }.to_owned());
        // The writer gives the first position its tags.
        let is_written = |name: &str| {
            is_known(name) || ["FEN", "SetUp", ""].contains(&name) || name == "Variant" && game.is_chess960()
        };
        for (name, value) in own.iter().filter(|(name, _)| !is_written(name)) {
            tags.retain(|(earlier, _)| earlier != name);
            tags.push((name, value.clone()));
        }
    }
    // After the moves, other programs would take a double forfeit's `0-0` for castling.
    let ending = if pgn::is_forfeit(result) && result.contains('0') { "*" } else { result };
    let PgnQuestion { preface, annotations, continuation, .. } = question;
    Ok(json!({ "pgn": pgn::write_annotated(&game, &tags, preface, annotations, continuation, ending)? }))
}
