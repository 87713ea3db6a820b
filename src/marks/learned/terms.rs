//! The learned terms. Each line names a function, the objective that it serves, and how many cases it has.
//!
//! A function returns its case. Case 0 means that the term does not apply, and is always worth nothing.

use super::table::{Page, tables};
use super::{MoveContext, PieceContext, of_move, of_piece};
use crate::marks::{Objective, Sink, Term};
use crate::params::{Declaration, Field, Visitor};

tables! {
    of_piece {
        /// The square that the piece leaves.
        origin: Control, 1 + 64;
        /// The cheapest enemy that has threatened it, how many have, and how many friends protect it.
        escape: Survive, 1 + 5 * 2 * 3;
        /// The open files, outposts and passed pawns that it leaves.
        origin_ground: Control, 256;
        /// The safe squares that it has now.
        origin_mobility: Control, 1 + 20;
        /// Where it stands now in relation to the enemy king.
        origin_approach: Attack, 1 + 64;
        /// What it attacks now, and would stop attacking.
        origin_pressure: Attack, 4 * 4;
        /// How far it has left home, while how many friends have yet to, and whether the king is still in the centre.
        development: Control, 1 + 8 * 3;
        /// The friends whose lines it stands in, and whether it guards one, attacked or not.
        origin_obstruction: Protect, 16 * 8;
        /// The disputed squares and weak pawns that it bears on now.
        origin_dispute: Control, 32;
        /// For a pawn, the pawns of both colours that it stands among.
        origin_pawn_chain: Control, 128;
    }
    of_move {
        /// The square that it goes to.
        target: Control, 1 + 64;
        /// How far forward and sideways it goes, or that it castles.
        direction: Control, 3 + 15 * 8;
        /// The cheapest attacker of the target square, and how well each side covers it.
        contest: Survive, 2 * 256;
        /// Whether the exchange on the target square loses material, and whether the piece was in danger anyway.
        exchange: Survive, 4;
        /// The victim, and whether the exchange loses, is even or wins.
        capture: Capture, 1 + 5 * 3;
        /// The piece that a pawn becomes, and whether it survives.
        promotion: Capture, 1 + 4 * 2;
        /// The enemies that it newly attacks, by kind and by whether they are defended.
        attack: Attack, 2 * 64;
        /// It attacks two enemies that are dearer than it or undefended.
        fork: Attack, 3;
        /// It gives check, and how many squares the king has left.
        check: Attack, 1 + 2 * 2 * 4;
        /// It pins an enemy to the king or the queen.
        pin: Attack, 2 * 4;
        /// It uncovers a friend's attack on the king or the queen.
        discovery: Attack, 1 + 2 * 2 * 2;
        /// The squares beside the enemy king that it attacks, and whether friends attack them too.
        king_attack: Attack, 4 * 3 * 2;
        /// Where it lands in relation to the enemy king.
        approach: Attack, 1 + 64;
        /// The attacked friends that it newly protects or abandons, and whether it steps between one and its attacker.
        protect: Protect, 2 * 32;
        /// The safe squares that it would have.
        mobility: Control, 1 + 20;
        /// The open files, outposts and passed pawns at the target square.
        ground: Control, 256;
        /// The squares that it would dispute with the enemy's pieces, and whether it would guard a loose friend.
        dispute: Control, 32;
        /// For a pawn, the pawns of both colours that it comes to stand among.
        pawn_chain: Control, 128;
        /// A pawn's rank, and whether it is passed or has a neighbour. For a king or a knight, how much nearer it gets to a passed pawn.
        passed_pawn: Control, 8 * 8;
        /// It takes, attacks or flees from the piece that just moved, or goes near it.
        last_move: Capture, 1 + 16 * 4;
    }
}

/// The `[marks.terms]` table: a factor for each term.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TermScales(pub(super) [f64; TERMS.len()]);

impl Default for TermScales {
    fn default() -> Self {
        Self([1.0; TERMS.len()])
    }
}

impl Field for TermScales {
    fn visit(&mut self, table: Declaration, visitor: &mut Visitor<'_>) {
        for (term, scale) in TERMS.iter().zip(&mut self.0) {
            visitor(table.child(term.name, term.doc).within(0.0, 10.0).with_step(0.1), scale);
        }
    }
}
