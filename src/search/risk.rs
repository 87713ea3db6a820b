//! The paper's risk-taking: a trap in preference to a dull, slightly better move.

use super::Stopped;
use super::node::{Kind, Node, Window};
use super::searcher::Searcher;
use super::watch::Watcher;
use crate::chess::{Cp, Move, Position, Score};
use crate::marks::{Mark, MarkList};

/// How many of the opponent's best-marked replies count as natural.
const NATURAL_REPLIES: usize = 3;
/// A reply loses if it leaves us this much better off than best play would.
const BLUNDER: Cp = Cp(100);
/// A trap that is sprung less often than this, in thousandths, does not earn the whole risk.
pub(super) const WORTH_A_TRY: i32 = 250;

impl<W: Watcher> Searcher<'_, W> {
    /// The chance, in thousandths, that the opponent answers a root move with a natural reply that loses. `best` is what
    /// the best move scores. A move that does not beat the node's alpha is too bad to try, and has no chance.
    pub(super) fn chance_of_a_blunder(&mut self, root: &Node<'_>, mv: Move, best: Score) -> Result<i32, Stopped> {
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
