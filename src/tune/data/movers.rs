//! Whose moves in a PGN are learned from.

use serde::Serialize;

use crate::chess::Color;
use crate::formats::pgn;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub(super) struct Movers {
    pub(super) player: Option<String>,
    pub(super) min_rating: Option<u32>,
    pub(super) max_rating: Option<u32>,
}

fn words(name: &str) -> Vec<String> {
    name.split([' ', ',', '.']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

impl Movers {
    pub(super) fn is_everyone(&self) -> bool {
        *self == Self::default()
    }

    /// A name matches if the tag has all of its words, so `Paul Morphy` finds `Morphy, Paul`. A side with no rating
    /// fails any bound on it.
    pub(super) fn include(&self, record: &pgn::Record, color: Color) -> bool {
        let [name, rating] =
            color.fold_wb(["White", "WhiteElo"], ["Black", "BlackElo"]).map(|tag| record.tag(tag).unwrap_or_default());
        let rating = rating.trim().parse::<u32>().ok().filter(|&rating| rating > 0);
        self.player.as_deref().is_none_or(|wanted| words(wanted).iter().all(|word| words(name).contains(word)))
            && self.min_rating.is_none_or(|least| rating.is_some_and(|rating| rating >= least))
            && self.max_rating.is_none_or(|most| rating.is_some_and(|rating| rating <= most))
    }

    pub(super) fn in_words(&self) -> String {
        let least = self.min_rating.map(|rating| format!(", rated {rating} or more")).unwrap_or_default();
        let most = self.max_rating.map(|rating| format!(", rated {rating} or less")).unwrap_or_default();
        format!("{}{least}{most}", self.player.as_deref().unwrap_or("anyone"))
    }
}
