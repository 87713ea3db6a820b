//! The facts that take more than a line to work out.

use super::expression::saturated;
use super::prospect::Prospect;
use crate::chess::{Bitboard, Color, Position, Role, Square, attacks_of, forward, relative, steps};
use crate::marks::Mark;

/// The distance to something unseen or unheard: further than any square.
pub(super) const FAR: usize = 8;

pub(super) fn steps_to(squares: Bitboard, from: Square) -> Option<usize> {
    squares.into_iter().map(|square| steps(from, square)).min()
}

pub(super) fn steps_to_king(prospect: &Prospect<'_>, color: Color, from: Square) -> usize {
    let king = prospect.position().king(color);
    if prospect.view().sees(king) { steps(from, king) } else { FAR }
}

pub(super) fn cheapest_threat(prospect: &Prospect<'_>) -> Mark {
    let senders = prospect.agent.me.inbox.threatened_by.into_iter();
    senders.map(|sender| prospect.value(prospect.view().role_at(sender))).min().unwrap_or_default()
}

pub(super) fn mobility(prospect: &Prospect<'_>) -> usize {
    let (position, me, us) = (prospect.position(), &prospect.agent.me, prospect.agent.color);
    if me.role != Role::Pawn {
        return (me.attacks & !position.side(us)).count();
    }
    let step = forward(us, me.square.into()) & !position.occupied();
    let is_at_home = relative(us, me.square).rank() == shakmaty::Rank::Second;
    let stride = if is_at_home { forward(us, step) & !position.occupied() } else { Bitboard::EMPTY };
    (step | stride | me.attacks & position.side(!us)).count()
}

pub(super) fn captured(prospect: &Prospect<'_>) -> Mark {
    prospect.view().victim(&prospect.agent.me, prospect.mv).map_or(Mark(0), |victim| prospect.value(victim))
}

pub(super) fn checks(prospect: &Prospect<'_>) -> bool {
    let position = prospect.position();
    prospect.view().sees(position.king(!position.turn())) && position.gives_check(prospect.mv)
}

/// The pieces in sight that the mover would attack or protect from where it lands.
fn reached(prospect: &Prospect<'_>) -> Bitboard {
    let me = &prospect.agent.me;
    let others = prospect.view().occupied().without(me.square);
    attacks_of(me.becomes(prospect.mv).of(prospect.agent.color), prospect.landing, others) & others
}

fn worth(prospect: &Prospect<'_>, pieces: Bitboard, king: Mark) -> Mark {
    let value = |square: Square| match prospect.view().role_at(square) {
        Role::King => king,
        role => prospect.value(role),
    };
    pieces.into_iter().fold(Mark(0), |total, square| total + value(square))
}

pub(super) fn attacked(prospect: &Prospect<'_>) -> Mark {
    worth(prospect, reached(prospect) & prospect.position().side(!prospect.agent.color), prospect.lexicon.check)
}

pub(super) fn protected(prospect: &Prospect<'_>) -> Mark {
    // The rook lands beside the king, wherever it stood.
    let rook = if prospect.mv.is_castle() { prospect.mv.to().into() } else { Bitboard::EMPTY };
    worth(prospect, (reached(prospect) | rook) & prospect.position().side(prospect.agent.color), Mark(0))
}

pub(super) fn recaptures(prospect: &Prospect<'_>) -> bool {
    let (position, view) = (prospect.position(), prospect.view());
    prospect.all.last_move.is_some_and(|last| {
        // A pawn captures by changing file. Any other piece's capture resets the count of half-moves.
        let by_a_pawn = last.promotion().is_some() || view.role_at(last.landing()) == Role::Pawn;
        let captured = if by_a_pawn { last.from().file() != last.to().file() } else { position.halfmoves() == 0 };
        captured && view.last_arrival() == Some(prospect.landing)
    })
}

pub(super) fn ply(position: &Position) -> u64 {
    2 * u64::from(position.fullmoves().saturating_sub(1)) + u64::from(position.turn().is_black())
}

pub(super) fn material(prospect: &Prospect<'_>) -> Mark {
    let count = |color: Color, role: Role| prospect.position().pieces(color, role).count() as i64;
    let us = prospect.agent.color;
    let lead = |role: Role| (count(us, role) - count(!us, role)) * i64::from(prospect.value(role).0);
    saturated(Role::ALL.into_iter().map(lead).sum())
}

pub(super) fn is_pinned(prospect: &Prospect<'_>) -> bool {
    let (position, view, us) = (prospect.position(), prospect.view(), prospect.agent.color);
    view.sees(position.king(us)) && position.pinner(us, prospect.agent.me.square).is_some_and(|enemy| view.sees(enemy))
}
