//! What marking costs, against shakmaty's time to make a move and list the legal ones.

use std::hint::black_box;
use std::time::Instant;

use serde::Serialize;
use shakmaty::Position as _;

use super::positions;
use crate::chess::{AttackMap, Move, MoveList, Position};
use crate::config::Player;
use crate::error::Result;
use crate::marks::{Direct, MarkList, Past, Query};

const PASSES: usize = 301;

/// Nanoseconds for one position, each the median of many passes.
#[derive(Debug, Serialize)]
pub(crate) struct MarksCost {
    pub(crate) positions: usize,
    pub(crate) shakmaty_ns: f64,
    /// The attack map, both strength steps where the rule reads them, and a mark for every legal move.
    pub(crate) marks_ns: f64,
    pub(crate) ratio: f64,
}

struct Sample {
    parent: shakmaty::Chess,
    played: shakmaty::Move,
    last_move: Move,
    position: Position,
    moves: MoveList,
}

/// Measured on every position one move from a bench position: too many for the CPU to learn their branches.
pub(crate) fn cost_of_marks(player: &Player) -> Result<MarksCost> {
    let mut samples = Vec::new();
    for game in positions::all()? {
        let parent = game.position();
        samples.extend(parent.legal_moves().into_iter().map(|mv| {
            let position = parent.after(mv);
            Sample {
                parent: parent.to_shakmaty(),
                played: parent.move_to_shakmaty(mv),
                last_move: mv,
                moves: position.legal_moves(),
                position,
            }
        }));
    }
    let time = |work: &mut dyn FnMut(&Sample)| {
        let started = Instant::now();
        samples.iter().for_each(work);
        started.elapsed().as_nanos() as f64 / samples.len() as f64
    };
    let (mut direct, mut attacks, mut marks) = (Direct::default(), AttackMap::default(), MarkList::new());
    let (mut by_shakmaty, mut by_marks) = (Vec::new(), Vec::new());
    for _ in 0..PASSES {
        by_shakmaty.push(time(&mut |sample| {
            let mut chess = black_box(&sample.parent).clone();
            chess.play_unchecked(sample.played);
            black_box(&chess.legal_moves());
        }));
        by_marks.push(time(&mut |sample| {
            let position = black_box(&sample.position);
            attacks.survey(position);
            marks.clear();
            direct.mark(
                player.rulebook(),
                Query {
                    sums: None,
                    position,
                    attacks: &attacks,
                    last_move: Some(sample.last_move),
                    past: Past::UNKNOWN,
                    moves: &sample.moves,
                },
                &mut marks,
            );
            black_box(&marks);
        }));
    }
    let [shakmaty_ns, marks_ns] =
        [by_shakmaty, by_marks].map(|mut times| *times.select_nth_unstable_by(PASSES / 2, f64::total_cmp).1);
    Ok(MarksCost { positions: samples.len(), shakmaty_ns, marks_ns, ratio: marks_ns / shakmaty_ns })
}
