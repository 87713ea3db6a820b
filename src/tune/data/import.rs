//! Training data from a user's files: games in PGN, labelled positions in EPD, or data that we generated elsewhere.

use std::path::Path;

use super::movers::Movers;
use crate::chess::{ByColor, Color, Game, Outcome};
use crate::error::{Result, refuse};
use crate::formats::positions::{self, Entry};
use crate::formats::training::{self, LabelledPosition, Reader};
use crate::formats::{epd, pgn};
use crate::io::Cancel;

/// Takes the positions of one game, and says whether it wants more.
type Take<'a> = dyn FnMut(&[LabelledPosition<'_>]) -> Result<bool> + 'a;

/// Hands over each game of a file. A line of EPD counts as a game.
pub(super) fn games(path: &Path, movers: &Movers, cancel: &Cancel, take: &mut Take<'_>) -> Result<()> {
    let check_has_no_names = || {
        if !movers.is_everyone() {
            refuse!("{} is not in PGN, so it has no players or ratings to choose by", path.display());
        }
        Ok(())
    };
    if training::is_training_data(path) {
        check_has_no_names()?;
        let mut reader = Reader::open(path)?;
        while let Some(game) = reader.next_game()?
            && take(&game.positions())?
        {
            cancel.check()?;
        }
        return Ok(());
    }
    let mut entries = positions::read(path)?;
    for entry in &mut entries {
        cancel.check()?;
        let wants_more = match entry? {
            Entry::Position(record) => check_has_no_names().and_then(|()| take(&[of_position(&record)?]))?,
            Entry::Game(record, game) => of_game(&record, &game, movers, take)?,
        };
        if !wants_more {
            break;
        }
    }
    entries.warn();
    Ok(())
}

/// A bracketed result may be followed by a score, which is White's. `ce` is the mover's.
fn of_position(record: &epd::Record) -> Result<LabelledPosition<'_>> {
    let (outcome, for_white) = record.label()?;
    let by_label = for_white.map(|score| if record.position.turn() == Color::White { score } else { -score });
    let score = record.score().or(by_label);
    Ok(LabelledPosition {
        position: &record.position,
        game: None,
        best: record.moves("bm")?.first().copied(),
        score,
        outcome,
    })
}

/// The move played is taken as the best, unless it came from a book.
fn of_game(record: &pgn::Record, game: &Game, movers: &Movers, take: &mut Take<'_>) -> Result<bool> {
    // A game that ended by a fault says nothing of its positions.
    let outcome: Option<Outcome> = record.outcome().filter(|_| {
        record.tag("Termination").is_none_or(|how| ["normal", "adjudication"].contains(&how.to_lowercase().as_str()))
    });
    let is_wanted = ByColor::new_with(|color| movers.include(record, color));
    if !is_wanted.white && !is_wanted.black {
        return Ok(true);
    }
    let moves = game.moves().iter().zip(&record.moves).enumerate();
    let chosen = moves.filter(|&(ply, (_, written))| !written.is_book() && is_wanted[game.positions()[ply].turn()]);
    let labelled = chosen.map(|(ply, (&mv, written))| LabelledPosition {
        position: &game.positions()[ply],
        game: Some((game, ply)),
        best: Some(mv),
        score: written.assessment().map(|(score, _)| score),
        outcome,
    });
    take(&labelled.collect::<Vec<_>>())
}
