//! Selection: given marks, depth and time, whether to search, reduce or prune each move, and why.
//!
//! Every variant in the papers is a setting of this one seam.

pub(super) mod marker;
mod softmax;
pub(super) mod threats;
pub(crate) mod verdict;

use std::time::Duration;

use softmax::{Softmax, best_of};
use threats::ThreatParams;
use verdict::{Action, Reason, Verdict};

use super::{Algorithm, Depth, Reduction, orderable, pvs};
use crate::marks::{Mark, MarkList};
use crate::params::{Condition, choice, is, is_any, is_not, is_on, params};

choice! {
    pub(crate) enum Scope {
        None = "none",
        Root = "root",
        EveryPly = "every-ply",
    }
}

choice! {
    pub(crate) enum Method {
        Top = "top",
        Margin = "margin",
        Adaptive = "adaptive",
        Probability = "probability",
    }
}

fn in_scope() -> Condition {
    is_not("select.scope", Scope::None)
}

pub(crate) fn at_every_ply() -> Condition {
    is("select.scope", Scope::EveryPly)
}

/// The fast search does something with the marks.
fn selects() -> Condition {
    pvs().and(in_scope()).and(is_on("select.reduce").or(is_on("select.prune")).or(is_on("select.order")))
}

fn selects_by<const N: usize>(methods: [Method; N]) -> Condition {
    selects().and(is_any("select.method", methods))
}

/// Something reads the marks. MARCH's own last step, and risk-taking, do so whatever the selection.
pub(crate) fn reads_marks() -> Condition {
    let regardless = is("search.algorithm", Algorithm::TopMark).or(pvs().and(is_not("search.risk", 0)));
    regardless.or(selects()).or(orderable().and(in_scope()).and(is_on("select.order")))
}

params! {
    pub(crate) struct SelectParams {
        /// Where the marks are read. `none` switches them off.
        scope: Scope = Scope::EveryPly, when orderable();
        /// Which moves are favoured: the `top` few, all within a `margin` of the best, an `adaptive` number, or each by its `probability`.
        method: Method = Method::Probability, when selects();
        /// Let the marks order the moves.
        order: bool = true, when orderable().and(in_scope());
        /// Let the marks search poor moves less deeply.
        reduce: bool = true, when pvs().and(in_scope());
        /// Let the marks drop poor moves.
        prune: bool = true, when pvs().and(in_scope());
        /// `top`: how many moves are kept, with any that tie with the last. `adaptive`: how many at 100 ms a move.
        keep: i32 = 5, 1..=256, step 1, when selects_by([Method::Top, Method::Adaptive]);
        /// `margin`: how far below the best mark a move is still kept. `adaptive`: marks this close to the best are kept whatever the width.
        margin: f64 = 3.0, 0.0..=2000.0, step 0.5, when selects_by([Method::Margin, Method::Adaptive]);
        /// `adaptive`: moves added to the width for each doubling of the time.
        growth: f64 = 1.0, 0.0..=10.0, step 0.25, when selects_by([Method::Adaptive]);
        /// `adaptive`: a mark this far below the best is dropped whatever the width.
        decisive: f64 = 20.0, 0.0..=2000.0, step 2.0, when selects_by([Method::Adaptive]);
        /// Plies taken from a move outside the cut, when it is reduced and not pruned.
        reduction: i32 = 1, 1..=8, step 1, when
            selects_by([Method::Top, Method::Margin, Method::Adaptive]).and(is_on("select.reduce")).and(is("select.prune", false));
        /// With less than this many milliseconds for the move, play the top mark with no search.
        hurry_ms: i32 = 0, 0..=10000, when pvs().and(in_scope());
        /// How much history counts as much as one unit of a move's log-probability.
        history_scale: i32 = 9552, 500..=50000, step 700, when
            selects().and(is("select.method", Method::Probability).or(is_on("select.order")));
        probability: ProbabilityParams, when selects_by([Method::Probability]);
        threats: ThreatParams, when pvs();
    }
}

params! {
    pub(crate) struct ProbabilityParams {
        /// The surprise at which reductions begin. A move's surprise is -ln p, less its history.
        reduce_from: f64 = 2.075, -4.0..=8.0, step 0.2, when is_on("select.reduce");
        /// The surprise at which they stop growing, so that a sacrifice is not overlooked for ever.
        reduce_to: f64 = 4.0, 0.0..=20.0, step 0.4, when is_on("select.reduce");
        /// Plies of reduction for each unit of surprise between those two, times ln depth.
        reduce_rate: f64 = 0.373, 0.0..=2.0, step 0.04, when is_on("select.reduce");
        /// Plies given back on the principal variation.
        pv_relief: f64 = 0.2, 0.0..=4.0, step 0.2, when is_on("select.reduce");
        /// Moves are pruned only with this much depth left or less, and never on the principal variation.
        prune_depth: i32 = 8, 0..=16, step 1, when at_every_ply().and(is_on("select.prune"));
        /// A move is pruned if its surprise is over this, plus `prune_slope` for each ply left.
        prune_base: f64 = 2.471, -2.0..=12.0, step 0.2, when at_every_ply().and(is_on("select.prune"));
        /// See `prune_base`.
        prune_slope: f64 = 0.441, 0.0..=4.0, step 0.08, when at_every_ply().and(is_on("select.prune"));
    }
}

