//! The rules, as a layer on shakmaty's bitboards and attack tables.
//!
//! shakmaty validates positions and speaks notation. The search needs more than its `Chess` gives
//! (moves in stages, a complete incremental hash, exchanges, history), and that is here.

mod attacks;
mod checks;
mod exchange;
mod game;
mod generate;
mod geometry;
mod lineup;
mod los_alamos;
mod moves;
mod perft;
mod position;
mod score;
mod sliders;
mod tablebases;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod variant;

pub(crate) use attacks::{AttackMap, Coverage, LazyAttacks};
pub(crate) use checks::Checks;
pub(crate) use exchange::exchange_value;
pub use game::Game;
pub(crate) use game::{Ending, Outcome};
pub(crate) use generate::Stage;
pub(crate) use geometry::*;
pub(crate) use lineup::{Lineup, PieceId};
pub(crate) use moves::{MOST_MOVES, Move, MoveList};
pub(crate) use perft::perft;
pub(crate) use position::{Counters, Packed, Position};
pub use score::Score;
pub(crate) use score::{Cp, MAX_PLY};
pub(crate) use shakmaty::{Bitboard, ByColor, ByRole, Color, Piece, Role, Square};
pub(crate) use sliders::{bishop_attacks, rays, rook_attacks};
pub(crate) use tablebases::Tablebases;
pub(crate) use variant::Variant;

/// Compiles a function once for any CPU and again for x86-64 with POPCNT, BMI and AVX2, and picks at
/// run time. Only what is inlined into it gains, so its callees are `#[inline(always)]`. A debug build makes do
/// with the first, and compiles much sooner.
macro_rules! kernel {
    ($function:item) => {
        #[cfg_attr(
            not(debug_assertions),
            multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt", "x86_64+popcnt"))
        )]
        $function
    };
}
pub(crate) use kernel;

/// Starts fetching `place` from memory, to have it by the time that it is read.
#[inline(always)]
pub(crate) fn prefetch<T>(place: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch reads and writes nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(place).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}
