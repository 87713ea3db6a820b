//! The values of `marks.rule`: the built-in rules, and any that a program has registered.

use std::sync::{PoisonError, RwLock};

use super::behaviours::{Custom, Prospect, check_name};
use crate::error::{Result, refuse};
use crate::params::{Kind, Slot, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct RuleName(&'static str);

impl RuleName {
    pub(crate) const MARCH: Self = Self("march");
    pub(crate) const LEARNED: Self = Self("learned");
    pub(crate) const NETWORK: Self = Self("network");
    pub(crate) const CAPTURES_FIRST: Self = Self("captures-first");
    pub(crate) const SHUFFLED: Self = Self("shuffled");
    pub(crate) const NONE: Self = Self("none");
    pub(super) const BUILT_IN: [Self; 6] =
        [Self::MARCH, Self::LEARNED, Self::NETWORK, Self::CAPTURES_FIRST, Self::SHUFFLED, Self::NONE];

    pub(super) fn registered(self) -> Option<Custom> {
        read(|registry| registry.rules.iter().find(|rule| rule.name == self.0).cloned())
    }
}

/// It only grows, and a name never changes its meaning, so it is as good as part of the program.
struct Registry {
    names: &'static [&'static str],
    rules: Vec<Custom>,
}

static REGISTRY: RwLock<Registry> = {
    const NAMES: [&str; RuleName::BUILT_IN.len()] = {
        let [a, b, c, d, e, f] = RuleName::BUILT_IN;
        [a.0, b.0, c.0, d.0, e.0, f.0]
    };
    RwLock::new(Registry { names: &NAMES, rules: Vec::new() })
};

fn read<T>(look: impl FnOnce(&Registry) -> T) -> T {
    look(&REGISTRY.read().unwrap_or_else(PoisonError::into_inner))
}

/// Makes `name` a value of `marks.rule`, for every player that is loaded afterwards.
///
/// The function gives a move's mark. A higher one is better, and selection by probability reads it as a log-probability.
/// It is called very often, and play is repeatable only if it always gives the same mark for the same prospect. If it
/// fails the mark is 0, and the first failure is logged as a warning. A program that goes on to call `run_command_line` can use the rule in
/// every command: see `examples/own_engine.rs`.
///
/// ```
/// marchant::register_rule("forward", |prospect| Ok(prospect.fact("to.rank")? - prospect.fact("from.rank")?))?;
///
/// let player = marchant::Player::load("default,marks.rule=forward")?;
/// let marks = marchant::Engine::new(player)?.explain(&marchant::Game::new())?;
/// assert_eq!(marks.moves[0].mark, 2.0);
/// # Ok::<(), marchant::Error>(())
/// ```
pub fn register_rule(
    name: &'static str,
    rule: impl Fn(&Prospect<'_>) -> Result<f64> + Send + Sync + 'static,
) -> Result<()> {
    check_name(name, "_-")?;
    let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
    if registry.names.iter().any(|taken| taken.eq_ignore_ascii_case(name)) {
        refuse!("there is already a rule called `{name}`");
    }
    registry.names = [registry.names, &[name]].concat().leak();
    registry.rules.push(Custom::new(name, rule));
    Ok(())
}

impl From<RuleName> for Value {
    fn from(RuleName(name): RuleName) -> Self {
        name.into()
    }
}

impl Slot for RuleName {
    fn kind(&self) -> Kind {
        Kind::Choice(read(|registry| registry.names))
    }

    fn get(&self) -> Value {
        (*self).into()
    }

    fn set(&mut self, value: &Value) {
        let names = read(|registry| registry.names);
        self.0 = names.iter().find(|&&name| *value == name.into()).unwrap_or(&self.0);
    }
}
