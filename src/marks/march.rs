//! Step 3 by Drogoul's MARCH rule:
//!
//! `diff(to) + 2·value(captured) + value(attacked) + value(protected) − value(self) − diff(from)`
//!
//! The paper is silent on some points. Here "attacked" and "protected" are taken after the move, by the
//! moved piece alone; a promoting pawn attacks as the new piece and costs a pawn; and castling is the
//! king's move to its landing square.

use super::{Mark, MarksParams, Me, Objective, Sink, Term, View};
use crate::chess::{Bitboard, ByRole, Move, Role, attacks_of};
use crate::cpu::dispatch;

pub(super) const TERMS: [Term; 6] = [
    Term {
        name: "target",
        objective: Objective::Control,
        doc: "The balance of strength on the square that it goes to.",
    },
    Term { name: "capture", objective: Objective::Capture, doc: "What it captures." },
    Term { name: "attack", objective: Objective::Attack, doc: "The enemies that it would attack." },
    Term { name: "protect", objective: Objective::Protect, doc: "The friends that it would protect." },
    Term { name: "self", objective: Objective::Survive, doc: "Its own value, which it puts at risk." },
    Term {
        name: "origin",
        objective: Objective::Survive,
        doc: "The balance of strength on the square that it leaves.",
    },
];
const TARGET: usize = 0;
const CAPTURE: usize = 1;
const ATTACK: usize = 2;
const PROTECT: usize = 3;
const SELF: usize = 4;
const ORIGIN: usize = 5;

#[derive(Debug)]
pub(super) struct March {
    /// What each role is worth when it is attacked, and when it is protected.
    as_enemy: ByRole<Mark>,
    as_friend: ByRole<Mark>,
    by_role: ByRole<RoleWeights>,
}

/// One role's objective weights, multiplied in where that can be done beforehand.
#[derive(Debug)]
struct RoleWeights {
    control: Mark,
    survive: Mark,
    attack: Mark,
    protect: Mark,
    own_cost: Mark,
    capture: ByRole<Mark>,
}

impl March {
    pub(super) fn new(params: &MarksParams) -> Self {
        let values = |factor: f64, king: f64| {
            ByRole::new_with(|role| {
                Mark::from_natural(if role == Role::King { king } else { factor * params.values.of(role) })
            })
        };
        let by_role = ByRole::new_with(|role| {
            let weight = |term: usize| params.of_role(role).weight(TERMS[term].objective);
            let [control, survive, attack, protect] =
                [TARGET, ORIGIN, ATTACK, PROTECT].map(weight).map(Mark::from_natural);
            let own_cost = Mark::from_natural(-weight(SELF) * params.values.of(role));
            RoleWeights {
                control,
                survive,
                attack,
                protect,
                own_cost,
                capture: values(weight(CAPTURE) * params.capture_factor, 0.0),
            }
        });
        Self { as_enemy: values(1.0, params.check), as_friend: values(1.0, 0.0), by_role }
    }
}

/// The value of the piece on each square: an enemy's in the high half, and a friend's in the low half.
/// The last entry is zero, and is where an empty set points.
struct Worths([u64; 65]);

impl Worths {
    /// The total value of the enemies and of the friends on `squares`.
    #[inline(always)]
    fn on(&self, mut squares: Bitboard) -> (Mark, Mark) {
        let mut total = 0;
        // A piece seldom reaches more than four others, and a fixed count spares the CPU a branch that it cannot predict.
        loop {
            for _ in 0..4 {
                total += self.0[squares.0.trailing_zeros() as usize];
                squares.discard_first();
            }
            if squares.is_empty() {
                return (Mark((total >> 32) as i32), Mark(total as i32));
            }
        }
    }
}

impl March {
    pub(super) fn mark<S: Sink>(&self, view: &View<'_>, moves: &[Move], sink: &mut S) {
        dispatch!(|| {
            let worths = self.worths(view);
            for (me, own) in view.by_piece(moves) {
                self.judge(view, &worths, &me, own, sink);
            }
        });
    }

    #[inline(always)]
    fn worths(&self, view: &View<'_>) -> Worths {
        let mut worths = [0; 65];
        for (color, values, shift) in [(view.us(), &self.as_friend, 0), (!view.us(), &self.as_enemy, 32)] {
            for square in view.side(color) {
                worths[square.to_usize()] = (values.get(view.role_at(square)).0 as u64) << shift;
            }
        }
        Worths(worths)
    }

    #[inline(always)]
    fn judge(&self, view: &View<'_>, worths: &Worths, me: &Me, moves: &[Move], sink: &mut impl Sink) {
        let weights = self.by_role.get(me.role);
        let is_neutral = [weights.control, weights.attack, weights.protect] == [Mark(Mark::UNIT); 3];
        let weighed = |term: Mark, weight: Mark| if is_neutral { term } else { term.times(weight) };
        let origin = Mark(0) - view.diff(me.square).times(weights.survive);
        let others = view.occupied().without(me.square);
        for &mv in moves {
            let to = me.landing(mv);
            let reached = attacks_of(me.becomes(mv).of(view.us()), to, others) & others;
            let (enemies, mut friends) = worths.on(reached);
            if me.castles(mv) && !reached.contains(mv.to()) {
                // The rook lands beside the king, wherever it stood.
                friends = friends + self.as_friend.rook;
            }
            sink.add(TARGET, weighed(view.diff(to), weights.control));
            sink.add(CAPTURE, view.victim(me, mv).map_or(Mark(0), |victim| *weights.capture.get(victim)));
            sink.add(ATTACK, weighed(enemies, weights.attack));
            sink.add(PROTECT, weighed(friends, weights.protect));
            sink.add(SELF, weights.own_cost);
            sink.add(ORIGIN, origin);
            sink.close();
        }
    }
}
