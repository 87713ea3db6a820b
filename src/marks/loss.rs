//! An unreliable colony: which messages between pieces never arrive.

use crate::chess::{Bitboard, Position, Square};
use crate::random;

/// The kinds of message that can be lost.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Channel {
    /// `Threatened` and `Protected`. One piece sends another at most one of the two.
    Threats,
    Signal(usize),
    /// With how many the piece has sent before it in this move.
    Mail(usize),
}

/// It goes by the seed and the position alone, so actors and direct calls lose the same messages.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Loss {
    /// Of 2^32.
    share: u64,
    salt: u64,
}

impl Loss {
    pub(crate) const NONE: Self = Self { share: 0, salt: 0 };

    #[inline(always)]
    pub(super) fn new(share: f64, seed: u64, position: &Position) -> Self {
        Self { share: (share * (1u64 << 32) as f64) as u64, salt: seed.rotate_left(32) ^ position.key() }
    }

    #[inline(always)]
    pub(super) fn is_none(self) -> bool {
        self.share == 0
    }

    pub(crate) fn drops(self, channel: Channel, from: Square, to: Square) -> bool {
        let channel = match channel {
            Channel::Threats => 0,
            Channel::Signal(number) => 1 + number,
            Channel::Mail(number) => 1024 + number,
        };
        random::derive(self.salt, (channel << 12 | from.to_usize() << 6 | to.to_usize()) as u64) >> 32 < self.share
    }

    /// Those of the `senders` whose messages reach the piece on `to`.
    #[inline(always)]
    pub(super) fn arrivals(self, channel: Channel, senders: Bitboard, to: Square) -> Bitboard {
        if self.is_none() { senders } else { self.survivors(channel, senders, to) }
    }

    #[inline(never)]
    fn survivors(self, channel: Channel, senders: Bitboard, to: Square) -> Bitboard {
        senders.into_iter().filter(|&from| !self.drops(channel, from, to)).collect()
    }
}
