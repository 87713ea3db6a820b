//! SPSA by self-play, as fishtest and OpenBench run it. Every parameter is nudged up or down at random,
//! the nudged player meets its opposite, and all of them move towards the winner.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::outcome::Path;
use super::selection::Knob;
use super::{Folder, Recipe, TuneContext, Tuned};
use crate::arena::Seat;
use crate::arena::openings::Openings;
use crate::arena::pair::Pairing;
use crate::arena::referee::{Adjudication, Rules};
use crate::config::Entrant;
use crate::error::{Result, refuse};
use crate::io::journal::Journal;
use crate::io::{Cancel, pool};
use crate::params::Value;
use crate::random;
use crate::render::plot::{Chart, Point, Shape};

const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// How many points a path keeps.
const PATH_POINTS: u64 = 200;

struct Spsa<'a> {
    knobs: &'a [Knob],
    iterations: u64,
    batch: u64,
    r_end: f64,
    seed: u64,
    done: u64,
    values: Vec<f64>,
    /// The values as the current batch began. Its pairs are all played from these, so any number of jobs gives one result.
    centre: Vec<f64>,
}

impl<'a> Spsa<'a> {
    fn new(knobs: &'a [Knob], iterations: u64, batch: u64, r_end: f64, seed: u64) -> Self {
        let values: Vec<f64> = knobs.iter().map(|knob| knob.start).collect();
        Self { knobs, iterations, batch, r_end, seed, done: 0, centre: values.clone(), values }
    }

    /// How far a parameter is nudged in iteration `k`, which counts from 1, and the gain of its update.
    fn schedule(&self, knob: &Knob, k: u64) -> (f64, f64) {
        let (total, k) = (self.iterations as f64, k as f64);
        let nudge = knob.step * libm::pow(total / k, GAMMA);
        let gain = self.r_end * knob.step * knob.step * libm::pow(1.1 * total / (0.1 * total + k), ALPHA);
        (if knob.is_integer { nudge.max(0.5) } else { nudge }, gain)
    }

    fn direction(&self, k: u64, knob: usize) -> f64 {
        if random::derive(random::derive(self.seed, k), knob as u64) & 1 == 0 { 1.0 } else { -1.0 }
    }

    /// The two sides of iteration `k`. An integer is rounded at random, so that on average it has its fraction.
    fn rivals(&self, k: u64) -> [Vec<(String, Value)>; 2] {
        let mut generator = random::generator(!self.seed, k);
        let offsets: Vec<f64> =
            self.knobs.iter().map(|knob| if knob.is_integer { generator.random::<f64>() - 0.5 } else { 0.0 }).collect();
        [1.0, -1.0].map(|side| {
            let setting = |(index, knob): (usize, &Knob)| {
                knob.setting(
                    self.centre[index] + side * self.direction(k, index) * self.schedule(knob, k).0 + offsets[index],
                )
            };
            self.knobs.iter().enumerate().map(setting).collect()
        })
    }

    /// Takes the next iteration's result: the first side's wins less its losses.
    fn update(&mut self, lead: i8) {
        self.done += 1;
        for (index, knob) in self.knobs.iter().enumerate() {
            let (nudge, gain) = self.schedule(knob, self.done);
            self.values[index] = (self.values[index]
                + gain / nudge * self.direction(self.done, index) * f64::from(lead))
            .clamp(knob.min, knob.max);
        }
        if self.done.is_multiple_of(self.batch) {
            self.centre.clone_from(&self.values);
        }
    }

    fn settings(&self) -> Vec<(String, Value)> {
        self.knobs.iter().zip(&self.values).map(|(knob, &value)| knob.setting(value)).collect()
    }
}

/// A line of the journal. Replaying the results gives the values.
#[derive(Serialize, Deserialize)]
struct Entry {
    iteration: u64,
    lead: i8,
}

