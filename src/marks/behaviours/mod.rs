//! What users teach the pieces: behaviours, signals and trails from a file, and a rule in Rust.
//!
//! An expression goes from its text through [`syntax`] and [`check`] to an [`expression`], which reads [`facts`] about a
//! [`Prospect`]. Their terms are added to a move's mark after the built-in rule has given its own.

mod check;
mod compile;
mod custom;
mod expression;
pub(crate) mod facts;
mod params;
mod prospect;
mod senses;
mod signals;
mod syntax;
#[cfg(test)]
mod tests;
mod who;

use std::sync::OnceLock;

use arrayvec::ArrayVec;
pub(crate) use compile::{Mistake, Rules};
pub(crate) use custom::Custom;
pub(crate) use expression::LARGEST as LARGEST_VALUE;
use expression::{Expression, LANES, Lanes, each, saturated, those};
use facts::{Fact, Lexicon, Need};
pub(crate) use params::{BehaviourParams, SignalParams, TrailParams, check_name};
pub(crate) use prospect::Agent;
pub use prospect::Prospect;
pub(crate) use signals::{Heard, Signal};
pub(crate) use syntax::{DEEPEST, LONGEST};
pub(crate) use who::Who;

use crate::chess::{Bitboard, Color, Move, PieceId, Square};
use crate::marks::{Mark, Objective, Sink, Surroundings};

/// A term is kept within this, so that no sum of them can overflow.
pub(crate) const LARGEST_TERM: Mark = Mark(10_000 * Mark::UNIT);
const MILLION: i64 = 1_000_000;

#[derive(Debug, Clone)]
pub(crate) struct Behaviours {
    lexicon: Lexicon,
    custom: Option<Custom>,
    behaviours: Vec<Behaviour>,
    /// In the order in which they are sent.
    signals: Vec<Signal>,
    trails: Vec<Trail>,
    every_fact: OnceLock<Vec<(String, Fact)>>,
}

#[derive(Debug, Clone)]
struct Behaviour {
    name: String,
    who: Who,
    when: Expression,
    amount: Expression,
    /// In millionths.
    weight: i64,
    objective: Objective,
}

#[derive(Debug, Clone)]
struct Trail {
    who: Who,
    when: Expression,
    amount: Expression,
    /// The millionths that outlast a move.
    kept: i64,
}

/// What has to be worked out for a player's behaviours, beyond what its built-in rule reads.
#[derive(Debug, Clone, Copy)]
pub(super) struct Needs {
    /// There is some term to add.
    pub(super) amendments: bool,
    pub(super) strengths: bool,
    pub(super) identities: bool,
    pub(super) past: bool,
}

/// What one piece adds to a trail.
pub(super) struct Deposit {
    pub(super) color: Color,
    pub(super) square: Square,
    pub(super) amount: Mark,
}

impl Behaviours {
    pub(super) fn set_custom(&mut self, custom: Custom) {
        self.custom = Some(custom);
    }

    pub(crate) fn custom(&self) -> Option<&Custom> {
        self.custom.as_ref()
    }

