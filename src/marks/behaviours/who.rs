//! The pieces that a behaviour, a signal, a trail or an agent program belongs to.

use super::prospect::Agent;
use crate::chess::{Bitboard, ByRole, PieceId, Position, Role, role_name, role_named};
use crate::error::{excerpt, nearest};
use crate::params::{List, words};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Who {
    /// A promoted pawn goes by its new role.
    roles: ByRole<bool>,
    pieces: Vec<PieceId>,
}

impl Who {
    pub(crate) fn parse(List(list): &List) -> Result<Self, String> {
        let mut who = Self { roles: ByRole::new_with(|_| list.is_empty()), pieces: Vec::new() };
        for word in words(list) {
            match (role_named(word), PieceId::parse(word)) {
                (Some(role), _) => *who.roles.get_mut(role) = true,
                (_, Some(id)) if who.pieces.contains(&id) => {}
                (_, Some(id)) => who.pieces.push(id),
                (None, None) => {
                    return Err(format!(
                        "`{}` is neither a role nor a piece such as `white-knight-g1`; the nearest role is `{}`",
                        excerpt(word),
                        nearest(word, Role::ALL.map(role_name)).unwrap_or_default()
                    ));
                }
            }
        }
        Ok(who)
    }

    pub(super) fn pieces(&self) -> &[PieceId] {
        &self.pieces
    }

    #[inline(always)]
    pub(super) fn includes(&self, agent: &Agent) -> bool {
        self.has(agent.identity.id, agent.me.role)
    }

    #[inline(always)]
    pub(crate) fn has(&self, id: PieceId, role: Role) -> bool {
        *self.roles.get(role) || self.pieces.contains(&id)
    }

    /// The pieces that it may include, as far as the position tells.
    pub(super) fn candidates(&self, position: &Position) -> Bitboard {
        let of_roles = Role::ALL.into_iter().filter(|&role| *self.roles.get(role)).map(|role| position.role(role));
        of_roles.chain(self.pieces.iter().map(|id| position.side(id.born_as.color))).fold(Bitboard::EMPTY, |a, b| a | b)
    }
}