pub(super) fn run(recipe: &Recipe, folder: &Folder, context: &mut TuneContext<'_>) -> Result<Tuned> {
    let (games, knobs) = (&recipe.games, &recipe.selection.knobs);
    let mut spsa = Spsa::new(knobs, games.pairs, games.batch, games.r_end, recipe.seed);
    let mut paths: Vec<Path> = knobs.iter().map(|knob| Path::new(knob.key.clone(), vec![(0.0, knob.start)])).collect();
    let mut take = |spsa: &mut Spsa<'_>, entry: &Entry| {
        if entry.iteration != spsa.done + 1 || entry.iteration > games.pairs || !(-2..=2).contains(&entry.lead) {
            refuse!("the journal of SPSA is damaged at iteration {}", entry.iteration);
        }
        spsa.update(entry.lead);
        if spsa.done.is_multiple_of(games.pairs.div_ceil(PATH_POINTS)) || spsa.done == games.pairs {
            paths.iter_mut().zip(&spsa.values).for_each(|(path, &value)| path.points.push((spsa.done as f64, value)));
        }
        Ok(())
    };
    let mut journal = Journal::open(&folder.file("spsa.jsonl"), |entry: Entry| take(&mut spsa, &entry))?;

    let openings = Openings::new(games.openings.as_deref(), games.pairs, recipe.seed)?;
    let rules = Rules { adjudication: Adjudication::USUAL, ..Rules::new(games.limit) };
    let base = Entrant::Own(recipe.base.clone());
    let spawn = |cancel: &Cancel| Ok([Seat::new(&base, cancel)?, Seat::new(&base, cancel)?]);
    let play = |seats: &mut [Seat; 2], (iteration, rivals): (u64, [Vec<(String, Value)>; 2])| {
        seats.iter_mut().zip(&rivals).try_for_each(|(seat, settings)| seat.set_player(recipe.base.with(settings)?))?;
        let pairing = Pairing {
            index: iteration - 1,
            opening: &openings.get(iteration - 1),
            rules,
            seed: recipe.seed,
            with_log: false,
        };
        Ok(Entry { iteration, lead: pairing.play(seats.each_mut())?.points() as i8 - 2 })
    };
    context.meter.begin("pairs of SPSA", spsa.done, games.pairs);
    while spsa.done < games.pairs {
        let batch: Vec<_> = (spsa.done + 1..=(spsa.done + 1).next_multiple_of(games.batch).min(games.pairs))
            .map(|k| (k, spsa.rivals(k)))
            .collect();
        pool::run_in_order(context.jobs, context.cancel, batch.into_iter(), spawn, play, |entry| {
            journal.append(&entry)?;
            take(&mut spsa, &entry)?;
            context.meter.show(spsa.done, &format!("{} is {:.2}", knobs[0].key, spsa.values[0]));
            pool::MORE
        })?;
    }
    Ok(Tuned {
        settings: spsa.settings(),
        unit: "pairs",
        charts: vec![drift(knobs, &paths)],
        paths,
        ..Tuned::default()
    })
}

/// How far the parameters have moved in all. It levels off as the tuning settles.
fn drift(knobs: &[Knob], paths: &[Path]) -> Chart {
    let mut chart = Chart::new("Distance from the start", "pairs", "root mean square, in steps", Shape::Line);
    let distance = |index: usize| {
        let squares =
            knobs.iter().zip(paths).map(|(knob, path)| ((path.points[index].1 - knob.start) / knob.step).powi(2));
        Point::at(paths[0].points[index].0, (squares.sum::<f64>() / knobs.len() as f64).sqrt())
    };
    chart.series.push((String::new(), (0..paths[0].points.len()).map(distance).collect()));
    chart
}

#[cfg(test)]
mod tests {
    use super::*;

    fn knob(start: f64, is_integer: bool) -> Knob {
        Knob { key: String::new(), is_integer, min: 0.0, max: 100.0, step: 4.0, start }
    }

    #[test]
    fn the_schedule_is_fishtests() {
        let knobs = [knob(0.0, false)];
        let spsa = Spsa::new(&knobs, 1000, 1, 0.002, 0);
        for (k, nudge, gain) in [(1, 8.036_371, 0.134_731), (500, 4.290_066, 0.046_092)] {
            let found = spsa.schedule(&knobs[0], k);
            assert!((found.0 - nudge).abs() < 1e-6 && (found.1 - gain).abs() < 1e-6, "{found:?}");
        }
    }

    #[test]
    fn bad_parameters_come_back_to_the_optimum_of_a_known_function() {
        let (knobs, optimum) = ([knob(85.0, false), knob(5.0, true), knob(50.0, false)], [60.0, 30.0, 50.0]);
        let elo = |settings: &[(String, Value)]| {
            settings
                .iter()
                .zip(optimum)
                .map(|((_, value), best)| -0.3 * (value.as_number().unwrap() - best).powi(2))
                .sum::<f64>()
        };
        let (mut spsa, mut chance) = (Spsa::new(&knobs, 6000, 32, 0.01, 7), random::generator(7, 7));
        for k in 1..=6000 {
            let [first, second] = spsa.rivals(k);
            let expected = 1.0 / (1.0 + 10f64.powf((elo(&second) - elo(&first)) / 400.0));
            spsa.update((0..2).map(|_| if chance.random_bool(expected) { 1 } else { -1 }).sum());
        }
        assert!(spsa.values.iter().zip(optimum).all(|(value, best)| (value - best).abs() < 5.0), "{:?}", spsa.values);
    }
}
