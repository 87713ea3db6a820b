//! Rules that know little or nothing. Driving the same selection with them shows how much of a gain is due to the marks.

use super::{Mark, Objective, Sink, Term, View};
use crate::chess::{Move, role_index};
use crate::random;

pub(super) const CAPTURE: Term = Term { name: "capture", objective: Objective::Capture, doc: "What it captures." };
pub(super) const NOISE: Term = Term { name: "noise", objective: Objective::Control, doc: "A number drawn at random." };

/// Captures, by the dearest victim and then the cheapest attacker. Every other move is alike.
pub(super) fn captures_first(view: &View<'_>, moves: &[Move], sink: &mut impl Sink) {
    for (me, own) in view.by_piece(moves) {
        let worth = |victim| 1000 + 300 * role_index(victim) as i32 - 50 * role_index(me.role) as i32;
        for &mv in own {
            sink.add(0, Mark(view.victim(&me, mv).map_or(0, worth)));
            sink.close();
        }
    }
}

/// Noise, about as widely spread as the learned marks, and the same whenever a position comes up again.
pub(super) fn shuffled(view: &View<'_>, moves: &[Move], sink: &mut impl Sink) {
    for &mv in moves {
        // The sum of two uniform draws, with a standard deviation of 1.7.
        let noise = random::derive(view.key(), u64::from(mv.bits()));
        sink.add(0, Mark((noise & 4095) as i32 + (noise >> 12 & 4095) as i32 - 4095));
        sink.close();
    }
}
