//! Who tells whom what. Each message is one `tracing` event, to which the console, the log, the timeline and the page
//! subscribe.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::{MESSAGE_TARGET, TREE_TARGET};
use crate::chess::{Bitboard, Move, PieceId, Square};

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
#[serde(untagged)]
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
    /// An agent program is to act for the piece.
    Turn {
        step: i32,
    },
    Mail {
        #[serde(skip)]
        performative: &'static str,
        step: i32,
        #[serde(flatten)]
        route: Route,
        content: Arc<Value>,
    },
    /// What a piece's program has made of its marks, by move, and of its goals, by square.
    Decided {
        step: i32,
        new_marks: Map<String, Value>,
        goals: Option<Map<String, Value>>,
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
            Self::Turn { .. } => ("Turn", "request"),
            Self::Mail { performative, .. } => ("Mail", performative),
            Self::Decided { .. } => ("Decided", "propose"),
            Self::Move { .. } => ("Move", "request"),
            Self::Dismiss { .. } => ("Dismiss", "cancel"),
        }
    }
}

/// For people who read the trace.
impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Survey | Self::Respond | Self::Look => f.write_str("from God"),
            Self::Announce { signal } => write!(f, "{signal}, if it holds"),
            Self::Propose { moves } => f.write_str(&moves.join(" ")),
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
            Self::Turn { step } => write!(f, "step {step}"),
            Self::Mail { performative, content, .. } => write!(f, "{performative} {content}"),
            Self::Decided { new_marks, goals: None, .. } => write!(f, "marks {}", json!(new_marks)),
            Self::Decided { new_marks, goals, .. } => write!(f, "marks {}, goals {}", json!(new_marks), json!(goals)),
            Self::Move { route, role } => write!(f, "{} to {}, as a {role}", route.origin, route.target),
            Self::Dismiss { square } => write!(f, "on {square}"),
        }
    }
}

/// One of an agent program's messages, as its receiver is shown it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Letter {
    pub(crate) id: u64,
    #[serde(serialize_with = "as_text")]
    pub(crate) from: PieceId,
    pub(crate) performative: &'static str,
    pub(crate) content: Arc<Value>,
    pub(super) reply_to: Option<u64>,
}

/// The same as an explanation has it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct SentMail {
    pub(crate) step: i32,
    #[serde(serialize_with = "as_text")]
    pub(crate) to: PieceId,
    #[serde(flatten)]
    pub(crate) letter: Letter,
    pub(crate) lost: bool,
}

/// All that a message has besides its content.
#[derive(Debug, Clone, Copy)]
pub(super) struct Envelope<'a> {
    /// Of this move's rounds the root's is 1. The roster's messages are outside them all, and have 0.
    pub(super) round: u64,
    /// The moves from the root to the position that the round is about, with `None` for a pass. The root has no line.
    pub(super) line: Option<&'a [Option<Move>]>,
    pub(super) parties: [Party; 2],
    pub(super) in_reply_to: Option<u64>,
    /// `agents.message_loss` kept it from arriving.
    pub(super) is_lost: bool,
}

/// The messages of one move.
#[derive(Debug)]
pub(super) struct Conversation {
    began: Instant,
    sent: AtomicU64,
    is_chess960: bool,
}

impl Conversation {
    pub(super) fn new(is_chess960: bool) -> Self {
        Self { began: Instant::now(), sent: AtomicU64::new(0), is_chess960 }
    }

    pub(super) fn uci(&self, mv: Move) -> String {
        mv.uci(self.is_chess960)
    }

    /// Gives a message its id, from 1, and traces it. Its content is made only if someone is listening.
    pub(super) fn say(&self, envelope: Envelope<'_>, content: impl FnOnce() -> Content) -> u64 {
        let (id, Envelope { round, line, parties: [from, to], in_reply_to, is_lost }) =
            (self.sent.fetch_add(1, Relaxed) + 1, envelope);
        let content = std::cell::LazyCell::new(content);
        let words = |line: &[Option<Move>]| {
            line.iter().map(|mv| mv.map_or("0000".to_owned(), |mv| self.uci(mv))).collect::<Vec<_>>()
        };
        macro_rules! event {
            ($target:expr) => {
                tracing::trace!(
                    target: $target,
                    kind = content.names().0,
                    performative = content.names().1,
                    from = %from,
                    to = %to,
                    round,
                    line = line.map(|line| words(line).join(" ")),
                    id,
                    in_reply_to,
                    lost = is_lost.then_some(true),
                    time_ms = self.began.elapsed().as_micros() as f64 / 1000.0,
                    content = serde_json::to_string(&*content).unwrap_or_default(),
                    "{}",
                    *content
                )
            };
        }
        if line.is_none() {
            event!(MESSAGE_TARGET)
        } else {
            event!(TREE_TARGET)
        }
        id
    }
}
