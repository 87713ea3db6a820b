//! The game tree as the classic searches walk it: moves, leaves, the best line, and the limits.

use std::ops::RangeInclusive;

use rand::seq::SliceRandom;

use crate::chess::{AttackMap, Color, MAX_PLY, Move, MoveList, Position, Score};
use crate::marks::{MarkList, Query};
use crate::random;
use crate::search::select::Scope;
use crate::search::select::verdict::{Reason, Verdict};
use crate::search::{Algorithm, Budget, Depth, Iteration, Line, Marker, Place, Progress, Report, Stats, Stopped, Task};

/// The clock and the stop flag are read once in this many nodes.
const POLL_INTERVAL: u64 = 64;

pub(super) struct Tree<'a> {
    task: &'a Task<'a>,
    marker: &'a mut dyn Marker,
    evaluate: &'a dyn Fn(&Position) -> Score,
    budget: Budget,
    node_limit: u64,
    /// In the order in which they are tried.
    root_moves: MoveList,
    /// The root moves that end the game by repetition. Deeper down it is ignored, so that a position has one value.
    repeating: MoveList,
    /// The root moves that the player has ruled out.
    pub(super) dropped: MoveList,
    line: Vec<Option<Move>>,
    /// The last move of the line was a capture.
    has_captured: bool,
    /// The best line from each ply.
    best: Vec<Vec<Move>>,
    nodes: u64,
    deepest: usize,
    stats: Stats,
}

impl<'a> Tree<'a> {
    pub(super) fn new(
        task: &'a Task<'a>,
        marker: &'a mut dyn Marker,
        evaluate: &'a dyn Fn(&Position) -> Score,
    ) -> Self {
        let sound = task.setup.knowledge.surest_moves(task);
        let mut marked: Vec<_> =
            task.candidates().filter(|(mv, _)| sound.as_ref().is_none_or(|sound| sound.contains(mv))).collect();
        // The first of equal moves is played, so the seed decides among them.
        marked.shuffle(&mut random::generator(task.seed, task.game.position().key()));
        if task.setup.select.order
            && task.setup.select.scope != Scope::None
            && task.setup.search.algorithm != Algorithm::Turochamp
        {
            marked.sort_by_key(|&(_, mark)| std::cmp::Reverse(mark));
        }
        let root_moves: MoveList = marked.into_iter().map(|(mv, _)| mv).collect();
        let mut game = task.game.clone();
        let repeats = |&mv: &Move| {
            game.push(mv);
            let ending = game.ending();
            game.truncate(task.game.moves().len());
            ending == Some(crate::chess::Ending::Repetition)
        };
        Self {
            task,
            marker,
            evaluate,
            budget: Budget::new(task.limits, task.setup.time, task.game.position().fullmoves()),
            node_limit: task.node_limit(),
            repeating: root_moves.iter().copied().filter(repeats).collect(),
            root_moves,
            dropped: MoveList::new(),
            line: Vec::new(),
            has_captured: false,
            best: vec![Vec::new(); MAX_PLY + 1],
            nodes: 0,
            deepest: 0,
            stats: Stats::default(),
        }
    }

