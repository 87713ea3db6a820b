//! Writing a game in PGN's export format.

use super::annotation::{Annotation, braced, line_tokens};
use crate::chess::{Game, Position, Score, Variant};
use crate::error::Result;
use crate::formats::{fen, notation};

const LINE_WIDTH: usize = 79;
/// These come first, and the other tags follow in the order of their names.
const ROSTER: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];

/// A score for a comment, as Cute Chess and fastchess write it: in pawns, or in plies to mate.
pub(crate) fn score(score: Score) -> String {
    let sign = if score.is_win() { '+' } else { '-' };
    score.plies_to_mate().map_or_else(|| score.to_string(), |plies| format!("{sign}M{plies}"))
}

/// The game as PGN, ending in a blank line. `comments` go with the moves, in order; an empty one is left out.
///
/// The tags that describe the first position are added to `tags`.
pub(crate) fn write(game: &Game, tags: &[(&str, String)], comments: &[String], result: &str) -> String {
    let after = |ply: usize| comments.get(ply).filter(|comment| !comment.is_empty()).map(|comment| braced(comment));
    write_tokens(game, tags, Vec::new(), |ply| Vec::from_iter(after(ply)), vec![result.to_owned()])
}

/// The same with whole annotations. `preface` goes before the first move, and `continuation` after the last.
pub(crate) fn write_annotated(
    game: &Game,
    tags: &[(&str, String)],
    preface: &Annotation,
    annotations: &[Annotation],
    continuation: &[String],
    result: &str,
) -> Result<String> {
    let tokens: Vec<Vec<String>> = annotations.iter().map(Annotation::tokens).collect::<Result<_>>()?;
    let ending = [line_tokens(continuation)?, vec![result.to_owned()]].concat();
    Ok(write_tokens(game, tags, preface.tokens()?, |ply| tokens.get(ply).cloned().unwrap_or_default(), ending))
}

/// `words` come before the first move, `after` gives what follows each, and `ending` comes last.
fn write_tokens(
    game: &Game,
    tags: &[(&str, String)],
    mut words: Vec<String>,
    after: impl Fn(usize) -> Vec<String>,
    ending: Vec<String>,
) -> String {
    let mut tags = tags.to_vec();
    if game.is_chess960() {
        tags.push(("Variant", "Chess960".to_owned()));
    } else if game.variant() == Variant::LosAlamos {
        tags.push(("Variant", Variant::LOS_ALAMOS.to_owned()));
    }
    if game.is_chess960() || *game.start() != Position::default() {
        tags.extend([("SetUp", "1".to_owned()), ("FEN", fen::write(game.start()))]);
    }
    tags.sort_by_key(|&(name, _)| (ROSTER.iter().position(|&first| first == name).unwrap_or(ROSTER.len()), name));
    let mut text: String = tags.iter().map(|(name, value)| format!("[{name} \"{}\"]\n", escape(value))).collect();

    let mut needs_number = true;
    for (index, (&mv, position)) in game.moves().iter().zip(game.positions()).enumerate() {
        let number = if needs_number || position.turn().is_white() {
            notation::move_number(position) + " "
        } else {
            String::new()
        };
        words.push(number + &notation::san(position, mv));
        let remarks = after(index);
        needs_number = !remarks.is_empty();
        words.extend(remarks);
    }
    words.extend(ending);

    let mut column = LINE_WIDTH;
    for word in words {
        column += 1 + word.len();
        if column > LINE_WIDTH {
            text.push('\n');
            column = word.len();
        } else {
            text.push(' ');
        }
        text.push_str(&word);
    }
    text + "\n\n"
}

fn escape(value: &str) -> String {
    value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::game;

    #[test]
    fn text_in_tags_and_comments_cannot_break_out() {
        let game = game("4k3/8/8/8/8/8/8/4K2R b K - 0 7", "Kd7 O-O Ke7");
        let pgn = write(&game, &[("White", "a\"]\n[b\\".to_owned())], &[String::new(), "x} 1-0".to_owned()], "*");
        let expected = "[White \"a\\\"] [b\\\\\"]\n[FEN \"4k3/8/8/8/8/8/8/4K2R b K - 0 7\"]\n[SetUp \"1\"]\n\n7... Kd7 8. O-O {x  1-0} 8... Ke7 *\n\n";
        assert_eq!(pgn, expected);
    }

    #[test]
    fn a_mate_is_counted_in_plies() {
        assert_eq!([Score::mate_at(5), Score::mated_at(4), Score::estimate(-35)].map(score), ["+M5", "-M4", "-0.35"]);
    }
}