impl SelectParams {
    /// Marks that may do nothing are not read.
    pub(crate) fn effective_scope(&self) -> Scope {
        if self.order || self.reduce || self.prune { self.scope } else { Scope::None }
    }

    pub(crate) fn reads_marks(&self) -> bool {
        self.effective_scope() != Scope::None
    }
}

/// What one node's marks say as a whole.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Threshold {
    best: Mark,
    by: ThresholdBy,
}

#[derive(Debug, Clone, Copy)]
enum ThresholdBy {
    /// Moves marked below `bar` are outside.
    Bar { bar: Mark, inside: Reason, outside: Reason },
    /// The softmax: the logarithm of the sum of every move's odds against the best.
    Odds { spread: Mark },
}

/// A move that awaits its verdict.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) mark: Mark,
    pub(crate) history: i32,
    pub(crate) depth: Depth,
    pub(crate) on_pv: bool,
    /// It is a check that only a cut by rank may drop, and no mark may reduce.
    pub(crate) is_spared: bool,
}

/// [`SelectParams`] in fixed point, with the width settled for one search.
#[derive(Debug, Clone)]
pub(crate) struct Selector {
    scope: Scope,
    method: Method,
    pub(in crate::search) orders: bool,
    reduces: bool,
    prunes: bool,
    in_a_hurry: bool,
    width: usize,
    margin: Mark,
    decisive: Mark,
    flat_reduction: Reduction,
    softmax: Softmax,
    history_scale: Mark,
    /// The surprise that 65,536 of history takes away.
    history_worth: i64,
    reduce_from: Mark,
    reduce_to: Mark,
    reduce_rate: Mark,
    pv_relief: Reduction,
    prune_depth: Depth,
    prune_base: Mark,
    prune_slope: Mark,
}

impl Selector {
    /// `time` is how long the search can expect to run, and `sharpness` turns marks into log-probabilities.
    pub(crate) fn new(params: &SelectParams, sharpness: Mark, time: Option<Duration>, nodes: Option<u64>) -> Self {
        // A node limit counts as a million nodes a second, so that the width is the same on every machine.
        let effort = time.into_iter().chain(nodes.map(Duration::from_micros)).min();
        let doublings = effort
            .filter(|_| params.method == Method::Adaptive)
            .map_or(0.0, |time| libm::log2(time.as_secs_f64().max(1e-4) / 0.1));
        let odds = &params.probability;
        Self {
            scope: params.effective_scope(),
            method: params.method,
            orders: params.order,
            reduces: params.reduce,
            prunes: params.prune,
            in_a_hurry: params.scope != Scope::None
                && time.is_some_and(|time| time < Duration::from_millis(params.hurry_ms as u64)),
            width: libm::round(f64::from(params.keep) + params.growth * doublings).max(1.0) as usize,
            margin: Mark::from_natural(params.margin),
            decisive: Mark::from_natural(params.decisive.max(params.margin)),
            flat_reduction: Reduction(params.reduction * Reduction::PLY),
            softmax: Softmax::new(sharpness),
            history_scale: Mark(params.history_scale),
            history_worth: (i64::from(Mark::UNIT) << 16) / i64::from(params.history_scale),
            reduce_to: Mark::from_natural(odds.reduce_to),
            reduce_from: Mark::from_natural(odds.reduce_from),
            reduce_rate: Mark::from_natural(odds.reduce_rate),
            pv_relief: Reduction::from_plies(odds.pv_relief),
            prune_depth: Depth(odds.prune_depth),
            prune_base: Mark::from_natural(odds.prune_base),
            prune_slope: Mark::from_natural(odds.prune_slope),
        }
    }

    /// Whether a node's threats change a move's reduction. Where the marks select, they adjust only what the marks reduce.
    pub(in crate::search) fn heeds_threats(&self, is_marked: bool, is_noisy: bool) -> bool {
        if is_marked { self.reduces } else { self.scope != Scope::EveryPly && !is_noisy }
    }

    pub(crate) fn reads_marks_at(&self, ply: usize) -> bool {
        self.scope == Scope::EveryPly || (self.scope == Scope::Root && ply == 0)
    }

    /// A cut by rank is among all the legal moves. Probabilities can wait until the obvious moves have failed.
    pub(in crate::search) fn needs_every_mark(&self) -> bool {
        self.method != Method::Probability
    }

    /// There is no time to search, so the top mark moves.
    pub(crate) fn is_in_a_hurry(&self) -> bool {
        self.in_a_hurry
    }

