//! Where a rule puts its terms. A term is written once, and the sink sums it, explains it or records it for the tuner.

use super::{Mark, MarkList};
use crate::params::choice;

choice! {
    /// What a piece is trying to do. Every term of a mark serves one objective.
    pub(crate) enum Objective {
        Survive = "survive",
        Capture = "capture",
        Attack = "attack",
        Protect = "protect",
        Control = "control",
    }
}

impl Objective {
    pub(crate) const ALL: [Self; 5] = [Self::Survive, Self::Capture, Self::Attack, Self::Protect, Self::Control];
}

/// One named part of a mark.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Term {
    pub(crate) name: &'static str,
    pub(crate) objective: Objective,
    /// What it weighs, as a phrase about the piece that moves.
    pub(crate) doc: &'static str,
}

impl Term {
    /// The two that a network reads from the Board.
    pub(super) const ORIGIN: Self = Self {
        name: "origin",
        objective: Objective::Control,
        doc: "What the messages say of the square that it leaves.",
    };
    pub(super) const TARGET: Self = Self {
        name: "target",
        objective: Objective::Control,
        doc: "What the messages say of the square that it goes to.",
    };
}

pub(crate) trait Sink {
    /// It does not tell terms apart, so a rule may hand it several at once. The search's sink is such a one.
    const ONLY_SUMS: bool = false;

    /// Adds to the current move. `term` is an index into the rule's terms.
    fn add(&mut self, term: usize, value: Mark);

    /// Adds a fitted weight, which is number `slot` among all of the rule's, if it is one that may be moved.
    #[inline(always)]
    fn weigh(&mut self, term: usize, _slot: Option<usize>, weight: Mark) {
        self.add(term, weight);
    }

    /// Forgets what the last piece's moves shared.
    fn open_piece(&mut self);

    /// What has been added since the piece was opened belongs to each of its moves.
    fn share(&mut self);

    /// Ends the current move.
    fn close(&mut self);

    /// Adds to a move that has been ended. The first that the sink was given has the `index` 0.
    fn amend(&mut self, index: usize, term: usize, value: Mark);
}

/// Sums each move's terms into its mark.
pub(crate) struct Sum<'a> {
    shared: Mark,
    total: Mark,
    /// How many marks the list had to begin with.
    first: usize,
    marks: &'a mut MarkList,
}

impl<'a> Sum<'a> {
    #[inline(always)]
    pub(crate) fn into(marks: &'a mut MarkList) -> Self {
        Self { shared: Mark(0), total: Mark(0), first: marks.len(), marks }
    }
}

impl Sink for Sum<'_> {
    const ONLY_SUMS: bool = true;

    #[inline(always)]
    fn add(&mut self, _: usize, value: Mark) {
        self.total = self.total + value;
    }

    #[inline(always)]
    fn open_piece(&mut self) {
        (self.shared, self.total) = (Mark(0), Mark(0));
    }

    #[inline(always)]
    fn share(&mut self) {
        self.shared = self.total;
    }

    #[inline(always)]
    fn close(&mut self) {
        self.marks.push(std::mem::replace(&mut self.total, self.shared));
    }

    #[inline(always)]
    fn amend(&mut self, index: usize, _: usize, value: Mark) {
        let mark = &mut self.marks[self.first + index];
        *mark = *mark + value;
    }
}

/// Keeps each move's terms apart, for people to read.
pub(crate) struct Breakdown {
    shared: Vec<Mark>,
    current: Vec<Mark>,
    pub(crate) moves: Vec<Vec<Mark>>,
}

impl Breakdown {
    pub(crate) fn new(terms: usize) -> Self {
        Self { shared: vec![Mark(0); terms], current: vec![Mark(0); terms], moves: Vec::new() }
    }
}

impl Sink for Breakdown {
    fn add(&mut self, term: usize, value: Mark) {
        self.current[term] = self.current[term] + value;
    }

    fn open_piece(&mut self) {
        self.current.fill(Mark(0));
        self.share();
    }

    fn share(&mut self) {
        self.shared.clone_from(&self.current);
    }

    fn close(&mut self) {
        self.moves.push(std::mem::replace(&mut self.current, self.shared.clone()));
    }

    fn amend(&mut self, index: usize, term: usize, value: Mark) {
        self.moves[index][term] = self.moves[index][term] + value;
    }
}

/// Records which weights each move's mark is the sum of, for the tuner.
#[derive(Default)]
pub(crate) struct Slots {
    slots: Vec<u32>,
    /// Where the slots of the current piece or move begin.
    start: usize,
    shared: (usize, usize),
    /// For each move: the range of its piece's slots, and of its own.
    moves: Vec<[(usize, usize); 2]>,
    /// What the behaviours add to each move. It is empty if they add nothing.
    fixed: Vec<Mark>,
}

impl Sink for Slots {
    fn add(&mut self, _: usize, _: Mark) {}

    #[inline(always)]
    fn weigh(&mut self, _: usize, slot: Option<usize>, _: Mark) {
        // With no branch, since which terms apply cannot be predicted.
        self.slots.push(slot.unwrap_or(0) as u32);
        self.slots.truncate(self.slots.len() - usize::from(slot.is_none()));
    }

    fn open_piece(&mut self) {}

    fn share(&mut self) {
        self.shared = (std::mem::replace(&mut self.start, self.slots.len()), self.slots.len());
    }

    fn close(&mut self) {
        self.moves.push([self.shared, (std::mem::replace(&mut self.start, self.slots.len()), self.slots.len())]);
    }

    fn amend(&mut self, index: usize, _: usize, value: Mark) {
        self.fixed.resize(self.moves.len(), Mark(0));
        self.fixed[index] = self.fixed[index] + value;
    }
}

impl Slots {
    pub(crate) fn clear(&mut self) {
        self.slots.clear();
        self.moves.clear();
        self.fixed.clear();
        self.start = 0;
    }

    /// The part of a move's mark that no weight decides.
    pub(crate) fn fixed(&self, index: usize) -> Mark {
        self.fixed.get(index).copied().unwrap_or_default()
    }

    /// Those of the move with this index.
    #[inline]
    pub(crate) fn of(&self, index: usize) -> impl Iterator<Item = usize> {
        let [shared, own] = self.moves[index];
        self.slots[shared.0..shared.1].iter().chain(&self.slots[own.0..own.1]).map(|&slot| slot as usize)
    }
}
