//! The plainest tactics of a move, which a network this small learns poorly. Each is one bit of a set of squares that is
//! worked out once for all the moves.

use crate::chess::{Bitboard, Checks, Move, Role, Square, attacks_of, beside, forward, role_index};
use crate::cpu::Simd;
use crate::marks::View;

/// Thirteen bits about a move.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Facts(pub(super) u16);

// The first seven are about the target, and are in the order of `Tactics::sets`.
const CHECKS: u16 = 1 << 3;
const PROTECTS: u16 = 1 << 6;
const ORIGIN_SHIFT: u16 = 7;
const PRIZE_SHIFT: u16 = 10;

impl Facts {
    pub(super) const COUNT: usize = 1 << 13;

    /// Three bits: whether a cheaper enemy attacks the square, whether any does, and whether a friend covers it.
    pub(super) fn target(self) -> usize {
        usize::from(self.0 & 7)
    }

    /// The same for the square that it leaves.
    pub(super) fn origin(self) -> usize {
        usize::from(self.0 >> ORIGIN_SHIFT & 7)
    }

    pub(super) fn checks(self) -> bool {
        self.0 & CHECKS != 0
    }

    /// Two bits: whether it would attack a greater piece, and an undefended one.
    pub(super) fn attacks(self) -> usize {
        usize::from(self.0 >> 4 & 3)
    }

    /// Whether it would cover a threatened friend. A threatened piece would count itself, and so is not asked.
    pub(super) fn protects(self) -> bool {
        self.0 & PROTECTS != 0 && self.origin() & 2 == 0
    }

    /// 0 for nothing, 1 to 5 for capturing a pawn to a queen, 6 for queening and 7 for any other promotion.
    pub(super) fn prize(self) -> usize {
        usize::from(self.0 >> PRIZE_SHIFT)
    }

    #[inline(always)]
    pub(super) fn wins_material(self) -> bool {
        self.prize() != 0
    }
}

pub(super) struct Tactics {
    /// For each role, eight sets of squares: their lower halves, and then their upper ones.
    sets: [[u32; 16]; 6],
    checks: Checks,
    sees_the_king: bool,
}

impl Tactics {
    #[inline(always)]
    pub(super) fn of(view: &View<'_>) -> Self {
        let (us, occupied, checks) = (view.us(), view.occupied(), Checks::of(view.position()));
        let (ours, theirs) = (view.coverage(us), view.coverage(!us));
        let enemy = |role: Role| view.pieces(!us, role);
        let (queens, sees_the_king) = (enemy(Role::Queen), enemy(Role::King).any());
        let majors = queens | enemy(Role::Rook);
        let undefended = view.side(!us) & !theirs.any & !enemy(Role::King);
        let threatened = view.side(us) & theirs.any & !view.pieces(us, Role::King);

        // Each role attacks a square from those that it would attack from there.
        let mut posts = [[Bitboard::EMPTY; 3]; 6];
        for (purpose, targets) in [majors, undefended, threatened].into_iter().enumerate() {
            posts[0][purpose] = beside(forward(!us, targets));
            for square in targets {
                for role in [Role::Knight, Role::Bishop, Role::King] {
                    posts[role_index(role)][purpose] |= attacks_of(role.of(us), square, occupied);
                }
                if purpose > 0 || queens.contains(square) {
                    posts[3][purpose] |= attacks_of(us.rook(), square, occupied);
                }
            }
            posts[4][purpose] = posts[2][purpose] | posts[3][purpose];
        }
        posts[0][0] |= beside(forward(!us, enemy(Role::Knight) | enemy(Role::Bishop)));
        (posts[4][0], posts[5][0]) = (Bitboard::EMPTY, Bitboard::EMPTY);

        let by_pawn = theirs.by_role.pawn;
        let by_minor = by_pawn | theirs.by_role.knight | theirs.by_role.bishop;
        let cheaper = [Bitboard::EMPTY, by_pawn, by_pawn, by_minor, by_minor | theirs.by_role.rook, theirs.any];
        let mut sets = [[0; 16]; 6];
        for (index, role) in Role::ALL.into_iter().enumerate() {
            // The mover is one of those that cover its target, unless it is a pawn that pushes.
            let covered = if role == Role::Pawn { ours.twice | ours.any & !occupied } else { ours.twice };
            let check = if sees_the_king { checks.posts(role) } else { Bitboard::EMPTY };
            let [greater, undefended, protects] = posts[index];
            let all = [cheaper[index], theirs.any, covered, check, greater, undefended, protects, ours.any];
            for (bit, set) in all.into_iter().enumerate() {
                (sets[index][bit], sets[index][8 + bit]) = (set.0 as u32, (set.0 >> 32) as u32);
            }
        }
        Self { sets, checks, sees_the_king }
    }

    /// A bit for each of the role's sets that has the square.
    #[inline(always)]
    fn of_square(&self, simd: impl Simd, role: Role, square: Square) -> u16 {
        let mut halves = self.sets[role_index(role)];
        for half in &mut halves {
            *half &= 1 << (square.to_usize() % 32);
        }
        simd.nonzero(halves) >> (square.to_usize() / 32 * 8) & 0xff
    }

    #[inline(always)]
    pub(super) fn of_origin(&self, simd: impl Simd, role: Role, square: Square) -> Facts {
        let bits = self.of_square(simd, role, square);
        Facts((bits & 3 | bits >> 7 << 2) << ORIGIN_SHIFT)
    }

    #[inline(always)]
    pub(super) fn of_move(&self, simd: impl Simd, view: &View<'_>, origin: Facts, role: Role, mv: Move) -> Facts {
        let victim = |role: Option<Role>| role.filter(|_| view.sees(mv.to())).map_or(0, |role| role as u16);
        let (square, becomes, prize) = match mv.promotion() {
            _ if mv.is_plain() => (mv.to(), role, victim(view.position().role_at(mv.to()))),
            Some(new) => (mv.to(), new, if new == Role::Queen { 6 } else { 7 }),
            None => (mv.landing(), role, victim(view.position().victim(mv))),
        };
        let uncovers = if self.checks.uncovers(mv) && self.sees_the_king { CHECKS } else { 0 };
        Facts(origin.0 | self.of_square(simd, becomes, square) & 0x7f | uncovers | prize << PRIZE_SHIFT)
    }
}
