//! The log that `--log` writes: one JSON object a line. `docs/logs.md` gives the schema.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Limit;
use super::referee::{Finish, Turn};
use crate::agents::{LostMessage, MarkedMove, SentSignal};
use crate::chess::{ByColor, Game, Outcome, Score};
use crate::config::{Entrant, StoredEntrant};
use crate::error::{Error, Result};
use crate::formats::{fen, notation};
use crate::io::output::{self, Output};
use crate::io::text::{LONGEST_LINE, Lines};
use crate::io::versioned;
use crate::search::Stats;

const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub(crate) enum Record {
    Run {
        version: String,
        command: String,
        seed: u64,
        limits: Vec<Limit>,
        players: Vec<StoredEntrant>,
        /// Tells the log of a run that can be resumed from that of another with the same players.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        id: Option<String>,
    },
    Game {
        game: u64,
        white: String,
        black: String,
        fen: String,
        chess960: bool,
        opening: Vec<String>,
    },
    Move(Box<MoveRecord>),
    Result {
        game: u64,
        result: Outcome,
        termination: String,
    },
    /// One message between actors, as its whole line. Few readers want it parsed.
    #[serde(skip)]
    Message(String),
    /// A `tracing` event, with the fields of its spans. It is written, and never read.
    #[serde(skip_deserializing)]
    Trace(serde_json::Map<String, serde_json::Value>),
    /// A kind that a later version added.
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct MoveRecord {
    pub(crate) game: u64,
    pub(crate) ply: usize,
    pub(crate) player: String,
    pub(crate) color: String,
    pub(crate) fen: String,
    pub(crate) uci: String,
    pub(crate) san: String,
    pub(crate) score: Option<Score>,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) time_ms: f64,
    pub(crate) pv: Vec<String>,
    pub(crate) messages: Option<u64>,
    pub(crate) kept: Option<usize>,
    pub(crate) legal: usize,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) varied: bool,
    /// Its player reads no marks, as the log's `run` tells.
    #[serde(skip)]
    ignores_marks: bool,
    #[serde(default)]
    tree: Option<Stats>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) signals: Vec<SentSignal>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) lost: Vec<LostMessage>,
    pub(crate) moves: Vec<MarkedMove>,
}

impl MoveRecord {
    /// The move played, if a colony played it.
    pub(crate) fn played(&self) -> Option<&MarkedMove> {
        self.moves.iter().find(|marked| marked.uci == self.uci)
    }

    /// Whether God had marks to go by, and a choice of its own to make.
    pub(crate) fn could_overrule(&self) -> bool {
        self.moves.len() > 1 && !self.varied && !self.ignores_marks
    }

    /// The top mark, if God's own judgement put another move before it.
    pub(crate) fn overruled(&self) -> Option<&MarkedMove> {
        self.moves.first().filter(|_| self.could_overrule() && self.played().is_some_and(|played| played.rank > 1))
    }
}

impl Record {
    pub(crate) fn run(command: &str, seed: u64, limits: Vec<Limit>, players: &[Entrant], id: Option<String>) -> Self {
        Self::Run {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            command: command.to_owned(),
            seed,
            limits,
            players: players.iter().map(Entrant::to_stored).collect(),
            id,
        }
    }

    pub(crate) fn game(game: u64, names: ByColor<&str>, opening: &Game) -> Self {
        let (white, black) = (names.white.to_owned(), names.black.to_owned());
        let moves = opening.moves().iter().map(|&mv| opening.uci(mv)).collect();
        Self::Game {
            game,
            white,
            black,
            fen: fen::write(opening.start()),
            chess960: opening.is_chess960(),
            opening: moves,
        }
    }

    /// The lines of one move: any messages that were kept, and then the move itself.
    pub(crate) fn lines_of_turn(number: u64, turn: &Turn<'_>) -> String {
        let (ply, colony) = (turn.game.moves().len() + 1, turn.game.position().turn());
        let head = format!(
            "{{\"format\":{FORMAT},\"event\":\"message\",\"game\":{number},\"ply\":{ply},\"colony\":\"{colony}\","
        );
        let lines: String = turn.messages.iter().flat_map(|members| [&head, members, "}\n"]).collect();
        lines + &Self::turn(number, turn).to_line()
    }

