//! What a person pastes or opens: a FEN, a PGN or a log, told apart by how it begins. Its games are given a page at a time.

use std::io::Cursor;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::board::MOST_PLIES;
use crate::arena::log::{self, MoveRecord, Record};
use crate::chess::{ByColor, Game, Position};
use crate::error::{Result, refuse};
use crate::formats::pgn::{self, Annotation};
use crate::formats::positions::{self, Entry};
use crate::formats::{fen, notation};
use crate::io::Cancel;
use crate::io::text::Lines;

const GAMES_A_PAGE: usize = 100;
/// After unpacking.
const LARGEST_TEXT: usize = 64 << 20;
const MOST_REMARKS: usize = 20;

#[derive(Default, Serialize)]
struct Replay {
    white: String,
    black: String,
    event: String,
    /// It may be a forfeit's.
    result: Option<String>,
    /// How a logged game ended.
    termination: Option<String>,
    fen: String,
    chess960: bool,
    moves: Vec<String>,
    /// For each move, what its player thought, if that was recorded.
    thoughts: Vec<Value>,
    tags: Vec<(String, String)>,
    preface: Annotation,
    annotations: Vec<Annotation>,
    /// The main line from a null move on, which no board can show.
    continuation: Vec<String>,
}

/// The games from number `first` on, which counts from 0, and how many there are in all.
#[derive(Default, Serialize)]
struct Page {
    games: Vec<Replay>,
    first: usize,
    total: usize,
    remarks: Vec<String>,
}

impl Page {
    /// Whether the next good game belongs on it.
    fn is_open(&self) -> bool {
        (self.first..self.first.saturating_add(GAMES_A_PAGE)).contains(&self.total)
    }

    fn remark(&mut self, remark: String) {
        self.remarks.extend((self.remarks.len() < MOST_REMARKS).then_some(remark));
    }

    fn add(&mut self, place: &str, game: &Game, rest: impl FnOnce() -> Replay) {
        if game.moves().len() > MOST_PLIES {
            return self.remark(format!("{place}: a game here may have at most {MOST_PLIES} plies; skipped that game"));
        }
        if self.is_open() {
            let moves = game.moves().iter().map(|&mv| game.uci(mv)).collect();
            self.games.push(Replay { fen: fen::write(game.start()), chess960: game.is_chess960(), moves, ..rest() });
        }
        self.total += 1;
    }
}

pub(crate) fn open(bytes: Vec<u8>, first: Option<usize>, cancel: &Cancel) -> Result<Value> {
    page_of(Lines::new(Cursor::new(bytes), Path::new("input"))?.at_most(LARGEST_TEXT), first, cancel)
}

pub(super) fn page_of(mut lines: Lines, first: Option<usize>, cancel: &Cancel) -> Result<Value> {
    let mut page = Page { first: first.unwrap_or(0), ..Page::default() };
    let read = if log::is_a_log(&mut lines)? {
        from_log(lines, &mut page, cancel)
    } else {
        from_games(lines, &mut page, cancel)
    };
    cancel.check()?;
    match read {
        Err(cause) if page.total == 0 => return Err(cause),
        Err(cause) => page.remarks.push(format!("{cause}; stopped reading there")),
        Ok(()) => {}
    }
    if page.total == 0 {
        refuse!(
            "there is no game or position in that{}",
            page.remarks.first().map(|remark| format!(": {remark}")).unwrap_or_default()
        );
    }
    if first.is_none() && page.total > GAMES_A_PAGE {
        page.remarks.push(format!("only the first {GAMES_A_PAGE} games are shown"));
    }
    Ok(json!(page))
}

fn from_games(lines: Lines, page: &mut Page, cancel: &Cancel) -> Result<()> {
    let mut entries = positions::entries(lines)?.with_annotations();
    let read = entries.by_ref().try_for_each(|entry| {
        match entry? {
            Entry::Game(record, game) => {
                let continuation = record.continuation(&game)?;
                page.add(&record.place, &game, || Replay { continuation, ..of_record(&record, &game) })
            }
            Entry::Position(record) => page.add(&record.place, &Game::starting_at(record.position), Replay::default),
        }
        cancel.check()
    });
    page.remarks.extend(entries.remarks());
    read
}

