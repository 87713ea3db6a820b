//! Step 3 by Drogoul's MARCH rule:
//!
//! `diff(to) + 2·value(captured) + value(attacked) + value(protected) − value(self) − diff(from)`
//!
//! The paper is silent on some points. Here "attacked" and "protected" are taken after the move, by the
//! moved piece alone; a promoting pawn attacks as the new piece and costs a pawn; and castling is the
//! king's move to its landing square.

use super::{Mark, MarksParams, Me, Objective, Rule, Sink, Term, View};
use crate::chess::{Bitboard, ByRole, Move, Role, attacks_of};

pub(super) const TERMS: [Term; 6] = [
    Term { name: "target", objective: Objective::Control, doc: "Our strength on the target square, less theirs." },
    Term {
        name: "capture",
        objective: Objective::Capture,
        doc: "The captured piece's value, times `marks.capture_factor`.",
    },
    Term {
        name: "attack",
        objective: Objective::Attack,
        doc: "The values of the enemies that the piece would attack.",
    },
    Term {
        name: "protect",
        objective: Objective::Protect,
        doc: "The values of the friends that the piece would protect.",
    },
    Term { name: "self", objective: Objective::Survive, doc: "Less the piece's own value." },
    Term {
        name: "origin",
        objective: Objective::Survive,
        doc: "Their strength on the square that it leaves, less ours.",
    },
];
const TARGET: usize = 0;
const CAPTURE: usize = 1;
const ATTACK: usize = 2;
const PROTECT: usize = 3;
const SELF: usize = 4;
const ORIGIN: usize = 5;

#[derive(Debug)]
pub(super) struct March(ByRole<Temperament>);

/// One role's values with its objective weights multiplied in.
#[derive(Debug)]
struct Temperament {
    control: Mark,
    survive: Mark,
    own_cost: Mark,
    capture: ByRole<Mark>,
    attack: ByRole<Mark>,
    protect: ByRole<Mark>,
}

impl March {
    pub(super) fn new(params: &MarksParams) -> Self {
        Self(ByRole::new_with(|role| {
            let weight = |term: usize| params.of_role(role).weight(TERMS[term].objective);
            let values = |factor: f64, king: f64| {
                ByRole::new_with(|other| {
                    Mark::from_natural(factor * if other == Role::King { king } else { params.values.of(other) })
                })
            };
            Temperament {
                control: Mark::from_natural(weight(TARGET)),
                survive: Mark::from_natural(weight(ORIGIN)),
                own_cost: Mark::from_natural(-weight(SELF) * params.values.of(role)),
                capture: values(weight(CAPTURE) * params.capture_factor, 0.0),
                attack: values(weight(ATTACK), params.check),
                protect: values(weight(PROTECT), 0.0),
            }
        }))
    }
}

pub(super) struct Armies {
    friends: ByRole<Bitboard>,
    enemies: ByRole<Bitboard>,
}

impl Rule for March {
    type Scene = Armies;

    #[inline(always)]
    fn scene(&self, view: &View<'_>) -> Armies {
        Armies {
            friends: ByRole::new_with(|role| view.pieces(view.us(), role)),
            enemies: ByRole::new_with(|role| view.pieces(!view.us(), role)),
        }
    }

    #[inline(always)]
    fn judge(&self, view: &View<'_>, armies: &Armies, me: &Me, moves: &[Move], sink: &mut impl Sink) {
        let temperament = self.0.get(me.role);
        let origin = Mark(0) - view.diff(me.square).times(temperament.survive);
        let others = view.occupied().without(me.square);
        for &mv in moves {
            let to = mv.landing();
            let mut reached = attacks_of(mv.promotion().unwrap_or(me.role).of(view.us()), to, others) & others;
            if mv.is_castle() {
                // The rook lands beside the king, wherever it stood.
                reached.discard(mv.to());
                sink.add(PROTECT, temperament.protect.rook);
            }
            sink.add(TARGET, view.diff(to).times(temperament.control));
            sink.add(CAPTURE, view.victim(mv).map_or(Mark(0), |victim| *temperament.capture.get(victim)));
            sink.add(ATTACK, worth(reached, &armies.enemies, &temperament.attack));
            sink.add(PROTECT, worth(reached, &armies.friends, &temperament.protect));
            sink.add(SELF, temperament.own_cost);
            sink.add(ORIGIN, origin);
            sink.close();
        }
    }
}

/// The total value of an army's pieces on `squares`. Six counts beat a loop over the pieces, whose length no CPU can predict.
#[inline(always)]
fn worth(squares: Bitboard, army: &ByRole<Bitboard>, values: &ByRole<Mark>) -> Mark {
    let mut total = 0;
    for role in Role::ALL {
        total += (squares & *army.get(role)).count() as i32 * values.get(role).0;
    }
    Mark(total)
}
