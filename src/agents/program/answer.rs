//! What a program says in a piece's turn, and whether that was the piece's to say.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::chess::{PieceId, Role, Square, role_named};
use crate::error::{excerpt, nearest};
use crate::marks::behaviours::LARGEST_TERM;
use crate::marks::{Goals, Mark};

/// In bytes of JSON.
const LARGEST_CONTENT: usize = 8 << 10;

/// FIPA's communicative acts.
const PERFORMATIVES: [&str; 22] = [
    "accept-proposal",
    "agree",
    "cancel",
    "cfp",
    "confirm",
    "disconfirm",
    "failure",
    "inform",
    "inform-if",
    "inform-ref",
    "not-understood",
    "propagate",
    "propose",
    "proxy",
    "query-if",
    "query-ref",
    "refuse",
    "reject-proposal",
    "request",
    "request-when",
    "request-whenever",
    "subscribe",
];

#[derive(Deserialize)]
pub(crate) struct Answer {
    send: Option<Vec<Written>>,
    marks: Option<BTreeMap<String, f64>>,
    goals: Option<BTreeMap<String, f64>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a message such as {\"to\": \"king\"}")]
struct Written {
    to: String,
    performative: Option<String>,
    #[serde(default)]
    content: Value,
    reply_to: Option<u64>,
}

/// A checked [`Answer`].
pub(crate) struct Acts {
    pub(super) drafts: Vec<Draft>,
    /// Each by its move's place among the piece's own.
    pub(super) marks: Vec<(usize, Mark)>,
    pub(super) goals: Option<Box<Goals>>,
}

/// A message that has yet to find its receivers.
pub(super) struct Draft {
    pub(super) to: Address,
    pub(super) performative: &'static str,
    pub(super) content: Value,
    pub(super) reply_to: Option<u64>,
}

#[derive(Clone, Copy)]
pub(super) enum Address {
    Piece(PieceId),
    Role(Role),
    Friends,
}

fn as_mark(key: &str, value: f64) -> Result<Mark, String> {
    let fits = value.abs() <= LARGEST_TERM.natural();
    fits.then(|| Mark::from_natural(value)).ok_or_else(|| format!("the value for {key} is not within ±{LARGEST_TERM}"))
}

impl Answer {
    /// `moves` are the piece's own in UCI notation, and `received` the ids of the mail that it has had in this move.
    pub(crate) fn checked(self, moves: &[String], received: &[u64]) -> Result<Acts, String> {
        let mark = |(uci, value): (String, f64)| match moves.iter().position(|own| *own == uci) {
            Some(place) => Ok((place, as_mark(&uci, value)?)),
            None => Err(format!("`{}` is not one of this piece's moves", excerpt(&uci))),
        };
        let goals = |written: BTreeMap<String, f64>| {
            let mut goals = Box::new([Mark(0); 64]);
            for (name, value) in written {
                let square: Square =
                    name.parse().map_err(|_| format!("the goal `{}` is not a square", excerpt(&name)))?;
                goals[square.to_usize()] = as_mark(&name, value)?;
            }
            Ok::<_, String>(goals)
        };
        Ok(Acts {
            drafts: self.send.into_iter().flatten().map(|own| own.checked(received)).collect::<Result<_, _>>()?,
            marks: self.marks.into_iter().flatten().map(mark).collect::<Result<_, _>>()?,
            goals: self.goals.map(goals).transpose()?,
        })
    }
}

impl Written {
    fn checked(self, received: &[u64]) -> Result<Draft, String> {
        let to = match (PieceId::parse(&self.to), role_named(&self.to)) {
            (Some(id), _) => Address::Piece(id),
            (_, Some(role)) => Address::Role(role),
            _ if self.to == "friends" => Address::Friends,
            _ => {
                return Err(format!(
                    "`to` must be a piece such as `white-knight-g1`, a role or `friends`, not `{}`",
                    excerpt(&self.to)
                ));
            }
        };
        let word = self.performative.as_deref().unwrap_or("inform");
        let Some(performative) = PERFORMATIVES.into_iter().find(|own| own.eq_ignore_ascii_case(word)) else {
            let near = nearest(word, PERFORMATIVES).unwrap_or_default();
            return Err(format!("`{}` is not one of FIPA's performatives; the nearest is `{near}`", excerpt(word)));
        };
        if let Some(id) = self.reply_to.filter(|id| !received.contains(id)) {
            return Err(format!("`reply_to` is {id}, and this piece has had no such message in this move"));
        }
        if self.content.to_string().len() > LARGEST_CONTENT {
            return Err(format!("a message's `content` is over the limit of {LARGEST_CONTENT} bytes"));
        }
        Ok(Draft { to, performative, content: self.content, reply_to: self.reply_to })
    }
}
