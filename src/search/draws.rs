//! Draws by rule inside the tree, and repetitions that are one move away.

use super::searcher::Searcher;
use super::task::watch::Watcher;
use crate::chess::{Move, Position};

impl<W: Watcher> Searcher<'_, W> {
    /// Whether the line's last position is drawn by rule. Mate outranks the fifty-move rule.
    #[inline(always)]
    pub(super) fn is_draw(&self, position: &Position) -> bool {
        position.is_dead()
            || self.repeats(position)
            || (position.halfmoves() >= 100 && (!position.in_check() || position.has_legal_move()))
    }

    /// Inside the tree one repetition is enough, since whoever chose it can choose it again.
    /// A position from the game itself has to come up a third time.
    fn repeats(&self, position: &Position) -> bool {
        let reach = usize::from(position.halfmoves()).min(self.keys.len() - 1);
        let mut seen = false;
        for distance in (4..=reach).step_by(2) {
            if self.keys[self.keys.len() - 1 - distance] == position.key() {
                if seen || distance < self.line.len() {
                    return true;
                }
                seen = true;
            }
        }
        false
    }
}

/// Whether the side to move can repeat a position below the root, because the opponent has just taken a move back.
/// `line` leads from the root to `position`, and `keys` end with those of its positions.
pub(super) fn can_repeat(position: &Position, line: &[Option<Move>], keys: &[u64]) -> bool {
    let [_, .., Some(there), Some(ours), Some(back)] = *line else { return false };
    let undo = Move::plain(ours.to(), ours.from());
    (back.from(), back.to()) == (there.to(), there.from())
        && position.halfmoves() >= 3
        && position.is_legal(undo)
        && position.likely_key_after(undo) == keys[keys.len() - 4]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::game;

    #[test]
    fn a_repetition_is_seen_one_move_ahead_unless_something_has_changed_for_good() {
        let after = |moves: &str| {
            let game = game("rn2k3/8/8/8/8/8/4P3/RN2K1N1 w Qq - 0 1", moves);
            let line: Vec<_> = game.moves().iter().copied().map(Some).collect();
            can_repeat(game.position(), &line, &game.positions().iter().map(Position::key).collect::<Vec<_>>())
        };
        assert!(after("Nf3 Nc6 Nc3 Nb8"));
        for moves in ["Nf3 Nc6 Nc3 Nb4", "Nf3 Nc6 e3 Nb8", "Nf3 Nc6 Ra2 Nb8", "Nf3 Ra7 Nc3 Ra8", "Nf3 Nc6 Ng1"] {
            assert!(!after(moves), "{moves}");
        }
    }
}
