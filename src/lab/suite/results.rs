//! Adding up the attempts at a suite.

use serde::Serialize;

use super::Problem;
use crate::arena::Choice;
use crate::chess::{Move, Score};
use crate::config::Entrant;
use crate::formats::{fen, notation};
use crate::io::shell::quoted;
use crate::search::{Iteration, Treatment};

/// The ranks among the marks that are reported.
pub(crate) const TOP: [usize; 4] = [1, 3, 5, 10];

pub(super) struct Attempt {
    mv: Move,
    score: Option<Score>,
    total: Iteration,
    iterations: Vec<Iteration>,
    /// For a colony, if the problem names best moves.
    standing: Option<Standing>,
}

/// Where the best moves stood among the marks.
struct Standing {
    rank: usize,
    /// The chance that one is in each of [`TOP`].
    chances: [f64; 4],
    all_pruned: bool,
}

/// The chance that one of `wanted` among `tied` moves is in the top `places`, if ties are broken at random.
/// Counting a tie as a hit would let marks that say nothing score perfectly.
pub(crate) fn chance_in_top(places: usize, above: usize, tied: usize, wanted: usize) -> f64 {
    let draws = places.saturating_sub(above).min(tied);
    1.0 - (0..draws).map(|draw| (tied - wanted).saturating_sub(draw) as f64 / (tied - draw) as f64).product::<f64>()
}