    /// Ties with the last move kept are kept too: the marks do not tell them apart.
    pub(crate) fn cut(&self, marks: &[Mark]) -> Threshold {
        let best = best_of(marks).unwrap_or_default();
        let last_kept = || {
            let mut sorted: MarkList = marks.iter().copied().collect();
            let index = sorted.len().saturating_sub(self.width);
            if sorted.is_empty() { best } else { *sorted.select_nth_unstable(index).1 }
        };
        let by_width = |bar: Mark| ThresholdBy::Bar { bar, inside: Reason::WithinWidth, outside: Reason::OutsideWidth };
        let by = match self.method {
            Method::Top => by_width(last_kept()),
            Method::Adaptive => by_width(last_kept().clamp(best - self.decisive, best - self.margin)),
            Method::Margin => ThresholdBy::Bar {
                bar: best - self.margin,
                inside: Reason::WithinMargin,
                outside: Reason::OutsideMargin,
            },
            Method::Probability => ThresholdBy::Odds { spread: self.softmax.spread(best, marks) },
        };
        Threshold { best, by }
    }

    /// What the marks add to a move's history when the moves are put in order.
    pub(in crate::search) fn priority(&self, cut: Threshold, mark: Mark) -> i32 {
        -self.softmax.shortfall(cut.best, mark).times(self.history_scale).0
    }

    #[inline(always)]
    pub(crate) fn verdict(&self, cut: Threshold, candidate: Candidate) -> Verdict {
        match cut.by {
            ThresholdBy::Bar { bar, inside, .. } if candidate.mark >= bar => Verdict::search(inside),
            ThresholdBy::Bar { outside, .. } if self.prunes => Verdict::prune(outside),
            _ if candidate.is_spared => Verdict::search(Reason::Check),
            ThresholdBy::Bar { outside, .. } if self.reduces => {
                Verdict { action: Action::Reduce(self.flat_reduction), reason: outside }
            }
            ThresholdBy::Bar { outside, .. } => Verdict::search(outside),
            ThresholdBy::Odds { spread } => {
                let by_history = Mark(((i64::from(candidate.history) * self.history_worth) >> 16) as i32);
                let surprise = self.softmax.shortfall(cut.best, candidate.mark) + spread - by_history;
                self.verdict_by_surprise(surprise, candidate)
            }
        }
    }

    /// Near the leaves a mistake is cheap and an unlikely move is dropped. Higher up it only loses depth,
    /// and gets it back if it turns out well.
    #[inline(always)]
    fn verdict_by_surprise(&self, surprise: Mark, Candidate { depth, on_pv, .. }: Candidate) -> Verdict {
        if self.prunes
            && !on_pv
            && depth <= self.prune_depth
            && surprise.0 > self.prune_base.0 + self.prune_slope.0 * depth.0
        {
            return Verdict::prune(Reason::Unlikely);
        }
        if !self.reduces {
            return Verdict::search(Reason::Likely);
        }
        let reduction = (surprise.min(self.reduce_to) - self.reduce_from).times(self.reduce_rate).0 * depth.log()
            / Mark::UNIT
            - i32::from(on_pv) * self.pv_relief.0;
        let reason = if reduction >= Reduction::PLY { Reason::Unlikely } else { Reason::Likely };
        Verdict { action: Action::Reduce(Reduction(reduction)), reason }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(params: SelectParams, millis: u64, marks: &[i32]) -> usize {
        let marks: Vec<_> = marks.iter().map(|mark| Mark(mark * Mark::UNIT)).collect();
        let selector = Selector::new(
            &SelectParams { prune: true, ..params },
            Mark(1000),
            Some(Duration::from_millis(millis)),
            None,
        );
        let cut = selector.cut(&marks);
        let verdict = |mark| {
            selector.verdict(cut, Candidate { mark, history: 0, depth: Depth(4), on_pv: false, is_spared: false })
        };
        marks.iter().filter(|&&mark| verdict(mark).action != Action::Prune).count()
    }

    fn by(method: Method) -> SelectParams {
        SelectParams { method, keep: 3, margin: 2.0, growth: 1.0, decisive: 20.0, ..SelectParams::default() }
    }

    #[test]
    fn the_top_few_are_kept_with_their_ties() {
        assert_eq!(kept(by(Method::Top), 100, &[1, 9, 5, 7, 0]), 3);
        assert_eq!(kept(by(Method::Top), 100, &[5, 9, 5, 7, 0]), 4);
        assert_eq!(kept(by(Method::Top), 100, &[5, 9]), 2);
    }

    #[test]
    fn a_margin_keeps_whatever_is_near_the_best() {
        assert_eq!(kept(by(Method::Margin), 100, &[6, 9, 7, 8, 8, 0]), 4);
    }

    #[test]
    fn an_adaptive_width_follows_the_time_and_the_separation() {
        let spread = [18, 15, 12, 9, 6, 3, 0];
        assert_eq!([25, 100, 400].map(|millis| kept(by(Method::Adaptive), millis, &spread)), [1, 3, 5]);
        assert_eq!(kept(by(Method::Adaptive), 25, &[9, 9, 8, 8, 7, 0]), 5);
        assert_eq!(kept(by(Method::Adaptive), 400, &[40, 9, 8, 7, 6]), 1);
    }
}
