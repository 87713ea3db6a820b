//! The moves of a log, and a first pass over them.

use std::path::Path;

use crate::arena::log::{self, MoveRecord, Record};
use crate::chess::Game;
use crate::config::StoredEntrant;
use crate::error::{Result, refuse};
use crate::io::text;

/// What a log holds. Taking it reads all of the log, so a damaged one is refused before any move is judged.
#[derive(Default)]
pub(crate) struct Inventory {
    pub(crate) moves: u64,
    pub(super) overruled: usize,
    pub(super) searched: usize,
    pub(super) players: Vec<StoredEntrant>,
}

impl MoveRecord {
    /// Whether a colony searched a tree for it.
    pub(super) fn has_a_tree(&self) -> bool {
        !self.moves.is_empty() && self.depth > Some(1)
    }
}

impl Inventory {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        text::check_rereadable(path)?;
        let mut inventory = Self::default();
        if let Some(Record::Run { players, .. }) = log::read(path)?.next().transpose()? {
            inventory.players = players;
        }
        for moment in moments(path)? {
            let (_, record) = moment?;
            inventory.moves += 1;
            inventory.overruled += usize::from(record.overruled().is_some());
            inventory.searched += usize::from(record.has_a_tree());
        }
        if inventory.moves == 0 {
            refuse!("{} holds no moves; `selfplay --log` and `compare --log` write the logs to audit", path.display());
        }
        Ok(inventory)
    }
}

/// Each logged move, with its game up to that point, so that the judge knows which positions would repeat.
pub(super) fn moments(path: &Path) -> Result<impl Iterator<Item = Result<(Game, MoveRecord)>> + Send> {
    let mut game = Game::new();
    let mut follow = move |record: Record| -> Result<Option<(Game, MoveRecord)>> {
        match record {
            Record::Game { fen, chess960, opening, .. } => {
                game = log::opening(&fen, chess960, &opening)?;
                Ok(None)
            }
            Record::Move(record) => {
                // A log that has been filtered down to some of its moves still has each one's position.
                if game.fen() != record.fen {
                    game = Game::from_fen(&record.fen)?.in_chess960(game.is_chess960());
                }
                let before = game.clone();
                game.play(&record.uci)
                    .map_err(|cause| cause.at(format_args!("game {}, ply {}", record.game, record.ply)))?;
                Ok(Some((before, *record)))
            }
            _ => Ok(None),
        }
    };
    Ok(log::read(path)?.filter_map(move |record| {
        record.and_then(|record| follow(record).map_err(|cause| cause.at(path.display()))).transpose()
    }))
}