fn of_record(record: &pgn::Record, game: &Game) -> Replay {
    let tag = |name: &str| record.tag(name).unwrap_or("?").chars().take(200).collect::<String>();
    let plies = || record.moves.iter().take(game.moves().len());
    let thought = |(ply, position): (&pgn::Ply, &Position)| {
        let thought = |(score, depth)| json!({ "color": position.turn().to_string(), "score": score, "depth": depth, "moves": [] });
        ply.assessment().map_or(Value::Null, thought)
    };
    Replay {
        white: tag("White"),
        black: tag("Black"),
        event: tag("Event"),
        result: record.forfeit().or(record.outcome().map(|outcome| outcome.word())).map(str::to_owned),
        thoughts: plies().zip(game.positions()).map(thought).collect(),
        tags: record.tags.clone(),
        preface: record.preface.clone(),
        annotations: plies().map(|ply| ply.annotation.as_deref().cloned().unwrap_or_default()).collect(),
        ..Replay::default()
    }
}

/// A game of a log, while it is being read.
struct Logged {
    number: u64,
    game: Game,
    replay: Replay,
    /// Of the round at the root of the next move.
    messages: Vec<Value>,
}

impl Logged {
    fn begin(number: u64, names: ByColor<String>, game: Game) -> Self {
        let thoughts = vec![Value::Null; game.moves().len()];
        let replay = Replay {
            white: names.white,
            black: names.black,
            event: format!("Game {number}"),
            thoughts,
            ..Replay::default()
        };
        Self { number, game, replay, messages: Vec::new() }
    }

    fn play(&mut self, turn: MoveRecord, is_wanted: bool) -> Result<()> {
        let (position, messages) = (self.game.position(), std::mem::take(&mut self.messages));
        let MoveRecord { player, color, uci, san, score, depth, nodes, pv, signals, lost, moves, .. } = turn;
        self.replay.thoughts.extend(is_wanted.then(|| {
            json!({
                "player": player, "color": color, "uci": uci, "san": san, "score": score, "depth": depth, "nodes": nodes,
                "pv_san": notation::san_line(position, &notation::parse_line(position, &pv)),
                "moves": moves, "signals": signals, "lost": lost, "messages": messages,
            })
        }));
        self.game.play(&uci)
    }

    fn file_in(self, page: &mut Page) {
        if self.replay.result.is_none() {
            page.remark(format!("game {}: the log is cut short before its result", self.number));
        }
        page.add(&format!("game {}", self.number), &self.game, || self.replay);
    }
}

fn from_log(lines: Lines, page: &mut Page, cancel: &Cancel) -> Result<()> {
    let mut current: Option<Logged> = None;
    let read = log::records(lines).try_for_each(|record| {
        match (record?, &mut current) {
            (Record::Game { game: number, white, black, fen, chess960, opening }, _) => {
                // A game that was broken off is played again under the same number.
                let earlier =
                    current.take().filter(|earlier| earlier.number != number || earlier.replay.result.is_some());
                earlier.into_iter().for_each(|earlier| earlier.file_in(page));
                match log::opening(&fen, chess960, &opening) {
                    Ok(game) => current = Some(Logged::begin(number, ByColor { white, black }, game)),
                    Err(cause) => page.remark(format!("game {number}: {cause}; skipped that game")),
                }
            }
            (Record::Message(message), Some(logged)) if page.is_open() => {
                logged.messages.extend(serde_json::from_str(&message).ok().filter(|own: &Value| own["round"] == 1));
            }
            (Record::Move(turn), Some(logged)) if turn.game == logged.number => {
                if let Err(cause) = logged.play(*turn, page.is_open()) {
                    page.remark(format!("game {}: {cause}; skipped that game", logged.number));
                    current = None;
                }
            }
            (Record::Result { game, result, termination }, Some(logged)) if game == logged.number => {
                (logged.replay.result, logged.replay.termination) = (Some(result.word().to_owned()), Some(termination));
            }
            _ => {}
        }
        cancel.check()
    });
    current.into_iter().for_each(|last| last.file_in(page));
    read
}
