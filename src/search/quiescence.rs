//! Past the horizon: captures are played out, so that no position is judged in the middle of an exchange.

use std::cell::LazyCell;

use super::node::{Kind, Window};
use super::queue::{Queue, capture_priority, list_checks, list_noisy, list_quiet};
use super::searcher::Searcher;
use super::tables::history::HistoryContext;
use super::tables::transposition::Entry;
use super::task::watch::Watcher;
use super::{Depth, Stopped};
use crate::chess::{Checks, Cp, Move, Position, Score};

/// The priority of a quiet move, which is below that of any capture.
const AFTER_CAPTURES: i32 = -100_000;

impl<W: Watcher> Searcher<'_, W> {
    /// `is_first` holds at the horizon itself, where quiet checks are tried too.
    pub(super) fn quiesce(
        &mut self,
        position: &Position,
        mut window: Window,
        kind: Kind,
        is_first: bool,
    ) -> Result<Score, Stopped> {
        let ply = self.line.len();
        if let Some(score) = self.enter(position, &mut window) {
            return Ok(score);
        }
        if !self.task.setup.search.quiescence {
            return Ok(if position.in_check() && !position.has_legal_move() {
                Score::mated_at(ply)
            } else {
                self.evaluate(position)
            });
        }
        let entry = self.task.table.probe(position.key(), ply);
        if let Some(score) = self.hash_cutoff(position, entry, Depth(0), window, kind) {
            return Ok(score);
        }
        let eval = self.static_eval(position, entry);
        // Unless it is in check, the side to move may decline every capture and "stand pat".
        let floor = if position.in_check() {
            Score::mated_at(ply)
        } else {
            let corrected = self.corrected(position, eval);
            entry.map_or(corrected, |entry| entry.sharpen(corrected))
        };
        let (score, mv) = if floor >= window.beta {
            (floor, None)
        } else {
            self.search_captures(position, floor, window, kind, is_first)?
        };
        let score = self.task.setup.pruning.soften(score, window.beta, Depth(0));
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        self.task.table.store(
            position.key(),
            ply,
            Entry { mv, score, eval, depth: Depth(0), bound: window.bound(score), was_pv },
        );
        Ok(self.settled(score, "the horizon"))
    }

    /// The evaluation, from the hash table if it is there. A position in check has none.
    pub(super) fn static_eval(&mut self, position: &Position, entry: Option<Entry>) -> Score {
        match entry {
            _ if position.in_check() => Score::INFINITE,
            Some(entry) if entry.eval != Score::INFINITE => entry.eval,
            _ => self.evaluate(position),
        }
    }

    fn search_captures(
        &mut self,
        position: &Position,
        floor: Score,
        mut window: Window,
        kind: Kind,
        is_first: bool,
    ) -> Result<(Score, Option<Move>), Stopped> {
        let (mut queue, checks) = (Queue::default(), LazyCell::new(|| Checks::of(position)));
        list_noisy(position, &mut queue.moves);
        queue.rank(|_, mv| Some(capture_priority(position, mv)));
        if position.in_check() {
            list_quiet(position, &mut queue.moves);
            let context = HistoryContext { earlier: self.continuations(), ..HistoryContext::default() };
            queue.rank(|_, mv| Some(self.thread.history.of_quiet(position, &context, mv) + AFTER_CAPTURES));
        } else if is_first && self.task.setup.search.checks.quiescence {
            list_checks(position, &checks, &mut queue.moves);
            queue.rank(|_, _| Some(AFTER_CAPTURES));
        }
        let (mut best, mut best_move) = (floor, None);
        let pruning = self.task.setup.pruning;
        let mut tries_left = if pruning.on { pruning.quiescence_moves } else { i32::MAX };
        let last_target = self.line.last().copied().flatten().map(Move::to);
        window.alpha = window.alpha.max(floor);
        while let Some(index) = queue.pop() {
            let mv = queue.moves[index];
            self.task.table.prefetch(position.likely_key_after(mv));
            // Once some move escapes mate, only moves that could matter are worth a node.
            if !best.is_loss() {
                let params = self.task.setup.search;
                let at_most = floor + Cp(position.gain(mv) * params.delta_scale / 100 + params.delta_margin);
                if !position.in_check() && at_most <= window.alpha && !checks.include(position, mv) {
                    // The score returned is a bound, and must allow for what this capture might have won.
                    best = best.max(Score::estimate(at_most.raw()));
                    continue;
                }
                let is_one_too_many = tries_left <= 0 && Some(mv.to()) != last_target;
                if is_one_too_many || (position.in_check() && !position.is_noisy(mv)) || !position.exchange_wins(mv, 0)
                {
                    continue;
                }
            }
            tries_left -= 1;
            let score = -self
                .with_move(position, mv, |searcher, child| searcher.quiesce(child, window.reply(), kind, false))?;
            best = best.max(score);
            if score > window.alpha {
                (window.alpha, best_move) = (score, Some(mv));
                if kind == Kind::Pv {
                    self.extend_pv(self.line.len(), mv);
                }
                if score >= window.beta {
                    break;
                }
            }
        }
        Ok((best, best_move))
    }
}
