//! The root: iterative deepening, aspiration windows, and the choice of a move.

use super::mating_line::StoredMate;
use super::move_loop::Tally;
use super::node::{Kind, Node, Window};
use super::picker::Pick;
use super::queue::capture_priority;
use super::searcher::Searcher;
use super::select::Threshold;
use super::select::verdict::{Action, Reason, Verdict};
use super::tables::transposition::Bound;
use super::task::time::Signs;
use super::task::watch::Watcher;
use super::{Depth, Iteration, Line, Progress, Report, Stopped, Treatment};
use crate::chess::{Checks, Cp, Move, Position, Score};
use crate::marks::Mark;

/// The handicap of a move that keeps a table's result but is not the surest way to it. Only a mate outweighs it.
const UNSURE: i32 = 10_000;

pub(super) struct RootMove {
    pub(super) mv: Move,
    mark: Mark,
    pub(super) verdict: Verdict,
    /// A favour, in centipawns, which lets a nearly equal move be chosen: by the seed, or for the trap that it sets.
    pub(super) bonus: i32,
    /// The part of that which is for the trap.
    pub(super) trap_bonus: i32,
    /// Its latest score: exact for the moves that lead, and an upper bound for the rest.
    pub(super) score: Option<Score>,
    pv: Vec<Move>,
    /// The answer to it in the last line that had one.
    reply: Option<Move>,
    nodes: u64,
}

/// The root moves, best first.
pub(super) struct Root {
    pub(super) moves: Vec<RootMove>,
    cut: Option<Threshold>,
    spared: Option<Checks>,
    /// How many of them get an exact score.
    pub(super) lines: usize,
    /// The number of moves of the shortest mate that has not been looked for.
    pub(super) next_mate: u32,
}

/// A score with some bonus added. A proven result stays what it is.
fn with_bonus(score: Score, bonus: i32) -> Score {
    if score.is_proven() { score } else { Score::estimate(score.raw() + bonus) }
}