    pub(crate) fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.behaviours.iter().map(|behaviour| behaviour.name.as_str())
    }

    pub(crate) fn signals(&self) -> &[Signal] {
        &self.signals
    }

    pub(crate) fn trail_names(&self) -> &[String] {
        &self.lexicon.trails
    }

    /// The pieces that some `who` names.
    pub(super) fn named_pieces(&self) -> impl Iterator<Item = PieceId> {
        let of_behaviours = self.behaviours.iter().map(|behaviour| &behaviour.who);
        let others = self.signals.iter().map(|signal| &signal.who).chain(self.trails.iter().map(|trail| &trail.who));
        of_behaviours.chain(others).flat_map(Who::pieces).copied()
    }

    fn facts(&self) -> Vec<Fact> {
        let of_behaviours = self.behaviours.iter().flat_map(|behaviour| [&behaviour.when, &behaviour.amount]);
        let of_trails = self.trails.iter().flat_map(|trail| [&trail.when, &trail.amount]);
        let of_signals = self.signals.iter().map(|signal| &signal.when);
        of_behaviours.chain(of_trails).chain(of_signals).flat_map(Expression::facts).collect()
    }

    pub(super) fn needs(&self) -> Needs {
        let facts = self.facts();
        let reads = |need: Need| self.custom.is_some() || facts.iter().any(|fact| fact.need() == need);
        let identities = reads(Need::Identities) || self.named_pieces().next().is_some();
        Needs {
            amendments: self.custom.is_some() || self.behaviours.iter().any(|behaviour| behaviour.weight != 0),
            strengths: reads(Need::Strengths),
            identities,
            past: identities || reads(Need::Past),
        }
    }

    /// The table of each signal and trail that nothing reads.
    pub(crate) fn unread(&self) -> Vec<String> {
        let facts = self.facts();
        let unread = |kind: &str, names: &[String], number: fn(Fact) -> Option<usize>| -> Vec<String> {
            let is_read = |own: usize| self.custom.is_some() || facts.iter().any(|&fact| number(fact) == Some(own));
            (0..names.len()).filter(|&own| !is_read(own)).map(|own| format!("{kind}.{}", names[own])).collect()
        };
        [unread("signals", &self.lexicon.signals, Fact::signal), unread("trails", &self.lexicon.trails, Fact::trail)]
            .concat()
    }

    /// Adds its terms to the marks of `moves`, which a sink has just been given. They are numbered from `first_term`.
    pub(super) fn amend(
        &self,
        all: &Surroundings<'_>,
        agent_on: &dyn Fn(Square) -> Agent,
        moves: &[Move],
        first_term: usize,
        sink: &mut impl Sink,
    ) {
        for (batch, moves) in moves.chunks(LANES).enumerate() {
            let runs = || moves.chunk_by(|one, next| one.from() == next.from());
            let mut agents = ArrayVec::<Agent, LANES>::new();
            agents.extend(runs().map(|own| agent_on(own[0].from())));
            let mut prospects = ArrayVec::<Prospect<'_>, LANES>::new();
            for (agent, own) in agents.iter().zip(runs()) {
                let fellows = u64::MAX >> (LANES - own.len()) << prospects.len();
                prospects.extend(own.iter().map(|&mv| self.prospect(all, agent, mv, fellows)));
            }
            let mut add = |term: usize, lane: usize, value: Mark| sink.amend(batch * LANES + lane, term, value);
            if let Some(custom) = &self.custom {
                prospects.iter().enumerate().for_each(|(lane, prospect)| add(first_term, lane, custom.mark(prospect)));
            }
            for (term, behaviour) in (first_term + usize::from(self.custom.is_some())..).zip(&self.behaviours) {
                behaviour.judge(&prospects, |lane, value| add(term, lane, value));
            }
        }
    }

    #[inline(always)]
    fn prospect<'a>(&'a self, all: &'a Surroundings<'a>, agent: &'a Agent, mv: Move, fellows: Lanes) -> Prospect<'a> {
        Prospect { all, lexicon: &self.lexicon, agent, mv, landing: mv.landing(), fellows }
    }

    /// Every fact that a behaviour could read about one move, by name.
    pub(crate) fn read_facts(&self, all: &Surroundings<'_>, agent: &Agent, mv: Move) -> Vec<(&str, Mark)> {
        let look_up = |name: String| self.lexicon.fact(&name).ok().map(|fact| (name, fact));
        let facts = self.every_fact.get_or_init(|| self.lexicon.names().into_iter().filter_map(look_up).collect());
        let prospect = self.prospect(all, agent, mv, 1);
        facts.iter().map(|(name, fact)| (name.as_str(), fact.of(&prospect))).collect()
    }

    /// A lane for each agent, with no move.
    fn standing<'a>(&'a self, all: &'a Surroundings<'a>, agents: &'a [Agent]) -> ArrayVec<Prospect<'a>, LANES> {
        let stay = |agent: &Agent| Move::plain(agent.me.square, agent.me.square);
        agents.iter().zip(0..LANES).map(|(agent, lane)| self.prospect(all, agent, stay(agent), 1 << lane)).collect()
    }

    /// The squares of those `agents` that send a signal.
    pub(crate) fn senders(&self, signal: &Signal, all: &Surroundings<'_>, agents: &[Agent]) -> Bitboard {
        let prospects = self.standing(all, agents);
        let sending = signal.when.holds(&prospects, lanes_of(&signal.who, &prospects));
        each(sending).map(|lane| agents[lane].me.square).collect()
    }

    /// What `agents` add to the trail with this number.
    pub(super) fn deposits(&self, trail: usize, all: &Surroundings<'_>, agents: &[Agent]) -> Vec<Deposit> {
        let (Trail { who, when, amount, .. }, prospects) = (&self.trails[trail], self.standing(all, agents));
        let laying = when.holds(&prospects, lanes_of(who, &prospects));
        let amounts = amount.values(&prospects, laying);
        let deposit = |lane: usize| {
            let Agent { color, me, .. } = agents[lane];
            Deposit { color, square: me.square, amount: amounts[lane] }
        };
        each(laying).map(deposit).collect()
    }

    /// What is left of an amount of a trail one move later.
    pub(super) fn evaporated(&self, trail: usize, amount: Mark) -> Mark {
        saturated(i64::from(amount.0) * self.trails[trail].kept / MILLION)
    }
}

fn lanes_of(who: &Who, prospects: &[Prospect<'_>]) -> Lanes {
    let all = u64::MAX.checked_shr((LANES - prospects.len()) as u32).unwrap_or(0);
    those(all, |lane| who.includes(prospects[lane].agent))
}

impl Behaviour {
    fn judge(&self, prospects: &[Prospect<'_>], mut add: impl FnMut(usize, Mark)) {
        let applies = if self.weight == 0 { 0 } else { self.when.holds(prospects, lanes_of(&self.who, prospects)) };
        if applies == 0 {
            return;
        }
        let (amounts, largest) = (self.amount.values(prospects, applies), i64::from(LARGEST_TERM.0));
        for lane in each(applies) {
            let objective = prospects[lane].agent.objectives[self.objective as usize];
            let factor = self.weight * i64::from(objective.0) / i64::from(Mark::UNIT);
            let term = i64::from(amounts[lane].0).saturating_mul(factor) / MILLION;
            add(lane, Mark(term.clamp(-largest, largest) as i32));
        }
    }
}
