//! The textbook and historical searches, written to be read beside their papers.
//!
//! They share a [`tree::Tree`], which counts nodes and minds the clock, and nothing with the fast search.

mod maniac;
mod material;
mod shannon;
#[cfg(test)]
mod tests;
mod textbook;
mod torres;
mod tree;
mod turochamp;

use rand::seq::IteratorRandom;
use tree::Tree;

use crate::chess::{Game, Move, MoveList, Position, Score};
use crate::error::{Result, refuse};
use crate::formats::fen;
use crate::params::{Condition, choice, is, params};
use crate::search::select::verdict::{Reason, Verdict};
use crate::search::{self, Algorithm, Marker, Progress, Report, Setup, Task};

choice! {
    pub(crate) enum Evaluation {
        Full = "full",
        Material = "material",
        Shannon = "shannon",
        Maniac = "maniac",
    }
}

/// A textbook search scores its leaves by this evaluation.
pub(crate) fn evaluates_by(evaluation: Evaluation) -> Condition {
    search::textbook().and(is("classic.evaluation", evaluation))
}

params! {
    pub(crate) struct ClassicParams {
        /// What a textbook search scores its leaves by: the `full` evaluation, `material` alone, `shannon`'s, or `maniac`'s.
        evaluation: Evaluation = Evaluation::Full, when search::textbook();
        material: material::Values, when evaluates_by(Evaluation::Material);
        shannon: shannon::Weights, when is("search.algorithm", Algorithm::ShannonB).or(evaluates_by(Evaluation::Shannon));
        maniac: maniac::Weights, when evaluates_by(Evaluation::Maniac);
        shannon_b: shannon::TypeB, when is("search.algorithm", Algorithm::ShannonB);
        turochamp: turochamp::Turochamp, when is("search.algorithm", Algorithm::Turochamp);
    }
}

