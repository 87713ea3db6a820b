//! What the terms are given: a piece where it stands, and one move of it.

use super::Scene;
use crate::chess::{Bitboard, Move, Role, Square, attacks_of};
use crate::marks::{Me, View};

#[derive(Clone, Copy)]
pub(in crate::marks) struct PieceContext<'a> {
    pub(in crate::marks) view: &'a View<'a>,
    pub(in crate::marks) scene: &'a Scene,
    pub(in crate::marks) me: &'a Me,
}

pub(in crate::marks) struct MoveContext<'a> {
    pub(in crate::marks) view: &'a View<'a>,
    pub(in crate::marks) scene: &'a Scene,
    pub(in crate::marks) me: &'a Me,
    pub(in crate::marks) mv: Move,
    pub(in crate::marks) to: Square,
    /// Its role after the move.
    pub(in crate::marks) role: Role,
    pub(in crate::marks) victim: Option<Role>,
    /// What it would attack from there.
    pub(in crate::marks) reach: Bitboard,
    /// The exchange on the target square loses nothing.
    pub(in crate::marks) is_safe: bool,
}

impl<'a> MoveContext<'a> {
    #[inline(always)]
    pub(in crate::marks) fn new(PieceContext { view, scene, me }: PieceContext<'a>, mv: Move) -> Self {
        let (to, role, victim) = (me.landing(mv), me.becomes(mv), view.victim(me, mv));
        let reach = attacks_of(role.of(view.us()), to, scene.occupied.without(me.square));
        // The Board's maps settle a quiet move, and only a capture is played out.
        let is_safe = if me.role == Role::King {
            true
        } else if victim.is_some() {
            view.exchange_wins(mv, 0)
        } else {
            // A pawn's step is the one move whose own attack is not among those that cover its target.
            !(*scene.perilous.get(role) | scene.outnumbered[usize::from(me.role != Role::Pawn)]).contains(to)
        };
        Self { view, scene, me, mv, to, role, victim, reach, is_safe }
    }

    /// What it would attack that it does not attack now.
    #[inline(always)]
    pub(in crate::marks) fn fresh(&self) -> Bitboard {
        self.reach & !self.me.attacks
    }
}

/// A case made of facts: the first is its lowest bit.
#[inline(always)]
pub(in crate::marks) fn bits<const N: usize>(facts: [bool; N]) -> usize {
    let mut case = 0;
    for (bit, fact) in facts.into_iter().enumerate() {
        case |= usize::from(fact) << bit;
    }
    case
}
