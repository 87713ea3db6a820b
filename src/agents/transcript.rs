//! The colony's messages as data: who told whom what. The logs, the timeline and the page all draw on these.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Serialize, Serializer};

use super::LoggedMessages;
use crate::chess::{Bitboard, Move, PieceId, Square};

/// One move's messages are held until it is played. This many take some 200 MB.
const MOST_MESSAGES: usize = 1_000_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Party {
    God,
    Board,
    Roster,
    Piece(PieceId),
}

impl fmt::Display for Party {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::God => f.write_str("God"),
            Self::Board => f.write_str("Board"),
            Self::Roster => f.write_str("Roster"),
            Self::Piece(id) => id.fmt(f),
        }
    }
}

pub(super) fn as_text<S: Serializer>(value: &impl fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

fn as_squares<S: Serializer>(squares: &Bitboard, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(squares.into_iter().map(|square| square.to_string()))
}

fn in_words(squares: Bitboard) -> String {
    squares.into_iter().map(|square| square.to_string()).collect::<Vec<_>>().join(" ")
}

/// Where the sender and the receiver stand, or where a piece goes from and to.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Route {
    #[serde(serialize_with = "as_text")]
    pub(super) origin: Square,
    #[serde(serialize_with = "as_text")]
    pub(super) target: Square,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct MoveMark {
    pub(super) uci: String,
    pub(super) san: String,
    pub(super) mark: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind")]
pub(crate) enum Content {
    Survey,
    Strength {
        #[serde(serialize_with = "as_squares")]
        squares: Bitboard,
        amount: f64,
        /// It calls for a friend there, and does not attack them.
        is_a_call: bool,
    },
    Threatened(Route),
    Protected(Route),
    Surveyed {
        warned: usize,
    },
    Respond,
    Vector {
        /// Those that have threatened or protected the piece.
        #[serde(serialize_with = "as_squares")]
        senders: Bitboard,
    },
    Responded {
        threats: usize,
    },
    Look,
    Field,
    Announce {
        signal: String,
    },
    Signal {
        signal: String,
        #[serde(flatten)]
        route: Route,
    },
    /// `reached` is `None` if the piece had nothing to say.
    Announced {
        signal: String,
        reached: Option<usize>,
    },
    Propose {
        moves: Vec<String>,
    },
    /// Best first.
    Marks {
        marks: Vec<MoveMark>,
    },
    Move {
        #[serde(flatten)]
        route: Route,
        role: &'static str,
    },
    Dismiss {
        #[serde(serialize_with = "as_text")]
        square: Square,
    },
}

impl Content {
    /// Its kind, and the communicative act that a FIPA platform would label it with. Marking is a contract net: a call
    /// for proposals, and the proposals.
    pub(super) fn names(&self) -> (&'static str, &'static str) {
        match self {
            Self::Survey => ("Survey", "request"),
            Self::Strength { .. } => ("Strength", "inform"),
            Self::Threatened(_) => ("Threatened", "inform"),
            Self::Protected(_) => ("Protected", "inform"),
            Self::Surveyed { .. } => ("Surveyed", "inform"),
            Self::Respond => ("Respond", "request"),
            Self::Vector { .. } => ("Vector", "inform"),
            Self::Responded { .. } => ("Responded", "inform"),
            Self::Look => ("Look", "query-ref"),
            Self::Field => ("Field", "inform"),
            Self::Announce { .. } => ("Announce", "request"),
            Self::Signal { .. } => ("Signal", "inform"),
            Self::Announced { .. } => ("Announced", "inform"),
            Self::Propose { .. } => ("Propose", "cfp"),
            Self::Marks { .. } => ("Marks", "propose"),
            Self::Move { .. } => ("Move", "request"),
            Self::Dismiss { .. } => ("Dismiss", "cancel"),
        }
    }
}

/// For people who read the trace.
impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Survey | Self::Respond | Self::Look | Self::Announce { .. } | Self::Propose { .. } => {
                f.write_str("from God")
            }
            Self::Strength { squares, amount, .. } => write!(f, "+{amount} on {}", in_words(*squares)),
            Self::Threatened(route) | Self::Protected(route) => write!(f, "from {}", route.origin),
            Self::Surveyed { warned } => write!(f, "warned {warned}"),
            Self::Vector { senders } if senders.is_empty() => f.write_str("heard from nobody"),
            Self::Vector { senders } => write!(f, "heard from {}", in_words(*senders)),
            Self::Responded { threats } => write!(f, "to {threats}"),
            Self::Field => f.write_str("from the Board"),
            Self::Signal { signal, route } => write!(f, "{signal} from {}", route.origin),
            Self::Announced { signal, reached: Some(reached) } => write!(f, "{signal} to {reached}"),
            Self::Announced { signal, reached: None } => write!(f, "no {signal}"),
            Self::Marks { marks } => {
                f.write_str(&marks.iter().map(|own| format!("{} {}", own.san, own.mark)).collect::<Vec<_>>().join(", "))
            }
            Self::Move { route, role } => write!(f, "{} to {}, as a {role}", route.origin, route.target),
            Self::Dismiss { square } => write!(f, "on {square}"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Envelope {
    /// Of this move's rounds the root's is 1. The roster's messages are outside them all, and have 0.
    pub(crate) round: u64,
    /// The moves from the root to the position that the round is about.
    line: Vec<String>,
    #[serde(serialize_with = "as_text")]
    from: Party,
    #[serde(serialize_with = "as_text")]
    to: Party,
    #[serde(flatten)]
    content: Content,
    performative: &'static str,
    /// `agents.message_loss` kept it from arriving.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    lost: bool,
}

/// Where the actors note the messages of one move. It takes nothing unless someone has asked for them.
#[derive(Debug, Clone, Default)]
pub(super) struct Transcript {
    messages: Option<Arc<Mutex<Vec<Envelope>>>>,
    reaches_the_tree: bool,
    is_chess960: bool,
}

impl Transcript {
    pub(super) fn new(wanted: Option<LoggedMessages>, is_chess960: bool) -> Self {
        Self {
            messages: wanted.map(|_| Arc::default()),
            reaches_the_tree: wanted == Some(LoggedMessages::All),
            is_chess960,
        }
    }

    pub(super) fn below_the_root(&self) -> Self {
        Self { messages: self.messages.clone().filter(|_| self.reaches_the_tree), ..*self }
    }

    pub(super) fn is_kept(&self) -> bool {
        self.messages.is_some()
    }

    pub(super) fn uci(&self, mv: Move) -> String {
        mv.uci(self.is_chess960)
    }

    pub(super) fn note(
        &self,
        round: u64,
        line: &[Option<Move>],
        [from, to]: [Party; 2],
        lost: bool,
        content: impl Fn() -> Content,
    ) {
        let Some(messages) = &self.messages else { return };
        let mut messages = messages.lock().unwrap_or_else(PoisonError::into_inner);
        if messages.len() < MOST_MESSAGES {
            let (content, line) =
                (content(), line.iter().map(|mv| mv.map_or("0000".to_owned(), |mv| self.uci(mv))).collect());
            messages.push(Envelope { round, line, from, to, performative: content.names().1, content, lost });
            if messages.len() == MOST_MESSAGES {
                tracing::warn!("a move has over {MOST_MESSAGES} messages, and the rest are not logged");
            }
        }
    }

    pub(super) fn take(&self) -> Vec<Envelope> {
        let take = |messages: &Arc<Mutex<Vec<Envelope>>>| {
            std::mem::take(&mut *messages.lock().unwrap_or_else(PoisonError::into_inner))
        };
        self.messages.as_ref().map(take).unwrap_or_default()
    }
}

/// Has the timeline draw an arrow.
pub(super) fn draw([from, to]: [Party; 2], content: impl Fn() -> Content) {
    tracing::trace!(target: super::TIMELINE_TARGET, parent: None, kind = content().names().0, from = %from, to = %to);
}
