//! Going back over a log for the moments at which pruning lost something.

use std::path::Path;

use serde::Serialize;

use crate::agents::MarkedMove;
use crate::arena::log::{self, MoveRecord, Record};
use crate::arena::{Limit, Seat, probe};
use crate::chess::{Game, Move, Outcome, Score};
use crate::config::Entrant;
use crate::error::{Result, refuse};
use crate::formats::notation;
use crate::io::{Cancel, pool, text};
use crate::search::Treatment;

/// Scores are cut off here when they are compared: one crushing win is as good as another.
const DECISIVE: i32 = 1500;

pub(crate) struct Plan {
    pub(crate) judge: Entrant,
    pub(crate) limit: Limit,
    /// In centipawns.
    pub(crate) least_loss: i32,
    /// Count a reduced move as one that was lost, too.
    pub(crate) with_reduced: bool,
    pub(crate) jobs: usize,
}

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

#[derive(Debug, Default, Serialize)]
pub(crate) struct Audit {
    /// The moves in the log, and those at which something was cut.
    pub(crate) moves: u64,
    pub(crate) judged: u64,
    pub(crate) findings: Vec<Finding>,
}

impl Plan {
    fn was_cut(&self, marked: &MarkedMove) -> bool {
        marked.verdict == Treatment::Pruned || (self.with_reduced && marked.verdict == Treatment::Reduced)
    }

    /// `on_move` hears how many moves have been gone through.
    pub(crate) fn run(&self, path: &Path, cancel: &Cancel, mut on_move: impl FnMut(u64)) -> Result<Audit> {
        probe::check_obeys(&self.judge, self.limit, cancel)?;
        let mut audit = Audit::default();
        let examine = |judge: &mut Seat, moment: Result<(Game, MoveRecord)>| {
            let (game, record) = moment?;
            record
                .moves
                .iter()
                .any(|marked| self.was_cut(marked))
                .then(|| self.judge(judge, &game, &record))
                .transpose()
        };
        pool::run_in_order(
            self.jobs,
            cancel,
            moments(path)?,
            |cancel| Seat::new(&self.judge, cancel),
            examine,
            |judged| {
                audit.moves += 1;
                audit.judged += u64::from(judged.is_some());
                audit.findings.extend(judged.flatten());
                on_move(audit.moves);
                pool::MORE
            },
        )?;
        Ok(audit)
    }

    fn judge(&self, judge: &mut Seat, game: &Game, record: &MoveRecord) -> Result<Option<Finding>> {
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
        let loss = better_score.raw().clamp(-DECISIVE, DECISIVE) - played_score.raw().clamp(-DECISIVE, DECISIVE);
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

/// How many moves a log holds. This reads all of it, so a damaged one is refused before any is judged.
pub(crate) fn count_moves(path: &Path) -> Result<u64> {
    text::check_rereadable(path)?;
    match moments(path)?.try_fold(0, |count, moment| moment.map(|_| count + 1))? {
        0 => refuse!("{} holds no moves; `selfplay --log` and `compare --log` write the logs to audit", path.display()),
        count => Ok(count),
    }
}

/// Each logged move, with its game up to that point, so that the judge knows which positions would repeat.
fn moments(path: &Path) -> Result<impl Iterator<Item = Result<(Game, MoveRecord)>> + Send> {
    let mut game = Game::new();
    let mut follow = move |record: Record| -> Result<Option<(Game, MoveRecord)>> {
        match record {
            Record::Game { fen, chess960, opening, .. } => {
                game = Game::from_fen(&fen)?.in_chess960(chess960);
                opening.iter().try_for_each(|mv| game.play(mv)).map(|()| None)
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
