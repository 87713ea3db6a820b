//! Training the networks: sparse, on all cores, from data that is streamed, and over generations if Marchant is its own
//! teacher. What is trained is a [`Model`].

mod batch;
mod checkpoint;
mod curves;
mod floats;
mod marks;
mod model;
mod parameters;
mod session;
mod spool;
mod stream;
#[cfg(test)]
mod tests;
mod value;

use std::path::PathBuf;

use checkpoint::{Checkpoint, Milestone};
use model::Model;
use parameters::Parameters;
use rayon::ThreadPool;
use rayon::prelude::*;
use session::Session;
use stream::Stream;

use super::data::{Sample, Source};
use super::held_out::HeldOut;
use super::method::Method;
use super::outcome::Trained;
use super::tables::Schedule;
use super::{Folder, Recipe, TuneContext, Tuned, loss};
use crate::config::Player;
use crate::error::{Error, Result, refuse};
use crate::io::{digest, output};
use crate::nnue::{Network, NetworkFile};
use crate::params::Value;
use crate::random;

const USUAL_WIDTH: usize = 256;
/// A generation learns from its own games and from those of the ones before it, up to this many in all.
const REMEMBERED_GENERATIONS: usize = 3;
/// A note tells of the networks that it went on from, as far back as this many bytes reach.
const LONGEST_NOTE: usize = 4000;

pub(super) fn run(recipe: &Recipe, folder: &Folder, context: &mut TuneContext<'_>) -> Result<Tuned> {
    let (threads, train) = (context.threads()?, &recipe.train);
    let value = value::Value { result_weight: train.result_weight };
    let mut pupils: Vec<Box<dyn Learns>> = Vec::new();
    if recipe.method != Method::TrainMarks {
        pupils.push(Box::new(Pupil::new(value, &train.eval, recipe)?));
    }
    if recipe.method != Method::TrainEval {
        pupils.push(Box::new(Pupil::new(marks::Marks, &train.marks, recipe)?));
    }
    let (own, fixed): (Vec<Source>, Vec<Source>) = recipe.data.iter().cloned().partition(Source::is_self_taught);
    let (mut taught, mut settings, mut tuned) =
        (own.clone(), Vec::new(), Tuned { unit: "samples", ..Tuned::default() });
    let toml = folder.first_recipe()?;
    for number in 1..=train.generations {
        if number > 1 {
            let newest =
                own.iter().map(|source| source.taught_by(number - 1, &settings)).collect::<Result<Vec<_>>>()?;
            taught = newest.into_iter().chain(taught).take(REMEMBERED_GENERATIONS * own.len()).collect();
        }
        let (sources, folder) = ([&taught[..], &fixed[..]].concat(), folder.file("train").join(number.to_string()));
        let generation = Generation { recipe, toml: &toml, number, sources, folder, threads: &threads };
        settings.clear();
        for pupil in &mut pupils {
            settings.extend(pupil.learn(&generation, &mut tuned, context)?);
        }
    }
    Ok(tuned)
}

struct Generation<'a> {
    recipe: &'a Recipe,
    /// The recipe's text, which goes in each network's file.
    toml: &'a str,
    /// From 1.
    number: u64,
    sources: Vec<Source>,
    folder: PathBuf,
    threads: &'a ThreadPool,
}

/// A network through all its generations.
struct Pupil<'a, M> {
    model: M,
    schedule: &'a Schedule,
    width: usize,
    /// What the next generation goes on from.
    latest: Option<NetworkFile>,
    history: Vec<Milestone>,
}

trait Learns {
    /// Trains one generation, and gives the settings that make a player use the result. The last also goes in `tuned`.
    fn learn(
        &mut self,
        generation: &Generation<'_>,
        tuned: &mut Tuned,
        context: &mut TuneContext<'_>,
    ) -> Result<[(String, Value); 2]>;
}

