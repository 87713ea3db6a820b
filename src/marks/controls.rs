//! Rules that know little or nothing. Driving the same selection with them shows how much of a gain is due to the marks.

use super::{Mark, Objective, Rule, Sink, Term, View};
use crate::chess::{Move, role_index};
use crate::random;

/// Captures, by the dearest victim and then the cheapest attacker. Every other move is alike.
#[derive(Debug)]
pub(super) struct CapturesFirst;

impl Rule for CapturesFirst {
    fn terms(&self) -> &'static [Term] {
        &[Term { name: "capture", objective: Objective::Capture, doc: "What it captures." }]
    }

    fn mark<S: Sink>(&self, view: &View<'_>, moves: &[Move], sink: &mut S) {
        for (me, own) in view.by_piece(moves) {
            let worth = |victim| 1000 + 300 * role_index(victim) as i32 - 50 * role_index(me.role) as i32;
            for &mv in own {
                sink.add(0, Mark(view.victim(&me, mv).map_or(0, worth)));
                sink.close();
            }
        }
    }
}

/// Noise, about as widely spread as the learned marks, and the same whenever a position comes up again.
#[derive(Debug)]
pub(super) struct Shuffled;

impl Rule for Shuffled {
    fn terms(&self) -> &'static [Term] {
        &[Term { name: "noise", objective: Objective::Control, doc: "A number drawn at random." }]
    }

    fn mark<S: Sink>(&self, view: &View<'_>, moves: &[Move], sink: &mut S) {
        for &mv in moves {
            // The sum of two uniform draws, with a standard deviation of 1.7.
            let noise = random::derive(view.key(), u64::from(mv.bits()));
            sink.add(0, Mark((noise & 4095) as i32 + (noise >> 12 & 4095) as i32 - 4095));
            sink.close();
        }
    }
}

/// No terms at all, which leaves the marks to the behaviours or to a rule in Rust.
#[derive(Debug)]
pub(super) struct Silent;

impl Rule for Silent {
    fn terms(&self) -> &'static [Term] {
        &[]
    }

    fn mark<S: Sink>(&self, _: &View<'_>, moves: &[Move], sink: &mut S) {
        moves.iter().for_each(|_| sink.close());
    }
}
