//! Fitting parameters of the marks, such as MARCH's own constants or the weights of behaviours, by the same softmax regression.
//!
//! They are few, so each slope is measured by trying the parameter a little higher and a little lower.
//! That works for any rule, with no derivative to keep in step with it.

use std::sync::Arc;

use super::{Example, Fittable, Metrics, Recipe, Tuned, Weight};
use crate::error::Result;
use crate::marks::Rulebook;
use crate::params::Value;
use crate::tune::loss::by_rulebooks;
use crate::tune::selection::Knob;

pub(super) struct Constants<'a> {
    recipe: &'a Recipe,
    knobs: &'a [Knob],
}

pub(super) struct Rulebooks {
    centre: Arc<Rulebook>,
    /// For each parameter: a little lower, a little higher, and the distance between.
    around: Vec<(Arc<Rulebook>, Arc<Rulebook>, f64)>,
}

impl<'a> Constants<'a> {
    pub(super) fn new(recipe: &'a Recipe) -> Self {
        Self { recipe, knobs: &recipe.selection.knobs }
    }

    fn settings(&self, values: &[f32]) -> Vec<(String, Value)> {
        self.knobs.iter().zip(values).map(|(knob, &value)| knob.setting(value.into())).collect()
    }
}

impl Fittable for Constants<'_> {
    type Ready = Rulebooks;

    fn weights(&self) -> Vec<Weight> {
        let before = |knob: &Knob| {
            self.recipe.base.value_of(&knob.key).and_then(|value| value.as_number()).unwrap_or(knob.start) as f32
        };
        self.knobs
            .iter()
            .map(|knob| Weight {
                before: before(knob),
                start: knob.start as f32,
                step: knob.step as f32,
                range: (knob.min as f32, knob.max as f32),
            })
            .collect()
    }

    fn ready(&self, values: &[f32]) -> Result<Rulebooks> {
        // Not clamped to the recipe's ranges, which the base's own values may lie outside.
        let exact =
            |knob: &Knob, value: f32| Knob { min: f64::MIN, max: f64::MAX, ..knob.clone() }.setting(value.into());
        let settings: Vec<_> = self.knobs.iter().zip(values).map(|(knob, &value)| exact(knob, value)).collect();
        let centre = self.recipe.base.with(&settings)?;
        let shifted = |knob: &Knob, value: f64| {
            let setting = knob.setting(value);
            let reached = setting.1.as_number().unwrap_or(value);
            centre.with(&[setting]).map(|player| (player.rulebook().clone(), reached))
        };
        let mut around = Vec::new();
        for (knob, &value) in self.knobs.iter().zip(values) {
            let reach = if knob.is_integer { 1.0 } else { knob.step / 2.0 };
            let ((lower, low), (higher, high)) =
                (shifted(knob, f64::from(value) - reach)?, shifted(knob, f64::from(value) + reach)?);
            around.push((lower, higher, (high - low).max(1e-6)));
        }
        Ok(Rulebooks { centre: centre.rulebook().clone(), around })
    }

    fn measure(&self, rulebooks: &Rulebooks, (sample, past): Example<'_>) -> Metrics {
        by_rulebooks(&sample.position.unpack(), sample, past, |measure| measure(&rulebooks.centre))
    }

    fn learn(&self, rulebooks: &Rulebooks, samples: &[Example<'_>], _: u64, gradient: &mut [f32]) -> Metrics {
        let mut total = Metrics::default();
        for &(sample, past) in samples {
            by_rulebooks(&sample.position.unpack(), sample, past, |measure| {
                total += measure(&rulebooks.centre);
                for (slope, (lower, higher, distance)) in gradient.iter_mut().zip(&rulebooks.around) {
                    *slope += ((measure(higher).loss - measure(lower).loss) / distance) as f32;
                }
            });
        }
        total
    }

    fn gauges(&self, values: &[f32]) -> Vec<(String, f64)> {
        self.knobs.iter().zip(values).map(|(knob, &value)| (knob.key.clone(), value.into())).collect()
    }

    fn finish(&self, values: &[f32], _: &str) -> Tuned {
        Tuned { settings: self.settings(values), ..Tuned::default() }
    }
}
