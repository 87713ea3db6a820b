//! Hands out a node's moves, most promising first, and does no work before it is needed: most nodes end
//! on the hash move or a capture, and never list or mark their quiet moves.

use arrayvec::ArrayVec;

use super::node::Node;
use super::searcher::Searcher;
use super::select::Cut;
use super::watch::Watcher;
use super::{Place, Stopped};
use crate::chess::{MOST_MOVES, Move, MoveList, Position, Stage, kernel, role_index};
use crate::marks::{Mark, MarkList, Query};

// Bands of priority, far enough apart that history and marks never carry a move out of its own.
const HASH_MOVE: i32 = 3_000_000;
const GOOD_CAPTURE: i32 = 2_000_000;
const KILLER: i32 = 1_000_000;
const BAD_CAPTURE: i32 = -1_000_000;

/// Moves waiting their turn. Picking the best each time beats sorting, since few are ever picked.
#[derive(Default)]
pub(super) struct Queue {
    pub(super) moves: MoveList,
    /// Each move's priority above its own index, so that a plain maximum, which vectorises, finds both.
    keys: ArrayVec<i32, MOST_MOVES>,
}

const INDEX_BITS: u32 = 9;
const TAKEN: i32 = i32::MIN;

impl Queue {
    /// Gives a priority to each move that has none yet. `None` leaves the move out.
    #[inline(always)]
    pub(super) fn rank(&mut self, mut priority: impl FnMut(usize, Move) -> Option<i32>) {
        for index in self.keys.len()..self.moves.len() {
            self.keys.push(
                priority(index, self.moves[index]).map_or(TAKEN, |priority| priority << INDEX_BITS | index as i32),
            );
        }
    }

    /// Takes the best move, and gives its index.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<usize> {
        let best = if self.keys.len() > 8 {
            highest(&self.keys)
        } else {
            self.keys.iter().fold(TAKEN, |best, &key| best.max(key))
        };
        let index = (best != TAKEN).then_some((best & ((1 << INDEX_BITS) - 1)) as usize)?;
        self.keys[index] = TAKEN;
        Some(index)
    }
}

kernel! {
    fn highest(keys: &[i32]) -> i32 {
        keys.iter().fold(TAKEN, |best, &key| best.max(key))
    }
}

kernel! {
    pub(super) fn list_noisy(position: &Position, moves: &mut MoveList) {
        position.generate(Stage::Noisy, #[inline(always)] |mv| moves.push(mv));
    }
}

kernel! {
    pub(super) fn list_quiet(position: &Position, moves: &mut MoveList) {
        position.generate(Stage::Quiet, #[inline(always)] |mv| moves.push(mv));
    }
}

/// The most valuable victim first, and then the least valuable attacker.
#[inline(always)]
pub(super) fn capture_priority(position: &Position, mv: Move) -> i32 {
    8 * position.gain(mv) - role_index(position.mover(mv)) as i32
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    HashMove,
    ListCaptures,
    GoodCaptures,
    ListTheRest,
    TheRest,
}

pub(super) struct Picker {
    phase: Phase,
    queue: Queue,
    /// Captures that lose material wait for the quiet moves.
    postponed: MoveList,
    marks: MarkList,
    cut: Option<Cut>,
    /// Every move is to be marked before the first is tried.
    all_at_once: bool,
}

/// A move, and its mark if the pieces were asked.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub(super) mv: Move,
    pub(super) marked: Option<(Mark, Cut)>,
}

impl Picker {
    #[inline(always)]
    pub(super) fn new(all_at_once: bool) -> Self {
        let phase = if all_at_once { Phase::ListTheRest } else { Phase::HashMove };
        Self {
            phase,
            queue: Queue::default(),
            postponed: MoveList::new(),
            marks: MarkList::new(),
            cut: None,
            all_at_once,
        }
    }

    #[inline(always)]
    pub(super) fn next<W: Watcher>(
        &mut self,
        searcher: &mut Searcher<'_, W>,
        node: &Node<'_>,
    ) -> Result<Option<Pick>, Stopped> {
        let unmarked = |mv: Move| Ok(Some(Pick { mv, marked: None }));
        if self.phase == Phase::HashMove {
            self.phase = Phase::ListCaptures;
            if let Some(mv) = node.hash_move {
                return unmarked(mv);
            }
        }
        if self.phase == Phase::ListCaptures {
            self.phase = Phase::GoodCaptures;
            list_noisy(node.position, &mut self.queue.moves);
            self.queue.rank(|_, mv| (Some(mv) != node.hash_move).then(|| capture_priority(node.position, mv)));
        }
        if self.phase == Phase::GoodCaptures {
            while let Some(index) = self.queue.pop() {
                let mv = self.queue.moves[index];
                if node.position.exchange_wins(mv, 0) {
                    return unmarked(mv);
                }
                self.postponed.push(mv);
            }
            self.phase = Phase::ListTheRest;
        }
        if self.phase == Phase::ListTheRest {
            self.phase = Phase::TheRest;
            self.list_the_rest(searcher, node)?;
        }
        Ok(self
            .queue
            .pop()
            .map(|index| Pick { mv: self.queue.moves[index], marked: self.cut.map(|cut| (self.marks[index], cut)) }))
    }

    fn list_the_rest<W: Watcher>(&mut self, searcher: &mut Searcher<'_, W>, node: &Node<'_>) -> Result<(), Stopped> {
        self.queue.keys.clear();
        self.queue.moves.clear();
        self.queue.moves.extend(self.postponed.iter().copied());
        if self.all_at_once {
            list_noisy(node.position, &mut self.queue.moves);
        }
        let noisy = self.queue.moves.len();
        list_quiet(node.position, &mut self.queue.moves);

        let selector = &searcher.task.selector;
        if selector.reads_marks_at(node.ply) && self.queue.moves.len() > 1 {
            searcher.ask_for_marks(node, &self.queue.moves, &mut self.marks)?;
            self.cut = Some(selector.cut(&self.marks));
        }
        let best_mark = self.marks.iter().copied().max().filter(|_| selector.orders);
        let (marks, all_at_once) = (&self.marks, self.all_at_once);
        let killer = searcher.memory.frames[node.ply].killer;
        self.queue.rank(|index, mv| {
            let by_marks = best_mark.map_or(0, |best| selector.priority(best, marks[index]));
            Some(if Some(mv) == node.hash_move {
                all_at_once.then_some(HASH_MOVE)?
            } else if index < noisy {
                let is_good = all_at_once && node.position.exchange_wins(mv, 0);
                capture_priority(node.position, mv) + if is_good { GOOD_CAPTURE } else { BAD_CAPTURE }
            } else if Some(mv) == killer {
                KILLER
            } else {
                searcher.memory.history.of_quiet(node.position.turn(), mv) + by_marks
            })
        });
        Ok(())
    }
}

impl<W: Watcher> Searcher<'_, W> {
    fn ask_for_marks(&mut self, node: &Node<'_>, moves: &[Move], marks: &mut MarkList) -> Result<(), Stopped> {
        self.stats.marked_nodes += 1;
        let attacks = self.memory.frames[node.ply].attacks(node.position);
        let query = Query { position: node.position, attacks, last_move: self.line.last().copied().flatten(), moves };
        self.marker.mark(query, Place { line: &self.line, depth: node.depth, nodes: self.nodes }, marks)
    }
}
