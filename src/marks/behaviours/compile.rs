//! From a player's tables to its [`Behaviours`].

use std::fmt;
use std::sync::OnceLock;

use super::check::Scope;
use super::expression::Expression;
use super::facts::Lexicon;
use super::params::{BehaviourParams, SignalParams, TrailParams};
use super::signals::{self, Signal};
use super::syntax::Flaw;
use super::who::Who;
use super::{Behaviour, Behaviours, MILLION, Trail};
use crate::chess::ByRole;
use crate::error::Error;
use crate::marks::{Mark, MarksParams};
use crate::params::{List, Named, Source};

/// All the parameters that decide a player's marks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Rules<'a> {
    pub(crate) marks: &'a MarksParams,
    pub(crate) behaviours: &'a Named<BehaviourParams>,
    pub(crate) signals: &'a Named<SignalParams>,
    pub(crate) trails: &'a Named<TrailParams>,
    pub(crate) message_loss: f64,
    /// An agent program reads every fact at the root.
    pub(crate) has_program: bool,
}

#[cfg(test)]
impl<'a> From<&'a MarksParams> for Rules<'a> {
    fn from(marks: &'a MarksParams) -> Self {
        let (behaviours, signals, trails) = Box::leak(Box::default()) as &(_, _, _);
        Self { marks, behaviours, signals, trails, message_loss: 0.0, has_program: false }
    }
}

/// What is wrong with a `who`, `when` or `amount`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Mistake {
    pub(crate) key: String,
    /// The text of the value, up to the mistake.
    pub(crate) before: String,
    pub(crate) cause: String,
}

impl Mistake {
    pub(crate) fn column(&self) -> usize {
        1 + self.before.chars().count()
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`, column {}: {}", self.key, self.column(), self.cause)
    }
}

impl From<Mistake> for Error {
    fn from(mistake: Mistake) -> Self {
        Self::input(mistake)
    }
}

/// One `[behaviours.NAME]`, `[signals.NAME]` or `[trails.NAME]`.
struct Table<'a> {
    key: String,
    scope: Scope<'a>,
}

impl Table<'_> {
    fn mistake(&self, field: &str, before: &str, cause: String) -> Mistake {
        Mistake { key: format!("{}.{field}", self.key), before: before.to_owned(), cause }
    }

    fn flawed<'a>(&'a self, field: &'a str, text: &'a str) -> impl Fn(Flaw) -> Mistake + 'a {
        move |Flaw { from_end, cause }| self.mistake(field, &text[..text.len() - from_end], cause)
    }

    fn who(&self, list: &List) -> Result<Who, Mistake> {
        Who::parse(list).map_err(|cause| self.mistake("who", "", cause))
    }

    fn when(&self, Source(text): &Source) -> Result<Expression, Mistake> {
        self.scope.condition(text).map_err(self.flawed("when", text))
    }

    fn amount(&self, Source(text): &Source) -> Result<Expression, Mistake> {
        self.scope.amount(text).map_err(self.flawed("amount", text))
    }
}

fn millionths(number: f64) -> i64 {
    libm::round(number * MILLION as f64) as i64
}

impl Behaviours {
    pub(crate) fn compile(rules: Rules<'_>) -> Result<Self, Mistake> {
        let lexicon = Lexicon {
            signals: rules.signals.keys().cloned().collect(),
            trails: rules.trails.keys().cloned().collect(),
            values: ByRole::new_with(|role| Mark::from_natural(rules.marks.values.of(role))),
            check: Mark::from_natural(rules.marks.check),
        };
        let table = |kind: &str, name: &str| Table {
            key: format!("{kind}.{name}"),
            scope: Scope { lexicon: &lexicon, has_a_move: kind == "behaviours" },
        };
        let behaviour = |(name, params): (&String, &BehaviourParams)| {
            let table = table("behaviours", name);
            Ok(Behaviour {
                name: name.clone(),
                who: table.who(&params.who)?,
                when: table.when(&params.when)?,
                amount: table.amount(&params.amount)?,
                weight: millionths(params.weight),
                objective: params.objective,
            })
        };
        let signal = |(number, (name, params)): (usize, (&String, &SignalParams))| {
            let table = table("signals", name);
            Ok(Signal::new(name, number, params, table.who(&params.who)?, table.when(&params.when)?))
        };
        let trail = |(name, params): (&String, &TrailParams)| {
            let table = table("trails", name);
            Ok(Trail {
                who: table.who(&params.who)?,
                when: table.when(&params.when)?,
                amount: table.amount(&params.amount)?,
                kept: millionths(1.0 - params.evaporation),
            })
        };
        let circle = |name: String| {
            table("signals", &name).mistake("when", "", format!("`{name}` cannot be sent until it has been heard"))
        };
        let behaviours = rules.behaviours.iter().map(behaviour).collect::<Result<_, Mistake>>()?;
        let signals = rules.signals.iter().enumerate().map(signal).collect::<Result<_, Mistake>>()?;
        let signals = signals::in_order(signals).map_err(circle)?;
        let trails = rules.trails.iter().map(trail).collect::<Result<_, Mistake>>()?;
        Ok(Self { behaviours, signals, trails, lexicon, custom: None, every_fact: OnceLock::new() })
    }
}
