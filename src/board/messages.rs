//! Who stands where, and who tells whom that it is threatened or protected.

use crate::chess::{AttackMap, Bitboard, Color, Piece, Placement, Position, Role, Square};
use crate::cpu::Simd;

/// The pieces of one position, and their `Threatened` and `Protected` messages. Those to and from kings are left out:
/// the network has no rows for them.
#[derive(Debug, Clone, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Messages {
    /// By the sender's square.
    receivers: [Bitboard; 64],
    pub(super) pieces: Placement,
    /// The pieces whose own rows count. One that is out of sight is still known by the messages that it sends.
    pub(super) present: Bitboard,
}

impl Default for Messages {
    fn default() -> Self {
        Self { receivers: [Bitboard::EMPTY; 64], pieces: Placement::default(), present: Bitboard::EMPTY }
    }
}

impl Messages {
    pub(crate) fn of(position: &Position, attacks: &AttackMap) -> Self {
        let mut messages = Self::default();
        messages.fill(position, Some(attacks));
        messages
    }

    /// Starts afresh with all that is sent in a position. With no `attacks` it takes the pieces alone.
    #[inline(always)]
    pub(crate) fn fill(&mut self, position: &Position, attacks: Option<&AttackMap>) {
        (self.pieces, self.present) = (position.placement(), position.occupied());
        let Some(attacks) = attacks else { return };
        let listeners = position.occupied() & !position.role(Role::King);
        for (receivers, &attacked) in self.receivers.iter_mut().zip(attacks.by_square()) {
            *receivers = attacked & listeners;
        }
        for color in Color::ALL {
            self.receivers[position.king(color).to_usize()] = Bitboard::EMPTY;
        }
    }

    /// Takes one piece's report of what it is and whom it has heard from. Reports may come in any order.
    pub(crate) fn report(&mut self, square: Square, piece: Piece, senders: Bitboard) {
        self.pieces.put(square, piece);
        self.present.add(square);
        let kings = self.pieces.role(Role::King);
        if piece.role == Role::King {
            self.receivers[square.to_usize()] = Bitboard::EMPTY;
        } else {
            (senders & !kings).into_iter().for_each(|sender| self.receivers[sender.to_usize()].add(square));
        }
    }

    #[inline(always)]
    pub(crate) fn receivers(&self, sender: Square) -> Bitboard {
        self.receivers[sender.to_usize()]
    }

    /// Each message's sender and receiver.
    pub(crate) fn routes(&self) -> impl Iterator<Item = (Square, Square)> {
        let of = |sender: Square| self.receivers(sender).into_iter().map(move |receiver| (sender, receiver));
        self.pieces.occupied().into_iter().flat_map(of)
    }

    /// What the pieces on these squares have reported.
    pub(crate) fn within(&self, sight: Bitboard) -> Self {
        Self { receivers: self.receivers.map(|all| all & sight), present: self.present & sight, pieces: self.pieces }
    }

    /// Leaves a message out. Of two pieces that send to each other only one has a row, so the other's goes too.
    pub(crate) fn leave_out(&mut self, sender: Square, receiver: Square) {
        self.receivers[sender.to_usize()].discard(receiver);
        self.receivers[receiver.to_usize()].discard(sender);
    }

    /// The squares from which the two send otherwise, or to any of the `changed` squares.
    #[inline(always)]
    pub(super) fn other_senders(&self, simd: impl Simd, other: &Self, changed: Bitboard) -> Bitboard {
        let mut senders = 0;
        for part in 0..4 {
            let mut differences = [0; 16];
            for (lane, difference) in differences.iter_mut().enumerate() {
                let (ours, theirs) = (self.receivers[16 * part + lane].0, other.receivers[16 * part + lane].0);
                let squares = (ours ^ theirs) | (ours & changed.0);
                *difference = squares as u32 | (squares >> 32) as u32;
            }
            senders |= u64::from(simd.nonzero(differences)) << (16 * part);
        }
        Bitboard(senders)
    }
}
