//! What the agents did in the games of a log: piece by piece, and as a colony. It takes one pass, a game at a time.

mod game;
mod measures;
mod page;
mod pieces;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use game::LoggedGame;
pub(crate) use measures::Measures;
use measures::{Colonies, Colony};
pub(crate) use pieces::PieceRecord;
use pieces::Pieces;
use serde::Serialize;

use super::report::PAGE;
use crate::arena::log::{self, Record};
use crate::chess::ByColor;
use crate::config::StoredEntrant;
use crate::error::{Result, refuse};
use crate::io::{Cancel, output, versioned};

const FORMAT: u32 = 1;
/// Everything that [`Report::write`] writes.
pub(crate) const FILES: [&str; 4] = [PAGE, "results.json", "pieces.csv", "colonies.csv"];

#[derive(Debug, Serialize)]
pub(crate) struct Report {
    pub(crate) summary: String,
    games: u64,
    moves: u64,
    pub(crate) colonies: Vec<Colony>,
    pub(crate) pieces: Vec<PieceRecord>,
}

#[derive(Default)]
struct Tally {
    games: u64,
    pieces: Pieces,
    colonies: Colonies,
    /// By player. The others' marks are log-probabilities as they stand.
    sharpness: HashMap<String, f64>,
    current: Option<LoggedGame>,
}

impl Tally {
    fn take(&mut self, record: Record) -> Result<()> {
        match record {
            Record::Run { players, .. } => self.sharpness.extend(players.iter().filter_map(sharpness_of_march)),
            Record::Game { game: number, white, black, fen, chess960, opening } => {
                // A game that was broken off is played again under the same number.
                self.current.take_if(|current| current.number == number);
                self.close_game();
                self.current =
                    Some(LoggedGame::new(number, ByColor { white, black }, log::opening(&fen, chess960, &opening)?));
            }
            Record::Move(record) => match self.current.as_mut().filter(|current| current.number == record.game) {
                Some(current) => current.push(*record)?,
                None => {
                    refuse!("it has a move of game {}, which it never began; a report needs whole games", record.game)
                }
            },
            Record::Result { result, .. } => {
                self.current.iter_mut().for_each(|current| current.result = Some(result));
                self.close_game();
            }
            Record::Message(_) | Record::Trace(_) | Record::Unknown => {}
        }
        Ok(())
    }

    fn close_game(&mut self) {
        let Some(logged) = self.current.take().filter(|logged| logged.turns().next().is_some()) else { return };
        self.games += 1;
        self.pieces.count(&logged);
        for turn in logged.turns() {
            self.colonies.count(turn, self.sharpness.get(&turn.record.player).copied().unwrap_or(1.0));
        }
    }
}

fn sharpness_of_march(player: &StoredEntrant) -> Option<(String, f64)> {
    let StoredEntrant::Marchant { name, parameters, .. } = player else { return None };
    let temperature = parameters.get("marks.temperature")?.as_number().filter(|&temperature| temperature > 0.0)?;
    (*parameters.get("marks.rule")? == "march".into()).then(|| (name.clone(), 1.0 / temperature))
}

impl Report {
    pub(crate) fn of(logs: &[PathBuf], cancel: &Cancel) -> Result<Self> {
        let mut tally = Tally::default();
        for path in logs {
            for record in log::read(path)? {
                cancel.check()?;
                tally.take(record?).map_err(|cause| cause.at(path.display()))?;
            }
            tally.close_game();
        }
        let (games, colonies) = (tally.games, tally.colonies.into_measures());
        if games == 0 {
            refuse!("the log holds no moves; `selfplay --log` and `compare --log` write the logs to report on");
        }
        let moves = colonies.iter().map(|colony| colony.whole.moves).sum();
        let summary = format!("What the pieces did in {games} game(s), of {moves} moves in all.");
        Ok(Self { summary, games, moves, colonies, pieces: tally.pieces.into_records() })
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        let texts =
            [page::render(self), versioned::line(self, FORMAT), page::pieces_as_csv(self), page::colonies_as_csv(self)];
        FILES.iter().zip(texts).try_for_each(|(name, text)| output::replace_with(&folder.join(name), &text))
    }
}
