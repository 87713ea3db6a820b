//! Which parameters do nothing, given the others.

use super::{Dispatch, Params};
use crate::classic::Evaluation;
use crate::marks::RuleName;
use crate::params::{Field, Parameter, Value};
use crate::search::Algorithm;
use crate::search::select::{Method, Scope};

/// A listed key that ends in `.` or `_` stands for all that begin so.
fn is_among(key: &str, keys: &[&str]) -> bool {
    keys.iter().any(|listed| if listed.ends_with(['.', '_']) { key.starts_with(listed) } else { key == *listed })
}

const DISPATCH: [&str; 3] = ["agents.dispatch", "agents.min_depth", "agents.nodes_per_round"];
const REDUCTIONS_BY_THREAT: [&str; 2] = ["select.threats.hanging_relief", "select.threats.calm_reduction"];

impl Params {
    /// The parameters that have an effect, and differ from their declared defaults.
    pub(crate) fn departures(&self) -> Vec<Parameter> {
        let changed = self.parameters().into_iter().zip(Self::default().parameters());
        changed
            .filter(|(own, declared)| own.value != declared.value && self.why_idle(&own.declared.key).is_none())
            .map(|(own, _)| own)
            .collect()
    }

    /// Why changing `key` would not change how this player plays, if it would not.
    pub(crate) fn why_idle(&self, key: &str) -> Option<String> {
        let parameters = self.parameters();
        let value_of = |key: &str| parameters.iter().find(|other| other.declared.key == key).map(|other| &other.value);
        let mut switches = key.match_indices('.').map(|(dot, _)| format!("{}.on", &key[..dot]));
        let cause = (self.idle_by_algorithm(key).map(str::to_owned))
            .or_else(|| switches.find(|switch| switch != key && value_of(switch) == Some(&Value::Switch(false))))
            .or_else(|| self.idle_by_setting(key).map(str::to_owned))?;
        let value = value_of(&cause)?.to_string();
        Some(format!("`{cause}` is {}", if value.is_empty() { "empty" } else { &value }))
    }

    /// The key to blame, going by what each search reads at all.
    fn idle_by_algorithm(&self, key: &str) -> Option<&'static str> {
        let is = |keys: &[&str]| is_among(key, keys);
        let of_any_search = is(&["search.max_", "search.bare_king_nodes", "search.variety", "knowledge.", "time."]);
        let of_ordering = is(&["select.scope", "select.order", "marks."]) || is(&DISPATCH);
        let is_read = match self.search.algorithm {
            Algorithm::Pvs => !is(&["classic."]),
            Algorithm::TopMark => is(&["marks."]) && key != "marks.temperature",
            Algorithm::Torres | Algorithm::Random => false,
            Algorithm::Turochamp => of_any_search || is(&["classic.turochamp."]),
            Algorithm::ShannonB => of_any_search || of_ordering || is(&["classic.shannon.", "classic.shannon_b."]),
            _ if is(&["eval.", "classic.material.", "classic.shannon."]) => {
                let table = match self.classic.evaluation {
                    Evaluation::Full => "eval.",
                    Evaluation::Material => "classic.material.",
                    Evaluation::Shannon => "classic.shannon.",
                };
                return (!is(&[table])).then_some("classic.evaluation");
            }
            Algorithm::Aspiration if key == "search.aspiration" => true,
            Algorithm::Mtdf | Algorithm::Sss if key == "search.hash" => true,
            _ => of_any_search || of_ordering || key == "classic.evaluation",
        };
        (!is_read && !is(&["search.algorithm", "agents.fault_rate"])).then_some("search.algorithm")
    }

    /// The key to blame, going by the other settings.
    fn idle_by_setting(&self, key: &str) -> Option<&'static str> {
        let Self { marks, select, search, pruning, agents, .. } = self;
        let is = |keys: &[&str]| is_among(key, keys);
        let method_is = |methods: &[Method]| methods.contains(&select.method);
        let by_probability = select.method == Method::Probability;
        // MARCH's own last step, and risk-taking, read the marks whatever the selection.
        let needs_selection = is(&["marks."]) && search.algorithm != Algorithm::TopMark && search.risk == 0;
        let is_a_use = is(&["select.scope", "select.order", "select.reduce", "select.prune", "select.hurry_ms"]);
        let has_no_use = select.effective_scope() == Scope::None || (search.algorithm.is_classic() && !select.order);
        let is_a_margin = is(&["select.threats."]) && key.ends_with("_margin");
        let is_a_control = matches!(marks.rule, RuleName::CapturesFirst | RuleName::Shuffled);
        let rules = [
            (
                "select.scope",
                select.scope == Scope::None && (needs_selection || is(&["select."]) && key != "select.scope"),
            ),
            ("select.order", has_no_use && (needs_selection || is(&["select."]) && !is_a_use)),
            (
                "select.scope",
                select.scope != Scope::EveryPly
                    && (is(&DISPATCH) || is(&["select.threats.", "select.probability.prune_"])),
            ),
            ("agents.dispatch", agents.dispatch != Dispatch::Upper && is(&DISPATCH[1..])),
            ("select.method", is(&["select.keep"]) && !method_is(&[Method::Top, Method::Adaptive])),
            ("select.method", is(&["select.margin"]) && !method_is(&[Method::Margin, Method::Adaptive])),
            ("select.method", is(&["select.growth", "select.decisive"]) && !method_is(&[Method::Adaptive])),
            ("select.method", is(&["select.probability.", "select.threats."]) && !by_probability),
            ("select.method", is(&["select.reduction"]) && by_probability),
            ("select.order", is(&["marks.temperature", "select.history_scale"]) && !by_probability && !select.order),
            (
                "select.reduce",
                !select.reduce
                    && (is(&["select.reduction", "select.probability.reduce_", "select.probability.pv_relief"])
                        || is(&REDUCTIONS_BY_THREAT)),
            ),
            ("pruning.on", is(&REDUCTIONS_BY_THREAT) && !pruning.on),
            ("select.prune", is(&["select.reduction"]) && select.prune),
            ("select.prune", is(&["select.probability.prune_"]) && !select.prune),
            ("pruning.on", is_a_margin && !pruning.on),
            ("pruning.reverse_futility.on", is_a_margin && !pruning.reverse_futility.on),
            ("search.singular.on", is(&["pruning.multi_cut"]) && !search.singular.on),
            ("search.checks.spare", is(&["pruning.exchange.check"]) && !search.checks.spare),
            (
                "search.quiescence",
                is(&["search.delta_", "search.checks.quiescence", "pruning.quiescence_moves"]) && !search.quiescence,
            ),
            ("knowledge.book", is(&["knowledge.book_moves"]) && self.knowledge.book.is_none()),
            (
                "marks.rule",
                is(&["marks.threat", "marks.capture_factor", "marks.check", "marks.temperature", "marks.values."])
                    && marks.rule != RuleName::March,
            ),
            ("marks.rule", is(&["marks.weights", "marks.terms."]) && marks.rule != RuleName::Learned),
            ("marks.rule", is_a_control && is(&["marks."]) && key != "marks.rule" && !key.ends_with(".radius")),
        ];
        rules.into_iter().find_map(|(cause, applies)| applies.then_some(cause))
    }
}
