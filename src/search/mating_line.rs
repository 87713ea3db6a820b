//! Making the line of a mate run to the mate. A search cuts it short wherever it took the rest from its hash table.
//!
//! This only reads what the search left, and counts no node, so it changes no move.

use super::Line;
use crate::chess::{Move, Position};

/// How many positions may be looked at, after a search of `nodes`. Each costs as much as several of its own, and under a
/// clock the time is needed to find the mate again at the next move.
fn allowance(nodes: u64, is_timed: bool) -> u64 {
    if is_timed { 200 + nodes / 100 } else { 5000 + nodes / 4 }
}

/// What is known of a position: the plies within which its side to move mates or is mated, and its best move.
pub(crate) struct StoredMate {
    pub(crate) mates_within: Option<usize>,
    pub(crate) is_mated_within: Option<usize>,
    pub(crate) best: Option<Move>,
}

struct Finder<'a> {
    recall: &'a dyn Fn(&Position) -> Option<StoredMate>,
    nodes_left: u64,
}

impl Line {
    /// The line with the rest of its mate, if it has one that can be found. `nodes` is what the search has made.
    pub(crate) fn completed(
        self,
        root: &Position,
        recall: &dyn Fn(&Position) -> Option<StoredMate>,
        nodes: u64,
        is_timed: bool,
    ) -> Self {
        let Some(plies) = self.score.plies_to_mate().filter(|&plies| plies > 0 && !self.moves.is_empty()) else {
            return self;
        };
        let mut finder = Finder { recall, nodes_left: allowance(nodes, is_timed) };
        let Some(mut moves) = finder.line(&root.after(self.moves[0]), plies - 1, &self.moves[1..]) else { return self };
        moves.push(self.moves[0]);
        moves.reverse();
        Self { moves, ..self }
    }
}

impl Finder<'_> {
    fn may_go_on(&mut self) -> bool {
        self.nodes_left = self.nodes_left.saturating_sub(1);
        self.nodes_left > 0
    }

    /// A line that mates in exactly `plies`, last move first. The side to move gives the mate if that is odd.
    /// `known` is what the search said would follow.
    fn line(&mut self, position: &Position, plies: usize, known: &[Move]) -> Option<Vec<Move>> {
        let mut moves = position.legal_moves();
        if plies == 0 || !self.may_go_on() {
            return (plies == 0 && moves.is_empty() && position.in_check()).then(Vec::new);
        }
        let (recall, is_attacking) = (self.recall, plies % 2 == 1);
        let recalled = recall(position).filter(|own| !is_attacking || own.mates_within.is_some_and(|own| own <= plies));
        let trusted = [known.first().copied(), recalled.and_then(|own| own.best)];
        moves.sort_by_cached_key(|&mv| {
            let after = position.after(mv);
            let length =
                recall(&after).and_then(|next| if is_attacking { next.is_mated_within } else { next.mates_within });
            (Some(mv) != trusted[0], Some(mv) != trusted[1], length != Some(plies - 1), !after.in_check())
        });
        moves.into_iter().find_map(|mv| {
            let after = position.after(mv);
            // Every defence loses, but an attacker's move must force the mate.
            let is_sound = !is_attacking || trusted.contains(&Some(mv)) || self.is_mated(&after, plies - 1);
            let known = known.split_first().filter(|(first, _)| **first == mv).map_or(&[][..], |(_, rest)| rest);
            let mut line = is_sound.then(|| self.line(&after, plies - 1, known))??;
            line.push(mv);
            Some(line)
        })
    }

    /// Whether the side to move is mated within `plies`, whatever it does.
    fn is_mated(&mut self, position: &Position, plies: usize) -> bool {
        if !self.may_go_on() || (plies == 0 && !position.in_check()) {
            return false;
        }
        let defences = position.legal_moves();
        if defences.is_empty() || plies == 0 {
            return defences.is_empty() && position.in_check();
        }
        (self.recall)(position).and_then(|own| own.is_mated_within).is_some_and(|own| own <= plies)
            || defences.into_iter().all(|defence| {
                let next = position.after(defence);
                let mut attacks = next.legal_moves();
                attacks.sort_by_cached_key(|&mv| !next.after(mv).in_check());
                attacks.into_iter().any(|mv| self.is_mated(&next.after(mv), plies - 2))
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Score;
    use crate::chess::testing::game;

    #[test]
    fn a_line_that_stops_short_is_played_on_to_the_mate() {
        let start = game("r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1", "Ra6+");
        let line = Line { score: Score::mate_at(5), moves: start.moves().to_vec() };
        let whole = line.completed(start.start(), &|_| None, 0, false);
        assert_eq!(whole.moves, game("r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1", "Ra6+ f6 Bxf6+ Rg7 Rxa8#").moves());
    }
}
