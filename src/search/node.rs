//! The steps of the search at one position.

use super::draws::can_repeat;
use super::extensions::Singularity;
use super::move_loop::Tally;
use super::searcher::Searcher;
use super::select::threats::Caution;
use super::tables::history::{HistoryContext, PawnStructure};
use super::tables::transposition::{Bound, Entry};
use super::task::watch::{HASH_TABLE, Watcher};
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
    pub(super) fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + Cp(1) }
    }

    /// The same window for the other side.
    pub(super) fn reply(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    /// What a search with this window has proved by returning `score`.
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
    pub(super) fn opposite(self) -> Self {
        if self == Self::Cut { Self::All } else { Self::Cut }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<'p> {
    pub(super) position: &'p Position,
    pub(super) ply: usize,
    pub(super) depth: Depth,
    pub(super) window: Window,
    pub(super) kind: Kind,
    /// What an earlier search left in the hash table.
    pub(super) entry: Option<Entry>,
    /// Its best move, known to be legal.
    pub(super) hash_move: Option<Move>,
    /// Only the other moves are searched, to see whether the hash move is singular.
    pub(super) skips_hash_move: bool,
    pub(super) was_pv: bool,
    /// The evaluation as the hash table keeps it, and with corrections. A position in check has none.
    pub(super) raw_eval: Score,
    pub(super) eval: Option<Score>,
    /// The evaluation has risen since this side's last move.
    pub(super) is_improving: bool,
    /// What the opponent's last move gained by the evaluation, if neither position is in check.
    pub(super) last_gain: Option<Cp>,
    pub(super) caution: Caution,
    pub(super) context: HistoryContext,
}

impl Node<'_> {
    /// The evaluation, or an earlier search's score where that is known to be nearer the truth.
    pub(super) fn estimate(&self) -> Option<Score> {
        self.eval.map(|eval| self.entry.map_or(eval, |entry| entry.sharpen(eval)))
    }

    /// How far the corrections have moved the evaluation, either way. It is a sign of a position that is hard to judge.
    pub(super) fn correction(&self) -> Cp {
        Cp(self.eval.map_or(0, |eval| (eval.raw() - self.raw_eval.raw()).abs()))
    }

    /// How far the evaluation is below alpha, within the range in which that says much about a quiet move's chances.
    pub(super) fn deficit(&self) -> Cp {
        let known = self.eval.filter(|_| self.ply > 0);
        Cp(known.map_or(0, |eval| (self.window.alpha.raw() - eval.raw()).clamp(-100, 150)))
    }

    /// Whether the conventional steps may drop a move: not at the root, and not until some move escapes mate.
    pub(super) fn may_prune(&self, tally: &Tally) -> bool {
        self.ply > 0 && !tally.best.is_loss()
    }
}

