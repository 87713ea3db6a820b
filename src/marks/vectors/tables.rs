//! The small tables that go beside such a network.
//! Their functions and cases are the learned rule's, and their weights the network's own.

use crate::chess::{Move, Role, role_index};
use crate::marks::learned::context::{MoveContext, PieceContext};
use crate::marks::learned::scene::Scene;
use crate::marks::learned::table::{Page, tables};
use crate::marks::learned::{of_move, of_piece};
use crate::marks::{MarksParams, Me, Objective, Sink, Term, View};

tables! {
    of_piece {
        escape: Survive, 1 + 5 * 2 * 3;
        origin_mobility: Control, 1 + 20;
        origin_pressure: Attack, 4 * 4;
    }
    of_move {
        contest: Survive, 2 * 256;
        exchange: Survive, 4;
        capture: Capture, 1 + 5 * 3;
        promotion: Capture, 1 + 4 * 2;
        attack: Attack, 2 * 64;
        fork: Attack, 3;
        check: Attack, 1 + 2 * 2 * 4;
        discovery: Attack, 1 + 2 * 2 * 2;
        protect: Protect, 2 * 32;
        mobility: Control, 1 + 20;
        last_move: Capture, 1 + 16 * 4;
    }
}

/// A page for each role, in thousandths.
#[derive(Debug)]
pub(super) struct Tables([[i16; PAGE]; 6]);

impl Tables {
    pub(super) const WEIGHTS: usize = 6 * PAGE;

    /// With each role's objective weights multiplied in.
    pub(super) fn new(weights: &[i16], params: &MarksParams) -> Self {
        let mut tables = Self([[0; PAGE]; 6]);
        for ((role, page), weights) in Role::ALL.into_iter().zip(&mut tables.0).zip(weights.chunks(PAGE)) {
            for (term, slots) in TERMS.iter().zip(OFFSETS.windows(2)) {
                let factor = params.of_role(role).weight(term.objective);
                (slots[0] + 1..slots[1])
                    .for_each(|slot| page[slot] = libm::round(f64::from(weights[slot]) * factor) as i16);
            }
        }
        tables
    }

    /// Hands the sink each of a piece's moves, with any terms that `more` adds to it.
    pub(super) fn judge<S: Sink>(
        &self,
        view: &View<'_>,
        scene: &Scene,
        me: &Me,
        moves: &[Move],
        sink: &mut S,
        mut more: impl FnMut(&mut S),
    ) {
        let page = Page { weights: &self.0[role_index(me.role)], first: role_index(me.role) * PAGE };
        let piece = PieceContext { view, scene, me };
        sink.open_piece();
        weigh_piece(&piece, page, sink);
        sink.share();
        for &mv in moves {
            weigh_move(&MoveContext::new(piece, mv), page, sink);
            more(sink);
            sink.close();
        }
    }
}
