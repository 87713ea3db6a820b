//! What each piece did, over all the games of a log.

use std::collections::BTreeMap;

use serde::Serialize;

use super::game::{LoggedGame, Turn};
use crate::chess::{Lineup, PieceId, Square, role_name};
use crate::search::Treatment;

/// A move is shown right if the mover stands no more than this much worse two of its moves later, in centipawns.
const TOLERANCE: i32 = 50;

/// One piece of one player, as a member of the side that it played.
#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct PieceRecord {
    pub(crate) player: String,
    pub(crate) piece: String,
    /// What it began as.
    role: &'static str,
    games: u64,
    /// Its moves at the root, those that were not pruned, and those that had the top mark.
    proposed: u64,
    kept: u64,
    top: u64,
    played: u64,
    /// Those of the moves played of which the game could tell, and those that it bore out.
    judged: u64,
    shown_right: u64,
    told: Told,
    /// The games that it lived through, and the mean of the plies for which it was on the board.
    survived: u64,
    lived: f64,
}

/// The messages that reached it, in the rounds at the root of its own side's moves.
#[derive(Debug, Clone, Copy, Default, Serialize)]
struct Told {
    threatened: u64,
    protected: u64,
    signals: u64,
}

impl PieceRecord {
    pub(crate) const HEADINGS: [&str; 12] = [
        "games",
        "proposed",
        "kept",
        "top",
        "played",
        "judged",
        "shown_right",
        "threatened",
        "protected",
        "signals",
        "survived",
        "lived",
    ];

    pub(crate) fn figures(&self) -> impl Iterator<Item = String> {
        let Self { games, proposed, kept, top, played, judged, shown_right, told, survived, lived, .. } = *self;
        let counts = [
            games,
            proposed,
            kept,
            top,
            played,
            judged,
            shown_right,
            told.threatened,
            told.protected,
            told.signals,
            survived,
        ];
        counts.into_iter().map(|count| count.to_string()).chain([format!("{lived:.1}")])
    }
}

/// By player, and then White's before Black's in the order of their first squares.
#[derive(Default)]
pub(super) struct Pieces(BTreeMap<String, BTreeMap<(bool, Square, &'static str), PieceRecord>>);

impl Pieces {
    fn of(&mut self, logged: &LoggedGame, id: PieceId) -> &mut PieceRecord {
        let (player, role) = (&logged.players[id.born_as.color], role_name(id.born_as.role));
        let fresh = || PieceRecord { player: player.clone(), piece: id.to_string(), role, ..PieceRecord::default() };
        self.0
            .entry(player.clone())
            .or_default()
            .entry((id.born_as.color.is_black(), id.home, role))
            .or_insert_with(fresh)
    }

    pub(super) fn count(&mut self, logged: &LoggedGame) {
        let (game, mut turns) = (logged.game(), logged.turns().peekable());
        let first = Lineup::at_home(game.start());
        let (mut lineup, mut plies_lived) = (first.clone(), [0u32; 64]);
        for (ply, &mv) in game.moves().iter().enumerate() {
            if let Some(turn) = turns.next_if(|turn| turn.ply == ply) {
                self.count_turn(logged, turn, &lineup);
            }
            lineup.iter().for_each(|(_, id)| plies_lived[id.home.to_usize()] += 1);
            lineup = lineup.after([mv]);
        }
        for (home, id) in first.iter() {
            let record = self.of(logged, id);
            record.games += 1;
            record.survived += u64::from(lineup.iter().any(|(_, survivor)| survivor == id));
            record.lived += (f64::from(plies_lived[home.to_usize()]) - record.lived) / record.games as f64;
        }
    }

    fn count_turn(&mut self, logged: &LoggedGame, turn: Turn<'_>, lineup: &Lineup) {
        let (position, record) = (turn.position(), turn.record);
        for (square, id) in lineup.iter().filter(|(_, id)| id.born_as.color == position.turn()) {
            let (own, place) = (self.of(logged, id), square.to_string());
            if square == turn.mv().from() {
                let change = turn.change_after(2);
                own.played += 1;
                own.judged += u64::from(change.is_some());
                own.shown_right += u64::from(change >= Some(-TOLERANCE));
            }
            // Another engine has no agents.
            if record.moves.is_empty() {
                continue;
            }
            for marked in record.moves.iter().filter(|marked| marked.uci.starts_with(&place)) {
                own.proposed += 1;
                own.kept += u64::from(marked.verdict != Treatment::Pruned);
                own.top += u64::from(marked.rank == 1);
            }
            let arrived =
                |sender: &Square| !record.lost.iter().any(|lost| lost.to == place && lost.from == sender.to_string());
            let [friends, enemies] = [position.turn(), !position.turn()]
                .map(|color| position.attackers_of(color, square).into_iter().filter(arrived).count());
            own.told.protected += friends as u64;
            own.told.threatened += enemies as u64;
            own.told.signals += record.signals.iter().filter(|signal| signal.to.contains(&place)).count() as u64;
        }
    }

    pub(super) fn into_records(self) -> Vec<PieceRecord> {
        self.0.into_values().flat_map(BTreeMap::into_values).collect()
    }
}
