//! The small tables that go beside the network. They have names, and give each objective something to act on.

use super::tactics::Facts;
use crate::board::TABLE_WEIGHTS;
use crate::chess::{Role, role_index};
use crate::marks::Objective::{Attack, Capture, Protect, Survive};
use crate::marks::{Mark, MarksParams, Sink, Term};

pub(super) const TERMS: [Term; 7] = [
    Term { name: "escape", objective: Survive, doc: "The danger on the square that it leaves." },
    Term { name: "contest", objective: Survive, doc: "Who attacks and covers the square that it goes to." },
    Term { name: "capture", objective: Capture, doc: "What it captures." },
    Term { name: "promotion", objective: Capture, doc: "What it becomes." },
    Term { name: "check", objective: Attack, doc: "The check that it gives." },
    Term { name: "attack", objective: Attack, doc: "The greater or undefended piece that it would attack." },
    Term { name: "protect", objective: Protect, doc: "The threatened friend that it would cover." },
];
/// Where each term's weights begin among a role's, and last, how many those are.
const OFFSETS: [usize; TERMS.len() + 1] = [0, 8, 72, 112, 128, 192, 240, TABLE_WEIGHTS / 6];

/// The place of each term's weight, if the term applies.
pub(super) fn slots(role: Role, facts: Facts) -> [Option<usize>; TERMS.len()] {
    let (target, prize, wins) = (facts.target(), facts.prize(), usize::from(facts.wins_material()));
    let mut cases = [
        Some(facts.origin()),
        Some(8 * facts.origin() + target),
        (1..=5).contains(&prize).then(|| 8 * (prize - 1) + target),
        (prize > 5).then(|| 8 * (prize - 6) + target),
        facts.checks().then(|| 16 * facts.attacks() + 8 * wins + target),
        (facts.attacks() > 0).then(|| 16 * (facts.attacks() - 1) + 8 * wins + target),
        facts.protects().then(|| 8 * wins + target),
    ];
    for (case, offset) in cases.iter_mut().zip(OFFSETS) {
        *case = case.map(|case| role_index(role) * TABLE_WEIGHTS / 6 + offset + case);
    }
    cases
}

/// In thousandths, with each role's objective weights multiplied in.
#[derive(Debug)]
pub(super) struct Tables {
    weights: Vec<Mark>,
    /// The sum of the terms, for each role and all facts.
    sums: Vec<Mark>,
}

impl Tables {
    pub(super) fn new(stored: &[i16], params: &MarksParams) -> Self {
        let (mut weights, mut sums) = (Vec::new(), Vec::new());
        for (role, stored) in Role::ALL.into_iter().zip(stored.chunks(TABLE_WEIGHTS / 6)) {
            for (term, slots) in TERMS.iter().zip(OFFSETS.windows(2)) {
                let factor = Mark::from_natural(params.of_role(role).weight(term.objective));
                weights.extend(stored[slots[0]..slots[1]].iter().map(|&weight| Mark(weight.into()).times(factor)));
            }
            let sum =
                |facts: Facts| slots(role, facts).into_iter().flatten().fold(Mark(0), |sum, slot| sum + weights[slot]);
            sums.extend((0..Facts::COUNT as u16).map(Facts).map(sum));
        }
        Self { weights, sums }
    }

    #[inline(always)]
    pub(super) fn weigh<S: Sink>(&self, role: Role, facts: Facts, sink: &mut S) {
        if S::ONLY_SUMS {
            return sink.add(0, self.sums[role_index(role) * Facts::COUNT + usize::from(facts.0)]);
        }
        for (term, slot) in slots(role, facts).into_iter().enumerate() {
            slot.into_iter().for_each(|slot| sink.add(term, self.weights[slot]));
        }
    }
}
