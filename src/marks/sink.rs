//! Where a rule puts its terms. A term is written once, and the sink decides whether it is summed or kept.

use super::{Mark, MarkList, Objective};

/// One named part of a mark.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Term {
    pub(crate) name: &'static str,
    pub(crate) objective: Objective,
}

pub(crate) trait Sink {
    /// Adds to the current move. `term` is an index into the rule's terms.
    fn add(&mut self, term: usize, value: Mark);

    /// Ends the current move.
    fn close(&mut self);
}

/// Sums each move's terms into its mark.
pub(crate) struct Sum<'a> {
    total: Mark,
    marks: &'a mut MarkList,
}

impl<'a> Sum<'a> {
    #[inline(always)]
    pub(crate) fn into(marks: &'a mut MarkList) -> Self {
        Self { total: Mark(0), marks }
    }
}

impl Sink for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, _: usize, value: Mark) {
        self.total = self.total + value;
    }

    #[inline(always)]
    fn close(&mut self) {
        self.marks.push(std::mem::take(&mut self.total));
    }
}

/// Keeps each move's terms apart, for people to read.
pub(crate) struct Breakdown {
    current: Vec<Mark>,
    pub(crate) moves: Vec<Vec<Mark>>,
}

impl Breakdown {
    pub(crate) fn new(terms: usize) -> Self {
        Self { current: vec![Mark(0); terms], moves: Vec::new() }
    }
}

impl Sink for Breakdown {
    fn add(&mut self, term: usize, value: Mark) {
        self.current[term] = self.current[term] + value;
    }

    fn close(&mut self) {
        self.moves.push(self.current.clone());
        self.current.fill(Mark(0));
    }
}
