//! A game from the page, as PGN.

use serde::Deserialize;
use serde_json::{Value, json};

use super::board::Scoresheet;
use crate::arena::referee::seven_tags;
use crate::chess::{ByColor, Outcome};
use crate::error::Result;
use crate::formats::pgn::{self, Annotation};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PgnQuestion {
    game: Scoresheet,
    white: String,
    black: String,
    /// The result of a game that did not end on the board.
    result: Option<Outcome>,
    /// Without these it is a casual game of today.
    tags: Option<Vec<(String, String)>>,
    #[serde(default)]
    preface: Annotation,
    /// One for each move.
    #[serde(default)]
    annotations: Vec<Annotation>,
}

pub(super) fn pgn(question: &PgnQuestion) -> Result<Value> {
    let game = question.game.game()?;
    // A game from a file may have been played on past a repetition, or lost on time in a dead position.
    let recorded = question.result.filter(|_| question.tags.is_some()).map(Outcome::word);
    let result = recorded.or(game.result()).or(question.result.map(Outcome::word)).unwrap_or("*");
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
    Ok(json!({ "pgn": pgn::write_annotated(&game, &tags, &question.preface, &question.annotations, result)? }))
}
