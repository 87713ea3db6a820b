//! The learned weights: a page of them for each stage of the game and each role.

use std::sync::LazyLock;

use super::scene::STAGES;
use super::terms::{CASES, OFFSETS, TERMS};
use crate::chess::{Role, role_index};
use crate::error::{Error, Result};
use crate::formats::weights::Layout;
use crate::marks::{Mark, MarksParams, Sink};

const BUILT_IN: &str = include_str!("../../../config/weights/marks.json");

const PAGES: usize = STAGES * 6;
const PAGE: usize = OFFSETS[TERMS.len()];
const WEIGHT_COUNT: usize = PAGES * PAGE;

#[derive(Debug)]
pub(crate) struct Learned {
    /// As they were loaded, page after page, in thousandths.
    fitted: Vec<i32>,
    /// The same, with the objective weights and the term factors multiplied in.
    pages: Box<[[i16; PAGE]; PAGES]>,
}

#[derive(Clone, Copy)]
pub(super) struct Page<'a> {
    weights: &'a [i16; PAGE],
    /// The index of its first weight among all of them.
    first: usize,
}

impl Page<'_> {
    #[inline(always)]
    pub(super) fn weigh(self, term: usize, case: usize, sink: &mut impl Sink) {
        debug_assert!(case < CASES[term], "the term `{}` has no case {case}", TERMS[term].name);
        let slot = OFFSETS[term] + case;
        sink.weigh(term, self.first + slot, Mark(i32::from(self.weights[slot])));
    }
}

/// Each weight's index in memory and its term, in the order of a file, where each term's array runs by stage, role and case.
fn file_order() -> impl Iterator<Item = (usize, usize)> {
    (0..TERMS.len()).flat_map(|term| {
        (0..PAGES).flat_map(move |page| (0..CASES[term]).map(move |case| (page * PAGE + OFFSETS[term] + case, term)))
    })
}

impl Learned {
    fn layout() -> Layout {
        Layout {
            kind: "marks",
            arrays: TERMS.iter().zip(CASES).map(|(term, cases)| (term.name, PAGES * cases)).collect(),
        }
    }

    pub(crate) fn new(params: &MarksParams) -> Result<Self> {
        static PARSED: LazyLock<Result<Vec<i32>, String>> =
            LazyLock::new(|| Learned::layout().parse(BUILT_IN).map_err(|error| error.to_string()));
        let numbers = match &params.weights {
            Some(path) => Self::layout().load(path)?,
            None => PARSED.clone().map_err(Error::Failed)?,
        };
        let mut fitted = vec![0; WEIGHT_COUNT];
        file_order().zip(numbers).for_each(|((index, _), weight)| fitted[index] = weight);
        let mut pages = Box::new([[0; PAGE]; PAGES]);
        for ((scaled, &weight), factor) in pages.as_flattened_mut().iter_mut().zip(&fitted).zip(Self::factors(params)) {
            *scaled = libm::round(f64::from(weight) * factor) as i16;
        }
        Ok(Self { fitted, pages })
    }

    /// What each weight is multiplied by. It is zero for a case 0, which no fit may move.
    pub(crate) fn factors(params: &MarksParams) -> Vec<f64> {
        let mut factors = vec![0.0; WEIGHT_COUNT];
        for (index, term) in file_order().filter(|&(index, term)| index % PAGE != OFFSETS[term]) {
            factors[index] =
                params.terms.0[term] * params.of_role(Role::ALL[index / PAGE % 6]).weight(TERMS[term].objective);
        }
        factors
    }

    /// The term that each weight belongs to.
    pub(crate) fn owners() -> Vec<usize> {
        let mut owners = vec![0; WEIGHT_COUNT];
        file_order().for_each(|(index, term)| owners[index] = term);
        owners
    }

    /// The weights of the same case and role in each stage.
    pub(crate) fn across_stages() -> impl Iterator<Item = [usize; STAGES]> {
        (0..6 * PAGE).map(|index| std::array::from_fn(|stage| stage * 6 * PAGE + index))
    }

    pub(crate) fn fitted(&self) -> &[i32] {
        &self.fitted
    }

    /// A file of weights that are in the order of [`Learned::fitted`].
    pub(crate) fn to_file(weights: &[i32], note: &str) -> String {
        Self::layout().write(&file_order().map(|(index, _)| weights[index]).collect::<Vec<_>>(), note)
    }

    #[inline(always)]
    pub(super) fn page(&self, stage: usize, role: Role) -> Page<'_> {
        let page = stage.min(STAGES - 1) * 6 + role_index(role);
        Page { weights: &self.pages[page], first: page * PAGE }
    }
}
