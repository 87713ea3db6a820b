//! The audit at the root: better moves that were cut, and top marks that were overruled.

use serde::Serialize;

use super::{Plan, gain};
use crate::agents::MarkedMove;
use crate::arena::Seat;
use crate::arena::log::MoveRecord;
use crate::chess::{Game, Move, Outcome, Score};
use crate::error::{Result, refuse};
use crate::formats::notation;
use crate::search::Treatment;

/// A moment at which the judge's move was cut, and was clearly better than the one played.
#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    pub(crate) game: u64,
    pub(crate) ply: usize,
    pub(crate) player: String,
    pub(crate) fen: String,
    /// In UCI notation, like every move in JSON whose key does not say `san`.
    played: String,
    pub(crate) played_san: String,
    pub(crate) played_score: Score,
    better: String,
    pub(crate) better_san: String,
    pub(crate) better_score: Score,
    pub(crate) loss: i32,
    /// The piece that marked the better move low.
    pub(crate) piece: String,
    pub(crate) role: String,
    pub(crate) mark: f64,
    pub(crate) rank: usize,
    pub(crate) verdict: Treatment,
    pub(crate) blame: Vec<Blame>,
}

/// A term in which the better move fell short of the move played.
#[derive(Debug, Serialize)]
pub(crate) struct Blame {
    pub(crate) term: String,
    pub(crate) difference: f64,
}

impl Plan {
    pub(super) fn was_cut(&self, marked: &MarkedMove) -> bool {
        marked.verdict == Treatment::Pruned || (self.with_reduced && marked.verdict == Treatment::Reduced)
    }

    /// How much better the move played is than the top mark, in centipawns.
    pub(super) fn weigh_overruling(
        &self,
        judge: &mut Seat,
        game: &Game,
        record: &MoveRecord,
        top: &MarkedMove,
    ) -> Result<i32> {
        let mut score_of = |uci: &str| self.score_of(judge, game, notation::parse(game.position(), uci)?);
        Ok(gain(score_of(&record.uci)?, score_of(&top.uci)?))
    }

    pub(super) fn judge(&self, judge: &mut Seat, game: &Game, record: &MoveRecord) -> Result<Option<Finding>> {
        let best = judge.analyse(game, &self.limit.limits())?.mv;
        let find = |uci: &str| record.moves.iter().find(|marked| marked.uci == uci);
        let (Some(better), Some(played)) = (
            find(&game.uci(best)).filter(|marked| self.was_cut(marked) && marked.uci != record.uci),
            find(&record.uci),
        ) else {
            return Ok(None);
        };
        // Both moves get a search of their own, so that neither score is only a bound.
        let better_score = self.score_of(judge, game, best)?;
        let played_score = self.score_of(judge, game, notation::parse(game.position(), &record.uci)?)?;
        let loss = gain(better_score, played_score);
        Ok((loss >= self.least_loss).then(|| Finding {
            game: record.game,
            ply: record.ply,
            player: record.player.clone(),
            fen: record.fen.clone(),
            played: played.uci.clone(),
            played_san: played.san.clone(),
            played_score,
            better: better.uci.clone(),
            better_san: better.san.clone(),
            better_score,
            loss,
            piece: better.piece.clone(),
            role: better.role.clone(),
            mark: better.mark,
            rank: better.rank,
            verdict: better.verdict,
            blame: blame(better, played),
        }))
    }

    fn score_of(&self, judge: &mut Seat, game: &Game, mv: Move) -> Result<Score> {
        let mut after = game.clone();
        after.push(mv);
        if let Some(ending) = after.ending() {
            return Ok(if after.outcome_of(ending) == Outcome::Draw { Score::DRAW } else { Score::mate_at(1) });
        }
        match judge.analyse(&after, &self.limit.limits())?.score {
            Some(score) => Ok((-score).seen_from(1)),
            None => refuse!("{} gives no scores, so it cannot judge", judge.name()),
        }
    }
}

/// The three terms that cost the better move most, against the move played.
fn blame(better: &MarkedMove, played: &MarkedMove) -> Vec<Blame> {
    let value = |marked: &MarkedMove, term: &str| {
        marked.terms().find(|(name, _)| *name == term).map_or(0.0, |(_, value)| value)
    };
    let mut terms: Vec<&str> = better.terms().chain(played.terms()).map(|(name, _)| name).collect();
    terms.sort_unstable();
    terms.dedup();
    let difference = |term: &str| ((value(better, term) - value(played, term)) * 1000.0).round() / 1000.0;
    let mut blame: Vec<Blame> = terms
        .into_iter()
        .map(|term| Blame { term: term.to_owned(), difference: difference(term) })
        .filter(|blame| blame.difference < 0.0)
        .collect();
    blame.sort_by(|a, b| a.difference.total_cmp(&b.difference));
    blame.truncate(3);
    blame
}
