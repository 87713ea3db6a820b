//! Correction history: where the evaluation has been wrong in positions like this one, it is probably wrong again.

use super::history::{PieceTo, nudge, zeroed};
use crate::chess::{Color, Position, Role, Score};
use crate::cpu::prefetch;
use crate::params::params;
use crate::search::Depth;

params! {
    pub(crate) struct CorrectionParams {
        /// Correct the evaluation by how far searches of like positions have differed from it, and let it fade as the fifty-move limit nears.
        on: bool = true;
        /// The most that positions with the same pawns correct it by, in centipawns.
        pawns: i32 = 110, 0..=500, step 15;
        /// The same for positions in which one side's other pieces stand alike.
        officers: i32 = 90, 0..=500, step 15;
        /// The same for positions that the same two moves led to.
        moves: i32 = 90, 0..=500, step 15;
    }
}

const LIMIT: i32 = 1024;
const INDEX_BITS: u32 = 14;
const SLOTS: usize = 2 << INDEX_BITS;

/// One entry for each way in which positions can be alike.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::search) struct CorrectionKeys([u16; 4]);

impl CorrectionKeys {
    pub(in crate::search) fn of(position: &Position, last_two: [PieceTo; 2]) -> Self {
        let officers = |color: Color| {
            let own = position.side(color) & !position.role(Role::Pawn);
            own.0
                ^ (own & position.straight_sliders()).0.rotate_left(21)
                ^ (own & position.diagonal_sliders()).0.rotate_left(42)
        };
        let moves = (last_two[0].index() << 10 | last_two[1].index()) as u64;
        let slot = |key: u64| {
            let slot = (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - INDEX_BITS);
            2 * slot as u16 + position.turn() as u16
        };
        Self([slot(position.pawn_key()), slot(officers(Color::White)), slot(officers(Color::Black)), slot(moves)])
    }
}

pub(in crate::search) struct Corrections(Box<[[i16; SLOTS]; 4]>);

impl Default for Corrections {
    fn default() -> Self {
        Self(zeroed([0; SLOTS]))
    }
}

impl Corrections {
    pub(in crate::search) fn prefetch(&self, keys: CorrectionKeys) {
        self.0.iter().zip(keys.0).for_each(|(table, slot)| prefetch(&table[usize::from(slot) % SLOTS]));
    }

    #[inline(always)]
    pub(in crate::search) fn apply(
        &self,
        params: &CorrectionParams,
        position: &Position,
        keys: CorrectionKeys,
        eval: Score,
    ) -> Score {
        let entry = |table: usize| i32::from(self.0[table][usize::from(keys.0[table]) % SLOTS]);
        let correction = params.pawns * entry(0) + params.officers * (entry(1) + entry(2)) + params.moves * entry(3);
        let faded = eval.raw() * (256 - i32::from(position.halfmoves().min(100))) / 256;
        Score::estimate(faded + correction / LIMIT)
    }

    /// A search of `depth` found `error` centipawns more than the corrected evaluation.
    pub(in crate::search) fn learn(&mut self, keys: CorrectionKeys, error: i32, depth: Depth) {
        let bonus = (error * depth.0 / 8).clamp(-LIMIT / 4, LIMIT / 4);
        for (table, slot) in self.0.iter_mut().zip(keys.0) {
            nudge::<LIMIT>(&mut table[usize::from(slot) % SLOTS], bonus);
        }
    }
}
