//! The hash table, shared between searchers without locks.
//!
//! An entry is one atomic word, and its check bits are mixed with that word. So an entry that another
//! thread half wrote fails the check, and at worst a race loses one.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::chess::{MAX_PLY, Move, Score};
use crate::cpu;
use crate::error::{Result, refuse};
use crate::io::memory;
use crate::search::Depth;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::search) enum Bound {
    /// The true score is at most this.
    Upper = 1,
    /// The true score is at least this.
    Lower = 2,
    Exact = 3,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::search) struct Entry {
    pub(in crate::search) mv: Option<Move>,
    pub(in crate::search) score: Score,
    /// The static evaluation, which is cheaper to keep than to work out again.
    pub(in crate::search) eval: Score,
    pub(in crate::search) depth: Depth,
    pub(in crate::search) bound: Bound,
    /// The position has been on a principal variation.
    pub(in crate::search) was_pv: bool,
}

impl Entry {
    /// Whether the stored score settles a search with this window.
    pub(in crate::search) fn settles(&self, alpha: Score, beta: Score) -> bool {
        match self.bound {
            Bound::Exact => true,
            Bound::Lower => self.score >= beta,
            Bound::Upper => self.score <= alpha,
        }
    }

    /// Whether it shows a forced mate, for either side, in at most `plies` from the root. That holds at any depth.
    pub(in crate::search) fn proves_mate_within(&self, plies: usize) -> bool {
        (self.bound != Bound::Upper && self.score >= Score::mate_at(plies))
            || (self.bound != Bound::Lower && self.score <= Score::mated_at(plies))
    }

    /// The stored score if it is known to be nearer the truth than `eval`, and otherwise `eval`.
    pub(in crate::search) fn sharpen(&self, eval: Score) -> Score {
        if self.settles(eval, eval) && !self.score.is_proven() { self.score } else { eval }
    }

    fn pack(self, age: u8) -> u64 {
        let flags = self.bound as u64 | u64::from(self.was_pv) << 2 | u64::from(age) << 3;
        u64::from(self.mv.map_or(0, Move::bits))
            | u64::from(self.score.raw() as u16) << 16
            | u64::from(self.eval.raw() as u16) << 32
            | u64::from(self.depth.0 as u8) << 48
            | flags << 56
    }

    fn unpack(word: u64) -> Self {
        Self {
            mv: Move::from_bits(word as u16),
            score: Score::from_raw(i32::from((word >> 16) as i16)),
            eval: Score::from_raw(i32::from((word >> 32) as i16)),
            depth: Depth(i32::from((word >> 48) as u8)),
            bound: [Bound::Upper, Bound::Upper, Bound::Lower, Bound::Exact][(word >> 56 & 3) as usize],
            was_pv: word >> 58 & 1 == 1,
        }
    }
}

const WAYS: usize = 3;
const CHECK_BITS: usize = 21;
const CHECK_MASK: u64 = (1 << CHECK_BITS) - 1;
const AGES: u8 = 32;

/// Half a cache line.
#[derive(Default)]
#[repr(align(32))]
struct Bucket {
    words: [AtomicU64; WAYS],
    checks: AtomicU64,
}

fn check(key: u64, word: u64) -> u64 {
    (key ^ word ^ word >> CHECK_BITS ^ word >> (2 * CHECK_BITS)) & CHECK_MASK
}

impl Bucket {
    #[inline(always)]
    fn find(&self, key: u64) -> Option<(usize, u64)> {
        let checks = self.checks.load(Relaxed);
        (0..WAYS)
            .map(|way| (way, self.words[way].load(Relaxed)))
            .find(|&(way, word)| checks >> (way * CHECK_BITS) & CHECK_MASK == check(key, word) && word != 0)
    }
}

#[derive(Default)]
pub(in crate::search) struct TranspositionTable {
    buckets: Vec<Bucket>,
    /// Counts searches, so that what earlier ones left is replaced first.
    age: u8,
}

