//! The evaluation's terms, and the sinks that they are written to.

use super::EvalWeights;
use crate::chess::Color;
use crate::eval::ending::{KINDS, PAWN_COUNTS};

/// One named table of weights.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Term {
    pub(crate) name: &'static str,
    /// Where its weights begin among all of them.
    pub(crate) offset: usize,
    pub(crate) length: usize,
}

/// Declares each term as `CONSTANT "name" [length];` and lays their tables end to end.
macro_rules! terms {
    ($($(#[$doc:meta])* $constant:ident $name:literal [$length:expr];)*) => {
        terms!(@each 0; $($(#[$doc])* $constant $name [$length];)*);
        pub(crate) const TERMS: &[Term] = &[$($constant),*];
        pub(crate) const WEIGHT_COUNT: usize = 0 $(+ $length)*;
    };
    (@each $offset:expr;) => {};
    (@each $offset:expr; $(#[$doc:meta])* $constant:ident $name:literal [$length:expr]; $($rest:tt)*) => {
        $(#[$doc])*
        pub(crate) const $constant: Term = Term { name: $name, offset: $offset, length: $length };
        terms!(@each $constant.offset + $constant.length; $($rest)*);
    };
}

terms! {
    /// By role.
    MATERIAL "material" [6];
    /// By whether the kings are on opposite wings, role and square.
    PLACEMENT "placement" [2 * 6 * 64];
    /// For the side to move.
    TEMPO "tempo" [1];

    /// By file from the edge, and whether it is isolated too.
    DOUBLED_PAWN "doubled_pawn" [4 * 2];
    /// By file from the edge, and whether an enemy pawn is ahead of it.
    ISOLATED_PAWN "isolated_pawn" [4 * 2];
    /// This and the next three by rank, and whether an enemy pawn is ahead of it.
    BACKWARD_PAWN "backward_pawn" [8 * 2];
    SUPPORTED_PAWN "supported_pawn" [8 * 2];
    PHALANX "phalanx" [8 * 2];
    BLOCKED_PAWN "blocked_pawn" [8 * 2];
    /// A pawn that its neighbours could make passed, by rank.
    CANDIDATE_PAWN "candidate_pawn" [8];
    /// By rank and file from the edge.
    PASSED_PAWN "passed_pawn" [8 * 4];
    /// By rank, and the king's distance from the square ahead.
    PASSER_OWN_KING "passer_own_king" [8 * 8];
    PASSER_ENEMY_KING "passer_enemy_king" [8 * 8];
    /// By rank, the nearest obstacle, and whether the square ahead is covered.
    PASSER_ROAD "passer_road" [8 * 5 * 2];
    /// By rank, and whose rook is behind it.
    PASSER_ROOK "passer_rook" [8 * 2];
    UNSTOPPABLE_PAWN "unstoppable_pawn" [1];

    /// This and the next six for knight to queen. By the number of its own pawns.
    WITH_PAWNS "with_pawns" [4 * 9];
    PAIR "pair" [4];
    /// By the number of squares that no enemy pawn attacks.
    MOBILITY "mobility" [4 * 28];
    /// By the number of squares that no enemy attacks at all, which shows a piece that is nearly trapped.
    FREE_SQUARES "free_squares" [4 * 4];
    NEAR_OWN_KING "near_own_king" [4 * 8];
    NEAR_ENEMY_KING "near_enemy_king" [4 * 8];
    /// By the number of squares that it attacks around the enemy king.
    ZONE_ATTACKS "zone_attacks" [4 * 4];
    /// Knight and bishop: no outpost, one in reach, on one, and on one with a pawn's support.
    OUTPOST "outpost" [2 * 4];
    BEHIND_PAWN "behind_pawn" [2];
    /// By its own pawns on its shade, and those of them that are blocked.
    BISHOP_PAWNS "bishop_pawns" [8 * 4];
    /// By the centre squares that it sees through pieces, and whether it sees the enemy king's zone.
    BISHOP_DIAGONALS "bishop_diagonals" [3 * 2];
    /// By whether its file has an own pawn, an enemy pawn, the enemy king's zone and the enemy queen.
    ROOK_FILE "rook_file" [16];
    /// By whether it may castle, and whether it sees the other rook.
    ROOK_LINKS "rook_links" [2 * 2];
    /// For each safe square behind its centre pawns, by the number of its other pieces.
    SPACE "space" [9];

    /// By who is to move, the cheapest attacker, the victim, and how well that is defended.
    THREAT "threat" [2 * 6 * 5 * 3];
    /// This and the next three by who is to move.
    DOUBLE_THREAT "double_threat" [2];
    LOOSE_PIECES "loose_pieces" [2];
    PAWN_PUSH_THREAT "pawn_push_threat" [2];
    /// Squares from which a knight, or a slider, could attack the queen.
    QUEEN_HARASSMENT "queen_harassment" [2 * 2];
    PAWN_MOBILITY "pawn_mobility" [1];
    /// Empty squares that the enemy attacks but does not hold.
    RESTRICTION "restriction" [1];

    /// For each of three files: whether it is the king's, how far from the edge, and the rank of its pawn.
    SHELTER "shelter" [2 * 4 * 8];
    /// The same for the enemy's pawn, by whether that is blocked.
    STORM "storm" [2 * 4 * 8];
    /// The distance to its nearest own pawn, and to the nearest enemy pawn that no pawn defends.
    KING_TO_PAWNS "king_to_pawns" [2 * 8];
    /// This and the next four by whether the attacker has a queen. Then by who is to move, the role, and how safe and many its checks are.
    CHECKS "checks" [2 * 2 * 4 * 4];
    WEAK_KING_SQUARES "weak_king_squares" [2 * 6];
    /// By whether there is a safe check, and the squares that the king could flee to.
    KING_FLIGHTS "king_flights" [2 * 2 * 4];
    /// By the squares that a queen would reach from the king's.
    KING_EXPOSURE "king_exposure" [2 * 16];
    KING_DANGER "king_danger" [2 * 16];
    /// The lone piece between a slider and the enemy king, by colour and role.
    PINS "pins" [2 * 6];

    /// Not added: its endgame half takes so many 128ths off the whole, by kind of material and the leader's pawns.
    DRAWISHNESS "drawishness" [KINDS * PAWN_COUNTS];
}

/// A middlegame and an endgame value in one integer, so that one addition serves both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Tapered(i64);

impl Tapered {
    pub(super) fn new(middlegame: i32, endgame: i32) -> Self {
        Self((i64::from(endgame) << 32) + i64::from(middlegame))
    }

    #[inline(always)]
    pub(super) fn middlegame(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub(super) fn endgame(self) -> i32 {
        ((self.0 + (1 << 31)) >> 32) as i32
    }
}

impl std::ops::AddAssign for Tapered {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

pub(crate) trait EvalSink {
    /// Credits `color` with `count` times one of a term's weights.
    fn add(&mut self, color: Color, term: Term, index: usize, count: i32);
}

/// Sums the terms, from White's side.
#[derive(Clone, Copy)]
pub(super) struct Sum<'a> {
    pub(super) weights: &'a EvalWeights,
    pub(super) total: Tapered,
}

impl<'a> Sum<'a> {
    #[inline(always)]
    pub(super) fn new(weights: &'a EvalWeights) -> Self {
        Self { weights, total: Tapered::default() }
    }
}

impl EvalSink for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, color: Color, term: Term, index: usize, count: i32) {
        debug_assert!(index < term.length, "{} has no weight {index}", term.name);
        self.total.0 += self.weights.get(term.offset + index).0 * i64::from(color.fold_wb(count, -count));
    }
}