    /// The lines that we write begin alike, and the long ones can then be read in one pass.
    fn parse(line: String) -> Result<Self> {
        let event = line.strip_prefix("{\"format\":1,\"event\":\"").and_then(|rest| rest.split('"').next());
        match event {
            Some("move") if let Ok(record) = serde_json::from_str(&line) => Ok(Self::Move(record)),
            Some("message") if line.ends_with('}') => Ok(Self::Message(line)),
            _ => match versioned::parse(&line, "a line of a Marchant log", FORMAT)? {
                Self::Unknown
                    if serde_json::from_str::<serde_json::Value>(&line).is_ok_and(|own| own["event"] == "message") =>
                {
                    Ok(Self::Message(line))
                }
                record => Ok(record),
            },
        }
    }

    fn turn(number: u64, &Turn { game, player, choice, .. }: &Turn<'_>) -> Self {
        let decision = choice.decision.as_ref();
        let (moves, signals, lost) = decision
            .map(|decision| decision.brief_explanation())
            .map(|own| (own.moves, own.signals, own.lost))
            .unwrap_or_default();
        Self::Move(Box::new(MoveRecord {
            game: number,
            ply: game.moves().len() + 1,
            player: player.to_owned(),
            color: game.position().turn().to_string(),
            fen: game.fen(),
            uci: game.uci(choice.mv),
            san: notation::san(game.position(), choice.mv),
            score: choice.score,
            depth: choice.depth,
            nodes: choice.nodes,
            time_ms: choice.time.as_micros() as f64 / 1000.0,
            pv: choice.pv.clone(),
            messages: decision.map(|decision| decision.messages()),
            kept: decision.map(|decision| decision.kept().0),
            legal: game.position().legal_moves().len(),
            varied: decision.is_some_and(|decision| decision.is_varied()),
            ignores_marks: false,
            tree: decision.map(|decision| decision.stats()),
            signals,
            lost,
            moves: moves.into_iter().map(MarkedMove::without_zero_terms).collect(),
        }))
    }

    pub(crate) fn result(game: u64, finish: Finish) -> Self {
        Self::Result { game, result: finish.outcome, termination: finish.termination.word() }
    }

    pub(crate) fn to_line(&self) -> String {
        versioned::line(self, FORMAT)
    }
}

/// The records of a log, streamed. A last line that a kill cut short is passed over, with a warning.
pub(crate) fn read(path: &Path) -> Result<impl Iterator<Item = Result<Record>> + Send + use<>> {
    Lines::open(path).map(records)
}

/// Nearly all of a report's time goes in parsing, so lines are parsed on every core, this many bytes at a time.
const BATCH: usize = 1 << 20;

/// The next records, each with its place.
fn batch(lines: &mut Lines) -> VecDeque<(String, Result<Record>)> {
    let (mut batch, mut size) = (Vec::new(), 0);
    while size < BATCH
        && let Some(line) = lines.find(|line| !line.as_ref().is_ok_and(|line| line.trim().is_empty()))
    {
        size += line.as_ref().map_or(BATCH, String::len);
        batch.push((lines.place(), line));
    }
    let parse = |(place, line): (String, Result<String>)| {
        let record = line.and_then(|line| Record::parse(line).map_err(|cause| cause.at(&place)));
        (place, record)
    };
    batch.into_par_iter().map(parse).collect::<Vec<_>>().into()
}

