//! What pawns report of their structure, and kings of their shelter. Both change seldom, so they are cached.

use shakmaty::attacks::pawn_attacks;

use super::terms::*;
use crate::chess::{
    Bitboard, ByColor, Color, Position, Role, Square, ahead_of, beside, files_of, forward, relative, steps,
};

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Entry {
    key: u64,
    total: Tapered,
    passers: ByColor<Bitboard>,
}

pub(super) struct PawnCache(Vec<Entry>);

impl Default for PawnCache {
    fn default() -> Self {
        Self::with_entries(1 << 13)
    }
}

impl PawnCache {
    /// `entries` is a power of two.
    pub(super) fn with_entries(entries: usize) -> Self {
        Self(vec![Entry::default(); entries])
    }

    #[inline(always)]
    fn place(&self, position: &Position) -> (u64, usize) {
        let kings = position.king(Color::White) as u64 | (position.king(Color::Black) as u64) << 6;
        let key = position.pawn_key() ^ (kings + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (key, (key >> 40) as usize & (self.0.len() - 1))
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, position: &Position) {
        crate::cpu::prefetch(&self.0[self.place(position).1]);
    }

    /// Adds what [`report`] would, and gives what it would.
    #[inline(always)]
    pub(super) fn add_to(&mut self, sum: &mut Sum<'_>, position: &Position) -> ByColor<Bitboard> {
        let (key, index) = self.place(position);
        let entry = &mut self.0[index];
        if entry.key != key {
            let mut fresh = Sum::new(sum.weights);
            *entry = Entry { key, passers: report(position, &mut fresh), total: fresh.total };
        }
        sum.total += entry.total;
        entry.passers
    }
}

/// Gives each side's passed pawns.
#[inline(always)]
pub(super) fn report(position: &Position, sink: &mut impl EvalSink) -> ByColor<Bitboard> {
    of_shelter(position, Color::White, sink);
    of_shelter(position, Color::Black, sink);
    ByColor { white: of_structure(position, Color::White, sink), black: of_structure(position, Color::Black, sink) }
}

/// 0 for the a- and h-files, up to 3 for the d- and e-files.
#[inline(always)]
fn centrality(square: Square) -> usize {
    square.file().to_usize().min(7 - square.file().to_usize())
}

#[inline(always)]
fn of_structure(position: &Position, us: Color, sink: &mut impl EvalSink) -> Bitboard {
    let (ours, theirs) = (position.pieces(us, Role::Pawn), position.pieces(!us, Role::Pawn));
    let opposed = ahead_of(!us, theirs);
    let doubled = ours & ahead_of(!us, ours);
    let isolated = ours & !beside(files_of(ours));
    // No neighbour is level with it or behind it, and an enemy pawn holds the square ahead.
    let backward =
        ours & !isolated & !beside(ours | ahead_of(us, ours)) & forward(!us, theirs | beside(forward(!us, theirs)));
    let passers = ours & !(opposed | beside(opposed)) & !doubled;
    let place = |square: Square| (relative(us, square).rank().to_usize(), usize::from(opposed.contains(square)));

    for square in doubled {
        sink.add(us, DOUBLED_PAWN, centrality(square) * 2 + usize::from(isolated.contains(square)), 1);
    }
    for square in isolated {
        sink.add(us, ISOLATED_PAWN, centrality(square) * 2 + place(square).1, 1);
    }
    for (pawns, term) in [
        (backward, BACKWARD_PAWN),
        (ours & beside(forward(us, ours)), SUPPORTED_PAWN),
        (ours & beside(ours), PHALANX),
        (ours & forward(!us, theirs), BLOCKED_PAWN),
    ] {
        for (rank, is_opposed) in pawns.into_iter().map(place) {
            sink.add(us, term, rank * 2 + is_opposed, 1);
        }
    }
    for square in ours & !opposed & !passers & !doubled {
        let here = Bitboard::from_square(square);
        let (sentries, helpers) = (beside(ahead_of(us, here)) & theirs, beside(here | ahead_of(!us, here)) & ours);
        let is_held = (sentries & !pawn_attacks(us, square)).count() > helpers.count();
        sink.add(us, CANDIDATE_PAWN, place(square).0, i32::from(!is_held));
    }
    for square in passers {
        let (rank, stop) = (place(square).0, forward(us, square.into()).first().unwrap_or(square));
        sink.add(us, PASSED_PAWN, rank * 4 + centrality(square), 1);
        sink.add(us, PASSER_OWN_KING, rank * 8 + steps(position.king(us), stop), 1);
        sink.add(us, PASSER_ENEMY_KING, rank * 8 + steps(position.king(!us), stop), 1);
    }
    passers
}

#[inline(always)]
fn of_shelter(position: &Position, us: Color, sink: &mut impl EvalSink) {
    let king = position.king(us);
    let (ours, theirs) = (position.pieces(us, Role::Pawn), position.pieces(!us, Role::Pawn));
    let not_behind = !ahead_of(!us, Bitboard::from_rank(king.rank()));
    // The rank of the rearmost pawn of a file, or 0 if there is none.
    let nearest = |pawns: Bitboard| {
        us.fold_wb(pawns.first(), pawns.last()).map_or(0, |pawn| relative(us, pawn).rank().to_usize())
    };
    let middle = king.file().to_u32().clamp(1, 6);
    for square in (middle - 1..=middle + 1).map(Square::new) {
        let file = Bitboard::from_file(square.file()) & not_behind;
        let (own, enemy) = (nearest(ours & file), nearest(theirs & file));
        sink.add(us, SHELTER, (usize::from(square.file() == king.file()) * 4 + centrality(square)) * 8 + own, 1);
        sink.add(us, STORM, (usize::from(own > 0 && enemy == own + 1) * 4 + centrality(square)) * 8 + enemy, 1);
    }
    for (index, pawns) in [ours, theirs & !beside(forward(!us, theirs))].into_iter().enumerate() {
        let distance = pawns.into_iter().map(|pawn| steps(king, pawn)).min().unwrap_or(0);
        sink.add(us, KING_TO_PAWNS, index * 8 + distance, 1);
    }
}
