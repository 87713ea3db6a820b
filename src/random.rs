//! Seeded randomness that is the same on every machine and in every release.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

/// A named generator, since `StdRng` may change between releases of `rand`.
pub(crate) type Generator = Xoshiro256PlusPlus;

/// An independent seed for one `purpose`, such as a game's index or a position's hash.
///
/// This is the SplitMix64 output function, so neighbouring inputs give unrelated results.
#[inline]
pub(crate) fn derive(seed: u64, purpose: u64) -> u64 {
    let mut mixed =
        seed.rotate_left(32).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ purpose.wrapping_add(0x9e37_79b9_7f4a_7c15);
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

pub(crate) fn generator(seed: u64, purpose: u64) -> Generator {
    Generator::seed_from_u64(derive(seed, purpose))
}

/// For games against people, which should differ.
pub(crate) fn seed_from_the_clock() -> u64 {
    jiff::Timestamp::now().as_nanosecond() as u64
}