impl<'a, M: Model> Pupil<'a, M> {
    fn new(model: M, schedule: &'a Schedule, recipe: &Recipe) -> Result<Self> {
        let ([key, _], files) = (M::KEYS, recipe.base.weights_files());
        let own = files.iter().find(|(own, _)| *own == key && !schedule.from_zero);
        let latest = own.map(|(_, file)| NetworkFile::parse(&file.bytes, &M::Network::ARCHITECTURE)).transpose()?;
        let earlier = latest.as_ref().map(|file| file.description.width);
        let width = schedule.width.or(earlier).unwrap_or(USUAL_WIDTH);
        if let Some(earlier) = earlier.filter(|&earlier| earlier > width) {
            refuse!(
                "the base's `{key}` is {earlier} wide, and can only be widened; `from_zero = true` starts a new one"
            );
        }
        Ok(Self { model, schedule, width, latest, history: Vec::new() })
    }

    /// Where it came from: this generation's data, and then the note of the network before.
    fn note(&self, generation: &Generation<'_>) -> String {
        let sources: Vec<String> = generation.sources.iter().map(Source::in_words).collect();
        let earlier = self.latest.as_ref().map(|file| format!(" Before that: {}", file.description.note));
        let note = format!("Trained by `marchant tune` on {}.{}", sources.join("; "), earlier.unwrap_or_default());
        note[..note.floor_char_boundary(LONGEST_NOTE)].to_owned()
    }

    fn check(&self, players: [&Player; 2], stream: &Stream) -> HeldOut {
        let [before, after] = players.map(|player| {
            let of_game = |game: &Vec<Sample>| {
                (game.len(), loss::sum(game.iter().map(|sample| self.model.measure(player, sample))))
            };
            stream.held_out.par_iter().map(of_game).collect::<Vec<_>>()
        });
        HeldOut::new(&before, &after)
    }
}

impl<M: Model> Learns for Pupil<'_, M> {
    fn learn(
        &mut self,
        generation: &Generation<'_>,
        tuned: &mut Tuned,
        context: &mut TuneContext<'_>,
    ) -> Result<[(String, Value); 2]> {
        let (&Generation { recipe, number, threads, .. }, [key, choice]) = (generation, M::KEYS);
        let (seed, path) = (random::derive(recipe.seed, number), generation.folder.join(key));
        let mut start = Parameters::random(M::Network::ARCHITECTURE, self.width, seed);
        self.latest.iter().for_each(|file| start.adopt(file));
        let checkpoint = path.with_extension("checkpoint");
        let mut state = Checkpoint::open(&checkpoint, start)?;
        let is_last = number == recipe.train.generations;
        // Only the last generation is checked, so a resumed run needs no data for an earlier one that is finished.
        let stream = (is_last || !state.record.is_finished)
            .then(|| {
                Stream::open(
                    &generation.sources,
                    M::IS_USABLE,
                    recipe.train.held_out,
                    &generation.folder,
                    seed,
                    context,
                )
            })
            .transpose()?;
        if let Some(stream) = &stream {
            let of_generation =
                if recipe.train.generations > 1 { format!(" of generation {number}") } else { String::new() };
            let session = Session { model: &self.model, schedule: self.schedule, stream, seed, threads };
            session.run(&mut state, &checkpoint, &format!("positions for {key}{of_generation}"), context)?;
        }

        let file = state.parameters.to_file(self.note(generation), generation.toml.to_owned());
        let (bytes, record) = (file.to_bytes(), state.record);
        output::replace(&path, |output| output.write_bytes(&bytes))?;
        let earlier = self.history.last().map_or(0, |milestone| milestone.samples);
        self.history.extend(record.history.into_iter().map(|own| Milestone { samples: earlier + own.samples, ..own }));
        self.latest = Some(file);

        let path = std::path::absolute(&path).map_err(Error::reading(&path))?.display().to_string();
        let settings = [(choice.to_owned(), "network".into()), (key.to_owned(), Value::Text(path))];
        if let Some(stream) = stream.filter(|_| is_last) {
            let player = recipe.base.with(&settings)?;
            tuned.networks.push(Trained {
                key,
                sha256: digest::of_bytes(&bytes),
                width: self.width,
                samples: record.samples,
                samples_per_second: (record.samples as f64 / record.seconds) as u64,
                held_out: threads.install(|| self.check([&recipe.base, &player], &stream)),
            });
            tuned.settings.extend(
                Some(settings[0].clone()).filter(|(key, value)| recipe.base.value_of(key).as_ref() != Some(value)),
            );
            tuned.weights.push((key, bytes));
            curves::add(tuned, key, &self.history);
        }
        Ok(settings)
    }
}
