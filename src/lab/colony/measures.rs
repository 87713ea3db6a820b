//! How a colony behaves as a whole, and how that changes over a game.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::Serialize;

use super::game::Turn;
use crate::agents::MarkedMove;
use crate::chess::{Position, Role, Square, exchange_value};

/// A game is cut into stages of this many moves. The last takes in all that follow.
const MOVES_A_STAGE: u32 = 5;
const STAGES: usize = 20;
/// A reply falls into a trap if it loses this many centipawns.
const BLUNDER: i32 = 100;

#[derive(Debug, Clone, Copy, Default)]
struct Counts {
    moves: u64,
    /// The moves at which more than one piece could move, and the sum of their agreement.
    debates: u64,
    agreement: f64,
    /// The moves that were not forced, and those of them that lacked the top mark.
    choices: u64,
    overruled: u64,
    threats: u64,
    fled: u64,
    helped: u64,
    traps_set: u64,
    traps_sprung: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.moves += other.moves;
        self.debates += other.debates;
        self.agreement += other.agreement;
        self.choices += other.choices;
        self.overruled += other.overruled;
        self.threats += other.threats;
        self.fled += other.fled;
        self.helped += other.helped;
        self.traps_set += other.traps_set;
        self.traps_sprung += other.traps_sprung;
    }
}

/// A share is `None` where there was nothing to take it of.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Measures {
    pub(super) moves: u64,
    pub(super) agreement: Option<f64>,
    pub(super) overruled_share: Option<f64>,
    pub(super) threats: u64,
    pub(super) answered_by_itself_share: Option<f64>,
    pub(super) answered_by_another_share: Option<f64>,
    pub(super) traps_set: u64,
    pub(super) traps_sprung: u64,
}

#[derive(Debug, Serialize)]
pub(crate) struct Stage {
    pub(super) first_move: u32,
    #[serde(flatten)]
    pub(super) measures: Measures,
}

#[derive(Debug, Serialize)]
pub(crate) struct Colony {
    pub(crate) player: String,
    #[serde(flatten)]
    pub(crate) whole: Measures,
    pub(super) stages: Vec<Stage>,
}

impl From<Counts> for Measures {
    fn from(counts: Counts) -> Self {
        let share = |part: f64, whole: u64| (whole > 0).then(|| part / whole as f64);
        Self {
            moves: counts.moves,
            agreement: share(counts.agreement, counts.debates),
            overruled_share: share(counts.overruled as f64, counts.choices),
            threats: counts.threats,
            answered_by_itself_share: share(counts.fled as f64, counts.threats),
            answered_by_another_share: share(counts.helped as f64, counts.threats),
            traps_set: counts.traps_set,
            traps_sprung: counts.traps_sprung,
        }
    }
}

impl Measures {
    pub(crate) const HEADINGS: [&str; 8] =
        ["moves", "agreement", "overruled", "threats", "answered by itself", "by another", "traps set", "sprung"];

    pub(crate) fn in_words(&self) -> [String; 8] {
        let percent = |share: Option<f64>| share.map_or("-".to_owned(), |share| format!("{:.1}%", 100.0 * share));
        [
            self.moves.to_string(),
            percent(self.agreement),
            percent(self.overruled_share),
            self.threats.to_string(),
            percent(self.answered_by_itself_share),
            percent(self.answered_by_another_share),
            self.traps_set.to_string(),
            self.traps_sprung.to_string(),
        ]
    }
}

#[derive(Default)]
pub(super) struct Colonies(BTreeMap<String, [Counts; STAGES]>);

impl Colonies {
    /// `sharpness` turns the player's marks into log-probabilities.
    pub(super) fn count(&mut self, turn: Turn<'_>, sharpness: f64) {
        let (position, record) = (turn.position(), turn.record);
        let stage = (position.fullmoves().saturating_sub(1) / MOVES_A_STAGE) as usize;
        let counts = &mut self.0.entry(record.player.clone()).or_default()[stage.min(STAGES - 1)];
        counts.moves += 1;
        if let Some(agreement) = agreement(&record.moves, sharpness) {
            (counts.debates, counts.agreement) = (counts.debates + 1, counts.agreement + agreement);
        }
        counts.choices += u64::from(record.could_overrule());
        counts.overruled += u64::from(record.overruled().is_some());
        let is_news = |&square: &Square| {
            is_in_danger(position, square) && !turn.before().is_some_and(|before| is_in_danger(before, square))
        };
        for square in position.side(position.turn()).into_iter().filter(is_news) {
            let has_moved = square == turn.mv().from();
            // A piece that captures has answered for itself, even if it is taken back.
            let is_safe = !is_in_danger(turn.after(), if has_moved { turn.mv().landing() } else { square });
            counts.threats += 1;
            counts.fled += u64::from(has_moved && (is_safe || position.victim(turn.mv()).is_some()));
            counts.helped += u64::from(!has_moved && is_safe);
        }
        if let Some(is_sprung) = trap(turn) {
            (counts.traps_set, counts.traps_sprung) =
                (counts.traps_set + 1, counts.traps_sprung + u64::from(is_sprung));
        }
    }

