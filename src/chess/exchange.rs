//! Static exchange evaluation: what a move wins once both sides have traded on its target square,
//! cheapest piece first, each stopping when that suits it.

use super::{Bitboard, Color, Move, Position, Role, Square, bishop_attacks, role_index, rook_attacks};

/// The classical values, in centipawns. The king is never captured, so its value is never read.
#[inline(always)]
pub(crate) fn exchange_value(role: Role) -> i32 {
    [100, 300, 300, 500, 900, 0][role_index(role)]
}

impl Position {
    /// The material that a legal move wins outright, by capture and promotion.
    #[inline(always)]
    pub(crate) fn gain(&self, mv: Move) -> i32 {
        let promotion = mv.promotion().map_or(0, |role| exchange_value(role) - exchange_value(Role::Pawn));
        self.victim(mv).map_or(0, exchange_value) + promotion
    }

    /// Whether the exchange that a legal move starts wins at least `threshold` centipawns. Pins are ignored.
    #[inline(always)]
    pub(crate) fn exchange_wins(&self, mv: Move, threshold: i32) -> bool {
        self.exchange_wins_among(Bitboard::FULL, mv, threshold)
    }

    /// The same, as if there were no pieces outside `squares`.
    #[inline]
    pub(crate) fn exchange_wins_among(&self, squares: Bitboard, mv: Move, threshold: i32) -> bool {
        // `lead` is how far the side that captured last is ahead of what it needs.
        let mut lead = self.gain(mv) - threshold;
        let mut exposed = mv.promotion().unwrap_or(self.mover(mv));
        if lead < 0 || mv.is_castle() || lead >= exchange_value(exposed) {
            return lead >= 0;
        }
        let square = mv.to();
        let mut occupied = (self.occupied() & squares).without(mv.from()).without(mv.victim_square());
        let mut attackers = self.attackers(square, occupied) & occupied;
        let mut last = self.turn();
        while lead < exchange_value(exposed) {
            let theirs = attackers & self.side(!last);
            let Some(role) = Role::ALL.into_iter().find(|&role| (theirs & self.role(role)).any()) else { break };
            occupied ^= (theirs & self.role(role)).isolate_first();
            if matches!(role, Role::Pawn | Role::Bishop | Role::Queen) {
                attackers |= bishop_attacks(square, occupied) & self.diagonal_sliders();
            }
            if matches!(role, Role::Rook | Role::Queen) {
                attackers |= rook_attacks(square, occupied) & self.straight_sliders();
            }
            attackers &= occupied;
            if role == Role::King && (attackers & self.side(last)).any() {
                break;
            }
            // The other side needs to push the first below its threshold, so by at least one.
            lead = exchange_value(exposed) - lead - 1;
            exposed = role;
            last = !last;
        }
        last == self.turn()
    }

    /// What that exchange wins by other values, if the pieces on `squares` play it. It is slower than a comparison.
    pub(crate) fn exchange_among(&self, squares: Bitboard, mv: Move, value: impl Fn(Role) -> i32) -> i32 {
        if mv.is_castle() {
            return 0;
        }
        let promotion = mv.promotion().map_or(0, |role| value(role) - value(Role::Pawn));
        let occupied = (self.occupied() & squares).without(mv.from()).without(mv.victim_square());
        let exposed = mv.promotion().unwrap_or(self.mover(mv));
        self.victim(mv).map_or(0, &value) + promotion - self.recapture(mv.to(), exposed, !self.turn(), occupied, &value)
    }

    /// The most that `color` can win by taking the piece on `square`, or by declining to.
    fn recapture(
        &self,
        square: Square,
        exposed: Role,
        color: Color,
        occupied: Bitboard,
        value: &impl Fn(Role) -> i32,
    ) -> i32 {
        let attackers = self.attackers(square, occupied) & occupied;
        let own = attackers & self.side(color);
        let Some(role) = Role::ALL.into_iter().find(|&role| (own & self.role(role)).any()) else { return 0 };
        let rest = occupied ^ (own & self.role(role)).isolate_first();
        if exposed == Role::King || role == Role::King && (attackers & self.side(!color)).any() {
            return 0;
        }
        (value(exposed) - self.recapture(square, role, !color, rest, value)).max(0)
    }
}
