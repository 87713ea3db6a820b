//! What a GUI says to an engine.

use super::{single_spaced, split_at_keyword, split_word};
use crate::chess::Game;
use crate::error::{Result, excerpt, refuse};
use crate::formats::{fen, notation};

#[derive(Debug)]
pub(crate) enum Command {
    Uci,
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// The rest of the line, for [`parse_position`], or why it could not be read.
    Position(Result<String>),
    Go(Go),
    Stop,
    PonderHit,
    /// `debug` and `register`, which ask for nothing that we have.
    Courtesy,
    Quit,
}

/// The limits of a `go`, as given. Times are in milliseconds, and GUIs do send negative ones.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Go {
    pub(crate) wtime: Option<i64>,
    pub(crate) btime: Option<i64>,
    pub(crate) winc: Option<i64>,
    pub(crate) binc: Option<i64>,
    pub(crate) movestogo: Option<i64>,
    pub(crate) movetime: Option<i64>,
    pub(crate) depth: Option<i64>,
    pub(crate) nodes: Option<i64>,
    pub(crate) mate: Option<i64>,
    /// Count the lines of this length, and do not search.
    pub(crate) perft: Option<i64>,
    pub(crate) infinite: bool,
    pub(crate) ponder: bool,
    pub(crate) searchmoves: Vec<String>,
}

impl Command {
    /// Skips unknown words until it finds a command, as the protocol asks.
    pub(crate) fn parse(line: &str) -> Option<Self> {
        let mut rest = line;
        while !rest.trim_start().is_empty() {
            let word;
            (word, rest) = split_word(rest);
            return Some(match word.to_ascii_lowercase().as_str() {
                "uci" => Self::Uci,
                "isready" => Self::IsReady,
                "setoption" => parse_option(rest),
                "ucinewgame" => Self::NewGame,
                "position" => Self::Position(Ok(rest.to_owned())),
                "go" => Self::Go(Go::parse(rest)),
                "stop" => Self::Stop,
                "ponderhit" => Self::PonderHit,
                "debug" | "register" => Self::Courtesy,
                "quit" => Self::Quit,
                _ => continue,
            });
        }
        None
    }
}

fn parse_option(text: &str) -> Command {
    let text = split_at_keyword(text, "name").map_or(text, |(_, after)| after);
    let (name, value) = split_at_keyword(text, "value").unwrap_or((text, ""));
    Command::SetOption { name: single_spaced(name), value: value.to_owned() }
}

/// The game, and what had to be dropped from its FEN.
pub(crate) fn parse_position(text: &str, chess960: bool) -> Result<(Game, Vec<&'static str>)> {
    let (start, moves) = split_at_keyword(text, "moves").unwrap_or((text, ""));
    let (mut game, repairs) = if let Some((_, fields)) = split_at_keyword(start, "fen") {
        let parsed = fen::parse_as(&fields.split_whitespace().take(6).collect::<Vec<_>>().join(" "), chess960)?;
        (Game::starting_at(parsed.position), parsed.repairs)
    } else if split_at_keyword(start, "startpos").is_some() {
        (Game::new(), Vec::new())
    } else {
        refuse!("`position` needs `startpos` or `fen`");
    };
    for (index, text) in moves.split_whitespace().enumerate() {
        let Some(mv) = notation::parse_uci(game.position(), text) else {
            refuse!("illegal move {}, number {} of the list, in {}", excerpt(text), index + 1, game.fen());
        };
        game.push(mv);
    }
    Ok((game, repairs))
}

impl Go {
    fn parse(text: &str) -> Self {
        let mut go = Self::default();
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let limit = match word.to_ascii_lowercase().as_str() {
                "wtime" => &mut go.wtime,
                "btime" => &mut go.btime,
                "winc" => &mut go.winc,
                "binc" => &mut go.binc,
                "movestogo" => &mut go.movestogo,
                "movetime" => &mut go.movetime,
                "depth" => &mut go.depth,
                "nodes" => &mut go.nodes,
                "mate" => &mut go.mate,
                "perft" => &mut go.perft,
                flag => {
                    go.infinite |= flag == "infinite";
                    go.ponder |= flag == "ponder";
                    let is_move = |word: &&str| word.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
                    while let Some(mv) = words.next_if(|word| flag == "searchmoves" && is_move(word)) {
                        go.searchmoves.push(mv.to_owned());
                    }
                    continue;
                }
            };
            // Through a float, so that a fraction or a number too large for an integer still sets the limit.
            *limit = words
                .peek()
                .and_then(|number| number.parse::<f64>().ok())
                .filter(|number| number.is_finite())
                .map(|number| number as i64);
        }
        go
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_value_runs_to_the_end_of_the_line() {
        let Some(Command::SetOption { name, value }) =
            Command::parse("joho setoption\tname Book \t File value /my  books/a value.bin")
        else {
            panic!()
        };
        assert_eq!((name.as_str(), value.as_str()), ("Book File", "/my  books/a value.bin"));
    }

    #[test]
    fn go_takes_its_limits_in_any_order_and_skips_unknown_words() {
        let Some(Command::Go(go)) = Command::parse("go searchmoves e2e4 d2d4 wtime -40 foo depth infinite nodes 1e30")
        else {
            panic!()
        };
        let searchmoves = vec!["e2e4".to_owned(), "d2d4".to_owned()];
        assert_eq!(go, Go { searchmoves, wtime: Some(-40), infinite: true, nodes: Some(i64::MAX), ..Go::default() });
    }
}