pub(crate) fn records(mut lines: Lines) -> impl Iterator<Item = Result<Record>> + Send {
    let (mut is_first, mut unmarked, mut parsed) = (true, Vec::<String>::new(), VecDeque::new());
    std::iter::from_fn(move || {
        if parsed.is_empty() {
            parsed = batch(&mut lines);
        }
        let (place, mut record) = parsed.pop_front()?;
        let may_be_cut = !std::mem::take(&mut is_first)
            && parsed.is_empty()
            && record.as_ref().is_err_and(|error| error.to_string().contains("EOF while"));
        if may_be_cut && lines.peek_content(|line| line.trim().is_empty()).is_ok_and(str::is_empty) {
            tracing::warn!("{place}: skipped the last line, which is cut short");
            return None;
        }
        match &mut record {
            Ok(Record::Run { players, .. }) => {
                let is_unmarked = |player: &&StoredEntrant| !player.reads_marks();
                unmarked = players.iter().filter(is_unmarked).map(|player| player.name().to_owned()).collect();
            }
            Ok(Record::Move(turn)) => turn.ignores_marks = unmarked.contains(&turn.player),
            _ => {}
        }
        Some(record)
    })
}

/// Some lines of a log, each with the key `run` added.
pub(crate) fn labelled(lines: &str, run: &str) -> String {
    lines.replace("}\n", &format!(",\"run\":{}}}\n", serde_json::Value::from(run)))
}

/// Opens the log of a study, to add to it. A line that a kill cut short is dropped.
pub(crate) fn resume_study(path: &Path) -> Result<Output> {
    let first = path.is_file().then(|| read(path).ok()?.next()?.ok()).flatten();
    if !matches!(first, Some(Record::Run { command, .. }) if command == "study") {
        return output::check_unused(path, None).and_then(|()| Output::claim(path));
    }
    let mut file = Output::claim(path)?;
    let start = file.length().unwrap_or(0).saturating_sub(LONGEST_LINE as u64);
    let (mut reader, mut tail) = (File::open(path).map_err(Error::reading(path))?, Vec::new());
    reader.seek(SeekFrom::Start(start)).and_then(|_| reader.read_to_end(&mut tail)).map_err(Error::reading(path))?;
    file.cut(start + memchr::memrchr(b'\n', &tail).map_or(tail.len(), |last| last + 1) as u64).map(|()| file)
}

/// Whether a text begins as a log does.
pub(crate) fn is_a_log(lines: &mut Lines) -> Result<bool> {
    let first = lines.peek_content(|line| line.trim().is_empty())?.trim();
    Ok(first.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')))
}

/// The position from which a logged game's players took over.
pub(crate) fn opening(fen: &str, chess960: bool, moves: &[String]) -> Result<Game> {
    let mut game = Game::from_fen(fen)?.in_chess960(chess960);
    moves.iter().try_for_each(|mv| game.play(mv)).map(|()| game)
}

/// Whether the log at `path` is of the run that `header` describes, and not some other that has taken its place.
pub(crate) fn begins_like(path: &Path, header: &Record) -> bool {
    let identity = |record: &Record| match record {
        Record::Run { command, seed, limits, players, id, .. } => Some((
            id.clone(),
            command.clone(),
            *seed,
            limits.clone(),
            players.iter().map(|player| player.name().to_owned()).collect::<Vec<_>>(),
        )),
        _ => None,
    };
    path.is_file()
        && read(path)
            .ok()
            .and_then(|mut records| records.next()?.ok())
            .is_some_and(|first| identity(&first) == identity(header))
}

/// A log file that many threads write whole lines to. Until one is attached, it takes nothing.
#[derive(Debug, Clone, Default)]
pub(crate) struct Log(Arc<Mutex<Option<Output>>>);

impl Log {
    pub(crate) fn attach(&self, output: Output) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(output);
    }

    /// Whatever follows is not of the run's games.
    pub(crate) fn close(&self) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    pub(crate) fn is_open(&self) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).is_some()
    }

    /// The file's length so far, if it is a plain file.
    pub(crate) fn length(&self) -> Option<u64> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).as_ref()?.length()
    }

    /// The record is built only if there is a file to take it.
    pub(crate) fn write(&self, record: impl FnOnce() -> Record) -> Result<()> {
        if self.is_open() { self.write_lines(&record().to_line()) } else { Ok(()) }
    }

    pub(crate) fn write_lines(&self, lines: &str) -> Result<()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).as_mut().map_or(Ok(()), |output| output.write(lines))
    }
}
