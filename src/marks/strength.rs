//! Step 1: every piece of both colours adds a constant to its colour's strength on each square that it attacks.

use super::Mark;
use crate::chess::{AttackMap, Bitboard, ByColor, Color, Position, Square, by_square};

/// The paper's `whiteStrength` and `blackStrength` of every square.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Strengths(ByColor<[Mark; 64]>);

impl Default for Strengths {
    fn default() -> Self {
        Self(ByColor::new_with(|_| [Mark(0); 64]))
    }
}

impl Strengths {
    #[inline(always)]
    pub(crate) fn on(&self, color: Color, square: Square) -> Mark {
        self.0[color][square.to_usize()]
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, color: Color, squares: Bitboard, amount: Mark) {
        for square in squares {
            self.0[color][square.to_usize()] = self.on(color, square) + amount;
        }
    }

    /// Starts afresh from what [`Strengths::add`] would give for every piece's attacks, but a whole colour at a time.
    #[inline(always)]
    pub(super) fn fill(&mut self, position: &Position, attacks: &AttackMap, threat: Mark) {
        for color in Color::ALL {
            let mut counter = Counter::default();
            for square in position.side(color) {
                counter.count(attacks.from(square));
            }
            for (strength, count) in self.0[color].iter_mut().zip(counter.totals()) {
                *strength = Mark(i32::from(count) * threat.0);
            }
        }
    }
}

/// Sixty-four counters side by side: plane `n` holds bit `n` of each square's count.
/// A square has at most sixteen attackers, which takes five bits.
#[derive(Default)]
struct Counter([Bitboard; 5]);

impl Counter {
    #[inline(always)]
    fn count(&mut self, squares: Bitboard) {
        let mut carry = squares;
        for plane in &mut self.0 {
            (*plane, carry) = (*plane ^ carry, *plane & carry);
        }
    }

    #[inline(always)]
    fn totals(&self) -> [u8; 64] {
        let [ones, twos, fours, eights, sixteens] = self.0;
        if (eights | sixteens).is_empty() { by_square([ones, twos, fours]) } else { by_square(self.0) }
    }
}