/// Named parts that add up to a value.
pub(crate) type Terms = Vec<(&'static str, f64)>;

fn total(terms: &[(&'static str, f64)]) -> f64 {
    terms.iter().map(|(_, value)| value).sum()
}

/// What a historical player makes of one move, in its own terms.
pub(crate) struct Opinion {
    pub(crate) terms: Terms,
    /// The move is ruled out, whatever its terms.
    pub(crate) is_dropped: bool,
    pub(crate) remark: Option<&'static str>,
}

impl ClassicParams {
    /// Refuses a game that the player cannot play.
    pub(crate) fn accept(&self, algorithm: Algorithm, game: &Game) -> Result<()> {
        match algorithm {
            Algorithm::Torres => torres::choose(game.position()).map(drop),
            Algorithm::Pvs | Algorithm::TopMark | Algorithm::Random => Ok(()),
            _ if self.evaluation_of(algorithm) == Evaluation::Maniac && game.variant().is_standard() => {
                refuse!("MANIAC plays only Los Alamos chess, which needs {}", fen::NEEDS_VARIANT)
            }
            _ => Ok(()),
        }
    }

    /// Chooses a move, in a position that has one.
    pub(crate) fn think(
        &self,
        task: &Task<'_>,
        marker: &mut dyn Marker,
        on_progress: &mut dyn FnMut(&Progress),
    ) -> Result<Report> {
        let (setup, position) = (task.setup, task.game.position());
        let at_random = || task.candidates().map(|(mv, _)| mv).choose(&mut task.dice());
        let by_rule = match setup.search.algorithm {
            Algorithm::Random => at_random(),
            Algorithm::Torres => torres::choose(position)?
                .map(|(_, mv)| mv)
                .filter(|&mv| task.candidates().any(|(asked, _)| asked == mv))
                .or_else(at_random),
            _ => None,
        };
        if let Some(mv) = by_rule {
            return Ok(task.unsearched(mv, |_, _| Verdict::search(Reason::NotSelecting)));
        }
        if let Some(report) = setup.knowledge.book_move(task) {
            return Ok(report);
        }
        let evaluate = |position: &Position| match self.evaluation_of(setup.search.algorithm) {
            Evaluation::Full => setup.eval.evaluate(position),
            Evaluation::Material => self.material.score(position),
            Evaluation::Shannon => self.shannon.score(position),
            Evaluation::Maniac => self.maniac.score(position),
        };
        let mut tree = Tree::new(task, marker, &evaluate);
        Ok(match setup.search.algorithm {
            Algorithm::Turochamp => {
                tree.deepen(1..=self.turochamp.plies, on_progress, |tree, plies, _| self.turochamp.choose(tree, plies))
            }
            Algorithm::ShannonB => tree
                .deepen(1..=self.shannon_b.max_plies, on_progress, |tree, most, _| self.shannon_b.search(tree, most)),
            algorithm => tree.deepen(1..=i32::MAX, on_progress, |tree, depth, guess| {
                textbook::search(algorithm, tree, depth, guess)
            }),
        })
    }

    fn evaluation_of(&self, algorithm: Algorithm) -> Evaluation {
        match algorithm {
            Algorithm::ShannonB => Evaluation::Shannon,
            Algorithm::Turochamp => Evaluation::Material,
            _ => self.evaluation,
        }
    }

    /// The player's terms for the position as it stands, from the side to move, if it has terms of that kind.
    pub(crate) fn standing(&self, algorithm: Algorithm, position: &Position) -> Option<Terms> {
        let us = position.turn();
        match (algorithm, self.evaluation_of(algorithm)) {
            (Algorithm::Pvs | Algorithm::TopMark | Algorithm::Random | Algorithm::Torres, _)
            | (_, Evaluation::Full) => None,
            (Algorithm::Turochamp, _) => Some(self.turochamp.position_play(position, us, false).to_vec()),
            (_, Evaluation::Material) => Some(self.material.terms(position, us).to_vec()),
            (_, Evaluation::Shannon) => Some(self.shannon.terms(position, us).to_vec()),
            (_, Evaluation::Maniac) => Some(self.maniac.terms(position, us).to_vec()),
        }
    }

    /// Its opinion of each of `moves`, or `None` for a player that goes by the pieces' marks.
    ///
    /// `dropped` is what its search ruled out, if it has made one. Another would take time that it does not have.
    pub(crate) fn opinions(
        &self,
        setup: Setup<'_>,
        game: &Game,
        moves: &[Move],
        dropped: Option<MoveList>,
    ) -> Option<Vec<Opinion>> {
        let (algorithm, position) = (setup.search.algorithm, game.position());
        let plain = |terms: Terms| Opinion { terms, is_dropped: false, remark: None };
        let by_chance = || moves.iter().map(|_| plain(vec![("chance", 1.0 / moves.len() as f64)])).collect();
        Some(match algorithm {
            Algorithm::Random => by_chance(),
            Algorithm::Torres => {
                torres::choose(position).ok()?.map_or_else(by_chance, |choice| torres::opinions(choice, moves))
            }
            Algorithm::Turochamp => self.turochamp.opinions(
                game,
                moves,
                &dropped.unwrap_or_else(|| self.turochamp.unsound(setup, game, moves)),
            ),
            _ => {
                self.standing(algorithm, position)?;
                let opinion = |mv: Move| {
                    let for_the_other_side = self.standing(algorithm, &position.after(mv)).unwrap_or_default();
                    let terms = for_the_other_side.into_iter().map(|(name, value)| (name, 0.0 - value)).collect();
                    let remark = (algorithm == Algorithm::ShannonB).then(|| shannon::Kind::of(position, mv).words());
                    Opinion { remark, ..plain(terms) }
                };
                moves.iter().copied().map(opinion).collect()
            }
        })
    }
}

fn score_in_pawns(pawns: f64) -> Score {
    Score::estimate(libm::round(100.0 * pawns) as i32)
}
