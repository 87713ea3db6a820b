//! All of a player's rules for marking, worked into the tables that its pieces read.

use std::sync::Once;

use super::behaviours::{Agent, Behaviours, Heard, Needs, Rules};
use super::learned::LearnedWeights;
use super::rule::Rule;
use super::{
    Identity, Loss, Mark, MarksParams, MarksWeights, Me, Objective, Past, RuleName, Sink, Surroundings, Term, View,
};
use crate::board::Network;
use crate::chess::{Bitboard, ByRole, Color, Game, Lineup, Move, Piece, PieceId, Position, Role, Square, within};
use crate::error::Result;
use crate::io::Interned;

#[derive(Debug)]
pub(crate) struct Rulebook {
    usual: Profile,
    individuals: Vec<(PieceId, Profile)>,
    behaviours: Behaviours,
    needs: Needs,
    /// The built-in rule's, and then the behaviours'.
    terms: Vec<String>,
    pub(crate) weights: MarksWeights,
    /// What a piece adds to each square that it attacks.
    pub(crate) threat: Mark,
    values: ByRole<Mark>,
    message_loss: f64,
    /// Turns a difference of marks into a difference of log-probabilities.
    pub(crate) sharpness: Mark,
    absence_reported: Once,
}

/// How a piece marks. A player has one, and another for each individual.
#[derive(Debug)]
struct Profile {
    rule: Rule,
    /// What each role sees from each square, unless all of them see everything.
    sight: Option<Box<ByRole<[Bitboard; 64]>>>,
    objectives: ByRole<[Mark; Objective::ALL.len()]>,
}

impl Profile {
    fn new(params: &MarksParams, weights: &MarksWeights) -> Self {
        let radius = |role: Role| params.of_role(role).radius as u32;
        let sight = || Box::new(ByRole::new_with(|role| Square::ALL.map(|square| within(square, radius(role)))));
        let weight = |role: Role, objective: Objective| Mark::from_natural(params.of_role(role).weight(objective));
        Self {
            rule: Rule::new(params, weights),
            sight: Role::ALL.into_iter().any(|role| radius(role) < 7).then(sight),
            objectives: ByRole::new_with(|role| Objective::ALL.map(|objective| weight(role, objective))),
        }
    }

    #[inline(always)]
    fn sight(&self, role: Role, square: Square) -> Bitboard {
        self.sight.as_ref().map_or(Bitboard::FULL, |sight| sight.get(role)[square.to_usize()])
    }
}

impl Rulebook {
    pub(crate) fn new(rules: Rules<'_>, weights: MarksWeights) -> Result<Self> {
        let (params, mut behaviours) = (rules.marks, Behaviours::compile(rules)?);
        params.rule.registered().into_iter().for_each(|custom| behaviours.set_custom(custom));
        let usual = Profile::new(params, &weights);
        let individuals: Vec<_> = params.individuals().map(|(id, own)| (id, Profile::new(&own, &weights))).collect();
        let mut needs = behaviours.needs();
        needs.strengths |= params.rule == RuleName::MARCH;
        needs.identities |= !individuals.is_empty() || rules.has_program;
        needs.past |= needs.identities || rules.message_loss > 0.0;

        let of_rule =
            usual.rule.terms().iter().map(|term| term.name).chain(behaviours.custom().map(|custom| custom.name));
        let mut terms: Vec<String> = of_rule.map(str::to_owned).collect();
        for name in behaviours.names() {
            terms.push(if terms.iter().any(|term| term == name) { format!("behaviours.{name}") } else { name.into() });
        }
        Ok(Self {
            usual,
            individuals,
            behaviours,
            needs,
            terms,
            weights,
            threat: Mark::from_natural(params.threat),
            values: ByRole::new_with(|role| Mark::from_natural(params.values.of(role))),
            message_loss: rules.message_loss,
            sharpness: Mark::from_natural(if params.rule == RuleName::MARCH { 1.0 / params.temperature } else { 1.0 }),
            absence_reported: Once::new(),
        })
    }

    pub(crate) fn behaviours(&self) -> &Behaviours {
        &self.behaviours
    }

    /// The name of each term. A behaviour that shares its name with one of the rule's terms goes by its table's.
    pub(crate) fn terms(&self) -> &[String] {
        &self.terms
    }

    /// The last of [`Rulebook::terms`].
    pub(crate) fn terms_of_behaviours(&self) -> &[String] {
        &self.terms[self.terms.len() - self.behaviours.names().len()..]
    }

