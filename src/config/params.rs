//! Every parameter of a player.

use super::AgentsParams;
use super::program::{PROGRAM, ProgramParams};
use super::upgrade::explain_old_key;
use crate::classic::{self, ClassicParams, Evaluation};
use crate::error::{Result, excerpt, nearest, refuse};
use crate::eval::EvalParams;
use crate::marks::behaviours::{BehaviourParams, Rules, SignalParams, TrailParams};
use crate::marks::{self, MarksParams};
use crate::params::{self, Catalogue, Declaration, Field, Kind, Named, Parameter, Value, params};
use crate::search::{KnowledgeParams, PruningParams, SearchParams, SelectParams, TimeParams, pvs, searches, select};

params! {
    pub(crate) struct Params {
        marks: MarksParams, when select::reads_marks();
        behaviours: Named<BehaviourParams>, when select::reads_marks();
        signals: Named<SignalParams>, when select::reads_marks();
        trails: Named<TrailParams>, when select::reads_marks();
        select: SelectParams;
        search: SearchParams;
        pruning: PruningParams, when pvs();
        classic: ClassicParams;
        eval: EvalParams, when pvs().or(classic::evaluates_by(Evaluation::Full));
        knowledge: KnowledgeParams, when searches();
        time: TimeParams, when searches();
        agents: AgentsParams;
        program: ProgramParams;
    }
}

/// The kinds of table that users name and fill with expressions.
pub(super) const OWN_TABLES: [&str; 3] = ["behaviours", "signals", "trails"];

/// For `behaviours.outpost.weight`, this is `behaviours.outpost` and `weight`.
pub(super) fn own_table(key: &str) -> Option<(&str, &str)> {
    key.rsplit_once('.').filter(|(table, _)| table.split_once('.').is_some_and(|(kind, _)| OWN_TABLES.contains(&kind)))
}

/// Whether one of `keys` says what the behaviour, signal or trail with this table is about.
pub(super) fn defines<'a>(keys: impl IntoIterator<Item = &'a String>, table: &str) -> bool {
    let mut fields = keys.into_iter().filter_map(|key| own_table(key));
    fields.any(|(own, field)| own == table && ["who", "when", "amount"].contains(&field))
}

impl Params {
    pub(crate) fn rules(&self) -> Rules<'_> {
        let Self { marks, behaviours, signals, trails, agents, program, .. } = self;
        Rules {
            marks,
            behaviours,
            signals,
            trails,
            message_loss: agents.message_loss,
            has_program: program.0.is_some(),
        }
    }

    /// The parameters that a pattern sets together, with those that have an effect first. Keys of a rule that the player
    /// does not have are taken only if it matches no others.
    fn tied(&self, pattern: &str) -> Result<Vec<Parameter>> {
        let all = self.parameters();
        let matched = all.iter().filter(|own| params::matches(pattern, &own.declared.key) && own.kind != Kind::Path);
        let (own, others): (Vec<_>, Vec<_>) = matched.cloned().partition(|own| own.needed_choice(&all).is_none());
        let mut tied = if own.is_empty() { others } else { own };
        if tied.is_empty() {
            refuse!("`{}` matches no parameter of this player", excerpt(pattern));
        }
        tied.sort_by_cached_key(|own| own.why_idle(&all).is_some());
        Ok(tied)
    }

    /// The parameter with this key, even if it would take an override to bring it into being. For a pattern it is the
    /// first that matches, under the pattern's name.
    pub(crate) fn find(&self, key: &str) -> Result<Parameter> {
        if key.contains('*') {
            let first = self.tied(key)?.swap_remove(0);
            return Ok(Parameter { declared: Declaration { key: key.to_owned(), ..first.declared }, ..first });
        }
        let mut found = Catalogue::of(self.clone())
            .find(key)
            .cloned()
            .map_err(|unknown| explain_old_key(key).unwrap_or(unknown))?;
        if let Some(of_role) = marks::key_of_role(key) {
            let all = self.parameters();
            found.value = params::find(&all, key).or_else(|_| params::find(&all, &of_role))?.value.clone();
        }
        Ok(found)
    }

    /// Refuses a key of a behaviour, signal or trail that neither it nor `overrides` define, which is a slip of the pen.
    pub(crate) fn check_table(&self, key: &str, overrides: &[(String, Value)]) -> Result<()> {
        let Some((table, _)) = own_table(key).filter(|_| !key.contains('*')) else { return Ok(()) };
        let all = self.parameters();
        let keys = || all.iter().map(|parameter| &parameter.declared.key);
        if defines(keys().chain(overrides.iter().map(|(key, _)| key)), table) {
            return Ok(());
        }
        let tables = keys().filter_map(|key| Some(own_table(key)?.0));
        let hint = nearest(table, tables).map(|near| format!("the nearest is [{near}], and ")).unwrap_or_default();
        refuse!("the player has no [{}]; {hint}a new one needs its `who`, `when` or `amount` first", excerpt(table))
    }

    /// Those that a player file can hold.
    pub(super) fn without_program(&self) -> Self {
        Self { program: ProgramParams::default(), ..self.clone() }
    }

    /// Stores checked values as they are.
    pub(super) fn store(&mut self, values: &[(String, Value)]) -> Result<()> {
        values.iter().try_for_each(|(key, _)| self.make_room(key))?;
        self.assign(values);
        Ok(())
    }

    /// Stores the values of one file or one list of overrides. A change to a key of a rule or an evaluator that the
    /// player does not have is refused, unless they name that choice too.
    pub(super) fn apply(&mut self, values: &[(String, Value)]) -> Result<()> {
        if values.iter().any(|(key, _)| key == PROGRAM) {
            refuse!("a program is named by `agents:PROGRAM`, and cannot be set");
        }
        let all = self.parameters();
        let is_changed =
            |own: &&Parameter| values.iter().any(|(key, value)| *key == own.declared.key && *value != own.value);
        for own in all.iter().filter(is_changed) {
            if let Some((choice, value)) =
                own.needed_choice(&all).filter(|(choice, _)| values.iter().all(|(key, _)| key != choice))
            {
                refuse!(
                    "`{}` has an effect only with `{choice} = {}`, so set that too",
                    own.declared.key,
                    value.to_toml()
                );
            }
        }
        self.store(values)
    }

    pub(super) fn apply_overrides(&mut self, overrides: &[(String, Value)]) -> Result<()> {
        overrides.iter().try_for_each(|(key, _)| self.check_table(key, overrides))?;
        let mut values = Vec::new();
        for (key, value) in overrides {
            if key.contains('*') {
                let of_one = |own: Parameter| own.accept(value).map(|value| (own.declared.key, value));
                values.extend(self.tied(key)?.into_iter().map(of_one).collect::<Result<Vec<_>>>()?);
            } else {
                values.push((key.clone(), value.clone()));
            }
        }
        self.apply(&values)
    }

    /// Why changing `key` would not change how this player plays, if it would not.
    pub(crate) fn why_idle(&self, key: &str) -> Option<String> {
        self.find(key).ok()?.why_idle(&self.parameters())
    }
}