impl Attempt {
    pub(super) fn new(problem: &Problem, choice: Choice) -> Self {
        let standing = choice.decision.and_then(|decision| {
            let (moves, wanted) = (
                decision.brief_explanation().moves,
                problem.best.iter().map(|&mv| problem.game.uci(mv)).collect::<Vec<_>>(),
            );
            let best = || moves.iter().filter(|marked| wanted.contains(&marked.uci));
            let rank = best().map(|marked| marked.rank).min()?;
            let (tied, wanted) = (
                moves.iter().filter(|marked| marked.rank == rank).count(),
                best().filter(|marked| marked.rank == rank).count(),
            );
            Some(Standing {
                rank,
                chances: TOP.map(|places| chance_in_top(places, rank - 1, tied, wanted)),
                all_pruned: best().all(|marked| marked.verdict == Treatment::Pruned),
            })
        });
        let total = Iteration {
            depth: choice.depth.unwrap_or(0),
            nodes: choice.nodes.unwrap_or(0).min(1 << 40),
            time: choice.time,
        };
        Self { mv: choice.mv, score: choice.score, total, iterations: choice.iterations, standing }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Results {
    pub(crate) results: Vec<PlayerResults>,
    pub(crate) agreement: Vec<Agreement>,
    /// The average of the greatest depth that every player finished.
    pub(crate) same_depth: Option<f64>,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct PlayerResults {
    pub(crate) player: String,
    pub(crate) positions: u64,
    pub(crate) solved: u64,
    pub(crate) sts_points: u64,
    pub(crate) sts_max_points: u64,
    /// Of the problems that give a distance to mate, those where the score showed it.
    pub(crate) mates: u64,
    pub(crate) mates_found: u64,
    pub(crate) depth: f64,
    pub(crate) nodes: u64,
    pub(crate) time_ms: f64,
    pub(crate) nodes_to_same_depth: u64,
    pub(crate) time_ms_to_same_depth: f64,
    /// The share of positions whose best move the marks put in the top so many. `None` for another engine.
    pub(crate) top: Option<std::collections::BTreeMap<usize, f64>>,
    pub(crate) pruned: Vec<Pruned>,
    /// The ids of the positions that have an answer and were not solved.
    pub(crate) missed: Vec<String>,
    #[serde(skip)]
    ranked: (u64, [f64; 4]),
}

/// A position whose every best move was pruned.
#[derive(Debug, Serialize)]
pub(crate) struct Pruned {
    pub(crate) id: String,
    pub(crate) fen: String,
    pub(crate) best_san: Vec<String>,
    pub(crate) rank: usize,
    /// The command that shows why.
    pub(crate) command: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct Agreement {
    pub(crate) first: String,
    pub(crate) second: String,
    /// The positions in which they chose the same move.
    pub(crate) same: u64,
    #[serde(skip)]
    players: [usize; 2],
}

pub(super) struct Scoreboard<'a> {
    players: &'a [(Entrant, String)],
    results: Results,
    /// The sum of the common depths, and how many positions had one.
    common: (u64, u64),
}

impl<'a> Scoreboard<'a> {
    pub(super) fn new(players: &'a [(Entrant, String)]) -> Self {
        let name = |player: usize| players[player].0.name().to_owned();
        let results = (0..players.len())
            .map(|player| PlayerResults { player: name(player), ..PlayerResults::default() })
            .collect();
        let couples =
            (0..players.len()).flat_map(|first| (first + 1..players.len()).map(move |second| [first, second]));
        let agreement = couples
            .map(|players| Agreement { first: name(players[0]), second: name(players[1]), same: 0, players })
            .collect();
        Self { players, results: Results { results, agreement, same_depth: None }, common: (0, 0) }
    }

    /// Counts one attempt by each player, and says how many positions that makes.
    pub(super) fn count(&mut self, problem: &Problem, attempts: &[Attempt]) -> u64 {
        let finished = |attempt: &Attempt, depth: u32| {
            attempt.iterations.iter().copied().find(|iteration| iteration.depth == depth)
        };
        let common = attempts[0]
            .iterations
            .iter()
            .rev()
            .map(|iteration| iteration.depth)
            .find(|&depth| attempts.iter().all(|attempt| finished(attempt, depth).is_some()));
        self.common = (self.common.0 + u64::from(common.unwrap_or(0)), self.common.1 + u64::from(common.is_some()));
        for agreement in &mut self.results.agreement {
            agreement.same += u64::from(attempts[agreement.players[0]].mv == attempts[agreement.players[1]].mv);
        }
        for ((results, attempt), (_, spec)) in self.results.results.iter_mut().zip(attempts).zip(self.players) {
            results.count(problem, attempt, spec);
            if let Some(iteration) = common.and_then(|depth| finished(attempt, depth)) {
                results.nodes_to_same_depth += iteration.nodes.min(1 << 40);
                results.time_ms_to_same_depth += iteration.time.as_secs_f64() * 1000.0;
            }
        }
        self.results.results[0].positions
    }

    pub(super) fn finish(mut self) -> Results {
        for results in &mut self.results.results {
            let (ranked, hits) = results.ranked;
            results.depth /= results.positions.max(1) as f64;
            results.top = (ranked > 0).then(|| TOP.into_iter().zip(hits.map(|hits| hits / ranked as f64)).collect());
        }
        Results { same_depth: (self.common.1 > 0).then(|| self.common.0 as f64 / self.common.1 as f64), ..self.results }
    }
}

impl PlayerResults {
    fn count(&mut self, problem: &Problem, attempt: &Attempt, spec: &str) {
        self.positions += 1;
        if problem.is_solved_by(attempt.mv, attempt.score) {
            self.solved += 1;
        } else if problem.has_answer() {
            self.missed.push(problem.id.clone());
        }
        self.sts_points += problem.points.iter().find(|(mv, _)| *mv == attempt.mv).map_or(0, |(_, points)| *points);
        self.sts_max_points += problem.points.iter().map(|(_, points)| *points).max().unwrap_or(0);
        self.mates += u64::from(problem.mate.is_some());
        self.mates_found += u64::from(problem.is_mated_by(attempt.score));
        self.depth += f64::from(attempt.total.depth);
        self.nodes += attempt.total.nodes;
        self.time_ms += attempt.total.time.as_secs_f64() * 1000.0;
        let Some(standing) = &attempt.standing else { return };
        self.ranked = (self.ranked.0 + 1, std::array::from_fn(|index| self.ranked.1[index] + standing.chances[index]));
        if standing.all_pruned {
            let fen = fen::write(problem.game.position());
            let start = quoted(&fen::write(problem.game.start())).to_string();
            let last = problem.game.moves().last().map(|&mv| format!(" --moves {}", problem.game.uci(mv)));
            let command =
                format!("marchant explain --player {} --fen {start}{}", quoted(spec), last.unwrap_or_default());
            let best_san = problem.best.iter().map(|&mv| notation::san(problem.game.position(), mv)).collect();
            self.pruned.push(Pruned { id: problem.id.clone(), fen, best_san, rank: standing.rank, command });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_counts_as_the_chance_of_drawing_a_best_move() {
        assert_eq!([chance_in_top(3, 0, 1, 1), chance_in_top(3, 3, 1, 1), chance_in_top(10, 0, 4, 1)], [1.0, 0.0, 1.0]);
        assert!(
            (chance_in_top(3, 0, 30, 1) - 0.1).abs() < 1e-9 && (chance_in_top(3, 1, 4, 2) - 5.0 / 6.0).abs() < 1e-9
        );
    }
}
