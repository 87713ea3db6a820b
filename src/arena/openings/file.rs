//! Openings from a file of EPD, FEN or PGN.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use tracing::warn;

use crate::chess::{Game, Variant};
use crate::error::{Result, refuse};
use crate::formats::positions::{self, Entry};
use crate::random;

/// At most `most` of a file's distinct openings, in an order that the seed decides.
///
/// Every record is checked, but only the chosen ones are held. Asking for more keeps the order of the first.
pub(crate) fn read(path: &Path, variant: Variant, most: usize, seed: u64) -> Result<Vec<Game>> {
    let mut chosen: BTreeMap<u64, Game> = BTreeMap::new();
    let (mut seen, mut skipped) = (HashSet::new(), BTreeMap::<&str, usize>::new());
    let mut entries = positions::read(path)?.of_variant(variant);
    for entry in &mut entries {
        let opening = match entry? {
            Entry::Position(record) => Game::starting_at(record.position),
            Entry::Game(_, game) => game,
        };
        if opening.ending().is_some() {
            *skipped.entry("in which the game is already over").or_default() += 1;
        } else if !seen.insert(opening.position().key()) {
            *skipped.entry("that repeat an earlier one").or_default() += 1;
        } else {
            chosen.insert(random::derive(seed, opening.position().key()), opening);
            if chosen.len() > most {
                chosen.pop_last();
            }
        }
    }
    entries.warn();
    for (cause, count) in skipped {
        warn!("{}: skipped {count} opening(s) {cause}", path.display());
    }
    if chosen.is_empty() {
        refuse!("{} holds no opening to play", path.display());
    }
    // Some of the 960 positions castle as the standard one does, and are played like the others.
    let shuffled = chosen.values().filter(|opening| opening.is_chess960()).count();
    let chess960 = 2 * shuffled > chosen.len();
    Ok(chosen.into_values().map(|opening| opening.in_chess960(chess960)).collect())
}