    pub(super) fn root(&self) -> &'a Position {
        self.task.game.position()
    }

    /// How many moves lead here from the root.
    pub(super) fn ply(&self) -> usize {
        self.line.len()
    }

    /// The move that led here, if it was a capture.
    pub(super) fn last_capture(&self) -> Option<Move> {
        self.last_move().filter(|_| self.has_captured)
    }

    fn last_move(&self) -> Option<Move> {
        self.line.last().copied().flatten().or(self.task.game.moves().last().copied())
    }

    /// How many positions a search may remember.
    pub(super) fn room(&self, bytes_each: usize) -> usize {
        ((self.task.setup.search.hash as usize) << 20) / bytes_each
    }

    pub(super) fn aspiration(&self) -> i32 {
        self.task.setup.search.aspiration
    }

    /// The score of a position in which the game is over.
    pub(super) fn result(&self, position: &Position) -> Option<Score> {
        if self.ply() == 0 {
            None
        } else if !position.has_legal_move() && position.in_check() {
            Some(Score::mated_at(self.ply()))
        } else {
            let repeats = matches!(self.line[..], [Some(mv)] if self.repeating.contains(&mv));
            (repeats || position.is_dead() || position.halfmoves() >= 100 || !position.has_legal_move())
                .then(|| self.favoured(Score::DRAW))
        }
    }

    pub(super) fn evaluate(&self, position: &Position) -> Score {
        self.favoured((self.evaluate)(position))
    }

    /// The score of a position that is not searched further.
    pub(super) fn leaf(&self, position: &Position, depth: i32) -> Option<Score> {
        self.result(position).or_else(|| (depth <= 0).then(|| self.evaluate(position)))
    }

    /// Shannon's random element: every line that begins with a given move gains the same few centipawns.
    pub(super) fn bonus(&self) -> i32 {
        self.line.first().copied().flatten().map_or(0, |mv| self.bonus_of(mv))
    }

    fn bonus_of(&self, mv: Move) -> i32 {
        self.task.bonus(mv, self.task.setup.search.variety)
    }

    fn favoured(&self, score: Score) -> Score {
        Score::estimate(score.raw() + if self.ply().is_multiple_of(2) { self.bonus() } else { -self.bonus() })
    }

    /// The legal moves, with the best marks first if the agents are to order them.
    pub(super) fn moves(&mut self, position: &Position, depth: i32) -> Result<MoveList, Stopped> {
        if self.ply() == 0 {
            return Ok(self.root_moves.clone());
        }
        let (select, moves) = (self.task.setup.select, position.legal_moves());
        if !select.order || select.scope != Scope::EveryPly {
            return Ok(moves);
        }
        self.stats.marked_nodes += 1;
        let mut marks = MarkList::new();
        let past = self.task.context.after(&self.line);
        let query = Query {
            position,
            attacks: &AttackMap::of(position),
            sums: None,
            last_move: self.last_move(),
            past,
            moves: &moves,
        };
        self.marker.mark(query, Place { depth: Depth(depth), nodes: self.nodes }, &mut marks)?;
        let mut marked: Vec<_> = marks.into_iter().zip(moves).collect();
        marked.sort_by_key(|&(mark, _)| std::cmp::Reverse(mark));
        Ok(marked.into_iter().map(|(_, mv)| mv).collect())
    }

    /// Makes a move, runs `search` on the position after it, and takes the move back. This is what counts as a node.
    pub(super) fn after<T>(
        &mut self,
        position: &Position,
        mv: Move,
        search: impl FnOnce(&mut Self, &Position) -> Result<T, Stopped>,
    ) -> Result<T, Stopped> {
        if self.nodes.is_multiple_of(POLL_INTERVAL) {
            self.marker.attend();
            if self.budget.is_over(self.task.control) {
                return Err(Stopped);
            }
        }
        if self.nodes >= self.node_limit || self.ply() + 1 >= MAX_PLY {
            return Err(Stopped);
        }
        self.nodes += 1;
        self.stats.searched += 1;
        self.line.push(Some(mv));
        self.deepest = self.deepest.max(self.ply());
        self.best[self.line.len()].clear();
        let had_captured = std::mem::replace(&mut self.has_captured, position.victim(mv).is_some());
        let found = search(self, &position.after(mv));
        self.has_captured = had_captured;
        self.line.pop();
        found
    }

    /// The move just searched is the best so far.
    pub(super) fn prefer(&mut self, mv: Move) {
        if let [here, next, ..] = &mut self.best[self.line.len()..] {
            here.clear();
            here.push(mv);
            here.extend_from_slice(next);
        }
    }

    pub(super) fn count_pruned(&mut self, moves: usize) {
        self.stats.pruned += moves as u64;
    }

    /// The best line from the root, which a search that goes over the tree several times can save and put back.
    pub(super) fn principal_line(&mut self) -> &mut Vec<Move> {
        &mut self.best[0]
    }

    /// Runs `search` at each of `depths`, with the score that the one before gave, so that there is always a move to
    /// play when a limit is reached.
    pub(super) fn deepen(
        &mut self,
        depths: RangeInclusive<i32>,
        on_progress: &mut dyn FnMut(&Progress),
        mut search: impl FnMut(&mut Self, i32, Score) -> Result<Score, Stopped>,
    ) -> Report {
        let task = self.task;
        let guess =
            Line { score: self.evaluate(self.root()), moves: self.root_moves.iter().copied().take(1).collect() };
        let (mut found, mut iterations) = (Progress::unsearched(guess, task.control.elapsed()), Vec::new());
        for depth in depths.take_while(|&depth| Depth(depth) <= task.depth_limit()) {
            let Ok(score) = search(self, depth, found.score()) else { break };
            let moves = task.game.playable(&self.best[0]).to_vec();
            let Some(place) = self.root_moves.iter().position(|mv| moves.first() == Some(mv)) else { break };
            self.root_moves[..=place].rotate_right(1);
            let score = if score.is_proven() { score } else { Score::estimate(score.raw() - self.bonus_of(moves[0])) };
            let (depth, nodes, time) = (depth as u32, self.nodes, task.control.elapsed());
            let line = Line { score, moves }.completed(self.root(), &|_| None, nodes, self.budget.most.is_some());
            found = Progress { depth, seldepth: self.deepest as u32, nodes, ..Progress::unsearched(line, time) };
            iterations.push(Iteration { depth, nodes, time });
            on_progress(&found);
            // The next depth would take several times as long as all the others.
            let is_late = !task.control.is_pondering() && self.budget.usual.is_some_and(|usual| 3 * time >= usual);
            if is_late || score.is_proven() {
                break;
            }
        }
        let fate = |mv: Move| match () {
            () if self.dropped.contains(&mv) => Verdict::prune(Reason::LosesMaterial),
            () if self.root_moves.contains(&mv) => Verdict::search(Reason::NotSelecting),
            () => task.left_out(mv),
        };
        let root =
            task.root.iter().map(|&(mv, _)| (fate(mv), (found.best() == Some(mv)).then(|| found.score()))).collect();
        Report {
            found: Progress { nodes: self.nodes, time: task.control.elapsed(), ..found },
            iterations,
            root,
            stats: self.stats,
        }
    }
}

/// The legal moves that `color` would have if it were its turn, apart from taking the king.
pub(super) fn moves_of(position: &Position, color: Color) -> MoveList {
    let mut moves =
        if position.turn() == color { position.legal_moves() } else { position.after_null_move().legal_moves() };
    moves.retain(|mv| mv.to() != position.king(!color));
    moves
}