    pub(super) fn into_measures(self) -> Vec<Colony> {
        let colony = |(player, stages): (String, [Counts; STAGES])| {
            let mut whole = Counts::default();
            stages.iter().for_each(|&stage| whole += stage);
            let played = (0..).zip(stages).filter(|(_, counts)| counts.moves > 0);
            let stages =
                played.map(|(stage, counts)| Stage { first_move: 1 + stage * MOVES_A_STAGE, measures: counts.into() });
            Colony { player, whole: whole.into(), stages: stages.collect() }
        };
        self.0.into_iter().map(colony).collect()
    }
}

/// One less the entropy of which piece should move, as a share of the most that it could be: 1 if the marks all point to
/// one piece, and 0 if every piece has an equal claim.
fn agreement(moves: &[MarkedMove], sharpness: f64) -> Option<f64> {
    let top = moves.iter().map(|marked| marked.mark).fold(f64::MIN, f64::max);
    let mut claims: BTreeMap<&str, f64> = BTreeMap::new();
    moves
        .iter()
        .for_each(|marked| *claims.entry(&marked.piece).or_default() += libm::exp((marked.mark - top) * sharpness));
    let total: f64 = claims.values().sum();
    let shares = claims.values().map(|claim| claim / total).filter(|&share| share > 0.0);
    let entropy: f64 = shares.map(|share| -share * libm::log(share)).sum();
    (claims.len() > 1).then(|| 1.0 - entropy / libm::log(claims.len() as f64))
}

/// The piece there is attacked, and it is the king, or has no defender, or is worth more than an attacker.
fn is_in_danger(position: &Position, square: Square) -> bool {
    let Some(piece) = position.piece_at(square) else { return false };
    let [friends, enemies] = [piece.color, !piece.color].map(|color| position.attackers_of(color, square));
    let is_cheaper = |enemy: Square| {
        position
            .role_at(enemy)
            .is_some_and(|role| role != Role::King && exchange_value(role) < exchange_value(piece.role))
    };
    enemies.any() && (piece.role == Role::King || friends.is_empty() || enemies.into_iter().any(is_cheaper))
}

/// `Some` if the opponent's top mark after this move was a blunder, with whether it was played. If it was, the mover's next
/// score shows the loss. If it was not, the opponent's own search does.
fn trap(turn: Turn<'_>) -> Option<bool> {
    let reply = turn.later(1)?.record;
    let (top, played) = (reply.moves.first().filter(|_| reply.moves.len() > 1)?, reply.played()?);
    if played.rank == 1 {
        turn.later(2).and(turn.change_after(1)).filter(|&gain| gain >= BLUNDER).map(|_| true)
    } else {
        (top.score?.raw() <= reply.score?.raw() - BLUNDER).then_some(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;

    #[test]
    fn agreement_runs_from_equal_claims_to_a_single_one() {
        let of = |marks: [(&str, f64); 3]| {
            let moves = marks.map(|(piece, mark)| {
                let known = serde_json::json!({ "uci": "", "san": "", "piece": piece, "role": "", "mark": mark, "terms": {}, "rank": 1, "verdict": "searched", "reason": "" });
                serde_json::from_value(known).unwrap()
            });
            agreement(&moves, 1.0).map(|agreement| (agreement * 1000.0).round())
        };
        // Claims of two thirds and a third have an entropy of 0.918 bits.
        let cases = [
            [("a", 0.0), ("b", 0.0), ("c", 0.0)],
            [("a", 0.0), ("a", 0.0), ("b", 0.0)],
            [("a", 99.0), ("b", 0.0), ("c", 0.0)],
            [("a", 1.0); 3],
        ];
        assert_eq!(cases.map(of), [Some(0.0), Some(82.0), Some(1000.0), None]);
    }

    #[test]
    fn a_defended_piece_is_in_danger_only_from_a_cheaper_one() {
        let position = position("4k3/8/2r2b2/1p6/2N5/1PB5/2K5/8 w - - 0 1");
        assert_eq!(
            [Square::C4, Square::C3, Square::B3, Square::F6].map(|square| is_in_danger(&position, square)),
            [true, false, false, false]
        );
    }
}
