//! One move to choose, and the ways of choosing it that need no search.

pub(super) mod knowledge;
pub(super) mod limits;
pub(super) mod report;
pub(crate) mod sample;
pub(super) mod time;
pub(crate) mod watch;

use std::sync::Arc;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::select::verdict::{Reason, Verdict};
use super::{
    Control, Depth, Knowledge, Limits, Line, Progress, PruningParams, Report, SearchParams, SelectParams, Stats,
    TimeParams,
};
use crate::chess::{Game, Move, Score};
use crate::eval::Model;
use crate::marks::{GameContext, Mark, Rulebook};
use crate::random;

/// The parts of a player that the search reads.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub(crate) search: &'a SearchParams,
    pub(crate) select: &'a SelectParams,
    pub(crate) pruning: &'a PruningParams,
    pub(crate) time: &'a TimeParams,
    pub(crate) rulebook: &'a Arc<Rulebook>,
    pub(crate) eval: &'a Model,
    pub(crate) knowledge: &'a Knowledge,
}

/// One move to choose.
pub(crate) struct Task<'a> {
    pub(crate) setup: Setup<'a>,
    pub(crate) game: &'a Game,
    pub(crate) context: &'a GameContext,
    pub(crate) limits: &'a Limits,
    /// Every legal move, with the mark that its piece gave it.
    pub(crate) root: &'a [(Move, Mark)],
    pub(crate) seed: u64,
    pub(crate) control: &'a Control,
}

impl Task<'_> {
    /// The root moves that may be played.
    pub(crate) fn candidates(&self) -> impl Iterator<Item = (Move, Mark)> + '_ {
        self.root.iter().copied().filter(|(mv, _)| self.limits.only.is_empty() || self.limits.only.contains(mv))
    }

    /// Why a legal move was never considered.
    pub(crate) fn left_out(&self, mv: Move) -> Verdict {
        Verdict::prune(if self.candidates().any(|(asked, _)| asked == mv) { Reason::Tables } else { Reason::Excluded })
    }

    /// A seeded favour for a root move, of up to `variety` centipawns, which lets a nearly equal move be chosen.
    pub(crate) fn bonus(&self, mv: Move, variety: i32) -> i32 {
        (random::derive(self.seed ^ self.game.position().key(), u64::from(mv.bits())) % (variety as u64 + 1)) as i32
    }

    /// A seeded generator for this move of this game.
    pub(crate) fn dice(&self) -> impl Rng + use<> {
        random::generator(self.seed, self.game.position().key() ^ self.game.moves().len() as u64)
    }

    /// A weak player still knows how to finish off a bare king.
    pub(in crate::search) fn is_mating(&self) -> bool {
        let position = self.game.position();
        self.setup.search.bare_king_nodes > 0 && !position.side(!position.turn()).more_than_one()
    }

    /// The lower of the limit and the player's own cap.
    pub(crate) fn node_limit(&self) -> u64 {
        let SearchParams { max_nodes, bare_king_nodes, .. } = *self.setup.search;
        let cap = if self.is_mating() && max_nodes > 0 { max_nodes.max(bare_king_nodes) } else { max_nodes };
        self.limits.nodes.into_iter().chain((cap > 0).then_some(cap as u64)).min().unwrap_or(u64::MAX)
    }

    /// The same for depth.
    pub(crate) fn depth_limit(&self) -> Depth {
        let cap = if self.is_mating() { Depth::MAX } else { Depth(self.setup.search.max_depth) };
        self.limits.depth.map_or(cap, |plies| Depth(plies.clamp(1, cap.0 as u32) as i32))
    }

    /// Plays `mv` with no search. `verdict` says what became of each root move.
    pub(crate) fn unsearched(&self, mv: Move, verdict: impl Fn(Move, Mark) -> Verdict) -> Report {
        let line = Line { score: self.setup.eval.evaluate(self.game.position()), moves: vec![mv] };
        let root = self.root.iter().map(|&(mv, mark)| (verdict(mv, mark), None)).collect();
        Report {
            found: Progress::unsearched(line, self.control.elapsed()),
            root,
            iterations: Vec::new(),
            stats: Stats::default(),
        }
    }

    /// MARCH's own last step: one of the highest marks, at random. `None` if the game is over.
    pub(in crate::search) fn top_mark(&self) -> Option<Report> {
        let top = self.candidates().map(|(_, mark)| mark).max()?;
        let best: Vec<Move> = self.candidates().filter(|&(_, mark)| mark == top).map(|(mv, _)| mv).collect();
        let chosen = *best.choose(&mut self.dice())?;
        Some(self.unsearched(chosen, |mv, _| Verdict::by_top_mark(best.contains(&mv))))
    }

    pub(in crate::search) fn game_over(&self) -> Report {
        let score = if self.game.position().in_check() { Score::mated_at(0) } else { Score::DRAW };
        Report {
            found: Progress::unsearched(Line { score, moves: Vec::new() }, self.control.elapsed()),
            root: Vec::new(),
            iterations: Vec::new(),
            stats: Stats::default(),
        }
    }
}