impl TranspositionTable {
    /// Makes it this large, emptying it if that is a change.
    pub(in crate::search) fn resize(&mut self, megabytes: usize) -> Result<()> {
        let count = (megabytes << 20) / size_of::<Bucket>();
        if count != self.buckets.len() {
            *self = Self::default();
            // Asking takes longer than making a tiny table does.
            let is_too_large = megabytes > 16 && memory::free_megabytes().is_some_and(|free| megabytes > free);
            if is_too_large || self.buckets.try_reserve_exact(count).is_err() {
                refuse!("there is not enough memory for a hash table of {megabytes} MB");
            }
            cpu::advise_huge_pages(&mut self.buckets);
            self.buckets.resize_with(count, Bucket::default);
        }
        Ok(())
    }

    pub(in crate::search) fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.age = 0;
    }

    pub(in crate::search) fn grow_older(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    /// Starts fetching the bucket from memory, to have it by the time the move has been made.
    pub(in crate::search) fn prefetch(&self, key: u64) {
        cpu::prefetch(self.bucket(key));
    }

    /// The entry for a position `ply` plies from the root. Rarely it is another position's, so its move may be illegal.
    #[inline(always)]
    pub(in crate::search) fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let entry = Entry::unpack(self.bucket(key).find(key)?.1);
        Some(Entry { score: entry.score.seen_from(ply as i32), ..entry })
    }

    #[inline(always)]
    pub(in crate::search) fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let bucket = self.bucket(key);
        let way = if let Some((way, word)) = bucket.find(key) {
            let old = Entry::unpack(word);
            if entry.bound != Bound::Exact && self.staleness(word) == 0 && old.depth > entry.depth + 3 {
                return;
            }
            // A mate is a proof, which a search that was too shallow to see it does not undo.
            if old.proves_mate_within(MAX_PLY) && !entry.proves_mate_within(MAX_PLY) {
                return;
            }
            entry.mv = entry.mv.or(old.mv);
            way
        } else {
            let worth = |way: &usize| match bucket.words[*way].load(Relaxed) {
                0 => i32::MIN,
                word => Entry::unpack(word).depth.0 - 4 * self.staleness(word),
            };
            (0..WAYS).min_by_key(worth).unwrap_or(0)
        };
        // Mates are stored by their distance from this position, which another line may reach at another ply.
        entry.score = entry.score.seen_from(-(ply as i32));
        let word = entry.pack(self.age);
        let shift = way * CHECK_BITS;
        bucket.words[way].store(word, Relaxed);
        bucket.checks.store(bucket.checks.load(Relaxed) & !(CHECK_MASK << shift) | check(key, word) << shift, Relaxed);
    }

    fn staleness(&self, word: u64) -> i32 {
        i32::from((AGES + self.age - (word >> 59) as u8) % AGES)
    }

    /// Thousandths of the table that this search has written, from a sample.
    pub(in crate::search) fn fullness(&self) -> u64 {
        let sample = self.buckets.iter().flat_map(|bucket| &bucket.words).take(1000).map(|word| word.load(Relaxed));
        sample.filter(|&word| word != 0 && self.staleness(word) == 0).count() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Square;

    #[test]
    fn a_mate_is_found_again_at_its_distance_from_a_new_ply() {
        let mut table = TranspositionTable::default();
        table.resize(1).unwrap();
        let mv = Some(Move::plain(Square::A1, Square::A8));
        let entry = Entry {
            mv,
            score: Score::mate_at(7),
            eval: Score::estimate(-20),
            depth: Depth(9),
            bound: Bound::Lower,
            was_pv: true,
        };
        table.store(0xfeed_beef_0123_4567, 4, entry);
        assert_eq!(table.probe(0xfeed_beef_0123_4567, 2), Some(Entry { score: Score::mate_at(5), ..entry }));
        assert_eq!(table.probe(0xfeed_beef_0123_4566, 2), None);
    }
}
