//! A fair sample of the moves that a search pruned or reduced below its root.

use rand::RngExt;

use super::watch::{Event, Watcher};
use crate::chess::{Move, Score};
use crate::random::{self, Generator};
use crate::search::select::verdict::Reason;
use crate::search::{Depth, Treatment};

#[derive(Debug, Clone)]
pub(crate) struct SampledMove {
    /// From the root to the move's position, with `None` for a pass.
    pub(crate) line: Vec<Option<Move>>,
    pub(crate) mv: Move,
    pub(crate) treatment: Treatment,
    pub(crate) reason: Reason,
    /// What was left at that position.
    pub(crate) depth: Depth,
    /// What the move had to beat.
    pub(crate) alpha: Score,
}

/// Reservoir sampling, since the number of cuts is not known beforehand.
pub(crate) struct Sampler {
    wanted: usize,
    seen: usize,
    cuts: Vec<SampledMove>,
    dice: Generator,
}

impl Sampler {
    pub(crate) fn new(wanted: usize, seed: u64) -> Self {
        Self { wanted, seen: 0, cuts: Vec::new(), dice: random::generator(seed, 0) }
    }

    pub(crate) fn into_cuts(self) -> Vec<SampledMove> {
        self.cuts
    }
}

impl Watcher for Sampler {
    fn saw(&mut self, before: &[Option<Move>], mv: Move, event: Event) {
        let (treatment, reason, depth, alpha) = match event {
            Event::Pruned { reason, depth, alpha } => (Treatment::Pruned, reason, depth, alpha),
            Event::Searched { depth, reduced_by: plies @ 1.., reason, alpha, .. } => {
                (Treatment::Reduced, reason, depth + plies + 1, alpha)
            }
            Event::Searched { .. } | Event::Settled(_) => return,
        };
        // How far a move is from beating a mate means nothing.
        if self.wanted == 0 || before.is_empty() || alpha.is_proven() {
            return;
        }
        self.seen += 1;
        let cut = || SampledMove { line: before.to_vec(), mv, treatment, reason, depth, alpha };
        if self.cuts.len() < self.wanted {
            self.cuts.push(cut());
        } else if let Some(place) = self.cuts.get_mut(self.dice.random_range(0..self.seen as u64) as usize) {
            *place = cut();
        }
    }
}