#[cfg(test)]
impl<'p> Node<'p> {
    /// A node below the root about which nothing is known, with its evaluation and alpha both at 0.
    pub(super) fn level(position: &'p Position) -> Self {
        Self {
            position,
            ply: 2,
            depth: Depth(6),
            window: Window::above(Score::DRAW),
            kind: Kind::All,
            entry: None,
            hash_move: None,
            skips_hash_move: false,
            was_pv: false,
            raw_eval: Score::DRAW,
            eval: Some(Score::DRAW),
            is_improving: false,
            last_gain: None,
            caution: Caution::default(),
            context: HistoryContext::default(),
        }
    }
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
            return self.quiesce(position, window, kind, true);
        }
        if let Some(score) = self.enter(position, &mut window) {
            return Ok(score);
        }
        let entry = self.task.table.probe(position.key(), self.line.len());
        if let Some(score) = self.hash_cutoff(position, entry, depth, window, kind) {
            return Ok(score);
        }
        if let Some(score) = self.look_up_ending(position) {
            return Ok(score);
        }
        let mut node = self.appraise(position, entry, depth, window, kind);
        self.update_on_arrival(&node);
        node.depth = depth + self.task.setup.pruning.hindsight(&node, self.thread.stack[node.ply - 1].reduction);
        if let Some(score) = self.take_a_shortcut(&node)? {
            return Ok(score);
        }
        node.hash_move = entry.and_then(|entry| entry.mv).filter(|&mv| position.is_legal(mv));
        if self.is_pruning() {
            node.depth = node.depth - self.task.setup.pruning.iterative_reduction.plies(&node);
        }
        let extension = match self.test_singularity(&node)? {
            Singularity::Extend(plies) => plies,
            Singularity::MultiCut(score) => return Ok(self.settled(score, "a multi-cut")),
        };
        let found = self.search_moves(&node, extension)?;
        let (score, mv) = self.recall_a_mate(&node, found.0).unwrap_or(found);
        let score = self.task.setup.pruning.soften(score, window.beta, node.depth);

        self.update_on_result(&node, score, mv);
        let (eval, depth, was_pv) = (node.raw_eval, node.depth, node.was_pv);
        let entry = Entry { mv, score, eval, depth, bound: window.bound(score), was_pv };
        self.task.table.store(position.key(), node.ply, entry);
        Ok(score)
    }

    /// Gathers what is known of a position before any move is tried.
    #[inline(always)]
    pub(super) fn appraise<'p>(
        &mut self,
        position: &'p Position,
        entry: Option<Entry>,
        depth: Depth,
        window: Window,
        kind: Kind,
    ) -> Node<'p> {
        let ply = self.line.len();
        let raw_eval = self.static_eval(position, entry);
        let eval = if position.in_check() { None } else { Some(self.corrected(position, raw_eval)) };
        let eval_before = |plies: usize| self.thread.stack[ply.checked_sub(plies)?].eval;
        let is_improving = eval.is_some() && eval > eval_before(2).or_else(|| eval_before(4));
        let last_gain = eval.zip(eval_before(1)).map(|(ours, theirs)| Cp(-ours.raw() - theirs.raw()));
        let (threatened, caution) = self.threats(position);
        let context = HistoryContext { earlier: self.continuations(), threatened, pawns: PawnStructure::of(position) };

        let stack = &mut self.thread.stack;
        (stack[ply].eval, stack[ply].context) = (eval, context);
        (stack[ply + 1].killer, stack[ply + 1].cutoffs) = (None, 0);
        let was_pv = kind == Kind::Pv || entry.is_some_and(|entry| entry.was_pv);
        Node {
            position,
            ply,
            depth,
            window,
            kind,
            entry,
            hash_move: None,
            skips_hash_move: false,
            was_pv,
            raw_eval,
            eval,
            is_improving,
            last_gain,
            caution,
            context,
        }
    }

    /// What every node does first. Gives a score if the rules, or the length of the line, settle it.
    #[inline(always)]
    pub(super) fn enter(&mut self, position: &Position, window: &mut Window) -> Option<Score> {
        let ply = self.line.len();
        self.thread.stack[ply].pv.clear();
        self.seldepth = self.seldepth.max(ply);
        if self.is_draw(position) {
            return Some(self.settled(Score::DRAW, "a draw by rule"));
        }
        if window.beta <= Score::DRAW && can_repeat(position, &self.line, &self.keys) {
            return Some(self.settled(Score::DRAW, "a repetition one move ahead"));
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
    fn look_up_ending(&mut self, position: &Position) -> Option<Score> {
        if self.task.guidance.as_ref().is_some_and(|guidance| guidance.is_complete) {
            return None;
        }
        let ply = self.line.len();
        let score = self.task.setup.knowledge.probe(position, ply)?;
        self.task.table_hits.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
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
        let allowed =
            kind != Kind::Pv && position.halfmoves() < 90 && self.task.setup.search.hash_cutoffs && !self.is_exhaustive;
        let is_deep_enough = |entry: &Entry| entry.depth >= depth || self.is_a_mate_in_time(position, entry);
        let entry =
            entry.filter(|entry| allowed && is_deep_enough(entry) && entry.settles(window.alpha, window.beta))?;
        Some(self.settled(entry.score, HASH_TABLE))
    }

    /// Whether an entry proves a mate that comes before the fifty-move rule can.
    fn is_a_mate_in_time(&self, position: &Position, entry: &Entry) -> bool {
        let plies_left = 100_usize.saturating_sub(position.halfmoves().into());
        entry.proves_mate_within((self.line.len() + plies_left).min(MAX_PLY))
    }

    /// The stored mate and its move, if this search was too shallow to see so quick a one. Without this a long
    /// mate is found and lost by turns, and never gets nearer.
    fn recall_a_mate(&mut self, node: &Node<'_>, score: Score) -> Option<(Score, Option<Move>)> {
        let entry = node.entry.filter(|entry| self.is_a_mate_in_time(node.position, entry))?;
        let is_quicker = if entry.score.is_win() { entry.score > score } else { entry.score < score };
        if !is_quicker || !self.task.setup.search.hash_cutoffs {
            return None;
        }
        let pv = &mut self.thread.stack[node.ply].pv;
        pv.clear();
        pv.extend(node.hash_move);
        Some((entry.score, node.hash_move))
    }
}
