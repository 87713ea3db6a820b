//! The paper's risk-taking: a trap in preference to a dull, slightly better move.

use super::node::{Kind, Node, Window};
use super::root::Root;
use super::searcher::Searcher;
use super::select::verdict::Action;
use super::task::watch::Watcher;
use super::{Depth, Stopped};
use crate::chess::{Cp, Move, Position, Score};
use crate::marks::{Mark, MarkList};

/// How many of the opponent's best-marked replies count as natural.
const NATURAL_REPLIES: usize = 3;
/// A reply loses if it leaves us this much better off than best play would.
const BLUNDER: Cp = Cp(100);
/// A trap that is sprung less often than this, in thousandths, does not earn the whole risk.
const WORTH_A_TRY: i32 = 250;

impl<W: Watcher> Searcher<'_, W> {
    /// Gives the move that sets the best trap a favour of `search.risk`, and the others their share of it. So no move
    /// is chosen that is worse than the best by more than that.
    pub(super) fn favour_traps(&mut self, root: &mut Root, depth: Depth) -> Result<(), Stopped> {
        let risk = self.task.setup.search.risk;
        let is_open = |score: &Score| risk > 0 && depth >= 3 && !score.is_proven() && self.task.guidance.is_none();
        let Some(best) = root.moves[0].score.filter(is_open) else { return Ok(()) };
        // Every root move is tested, with three replies each. At nearly full depth that would outweigh the search itself.
        let node = self.root_node(Depth((depth.0 / 2).max(2)), Window::above(best - Cp(risk + 1)));
        let mut chances = Vec::new();
        for listed in &root.moves {
            let is_kept = listed.verdict.action != Action::Prune;
            chances.push(if is_kept { self.chance_of_a_blunder(&node, listed.mv, best)? } else { 0 });
        }
        let highest = chances.iter().copied().max().unwrap_or(0).max(WORTH_A_TRY);
        for (listed, chance) in root.moves.iter_mut().zip(chances) {
            let trap_bonus = risk * chance / highest;
            listed.bonus += trap_bonus - std::mem::replace(&mut listed.trap_bonus, trap_bonus);
        }
        Ok(())
    }

    /// The chance, in thousandths, that the opponent answers a root move with a natural reply that loses. `best` is what
    /// the best move scores. A move that does not beat the node's alpha is too bad to try, and has no chance.
    fn chance_of_a_blunder(&mut self, root: &Node<'_>, mv: Move, best: Score) -> Result<i32, Stopped> {
        self.with_move(root.position, mv, |searcher, child| {
            if -searcher.search(child, root.depth - 1, root.window.reply(), Kind::Cut)? <= root.window.alpha
                || searcher.is_draw(child)
            {
                return Ok(0);
            }
            let (window, mut chance) = (Window::above(best + BLUNDER), 0.0);
            for (odds, reply) in searcher.natural_replies(root, child)? {
                let score = searcher.with_move(child, reply, |searcher, next| {
                    searcher.search(next, root.depth - 1, window, Kind::All)
                })?;
                chance += if score > window.alpha { odds } else { 0.0 };
            }
            Ok((1000.0 * chance) as i32)
        })
    }

    /// The replies that the opponent's pieces mark highest, each with its probability.
    fn natural_replies(&mut self, root: &Node<'_>, position: &Position) -> Result<Vec<(f64, Move)>, Stopped> {
        let (replies, mut marks) = (position.legal_moves(), MarkList::new());
        self.ask_for_marks(position, root.depth, &replies, &mut marks)?;
        let (top, sharpness) = (marks.iter().copied().max().unwrap_or(Mark(0)), self.task.setup.rulebook.sharpness);
        let odds: Vec<f64> =
            marks.iter().map(|&mark| libm::exp((mark - top).natural() * sharpness.natural())).collect();
        let total: f64 = odds.iter().sum();
        let mut natural: Vec<_> = odds.into_iter().map(|odds| odds / total).zip(replies).collect();
        natural.sort_by(|a, b| b.0.total_cmp(&a.0));
        natural.truncate(NATURAL_REPLIES);
        Ok(natural)
    }
}
