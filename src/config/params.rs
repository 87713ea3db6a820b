//! Every parameter of a player.

use super::AgentsParams;
use crate::classic::{self, ClassicParams, Evaluation};
use crate::eval::EvalParams;
use crate::marks::MarksParams;
use crate::params::{self, Field, Parameter, Value, params};
use crate::search::{KnowledgeParams, PruningParams, SearchParams, SelectParams, TimeParams, pvs, searches, select};

params! {
    pub(crate) struct Params {
        marks: MarksParams, when select::reads_marks();
        select: SelectParams;
        search: SearchParams;
        pruning: PruningParams, when pvs();
        classic: ClassicParams;
        eval: EvalParams, when pvs().or(classic::evaluates_by(Evaluation::Full));
        knowledge: KnowledgeParams, when searches();
        time: TimeParams, when searches();
        agents: AgentsParams;
    }
}

impl Params {
    /// Stores the values of one file or one list of overrides. If they set a key of the learned rule, of the
    /// hand-written evaluation or of a network, and name no rule or evaluator, they get the one that has that key.
    pub(super) fn apply(&mut self, values: &[(String, Value)]) {
        let all = self.parameters();
        let set = values.iter().filter(|(_, value)| *value != Value::from(""));
        let implied = set.filter_map(|(key, _)| params::find(&all, key).ok()?.implied_choice(&all));
        self.assign(&implied.chain(values.iter().cloned()).collect::<Vec<_>>());
    }

    /// Why changing `key` would not change how this player plays, if it would not.
    pub(crate) fn why_idle(&self, key: &str) -> Option<String> {
        let all = self.parameters();
        params::find(&all, key).ok()?.why_idle(&all)
    }

    /// The parameters that have an effect, and differ from their declared defaults.
    pub(crate) fn departures(&self) -> Vec<Parameter> {
        let declared = Self::default().parameters();
        let differs =
            |own: &Parameter| params::find(&declared, &own.declared.key).is_ok_and(|usual| usual.value != own.value);
        self.active_parameters().into_iter().filter(differs).collect()
    }
}
