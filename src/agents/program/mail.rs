//! A piece actor's part in a conference: it says what it sees, keeps its inbox, and posts its mail.

use std::collections::BTreeMap;
use std::sync::Arc;

use actix::{Context, Handler, Message};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::answer::Draft;
use crate::agents::at_work;
use crate::agents::board::BoardState;
use crate::agents::message::{Content, Letter, Party, Route, SentMail};
use crate::agents::piece::Piece;
use crate::agents::round::{Round, RoundId};
use crate::chess::{Bitboard, Move, Square, role_name};
use crate::formats::notation;
use crate::marks::{Channel, Mark, Me};

/// What a piece knows of the position.
#[derive(Serialize)]
struct Percept<'a> {
    piece: String,
    role: &'static str,
    square: String,
    sees: BTreeMap<String, String>,
    threatened_by: Vec<String>,
    protected_by: Vec<String>,
    moves: Vec<Choice<'a>>,
}

#[derive(Serialize)]
struct Choice<'a> {
    uci: String,
    san: String,
    /// Where the piece lands.
    to: String,
    mark: f64,
    #[serde(serialize_with = "as_facts")]
    facts: Vec<(&'a str, Mark)>,
}

/// Most are whole numbers, and are written so.
fn as_facts<S: Serializer>(facts: &[(&str, Mark)], serializer: S) -> Result<S::Ok, S::Error> {
    let number = |value: Mark| {
        if value.0 % Mark::UNIT == 0 { Value::from(value.0 / Mark::UNIT) } else { value.natural().into() }
    };
    serializer.collect_map(facts.iter().map(|&(name, value)| (name, number(value))))
}

impl Piece {
    fn perceive(&self, round: &Round, field: &BoardState, me: Me, moves: &[(Move, Mark)]) -> String {
        let (all, agent, san) =
            (round.surroundings(field, me), self.as_agent(round, me), notation::speller(&round.position));
        let named = |squares: Bitboard| {
            squares
                .into_iter()
                .filter_map(|square| Some((square.to_string(), round.addresses.at(square)?.id.to_string())))
        };
        let choice = |&(mv, mark): &(Move, Mark)| Choice {
            uci: round.conversation.uci(mv),
            san: san(mv),
            to: mv.landing().to_string(),
            mark: mark.natural(),
            facts: round.addresses.rulebook.behaviours().read_facts(&all, &agent, mv),
        };
        let percept = Percept {
            piece: self.id.to_string(),
            role: role_name(me.role),
            square: me.square.to_string(),
            sees: named((agent.sight & round.position.occupied()).without(me.square)).collect(),
            threatened_by: named(me.inbox.threatened_by).map(|(_, name)| name).collect(),
            protected_by: named(me.inbox.protected_by).map(|(_, name)| name).collect(),
            moves: moves.iter().map(choice).collect(),
        };
        serde_json::to_string(&percept).unwrap_or_default()
    }
}

/// Say what you see, as a JSON object. These are your moves, with the marks that you gave them.
pub(super) struct Perceive {
    pub(super) round: Arc<Round>,
    pub(super) field: Arc<BoardState>,
    pub(super) moves: Vec<(Move, Mark)>,
}

impl Message for Perceive {
    type Result = Option<String>;
}

impl Handler<Perceive> for Piece {
    type Result = Option<String>;

    fn handle(&mut self, Perceive { round, field, moves }: Perceive, _: &mut Context<Self>) -> Option<String> {
        let (me, _entered) = self.join(&round)?;
        let _work = at_work!(self.id, "Perceive");
        Some(self.perceive(&round, &field, me, &moves))
    }
}

/// Hand over the mail that has come since you were last asked.
pub(super) struct Collect;

impl Message for Collect {
    type Result = Option<Vec<Letter>>;
}

impl Handler<Collect> for Piece {
    type Result = Option<Vec<Letter>>;

    fn handle(&mut self, _: Collect, _: &mut Context<Self>) -> Self::Result {
        Some(std::mem::take(&mut self.mail.letters))
    }
}

/// Send each of these to the pieces on its squares.
pub(super) struct Post {
    pub(super) round: Arc<Round>,
    pub(super) step: i32,
    /// How many the piece has sent before them in this move.
    pub(super) earlier: usize,
    pub(super) drafts: Vec<(Draft, Vec<Square>)>,
}

impl Message for Post {
    type Result = Option<Vec<SentMail>>;
}

impl Handler<Post> for Piece {
    type Result = Option<Vec<SentMail>>;

    fn handle(&mut self, Post { round, step, earlier, drafts }: Post, _: &mut Context<Self>) -> Self::Result {
        let (me, _entered) = self.join(&round)?;
        let (_work, mut sent) = (at_work!(self.id, "Turn"), Vec::new());
        for (Draft { performative, content, reply_to, .. }, squares) in drafts {
            let content = Arc::new(content);
            for square in squares {
                let (receiver, route) = (round.addresses.at(square)?, Route { origin: me.square, target: square });
                let lost = round.loses(Channel::Mail(earlier + sent.len()), route);
                let said = || Content::Mail { performative, step, route, content: content.clone() };
                let id = round.report([self.id, receiver.id].map(Party::Piece), reply_to, lost, said);
                let letter = Letter { id, from: self.id, performative, content: content.clone(), reply_to };
                if !lost {
                    receiver.address.do_send(Deliver { round: round.id, letter: letter.clone() });
                }
                sent.push(SentMail { step, to: receiver.id, letter, lost });
            }
        }
        Some(sent)
    }
}

struct Deliver {
    round: RoundId,
    letter: Letter,
}

impl Message for Deliver {
    type Result = ();
}

impl Handler<Deliver> for Piece {
    type Result = ();

    fn handle(&mut self, Deliver { round, letter }: Deliver, _: &mut Context<Self>) {
        let _work = at_work!(self.id, "Mail");
        if self.round.admit(round, &mut self.mail) {
            self.mail.letters.push(letter);
        }
    }
}
