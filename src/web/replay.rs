//! What a person pastes or opens: a FEN, a PGN or a log, told apart by how it begins.

use std::io::Cursor;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::board::MOST_PLIES;
use crate::arena::log::{self, MoveRecord, Record};
use crate::chess::{Game, Outcome};
use crate::error::{Result, refuse};
use crate::formats::positions::{self, Entry};
use crate::formats::{fen, notation, pgn};
use crate::io::text::Lines;

const MOST_GAMES: usize = 100;
/// After unpacking.
const LARGEST_TEXT: usize = 64 << 20;

#[derive(Default, Serialize)]
struct Replay {
    white: String,
    black: String,
    event: String,
    result: Option<Outcome>,
    fen: String,
    moves: Vec<String>,
    /// For each move, what its player thought, if that was recorded.
    thoughts: Vec<Value>,
}

impl Replay {
    fn of(game: &Game) -> Result<Self> {
        if game.moves().len() > MOST_PLIES {
            refuse!("a game here may have at most {MOST_PLIES} plies");
        }
        let moves = game.moves().iter().map(|&mv| game.uci(mv)).collect();
        Ok(Self { fen: fen::write(game.start()), moves, ..Self::default() })
    }
}

pub(crate) fn open(bytes: Vec<u8>) -> Result<Value> {
    let mut lines = Lines::new(Cursor::new(bytes), Path::new("input"))?.at_most(LARGEST_TEXT);
    let is_log = log::is_a_log(&mut lines)?;
    let mut remarks = Vec::new();
    let mut games = if is_log { from_log(lines)? } else { from_games(lines, &mut remarks)? };
    if games.is_empty() {
        refuse!(
            "there is no game or position in that{}",
            remarks.first().map(|remark| format!(": {remark}")).unwrap_or_default()
        );
    } else if games.len() > MOST_GAMES {
        games.truncate(MOST_GAMES);
        remarks.push(format!("only the first {MOST_GAMES} games are shown"));
    }
    Ok(json!({ "games": games, "remarks": remarks }))
}

fn from_games(lines: Lines, remarks: &mut Vec<String>) -> Result<Vec<Replay>> {
    let mut games = Vec::new();
    let mut entries = positions::entries(lines)?;
    for entry in entries.by_ref().take(MOST_GAMES + 1) {
        let (record, game) = match entry? {
            Entry::Game(record, game) => (record, game),
            Entry::Position(record) => {
                games.push(Replay::of(&Game::starting_at(record.position))?);
                continue;
            }
        };
        let tag = |name: &str| record.tag(name).unwrap_or("?").chars().take(200).collect::<String>();
        let thought = |(ply, position): (&pgn::Ply, &crate::chess::Position)| {
            let assessment = ply.assessment();
            assessment.map_or(Value::Null, |(score, depth)| json!({ "color": position.turn().to_string(), "score": score, "depth": depth, "moves": [] }))
        };
        let thoughts = record.moves.iter().zip(game.positions()).map(thought).collect();
        games.push(Replay {
            white: tag("White"),
            black: tag("Black"),
            event: tag("Event"),
            result: record.outcome(),
            thoughts,
            ..Replay::of(&game)?
        });
    }
    remarks.extend(entries.remarks());
    Ok(games)
}

fn from_log(lines: Lines) -> Result<Vec<Replay>> {
    let mut games: Vec<(u64, Game, Replay)> = Vec::new();
    for record in log::records(lines) {
        match record? {
            Record::Game { .. } if games.len() > MOST_GAMES => break,
            Record::Game { game: number, white, black, fen, chess960, opening, .. } => {
                let game = log::opening(&fen, chess960, &opening)?;
                let thoughts = vec![Value::Null; opening.len()];
                // A game that was broken off is played again under the same number.
                games.pop_if(|(earlier, _, replay)| *earlier == number && replay.result.is_none());
                games.push((
                    number,
                    game,
                    Replay { white, black, event: format!("Game {number}"), thoughts, ..Replay::default() },
                ));
            }
            Record::Move(turn) => {
                let Some((_, game, replay)) = games.iter_mut().rfind(|(number, ..)| *number == turn.game) else {
                    refuse!("the log has a move of game {}, which it never began", turn.game)
                };
                let line = notation::san_line(game.position(), &notation::parse_line(game.position(), &turn.pv));
                game.play(&turn.uci)?;
                let MoveRecord { player, color, uci, san, score, depth, nodes, moves, .. } = *turn;
                replay.thoughts.push(json!({
                    "player": player, "color": color, "uci": uci, "san": san, "score": score, "depth": depth, "nodes": nodes, "pv_san": line, "moves": moves,
                }));
            }
            Record::Result { game, result, .. } => {
                games
                    .iter_mut()
                    .filter(|(number, ..)| *number == game)
                    .for_each(|(.., replay)| replay.result = Some(result));
            }
            Record::Run { .. } | Record::Message(_) | Record::Trace(_) | Record::Unknown => {}
        }
    }
    let complete = |(_, game, replay): (u64, Game, Replay)| {
        Replay::of(&game).map(|Replay { fen, moves, .. }| Replay { fen, moves, ..replay })
    };
    games.into_iter().map(complete).collect()
}