impl<W: Watcher> Searcher<'_, W> {
    /// Searches one ply deeper each time until a limit is reached. The shallow searches cost little, and
    /// they fill the hash table and the history with what makes the deep ones fast.
    pub(super) fn deepen(&mut self, on_progress: &mut dyn FnMut(&Progress)) -> Report {
        let mut root = self.list_root();
        let guess = Line { score: self.evaluate(self.task.game.position()), moves: vec![root.moves[0].mv] };
        let mut found = Progress::unsearched(guess, self.task.control.elapsed());
        let (mut iterations, mut steadiness, mut end) = (Vec::new(), 0, "it reached the limit of depth");
        for depth in (1..=self.task.depth_limit().0).map(Depth) {
            self.iteration = depth;
            let searched = self
                .look_for_a_short_mate(&mut root)
                .and_then(|()| self.favour_traps(&mut root, depth))
                .and_then(|()| (0..root.lines).try_for_each(|line| self.aspirate(&mut root, line, depth)));
            if searched.is_err() {
                if root.lines == 1 || found.depth == 0 {
                    self.salvage(&mut root, &mut found);
                }
                end = self.why_stopped();
                break;
            }
            root.moves[..root.lines]
                .sort_by_key(|leader| std::cmp::Reverse(leader.score.map(|score| with_bonus(score, leader.bonus))));
            let fall = found.score().raw() - root.moves[0].score.map_or(0, Score::raw);
            steadiness = if found.best() == Some(root.moves[0].mv) { steadiness + 1 } else { 0 };
            found = self
                .progress(depth.0 as u32, root.moves[..root.lines].iter().map(|leader| self.line_of(leader)).collect());
            iterations.push(Iteration { depth: found.depth, nodes: found.nodes, time: found.time });
            self.trace_iteration(&found);
            on_progress(&found);
            let signs = Signs { effort: root.moves[0].nodes as f64 / self.nodes.max(1) as f64, steadiness, fall };
            if let Some(reason) = self.reason_to_end(&root, &iterations, found.score(), signs).filter(|_| self.is_main)
            {
                end = reason;
                break;
            }
        }
        self.trace_end(end);
        // A move that takes the lead is searched in full, whatever was first thought of it.
        for leader in
            root.moves[..root.lines].iter_mut().filter(|leader| leader.verdict.treatment() == Treatment::Reduced)
        {
            leader.verdict = Verdict::search(Reason::Leads);
        }
        let fate =
            |mv: Move| root.moves.iter().find(|listed| listed.mv == mv).map(|listed| (listed.verdict, listed.score));
        let fates =
            self.task.root.iter().map(|&(mv, _)| fate(mv).unwrap_or_else(|| (self.task.left_out(mv), None))).collect();
        Report { found: self.progress(found.depth, found.lines), iterations, root: fates, stats: self.stats }
    }

    /// Takes what an unfinished iteration has shown. A move takes the lead only with a finished search, so
    /// the leader can be believed. But if it has just been found lost, the others have yet to be tried.
    fn salvage(&self, root: &mut Root, found: &mut Progress) {
        let is_lost = |listed: &RootMove| listed.score.is_some_and(Score::is_loss);
        if let Some(hope) = root.moves.iter().position(|listed| !is_lost(listed)).filter(|_| is_lost(&root.moves[0])) {
            root.moves[..=hope].rotate_right(1);
            let leader = &mut root.moves[0];
            if leader.verdict.action == Action::Prune {
                leader.verdict = Verdict::search(Reason::Rescued);
            }
            leader.pv.truncate(1);
            leader.score = leader.score.or(Some(Score::estimate(found.score().raw())));
        }
        if root.moves[0].score.is_some() {
            (found.lines, found.depth) = (vec![self.line_of(&root.moves[0])], found.depth.max(1));
        }
    }

    fn list_root(&mut self) -> Root {
        let (task, position) = (self.task, self.task.game.position());
        let variety = task.setup.search.variety.max(task.limits.variety);
        let guidance = task.guidance.as_ref();
        let bonus = |mv: Move| match guidance {
            Some(guidance) => guidance
                .moves
                .iter()
                .find(|(sound, _)| *sound == mv)
                .map(|&(_, is_surest)| if is_surest { 0 } else { -UNSURE }),
            None => Some(task.bonus(mv, variety)),
        };
        let unjudged = Verdict::search(Reason::NotSelecting);
        let mut moves: Vec<RootMove> = task
            .candidates()
            .filter_map(|(mv, mark)| {
                Some(RootMove {
                    mv,
                    mark,
                    verdict: unjudged,
                    bonus: bonus(mv)?,
                    trap_bonus: 0,
                    score: None,
                    pv: vec![mv],
                    reply: None,
                    nodes: 0,
                })
            })
            .collect();
        let marks: Vec<Mark> = moves.iter().map(|listed| listed.mark).collect();
        let cut = (task.selector.reads_marks_at(0) && guidance.is_none()).then(|| task.selector.cut(&marks));
        let (node, spared) = (self.root_node(Depth(1), Window::FULL), task.setup.search.checks.spared(position));
        for listed in &mut moves {
            let pick = Pick::new(position, listed.mv, cut.map(|cut| (listed.mark, cut)), spared.as_ref());
            listed.verdict = self.judge(&node, &Tally::new(Window::FULL), pick);
        }
        let hash_move = task.table.probe(position.key(), 0).and_then(|entry| entry.mv);
        moves.sort_by_key(|listed| {
            let wins_material = position.is_noisy(listed.mv) && position.exchange_wins(listed.mv, 0);
            let promise = if cut.is_some() && task.selector.orders {
                listed.mark.0
            } else {
                i32::from(wins_material) * capture_priority(position, listed.mv)
            };
            (listed.verdict.action == Action::Prune, listed.bonus < 0, Some(listed.mv) != hash_move, -promise)
        });
        let kept = moves.iter().filter(|listed| listed.verdict.action != Action::Prune).count();
        Root { moves, cut, spared, lines: task.limits.lines.clamp(1, kept), next_mate: 1 }
    }

    /// Finds the best of the moves from `line` on. The score rarely moves far between iterations, and a
    /// narrow window around it cuts more off. When the guess is wrong the window widens and it tries again.
    fn aspirate(&mut self, root: &mut Root, line: usize, depth: Depth) -> Result<(), Stopped> {
        let mut reach = self.task.setup.search.aspiration;
        let leader = &root.moves[line];
        let mut window = match leader.score.map(|score| with_bonus(score, leader.bonus)) {
            // A known mate bounds the length of every line, which an exhaustive search cannot do without.
            Some(mate) if self.is_exhaustive && line == 0 => Window { alpha: mate - Cp(1), ..Window::FULL },
            Some(guess) if depth >= 4 && reach > 0 && !guess.is_proven() => {
                Window { alpha: guess - Cp(reach), beta: guess + Cp(reach) }
            }
            _ => Window::FULL,
        };
        // A move that fails high is good enough to play, so its exact score is sought with less depth.
        let mut relief = 0;
        loop {
            let score = self.search_root(root, line, (depth - relief).max(Depth(1)), window)?;
            if score >= window.beta && score.is_win() && !self.is_exhaustive {
                // The exact length of a long mate is dear, and moot if there is a short one.
                self.look_for_a_short_mate(root)?;
                if self.is_exhaustive {
                    return self.aspirate(root, line, depth);
                }
            }
            self.trace_aspiration(depth, window, score);
            let is_relieved = self.task.setup.pruning.on && score >= window.beta && !score.is_proven();
            relief = if is_relieved { (relief + 1).min(3) } else { 0 };
            reach += reach / 2 + 1;
            let is_wild = reach > 500 || score.is_proven();
            match window.bound(score) {
                Bound::Exact => return Ok(()),
                Bound::Upper => window.alpha = if is_wild { Window::FULL.alpha } else { score - Cp(reach) },
                Bound::Lower => window.beta = if is_wild { Window::FULL.beta } else { score + Cp(reach) },
            }
        }
    }

    /// One pass over the moves from `line` on. Each that takes the lead moves up to that place.
    pub(super) fn search_root(
        &mut self,
        root: &mut Root,
        line: usize,
        depth: Depth,
        mut window: Window,
    ) -> Result<Score, Stopped> {
        let node = self.root_node(depth, window);
        let mut tally = Tally::new(window);
        for index in line..root.moves.len() {
            let listed = &mut root.moves[index];
            if listed.verdict.reason != Reason::Rescued {
                tally.seen = index - line;
                let marked = root.cut.map(|cut| (listed.mark, cut));
                listed.verdict =
                    self.judge(&node, &tally, Pick::new(node.position, listed.mv, marked, root.spared.as_ref()));
            }
            if listed.verdict.action == Action::Prune {
                if !tally.best.is_loss() {
                    self.note_pruned(&node, &tally, listed.mv, listed.verdict.reason);
                    continue;
                }
                listed.verdict = Verdict::search(Reason::Rescued);
            }
            let nodes_before = self.nodes;
            tally.window =
                Window { alpha: with_bonus(window.alpha, -listed.bonus), beta: with_bonus(window.beta, -listed.bonus) };
            let found = self.search_move(&node, &tally, listed.mv, depth - 1, listed.verdict)?;
            listed.nodes += self.nodes - nodes_before;
            let score = with_bonus(found, listed.bonus);
            tally.best = tally.best.max(score);
            // The leader keeps its last exact score through a fail low, in case time runs out before the next.
            if index > line || score > window.alpha {
                listed.score = Some(found);
            }
            if score > window.alpha {
                window.alpha = score;
                listed.pv.truncate(1);
                listed.pv.extend_from_slice(&self.thread.stack[1].pv);
                listed.reply = listed.pv.get(1).copied().or(listed.reply);
                root.moves[line..=index].rotate_right(1);
                if score >= window.beta {
                    break;
                }
            }
        }
        Ok(tally.best)
    }

    fn reason_to_end(&self, root: &Root, iterations: &[Iteration], score: Score, signs: Signs) -> Option<&'static str> {
        let (task, depth) = (self.task, Depth(iterations.len() as i32));
        if task
            .limits
            .mate
            .is_some_and(|wanted| score.mate_in().is_some_and(|moves| moves > 0 && moves as u32 <= wanted))
        {
            return Some("it found the mate that was asked for");
        }
        if task.control.is_pondering() || task.limits.infinite {
            return None;
        }
        // With this much depth to spare, no reduction is still hiding a quicker mate.
        let mate_is_certain = root.lines == 1
            && task.limits.depth.is_none()
            && score.mate_in().is_some_and(|moves| depth >= 4 * moves.abs() + 4);
        let is_forced = task.limits.clock.is_some() && root.moves.len() == 1 && depth >= 4;
        let growth = if let [.., earlier, _, last] = iterations {
            (last.nodes as f64 / earlier.nodes.max(1) as f64).sqrt()
        } else {
            4.0
        };
        let is_spent = task.budget.is_spent(task.control.elapsed(), growth.min(8.0), signs, task.setup.time);
        let reasons = [
            (mate_is_certain, "the mate is certain"),
            (is_forced, "there is only one move"),
            (is_spent, "the next iteration would take more than the move's share of the clock"),
        ];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }

    fn line_of(&self, leader: &RootMove) -> Line {
        let found = leader.score.unwrap_or(Score::DRAW);
        let by_tables =
            self.task.guidance.as_ref().map(|guidance| guidance.score).filter(|_| found.mate_in().is_none());
        let (task, score) = (self.task, by_tables.unwrap_or(found));
        let recall = |position: &Position| {
            let entry = task.table.probe(position.key(), 0)?;
            let plies = |is_proof: bool| entry.score.plies_to_mate().filter(|_| is_proof);
            Some(StoredMate {
                mates_within: plies(entry.score.is_win() && entry.bound != Bound::Upper),
                is_mated_within: plies(entry.score.is_loss() && entry.bound != Bound::Lower),
                best: entry.mv,
            })
        };
        let is_timed = task.budget.most.is_some();
        let mut line =
            Line { score, moves: leader.pv.clone() }.completed(task.game.position(), &recall, self.nodes, is_timed);
        // A move that has just failed high has no line yet, and a GUI wants a reply to ponder on.
        if let [only] = line.moves[..] {
            let after = task.game.position().after(only);
            line.moves.extend(leader.reply.or_else(|| recall(&after)?.best).filter(|&reply| after.is_legal(reply)));
        }
        Line { score, moves: task.game.playable(&line.moves).to_vec() }
    }

    fn progress(&mut self, depth: u32, mut lines: Vec<Line>) -> Progress {
        let task = self.task;
        // The first is the move to be played, which a bonus may have put ahead of a better one.
        lines[1..].sort_by_key(|line| std::cmp::Reverse(line.score));
        Progress {
            depth,
            seldepth: self.seldepth as u32,
            nodes: self.nodes_of_all(),
            time: task.control.elapsed(),
            hashfull: task.table.fullness(),
            table_hits: task.table_hits.load(std::sync::atomic::Ordering::Relaxed),
            is_solved: task.guidance.is_some() || task.game.ending().is_some(),
            lines,
        }
    }
}

impl<'a, W: Watcher> Searcher<'a, W> {
    pub(super) fn root_node(&mut self, depth: Depth, window: Window) -> Node<'a> {
        self.appraise(self.task.game.position(), None, depth, window, Kind::Pv)
    }
}
