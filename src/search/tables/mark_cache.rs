//! Marks that the pieces have already given. Each iteration walks much of the last one's tree, so God asks only once.

use crate::chess::{Move, Position, prefetch};
use crate::marks::{Mark, MarkList};

/// How many questions are indexed, and how many marks are kept. Both are powers of two.
const PAGES: usize = 1 << 15;
const MARKS: usize = 1 << 19;

/// The marks are written one answer after another round a ring, so the oldest are lost first.
#[derive(Default)]
pub(in crate::search) struct MarkCache {
    /// A question's key, and the count of marks that had been written before its own. Empty until it is first needed.
    index: Vec<(u64, usize)>,
    ring: Vec<Mark>,
    written: usize,
}

impl MarkCache {
    /// Marks depend on the position, the last move and what behaviours read of the `past`, and are listed in the order
    /// of the moves. The position alone picks the page, so that it can be fetched while the moves are being listed.
    pub(in crate::search) fn key(position: &Position, last_move: Option<Move>, past: u64, moves: &[Move]) -> u64 {
        let last = last_move.map_or(0, |mv| u64::from(mv.bits()));
        let moves = moves.iter().fold(last, |hash, mv| hash.rotate_left(13).wrapping_add(mv.bits().into()));
        position.key() ^ ((moves ^ past).wrapping_mul(0x9e37_79b9_7f4a_7c15) & !(PAGES as u64 - 1))
    }

    pub(in crate::search) fn prefetch(&self, position: &Position) {
        self.index.get(position.key() as usize % PAGES).into_iter().for_each(prefetch);
    }

    /// The `count` marks that were noted under `key`, if they are still there.
    pub(in crate::search) fn find(&self, key: u64, count: usize) -> Option<&[Mark]> {
        let &(noted, start) = self.index.get(key as usize % PAGES)?;
        (noted == key && self.written - start <= MARKS).then(|| &self.ring[start % MARKS..][..count])
    }

    pub(in crate::search) fn note(&mut self, key: u64, marks: &MarkList) {
        if self.index.is_empty() {
            // An answer that reaches the end of the ring runs on past it.
            (self.index, self.ring) = (vec![(0, 0); PAGES], vec![Mark(0); MARKS + marks.capacity()]);
        }
        self.index[key as usize % PAGES] = (key, self.written);
        self.ring[self.written % MARKS..][..marks.len()].copy_from_slice(marks);
        self.written += marks.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_found_whole_until_the_ring_overwrites_it() {
        let answer = |key: u64| (0..100).map(|index| Mark(1000 * key as i32 + index)).collect::<MarkList>();
        let mut mark_cache = MarkCache::default();
        assert_eq!(mark_cache.find(1, 100), None);
        (1..=12_000).for_each(|key| mark_cache.note(key, &answer(key)));
        for key in 1..=12_000 {
            let is_recent = (12_001 - key as usize) * 100 <= MARKS;
            assert_eq!(mark_cache.find(key, 100), is_recent.then_some(&answer(key)[..]), "{key}");
        }
    }
}
