//! The search for short mates, which a selective search can overlook for many plies when they begin with a sacrifice.

use super::node::Window;
use super::root::Root;
use super::searcher::Searcher;
use super::task::watch::Watcher;
use super::{Depth, Stopped};
use crate::chess::Score;

/// About how many times the nodes a mate takes to rule out, when it is one move longer.
const GROWTH: u64 = 40;

impl<W: Watcher> Searcher<'_, W> {
    /// Looks for each length of mate that is due, with nothing reduced or dropped. A mate that is found takes the lead.
    pub(super) fn look_for_a_short_mate(&mut self, root: &mut Root) -> Result<(), Stopped> {
        while self.iteration >= 2 * root.next_mate as i32 - 1 && self.is_due(root) {
            let plies = 2 * root.next_mate as usize - 1;
            if root.moves[0].score >= Some(Score::mate_at(plies)) {
                break;
            }
            let before: Vec<_> = root.moves.iter().map(|listed| listed.score).collect();
            let window = Window { alpha: Score::mate_at(plies + 1), ..Window::FULL };
            self.is_exhaustive = true;
            let found = self.search_root(root, 0, Depth(plies as i32), window);
            // Once there is a mate, reductions could only lose sight of it.
            self.is_exhaustive = root.moves[0].score > Some(window.alpha);
            if !self.is_exhaustive {
                root.moves.iter_mut().zip(before).for_each(|(listed, score)| listed.score = score);
            }
            found?;
            root.next_mate += 1;
        }
        Ok(())
    }

    /// A mate that is asked for is always due, and so is a mate in two once a longer one is known, since that may end
    /// the search. Any other waits until it would cost a small part of the nodes so far.
    fn is_due(&self, root: &Root) -> bool {
        let (moves, for_two) = (root.next_mate, self.task.setup.search.mate_search_after as u64);
        let needed = for_two.saturating_mul(GROWTH.saturating_pow(moves.saturating_sub(2)));
        let may_be_quicker = moves <= 2 && root.moves[0].score.is_some_and(Score::is_win);
        self.task.limits.mate.is_some_and(|wanted| moves <= wanted)
            || (for_two > 0 && root.lines == 1 && (self.nodes >= needed || may_be_quicker))
    }
}
