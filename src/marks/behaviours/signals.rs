//! Signals: messages of the user's own, which go from piece to piece between the threats and the marks.

use super::expression::Expression;
use super::params::{Audience, SignalParams};
use super::who::Who;
use crate::chess::{Bitboard, Color, Position, Square, within};
use crate::params::Entry;

/// For each signal, the squares of the pieces from which it came.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Heard([Bitboard; SignalParams::MOST]);

impl Heard {
    #[inline(always)]
    pub(crate) fn of(&self, signal: usize) -> Bitboard {
        self.0[signal]
    }

    pub(crate) fn add(&mut self, signal: usize, senders: Bitboard) {
        self.0[signal] |= senders;
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Signal {
    pub(crate) name: String,
    /// Its place among the player's signals, by name.
    pub(crate) number: usize,
    pub(super) who: Who,
    pub(super) when: Expression,
    audience: Audience,
    reach: [Bitboard; 64],
}

impl Signal {
    pub(super) fn new(name: &str, number: usize, params: &SignalParams, who: Who, when: Expression) -> Self {
        let reach = Square::ALL.map(|square| within(square, params.range as u32).without(square));
        Self { name: name.to_owned(), number, who, when, audience: params.to, reach }
    }

    /// The pieces that may want to send it.
    pub(crate) fn candidates(&self, position: &Position) -> Bitboard {
        self.who.candidates(position)
    }

    /// The pieces that would hear it from the `color` piece on `square`. They are also those that it would hear.
    #[inline]
    pub(crate) fn within_earshot(&self, position: &Position, color: Color, square: Square) -> Bitboard {
        self.reach[square.to_usize()]
            & match self.audience {
                Audience::Friends => position.side(color),
                Audience::Enemies => position.side(!color),
                Audience::Everyone => position.occupied(),
            }
    }

    fn awaits(&self, other: &Self) -> bool {
        self.when.facts().iter().any(|fact| fact.signal() == Some(other.number))
    }
}

/// Puts each signal after those that it reads, so that one can be passed on as another. The error is the name of one
/// that waits for itself.
pub(super) fn in_order(mut waiting: Vec<Signal>) -> Result<Vec<Signal>, String> {
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let awaited = |signal: &Signal| waiting.iter().position(|other| signal.awaits(other));
        let Some(ready) = waiting.iter().position(|signal| awaited(signal).is_none()) else {
            // Each of them waits for another, so this many steps end inside a circle.
            let stuck = (0..waiting.len()).fold(0, |at, _| awaited(&waiting[at]).unwrap_or(at));
            return Err(waiting.swap_remove(stuck).name);
        };
        ordered.push(waiting.remove(ready));
    }
    Ok(ordered)
}
