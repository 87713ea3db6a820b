//! Which parameters do nothing, given the others.

use std::path::Path;

use super::{Dispatch, Params, Player, file};
use crate::classic::Evaluation;
use crate::error::Result;
use crate::marks::RuleName;
use crate::params::{self, Field, Value};
use crate::search::Algorithm;
use crate::search::select::{Method, Scope};

/// A listed key that ends in a dot stands for its whole table.
fn is_among(key: &str, keys: &[&str]) -> bool {
    keys.iter().any(|listed| if listed.ends_with('.') { key.starts_with(listed) } else { key == *listed })
}

impl Params {
    /// The key that makes `key` idle, going by what the historical and textbook searches read.
    fn why_idle_in_classic(&self, key: &str) -> Option<&'static str> {
        const SEARCHING: [&str; 6] =
            ["search.max_depth", "search.max_nodes", "search.mating_nodes", "search.variety", "knowledge.", "time."];
        const ORDERING: [&str; 3] = ["select.scope", "select.order", "marks."];
        let is = |keys: &[&str]| is_among(key, keys);
        let is_read = match self.search.algorithm {
            Algorithm::Pvs | Algorithm::TopMark | Algorithm::Torres | Algorithm::Random => false,
            Algorithm::Turochamp => is(&SEARCHING) || is(&["classic.turochamp."]),
            Algorithm::ShannonB => is(&SEARCHING) || is(&ORDERING) || is(&["classic.shannon.", "classic.type_b."]),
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
            _ => is(&SEARCHING) || is(&ORDERING) || key == "classic.evaluation",
        };
        (!is_read && !is(&["search.algorithm", "agents."])).then_some("search.algorithm")
    }

    /// Why changing `key` would not change how this player plays, if it would not.
    pub(crate) fn why_idle(&self, key: &str) -> Option<String> {
        let Self { marks, select, search, agents, .. } = self;
        let is = |keys: &[&str]| is_among(key, keys);
        let because = |cause: &str, value: &dyn std::fmt::Display| Some(format!("`{cause}` is {value}"));
        let parameters = self.parameters();
        let switched_off = key.match_indices('.').map(|(dot, _)| format!("{}.on", &key[..dot])).find(|switch| {
            switch != key
                && parameters.iter().any(|other| other.declared.key == *switch && other.value == Value::Switch(false))
        });
        let method_is_not = |methods: &[Method]| !methods.contains(&select.method);

        if search.algorithm.is_classic() || key.starts_with("classic.") {
            if let Some(cause) = self.why_idle_in_classic(key) {
                return because(
                    cause,
                    &if cause == "classic.evaluation" {
                        self.classic.evaluation.word()
                    } else {
                        search.algorithm.word()
                    },
                );
            } else if select.scope == Scope::None && is(&["marks.", "select.order"]) {
                return because("select.scope", &select.scope);
            } else if !select.order && key.starts_with("marks.") {
                return because("select.order", &false);
            }
        } else if search.algorithm == Algorithm::TopMark {
            if is(&[
                "select.",
                "pruning.",
                "eval.",
                "knowledge.",
                "time.",
                "search.",
                "agents.dispatch",
                "agents.min_depth",
                "agents.nodes_per_round",
            ]) && key != "search.algorithm"
            {
                return because("search.algorithm", &search.algorithm);
            }
        } else if select.scope == Scope::None && is(&["marks.", "select."]) && key != "select.scope" {
            return because("select.scope", &select.scope);
        }
        if let Some(switch) = switched_off {
            because(&switch, &false)
        } else if is(&["select.threats.hanging_margin", "select.threats.calm_margin"]) && !self.pruning.on {
            because("pruning.on", &false)
        } else if is(&["agents.dispatch", "agents.min_depth", "agents.nodes_per_round", "select.threats."])
            && select.scope != Scope::EveryPly
        {
            because("select.scope", &select.scope)
        } else if is(&["agents.min_depth", "agents.nodes_per_round"]) && agents.dispatch != Dispatch::Upper {
            because("agents.dispatch", &agents.dispatch)
        } else if is(&["select.keep"]) && method_is_not(&[Method::Top, Method::Adaptive])
            || is(&["select.margin"]) && method_is_not(&[Method::Margin, Method::Adaptive])
            || is(&["select.growth", "select.decisive"]) && method_is_not(&[Method::Adaptive])
            || is(&["select.probability.", "select.threats."]) && method_is_not(&[Method::Probability])
            || is(&["select.reduction"]) && select.method == Method::Probability
            || is(&["marks.temperature"]) && method_is_not(&[Method::Probability]) && !select.order
        {
            because("select.method", &select.method)
        } else if is(&["select.history_scale"]) && !select.order && select.method != Method::Probability {
            because("select.order", &false)
        } else if is(&[
            "select.reduction",
            "select.probability.reduce_from",
            "select.probability.reduce_rate",
            "select.probability.pv_relief",
        ]) && !select.reduce
        {
            because("select.reduce", &false)
        } else if is(&["select.reduction"]) && select.prune
            || key.starts_with("select.probability.prune_") && !select.prune
        {
            because("select.prune", &select.prune)
        } else if is(&["knowledge.book_moves"]) && self.knowledge.book.is_none() {
            because("knowledge.book", &"empty")
        } else if is(&["search.delta_margin", "search.delta_scale"]) && !search.quiescence {
            because("search.quiescence", &false)
        } else if is(&["marks.threat", "marks.capture_factor", "marks.check", "marks.temperature", "marks.values."])
            && marks.rule != RuleName::March
            || is(&["marks.weights", "marks.terms."]) && marks.rule != RuleName::Learned
            || key.starts_with("marks.")
                && key != "marks.rule"
                && !key.ends_with(".radius")
                && matches!(marks.rule, RuleName::CapturesFirst | RuleName::Shuffled)
        {
            because("marks.rule", &marks.rule)
        } else {
            None
        }
    }
}

/// Loads a player file, and lists the keys in it that have no effect.
pub(crate) fn check_file(path: &str) -> Result<(Player, Vec<String>)> {
    let layers = file::chain(path, Path::new(""))?;
    let (own, params, defaults) = (&layers[0], file::resolve(&layers), Params::default().parameters());
    // What `config show` prints lists every key, and is not wrong to.
    let is_listing = own.extends.is_none() && 2 * own.settings.len() > defaults.len();
    let is_default = |setting: &file::Setting| {
        params::find(&defaults, &setting.key).is_ok_and(|default| default.value == setting.value)
    };
    let warnings = own
        .settings
        .iter()
        .filter(|setting| !(is_listing && is_default(setting)))
        .filter_map(|setting| {
            Some(format!(
                "{}:{}: `{}` has no effect, because {}",
                own.origin,
                setting.line,
                setting.key,
                params.why_idle(&setting.key)?
            ))
        })
        .collect();
    Ok((Player::new(own.name.clone(), params)?, warnings))
}