    /// Those of the built-in rule.
    pub(crate) fn terms_of_rule(&self) -> &'static [Term] {
        self.usual.rule.terms()
    }

    pub(crate) fn learned(&self) -> Option<&LearnedWeights> {
        if let MarksWeights::Learned(weights) = &self.weights { Some(weights) } else { None }
    }

    /// The network whose sum the pieces read.
    pub(crate) fn network(&self) -> Option<&Interned<Network>> {
        if let MarksWeights::Network(network) = &self.weights { Some(network) } else { None }
    }

    /// Whether some piece reads the reports on the Board, and not just their sum if there is one.
    #[inline(always)]
    pub(crate) fn reads_reports(&self, has_sums: bool) -> bool {
        let sees_all =
            || self.usual.sight.is_none() && self.individuals.iter().all(|(_, profile)| profile.sight.is_none());
        match self.weights {
            MarksWeights::Network(_) => !(has_sums && sees_all()),
            MarksWeights::Vectors(_) => true,
            MarksWeights::Learned(_) | MarksWeights::None => false,
        }
    }

    /// Most rules read from the Board only who covers a square, and not with what strength.
    #[inline(always)]
    pub(super) fn reads_strengths(&self) -> bool {
        self.needs.strengths
    }

    /// Whether a position's marks depend on more than its key and the last move.
    #[inline(always)]
    pub(crate) fn reads_the_past(&self) -> bool {
        self.needs.past
    }

    pub(super) fn reads_identities(&self) -> bool {
        self.needs.identities
    }

    #[inline(always)]
    pub(super) fn has_amendments(&self) -> bool {
        self.needs.amendments
    }

    #[inline(always)]
    pub(crate) fn loss(&self, position: &Position, past: Past<'_>) -> Loss {
        Loss::new(self.message_loss, past.seed(), position)
    }

    /// What a threatened piece adds to the squares between it and its attacker.
    #[inline(always)]
    pub(crate) fn value(&self, role: Role) -> Mark {
        *self.values.get(role)
    }

    /// The pieces that it names, and that a game does not begin with.
    pub(crate) fn absentees(&self, game: &Game) -> impl Iterator<Item = PieceId> {
        let lineup = Lineup::at_home(game.start());
        let named = self.individuals.iter().map(|(id, _)| *id).chain(self.behaviours.named_pieces());
        named.filter(move |id| lineup.at(id.home) != Some(*id))
    }

    /// Warns of the first such piece that it meets.
    pub(crate) fn report_absentees(&self, game: &Game) {
        if let Some(id) = self.needs.identities.then(|| self.absentees(game).next()).flatten() {
            self.absence_reported.call_once(|| {
                tracing::warn!("this game has no {id}: a piece is named for where it stands in the first position");
            });
        }
    }

    fn identity(&self, past: Past<'_>, piece: Piece, square: Square) -> Identity {
        if self.needs.identities { past.identity(piece, square) } else { Identity::at_home(piece, square) }
    }

    fn profile(&self, id: PieceId) -> &Profile {
        self.individuals.iter().find(|(individual, _)| *individual == id).map_or(&self.usual, |(_, profile)| profile)
    }

    /// All that a piece knows of itself, given what it has been told.
    #[inline]
    pub(crate) fn agent(&self, past: Past<'_>, color: Color, me: Me, heard: Heard) -> Agent {
        let identity = self.identity(past, me.role.of(color), me.square);
        let profile = self.profile(identity.id);
        let (sight, objectives) = (profile.sight(me.role, me.square), *profile.objectives.get(me.role));
        Agent { me, color, identity, heard, sight, objectives }
    }

    /// Step 3 by the built-in rule: each of `moves` is judged by the piece that would make it. A piece actor passes its
    /// own moves, and [`Direct`](super::Direct) passes everyone's.
    pub(crate) fn mark(&self, all: &Surroundings<'_>, moves: &[Move], sink: &mut impl Sink) {
        if self.individuals.is_empty() && self.usual.sight.is_none() {
            return self.usual.rule.mark(&View::new(all, Bitboard::FULL), moves, sink);
        }
        let judge_of = |mv: &Move| {
            let piece = all.position.mover(*mv).of(all.position.turn());
            let profile = self.profile(self.identity(all.past, piece, mv.from()).id);
            (&profile.rule, profile.sight(piece.role, mv.from()))
        };
        // Pieces that have one rule and one view mark their moves together.
        let is_alike = |one: (&Rule, Bitboard), next: (&Rule, Bitboard)| std::ptr::eq(one.0, next.0) && one.1 == next.1;
        for own in moves.chunk_by(|one, next| one.from() == next.from() || is_alike(judge_of(one), judge_of(next))) {
            let (rule, sight) = judge_of(&own[0]);
            rule.mark(&View::new(all, sight), own, sink);
        }
    }

    /// The rest of step 3, after [`Rulebook::mark`]: the terms of the behaviours, and of any rule in Rust.
    pub(crate) fn amend(
        &self,
        all: &Surroundings<'_>,
        agent_on: &dyn Fn(Square) -> Agent,
        moves: &[Move],
        sink: &mut impl Sink,
    ) {
        if self.needs.amendments {
            self.behaviours.amend(all, agent_on, moves, self.usual.rule.terms().len(), sink);
        }
    }
}
