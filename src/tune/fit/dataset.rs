//! The samples of a fit, all in memory.

use crate::chess::Position;
use crate::error::{Result, refuse};
use crate::random;
use crate::tune::data::Sample;
use crate::tune::{Recipe, TuneContext};

/// At about fifty bytes each, this is what a large machine can hold.
const MOST_POSITIONS: u64 = 500_000_000;

/// The samples to learn from, and those of whole games that are kept back.
#[derive(Default)]
pub(super) struct Dataset {
    pub(super) training: Vec<Sample>,
    pub(super) held_out: Vec<Vec<Sample>>,
}

impl Dataset {
    /// Reads the recipe's data, gathering whatever has not been yet, and keeps the samples that are `usable`.
    pub(super) fn load(
        recipe: &Recipe,
        usable: impl Fn(&Position, &Sample) -> bool,
        context: &mut TuneContext<'_>,
    ) -> Result<Self> {
        if recipe.data.iter().any(|source| source.positions > MOST_POSITIONS) {
            let method = recipe.method;
            refuse!("the method `{method}` holds its data in memory, so `positions` must be at most {MOST_POSITIONS}");
        }
        let (mut dataset, mut games) = (Self::default(), 0u64);
        for source in &recipe.data {
            source.read(&source.file(context)?, &usable, context.cancel, |samples| {
                // Whole games are held out, since a position says a great deal about the next. The second game always is, so that there is one.
                games += u64::from(!samples.is_empty());
                if games == 2
                    || (games > 2
                        && (random::derive(recipe.seed, games) as f64) < recipe.fit.held_out * u64::MAX as f64)
                {
                    dataset.held_out.extend((!samples.is_empty()).then_some(samples));
                } else {
                    dataset.training.extend(samples);
                }
                Ok(())
            })?;
        }
        if dataset.held_out.is_empty() {
            refuse!(
                "the data has {games} game(s) or position(s) that this method can use, and it needs at least two; marks need moves, and the evaluation needs results or scores"
            );
        }
        Ok(dataset)
    }
}
