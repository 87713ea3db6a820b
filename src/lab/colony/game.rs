//! One logged game, which is all of a log that is held at a time.

use crate::arena::log::MoveRecord;
use crate::chess::{ByColor, Color, Game, Move, Outcome, Position, Role, exchange_value};
use crate::error::{Result, refuse};

pub(super) struct LoggedGame {
    pub(super) number: u64,
    pub(super) players: ByColor<String>,
    game: Game,
    /// The moves after the opening.
    records: Vec<MoveRecord>,
    pub(super) result: Option<Outcome>,
}

/// A logged move in its game.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    logged: &'a LoggedGame,
    /// The moves before it, with those of the opening.
    pub(super) ply: usize,
    pub(super) record: &'a MoveRecord,
}

impl LoggedGame {
    pub(super) fn new(number: u64, players: ByColor<String>, opening: Game) -> Self {
        Self { number, players, game: opening, records: Vec::new(), result: None }
    }

    pub(super) fn push(&mut self, record: MoveRecord) -> Result<()> {
        if record.fen != self.game.fen() {
            refuse!(
                "game {}, ply {} does not follow from the move before; a report needs whole games",
                record.game,
                record.ply
            );
        }
        self.game.play(&record.uci).map(|()| self.records.push(record))
    }

    pub(super) fn game(&self) -> &Game {
        &self.game
    }

    fn turn(&self, ply: usize) -> Option<Turn<'_>> {
        let record = self.records.get(ply.checked_sub(self.game.moves().len() - self.records.len())?)?;
        Some(Turn { logged: self, ply, record })
    }

    pub(super) fn turns(&self) -> impl Iterator<Item = Turn<'_>> {
        (0..self.game.moves().len()).filter_map(|ply| self.turn(ply))
    }
}

impl<'a> Turn<'a> {
    pub(super) fn position(self) -> &'a Position {
        &self.logged.game.positions()[self.ply]
    }

    /// The position before the opponent's last move, and the one after this move.
    pub(super) fn before(self) -> Option<&'a Position> {
        self.logged.game.positions().get(self.ply.checked_sub(1)?)
    }

    pub(super) fn after(self) -> &'a Position {
        &self.logged.game.positions()[self.ply + 1]
    }

    pub(super) fn mv(self) -> Move {
        self.logged.game.moves()[self.ply]
    }

    pub(super) fn later(self, plies: usize) -> Option<Self> {
        self.logged.turn(self.ply + plies)
    }

    /// How much better the mover stood so many of its own moves later, in centipawns. That is by its own scores, or by
    /// material if it did not search. If the game ended sooner, its result stands for the later score.
    pub(super) fn change_after(self, moves: usize) -> Option<i32> {
        /// One crushing win is as good as another.
        const DECIDED: i32 = 1000;
        let us = self.position().turn();
        let own = |turn: Self| {
            turn.record.score.filter(|_| turn.record.depth > Some(0)).map(|score| score.raw().clamp(-DECIDED, DECIDED))
        };
        let Some(later) = self.later(2 * moves) else {
            let end = DECIDED * (i32::from(self.logged.result?.points_for(us)) - 1);
            return Some(end - own(self).unwrap_or_else(|| material(self.position(), us).clamp(-DECIDED, DECIDED)));
        };
        Some(
            own(later).zip(own(self)).map_or_else(
                || material(later.position(), us) - material(self.position(), us),
                |(then, now)| then - now,
            ),
        )
    }
}

fn material(position: &Position, us: Color) -> i32 {
    let lead = |role: Role| position.pieces(us, role).count() as i32 - position.pieces(!us, role).count() as i32;
    Role::ALL.into_iter().map(|role| lead(role) * exchange_value(role)).sum()
}
