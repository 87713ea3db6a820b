//! The learned weights: a page of them for each stage of the game and each role.

use std::sync::OnceLock;

use super::scene::STAGES;
use super::table::Page;
use super::terms::{CASES, OFFSETS, PAGE, TERMS};
use crate::chess::{Role, role_index};
use crate::formats::weights::{Fitted, Layout, WeightsFile};
use crate::marks::MarksParams;

const PAGES: usize = STAGES * 6;
const WEIGHT_COUNT: usize = PAGES * PAGE;

/// As they were fitted, page after page, in thousandths.
#[derive(Debug)]
pub(crate) struct LearnedWeights {
    pub(crate) fitted: Vec<i32>,
    written: OnceLock<WeightsFile>,
}

#[derive(Debug)]
pub(crate) struct Learned {
    /// The weights, with the objective weights and the term factors multiplied in.
    pages: Box<[[i16; PAGE]; PAGES]>,
}

/// Each weight's index in memory and its term, in the order of a file, where each term's array runs by stage, role and case.
fn file_order() -> impl Iterator<Item = (usize, usize)> {
    (0..TERMS.len()).flat_map(|term| {
        (0..PAGES).flat_map(move |page| (0..CASES[term]).map(move |case| (page * PAGE + OFFSETS[term] + case, term)))
    })
}

impl Fitted for LearnedWeights {
    const BUILT_IN: &'static str = include_str!("../../../config/weights/marks.json");

    fn layout() -> Layout {
        Layout {
            kind: "marks",
            arrays: TERMS.iter().zip(CASES).map(|(term, cases)| (term.name, PAGES * cases)).collect(),
        }
    }

    fn from_numbers(numbers: &[i32]) -> Self {
        let mut fitted = vec![0; WEIGHT_COUNT];
        file_order().zip(numbers).for_each(|((index, _), &weight)| fitted[index] = weight);
        Self { fitted, written: OnceLock::new() }
    }

    fn written(&self) -> &OnceLock<WeightsFile> {
        &self.written
    }

    fn to_numbers(&self) -> Vec<i32> {
        file_order().map(|(index, _)| self.fitted[index]).collect()
    }
}

impl LearnedWeights {
    /// A file of weights that are in the order of [`LearnedWeights::fitted`].
    pub(crate) fn to_file(fitted: Vec<i32>, note: &str) -> String {
        Self::layout().write(&Self { fitted, written: OnceLock::new() }.to_numbers(), note)
    }
}

impl Learned {
    pub(crate) fn new(params: &MarksParams, weights: &LearnedWeights) -> Self {
        let mut pages = Box::new([[0; PAGE]; PAGES]);
        for ((scaled, &weight), factor) in
            pages.as_flattened_mut().iter_mut().zip(&weights.fitted).zip(Self::factors(params))
        {
            *scaled = libm::round(f64::from(weight) * factor) as i16;
        }
        Self { pages }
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

    #[inline(always)]
    pub(super) fn page(&self, stage: usize, role: Role) -> Page<'_, PAGE> {
        let page = stage.min(STAGES - 1) * 6 + role_index(role);
        Page { weights: &self.pages[page], first: page * PAGE }
    }
}
