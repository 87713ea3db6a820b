//! Having a teacher play itself. The games are kept, and a later recipe with the same teacher plays only those that it lacks.

use std::ops::ControlFlow;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::store::{self, LabelledGame};
use super::{LabelledPosition, Teacher, TuneContext};
use crate::arena::openings::Openings;
use crate::arena::referee::{Adjudication, Referee, Rules, Termination};
use crate::arena::{Seat, probe};
use crate::chess::Game;
use crate::error::{Error, Result, refuse};
use crate::io::output::{self, Output};
use crate::io::{Cancel, digest, pool};
use crate::random;

/// Later than in a match, so that there are won positions to learn from too.
const ADJUDICATION: Adjudication = Adjudication { resign_cp: 1000, ..Adjudication::USUAL };
const MOST_OPENINGS: u64 = 1_000_000;

/// Hands `take` the labelled positions of each game, until there have been `positions` of them.
pub(super) fn labelled_positions(
    teacher: &Teacher,
    positions: u64,
    seed: u64,
    context: &mut TuneContext<'_>,
    take: &mut dyn FnMut(&[LabelledPosition<'_>]) -> bool,
) -> Result<()> {
    let name = digest::of_text(&format!("{} {seed}", teacher.identity()));
    let path = context.data_folder.join(format!("{}.bin", &name[..16]));
    drop(Output::resume(&path, u64::MAX)?);
    let _lock = output::lock(&path)?;
    let (mut games, mut done) = (0, 0);
    let mut count = |record: &LabelledGame| {
        let labelled_positions = record.labelled_positions();
        (games, done) = (games + 1, done + labelled_positions.len() as u64);
        (take(&labelled_positions), games, done)
    };
    let mut state = (true, 0, 0);
    let length = store::scan(&path, |record| {
        state = count(record);
        state.0
    })?;
    let (wants_more, games_stored, positions_stored) = state;
    if !wants_more {
        return Ok(());
    }

    probe::check_obeys(&teacher.entrant, teacher.limit, context.cancel)?;
    // Openings of its own, which no match with a small seed will use.
    let seed = random::derive(seed, u64::from_be_bytes(*b"teaching"));
    let openings = Openings::new(teacher.openings.as_ref().map(|(path, _)| path.as_path()), MOST_OPENINGS, seed)?;
    if openings
        .listed()
        .is_some_and(|games| games.iter().any(|game| game.start() != Game::new().start() || game.is_chess960()))
    {
        refuse!("a teacher's `openings` must be games in PGN that begin at the standard position");
    }
    let mut file = Output::resume(&path, length)?;
    if length == 0 {
        file.write_bytes(&store::header())?;
    }
    let play = |seat: &mut Seat, index: u64| teacher.play(seat, openings.get(index), random::derive(seed, index));
    context.meter.begin(&format!("positions from {}", teacher.entrant.name()), positions_stored, positions);
    pool::run_in_order(
        context.jobs,
        context.cancel,
        games_stored..,
        |cancel: &Cancel| Seat::new(&teacher.entrant, cancel),
        play,
        |record| {
            file.write_bytes(&record.to_bytes())?;
            let (wants_more, _, done) = count(&record);
            context.meter.show(done.min(positions), "");
            Ok(if wants_more { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        },
    )
}

impl Teacher {
    fn play(&self, seat: &mut Seat, opening: Game, seed: u64) -> Result<LabelledGame> {
        // The teacher plays at least a few moves, however long the opening.
        let (mut notes, plies) = (vec![None; opening.moves().len()], self.plies.max(opening.moves().len() + 20));
        seat.new_game(&opening, seed)?;
        let mut referee = Referee::new(opening, Rules { adjudication: ADJUDICATION, ..Rules::new(self.limit) });
        let mut chance = random::generator(seed, 0);
        while referee.finish().is_none() && notes.len() < plies {
            let moves = referee.game().position().legal_moves();
            if let Some(&mv) = moves.choose(&mut chance).filter(|_| chance.random_bool(self.random_moves)) {
                referee.impose(mv);
                notes.push(None);
            } else {
                referee.ask(seat, |turn| {
                    notes.push(Some(turn.choice.score));
                    Ok(())
                })?;
            }
        }
        if let Some(Termination::Forfeit(_, forfeit)) = referee.finish().map(|finish| finish.termination) {
            return Err(Error::Failed(format!(
                "the teacher {} forfeits ({forfeit}) in {}",
                seat.name(),
                referee.game().fen()
            )));
        }
        Ok(LabelledGame { game: referee.game().clone(), notes, outcome: referee.finish().map(|finish| finish.outcome) })
    }
}
