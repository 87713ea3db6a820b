//! The samples of a fit, all in memory.

use crate::chess::{Counters, Position};
use crate::error::{Result, refuse};
use crate::formats::training::LabelledPosition;
use crate::marks::{GameContext, Past, Rulebook};
use crate::random;
use crate::tune::data::Sample;
use crate::tune::method::Method;
use crate::tune::{Recipe, TuneContext};

/// At about seventy bytes each, this is what a large machine can hold.
const MOST_POSITIONS: u64 = 500_000_000;

/// A sample, with all else that a behaviour can read.
pub(super) struct Example {
    pub(super) sample: Sample,
    pub(super) counters: Counters,
    /// Only if the marks read it: it takes half a kilobyte for the identities, and as much for each trail.
    pub(super) context: Option<Box<GameContext>>,
}

impl Example {
    pub(super) fn position(&self) -> Position {
        self.sample.position.unpack().with_counters(self.counters)
    }

    pub(super) fn past(&self) -> Past<'_> {
        self.context.as_ref().map_or(Past::UNKNOWN, |context| context.at_root())
    }

    /// Those of one game's positions that a model can use. Any trails are laid by `rulebook`.
    fn usable(
        positions: &[LabelledPosition<'_>],
        is_usable: impl Fn(&Position, &Sample) -> bool,
        rulebook: Option<&Rulebook>,
        seed: u64,
    ) -> Vec<Self> {
        let mut reached: Option<(GameContext, usize)> = None;
        let mut context_of = |rulebook: &Rulebook, labelled: &LabelledPosition<'_>| {
            let Some((game, ply)) = labelled.game else {
                return GameContext::at_start(rulebook, labelled.position, seed);
            };
            let (context, played) =
                reached.get_or_insert_with(|| (GameContext::at_start(rulebook, game.start(), seed), 0));
            for index in std::mem::replace(played, ply)..ply {
                context.play(rulebook, game.moves()[index], &game.positions()[index + 1]);
            }
            context.clone()
        };
        let example = |labelled: &LabelledPosition<'_>| {
            let sample = Sample::new(labelled).filter(|sample| is_usable(labelled.position, sample))?;
            Some(Self {
                sample,
                counters: labelled.position.counters(),
                context: rulebook.map(|rulebook| Box::new(context_of(rulebook, labelled))),
            })
        };
        positions.iter().filter_map(example).collect()
    }
}

/// The samples to learn from, and those of whole games that are kept back.
#[derive(Default)]
pub(super) struct Dataset {
    pub(super) training: Vec<Example>,
    pub(super) held_out: Vec<Vec<Example>>,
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
        // A parameter that is fitted may be the first to set a piece apart.
        let starts: Vec<_> = recipe.selection.knobs.iter().map(|knob| knob.setting(knob.start)).collect();
        let player = recipe.base.with(&starts)?;
        let rulebook =
            Some(&**player.rulebook()).filter(|own| recipe.method == Method::FitMarks && own.reads_the_past());
        let examples = |game: &[LabelledPosition<'_>]| Example::usable(game, &usable, rulebook, recipe.seed);
        let (mut dataset, mut games) = (Self::default(), 0u64);
        for source in &recipe.data {
            source.read(&source.file(context)?, examples, context.cancel, |samples, _| {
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
