//! The steps of the search at one position.

use super::searcher::Searcher;
use super::table::{Bound, Entry};
use super::watch::{HASH_TABLE, Watcher};
use super::{Depth, Stopped};
use crate::chess::{Cp, MAX_PLY, Move, Position, Score};

/// The scores that the parent cares about. Anything at or below `alpha` is too bad, and at or above `beta` too good.
#[derive(Debug, Clone, Copy)]
pub(super) struct Window {
    pub(super) alpha: Score,
    pub(super) beta: Score,
}

impl Window {
    pub(super) const FULL: Self = Self { alpha: Score::from_raw(-Score::INFINITE.raw()), beta: Score::INFINITE };

    /// The narrowest window. It asks only whether a score is above `alpha`, which is far cheaper than asking by how much.
    #[inline(always)]
    pub(super) fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + Cp(1) }
    }

    /// The same window for the other side.
    #[inline(always)]
    pub(super) fn reply(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    /// What a search with this window has proved by returning `score`.
    #[inline(always)]
    pub(super) fn bound(self, score: Score) -> Bound {
        if score >= self.beta {
            Bound::Lower
        } else if score > self.alpha {
            Bound::Exact
        } else {
            Bound::Upper
        }
    }
}

/// What a node is expected to do, in Knuth and Moore's terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Return an exact score, on the principal variation.
    Pv,
    /// Find a refutation.
    Cut,
    /// Try every move in vain.
    All,
}

impl Kind {
    /// The kind of a child that is searched with the narrowest window.
    #[inline(always)]
    pub(super) fn opposite(self) -> Self {
        if self == Self::Cut { Self::All } else { Self::Cut }
    }
}

pub(super) struct Node<'p> {
    pub(super) position: &'p Position,
    pub(super) ply: usize,
    pub(super) depth: Depth,
    pub(super) window: Window,
    pub(super) kind: Kind,
    /// The best move of an earlier search, known to be legal.
    pub(super) hash_move: Option<Move>,
}

impl<W: Watcher> Searcher<'_, W> {
    /// The score of the position at the end of the current line, for its side to move.
    pub(super) fn search(
        &mut self,
        position: &Position,
        depth: Depth,
        mut window: Window,
        kind: Kind,
    ) -> Result<Score, Stopped> {
        if depth <= 0 {
            return self.quiesce(position, window, kind);
        }
        let ply = self.line.len();
        if let Some(score) = self.enter(position, &mut window) {
            return Ok(score);
        }
        let entry = self.task.table.probe(position.key(), ply);
        if let Some(score) = self.hash_cutoff(position, entry, depth, window, kind) {
            return Ok(score);
        }
        if let Some(score) = self.look_up_ending(position) {
            return Ok(score);
        }
        let hash_move = entry.and_then(|entry| entry.mv).filter(|&mv| position.is_legal(mv));
        let node = Node { position, ply, depth, window, kind, hash_move };
        self.memory.frames[ply + 1].killer = None;

        let (score, mv) = self.search_moves(&node)?;
        let eval = entry.map_or(Score::INFINITE, |entry| entry.eval);
        self.task.table.store(
            position.key(),
            ply,
            Entry { mv, score, eval, depth, bound: window.bound(score), was_pv: kind == Kind::Pv },
        );
        Ok(score)
    }

    /// What every node does first. Gives a score if the rules, or the length of the line, settle it.
    #[inline(always)]
    pub(super) fn enter(&mut self, position: &Position, window: &mut Window) -> Option<Score> {
        let ply = self.line.len();
        self.memory.frames[ply].pv.clear();
        self.seldepth = self.seldepth.max(ply);
        if self.is_draw(position) {
            return Some(self.settled(Score::DRAW, "a draw by rule"));
        }
        if ply >= MAX_PLY - 1 {
            return Some(self.evaluate(position));
        }
        // No mate from here can be quicker than one that is already known nearer the root.
        window.alpha = window.alpha.max(Score::mated_at(ply));
        window.beta = window.beta.min(Score::mate_at(ply + 1));
        (window.alpha >= window.beta).then(|| self.settled(window.alpha, "a quicker mate elsewhere"))
    }

    /// The endgame tables' answer, which is kept in the hash table because it is slow to get.
    #[inline(always)]
    fn look_up_ending(&mut self, position: &Position) -> Option<Score> {
        if self.task.guidance.as_ref().is_some_and(|guidance| guidance.is_complete) {
            return None;
        }
        let ply = self.line.len();
        let score = self.task.setup.knowledge.probe(position, ply)?;
        self.task.table.store(
            position.key(),
            ply,
            Entry { mv: None, score, eval: Score::INFINITE, depth: Depth::MAX, bound: Bound::Exact, was_pv: false },
        );
        Some(self.settled(score, "the endgame tables"))
    }

    /// A stored result ends the search, except on the principal variation, whose moves are wanted,
    /// and near the fifty-move limit, which the key knows nothing of.
    #[inline(always)]
    pub(super) fn hash_cutoff(
        &mut self,
        position: &Position,
        entry: Option<Entry>,
        depth: Depth,
        window: Window,
        kind: Kind,
    ) -> Option<Score> {
        let allowed = kind != Kind::Pv && position.halfmoves() < 90 && self.task.setup.search.hash_cutoffs;
        let entry =
            entry.filter(|entry| allowed && entry.depth >= depth && entry.settles(window.alpha, window.beta))?;
        Some(self.settled(entry.score, HASH_TABLE))
    }
}
