//! The steps of one move, in which a program's pieces take turns until no mail is left.

use std::sync::Arc;

use actix::{Handler, Message, SystemRunner};
use serde_json::{Map, json};

use super::answer::{Acts, Address, Answer, Draft};
use super::mail::{Collect, Perceive, Post};
use super::patience::Patience;
use super::session::Mind;
use crate::agents::message::{Content, Letter};
use crate::agents::piece::{self, Piece};
use crate::agents::roster::Member;
use crate::agents::round::{Answers, Round};
use crate::chess::Square;
use crate::config::{AgentProgram, AgentsParams};
use crate::error::{Error, Result};
use crate::marks::{GameContext, Mark};

/// A piece that the program speaks for.
struct Delegate<'a> {
    member: &'a Member,
    /// The members of the JSON object that it gave for what it sees.
    percept: String,
    /// Its moves' places among the proposals, and their names.
    places: Vec<usize>,
    moves: Vec<String>,
    received: Vec<u64>,
    sent: usize,
}

pub(super) struct Conference<'a> {
    pub(super) round: &'a Arc<Round>,
    pub(super) answers: &'a mut Answers,
    pub(super) params: &'a AgentsParams,
    pub(super) actors: &'a SystemRunner,
    pub(super) ply: usize,
}

impl<'a> Conference<'a> {
    /// Leaves the pieces' last words, their goals and their mail in the answers.
    pub(super) fn hold(mut self, program: &AgentProgram, mind: &mut Mind, patience: &mut Patience<'_>) -> Result<()> {
        let round: &'a Round = self.round;
        let own =
            round.position.side(round.position.turn()).into_iter().filter_map(|square| round.addresses.at(square));
        let members: Vec<&Member> = own.filter(|member| program.who.has(member.id, member.role)).collect();
        let mut delegates = members.iter().map(|member| self.seat(member)).collect::<Result<Vec<_>>>()?;
        'steps: for step in 1..=self.params.steps {
            let inboxes = members.iter().map(|member| self.ask(member, Collect)).collect::<Result<Vec<_>>>()?;
            if step > 1 && inboxes.iter().all(Vec::is_empty) {
                break;
            }
            for (delegate, inbox) in
                delegates.iter_mut().zip(inboxes).filter(|(_, inbox)| step == 1 || !inbox.is_empty())
            {
                if patience.is_hurried() {
                    break 'steps;
                }
                let Acts { drafts, marks, goals } = self.turn(delegate, step, &inbox, mind, patience)?;
                self.post(delegate, step, drafts, &members)?;
                for &(place, mark) in &marks {
                    self.answers.proposals[delegate.places[place]].last_word = Some(mark);
                }
                if !marks.is_empty() || goals.is_some() {
                    let _entered = piece::enter(delegate.member.id, &round.span);
                    round.reply(delegate.member.id, || decided(delegate, step, &marks, goals.as_deref()));
                }
                mind.goals.extend(goals.map(|goals| (delegate.member.id.home, goals)));
            }
        }
        self.hand_over(&members, mind);
        Ok(())
    }

    fn ask<M, T>(&self, member: &Member, message: M) -> Result<T>
    where
        M: Message<Result = Option<T>> + Send + 'static,
        T: Send + 'static,
        Piece: Handler<M>,
    {
        let answer = self.actors.block_on(member.address.send(message));
        answer.ok().flatten().ok_or_else(|| Error::Failed(format!("the actor of {} has stopped", member.id)))
    }

    fn seat<'m>(&self, member: &'m Member) -> Result<Delegate<'m>> {
        let proposals = &self.answers.proposals;
        let places: Vec<usize> = (0..proposals.len()).filter(|&place| proposals[place].piece == member.id).collect();
        let moves = places.iter().map(|&place| (proposals[place].mv, proposals[place].mark)).collect();
        let percept =
            self.ask(member, Perceive { round: self.round.clone(), field: self.answers.field.clone(), moves })?;
        let moves = places.iter().map(|&place| self.round.conversation.uci(proposals[place].mv)).collect();
        let percept = percept.strip_prefix('{').unwrap_or(&percept).to_owned();
        Ok(Delegate { member, percept, places, moves, received: Vec::new(), sent: 0 })
    }

    fn budget_of(&self, delegate: &Delegate<'_>) -> usize {
        self.params.message_budget as usize - delegate.sent
    }

    fn turn(
        &self,
        delegate: &mut Delegate<'_>,
        step: i32,
        inbox: &[Letter],
        mind: &mut Mind,
        patience: &mut Patience<'_>,
    ) -> Result<Acts> {
        let (id, ply, budget) = (delegate.member.id, self.ply, self.budget_of(delegate));
        self.round.request(id, || Content::Turn { step });
        delegate.received.extend(inbox.iter().map(|letter| letter.id));
        let (inbox, percept) = (json!(inbox), &delegate.percept);
        let line = format!(r#"{{"type":"turn","ply":{ply},"step":{step},"budget":{budget},"inbox":{inbox},{percept}"#);
        let about = format_args!("the `turn` of {id} in step {step} of ply {ply}");
        let _entered = piece::enter(id, &self.round.span);
        let answer: Answer = mind.ask(&about, line, patience)?;
        answer.checked(&delegate.moves, &delegate.received).map_err(|cause| mind.dialogue.reject(&about, &cause))
    }

    /// Mail for a piece that is off the board goes nowhere, and so does any beyond the budget.
    fn post(&mut self, delegate: &mut Delegate<'_>, step: i32, drafts: Vec<Draft>, members: &[&Member]) -> Result<()> {
        let (round, mut budget) = (self.round, self.budget_of(delegate));
        let mut address = |draft: Draft| {
            let friends = members.iter().filter(|other| other.id != delegate.member.id);
            let mut squares: Vec<Square> = match draft.to {
                Address::Friends => friends.map(|friend| friend.square).collect(),
                Address::Role(role) => {
                    friends.filter(|friend| friend.role == role).map(|friend| friend.square).collect()
                }
                Address::Piece(id) => (round.position.occupied().into_iter())
                    .filter(|&square| round.addresses.at(square).is_some_and(|other| other.id == id))
                    .collect(),
            };
            squares.truncate(budget);
            budget -= squares.len();
            (!squares.is_empty()).then_some((draft, squares))
        };
        let drafts: Vec<_> = drafts.into_iter().filter_map(&mut address).collect();
        if !drafts.is_empty() {
            let sent =
                self.ask(delegate.member, Post { round: round.clone(), step, earlier: delegate.sent, drafts })?;
            delegate.sent += sent.len();
            self.answers.mail.extend(sent);
        }
        Ok(())
    }

    fn hand_over(self, members: &[&Member], mind: &Mind) {
        let mut context = GameContext::clone(&self.answers.context);
        for member in members {
            mind.goals.get(&member.id.home).into_iter().for_each(|goals| context.set_goals(member.square, **goals));
        }
        for proposal in &mut self.answers.proposals {
            context.at_root().add_goals(&[proposal.mv], std::slice::from_mut(&mut proposal.goal));
            proposal.mark = proposal.last_word.unwrap_or(proposal.mark) + proposal.goal;
        }
        (self.answers.context, self.answers.messages) = (Arc::new(context), self.round.messages());
    }
}

fn decided(delegate: &Delegate<'_>, step: i32, marks: &[(usize, Mark)], goals: Option<&[Mark; 64]>) -> Content {
    let named = |goals: &[Mark; 64]| -> Map<_, _> {
        let aims = Square::ALL.into_iter().zip(goals).filter(|(_, gain)| gain.0 != 0);
        aims.map(|(square, gain)| (square.to_string(), gain.natural().into())).collect()
    };
    let new_marks = marks.iter().map(|&(place, mark)| (delegate.moves[place].clone(), mark.natural().into())).collect();
    Content::Decided { step, new_marks, goals: goals.map(named) }
}
