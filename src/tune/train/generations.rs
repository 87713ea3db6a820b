//! Training the network, over several generations if Marchant is its own teacher.

use std::path::PathBuf;

use rayon::ThreadPool;

use super::adam::Step;
use super::checkpoint::{self, Milestone, Record};
use super::curves;
use super::feed::{Feed, Syllabus};
use super::network::NetworkStudent;
use super::session::Session;
use crate::board::Network;
use crate::config::Player;
use crate::error::{Error, Result, refuse};
use crate::io::{Interned, output};
use crate::marks::Past;
use crate::params::Value;
use crate::random;
use crate::tune::data::{Sample, Source};
use crate::tune::held_out::HeldOut;
use crate::tune::method::Method;
use crate::tune::outcome::Trained;
use crate::tune::{Folder, Recipe, TuneContext, Tuned, loss};

const USUAL_WIDTH: usize = 256;
/// A generation learns from its own gathered games and from those of the ones before it, up to this many in all.
const REMEMBERED_GENERATIONS: usize = 3;
/// A note tells of the networks that it went on from, as far back as this many bytes reach.
const LONGEST_NOTE: usize = 4000;
const KEYS: [&str; 2] = ["eval.network", "marks.network"];

pub(in crate::tune) fn run(recipe: &Recipe, folder: &Folder, context: &mut TuneContext<'_>) -> Result<Tuned> {
    let (threads, toml) = (context.threads()?, folder.first_recipe()?);
    let (own, fixed): (Vec<Source>, Vec<Source>) = recipe.data.iter().cloned().partition(Source::is_self_taught);
    let (mut taught, mut latest, mut history) = (own.clone(), start_of(recipe)?, Vec::<Milestone>::new());
    let mut tuned = Tuned { unit: "samples", ..Tuned::default() };
    for number in 1..=recipe.train.generations {
        let (sources, folder) = ([&taught[..], &fixed[..]].concat(), folder.file("train").join(number.to_string()));
        let generation = Generation { recipe, toml: &toml, number, sources, folder, threads: &threads };
        let (network, record, feed) = generation.train(latest.as_deref(), context)?;
        let settings = generation.settings()?;
        if let Some(feed) = feed.filter(|_| number == recipe.train.generations) {
            let player = recipe.base.with(&settings)?;
            tuned.networks = threads.install(|| generation.check(&player, &network, &record, &feed));
            tuned.weights.push((generation.key(), network.file.bytes.to_vec()));
            let is_new = |(key, value): &&(String, Value)| {
                !key.ends_with(".network") && recipe.base.value_of(key).as_ref() != Some(value)
            };
            tuned.settings = settings.iter().filter(is_new).cloned().collect();
            tuned.weights.extend((recipe.method == Method::Train).then_some((KEYS[1], Vec::new())));
        }
        let earlier = history.last().map_or(0, |milestone| milestone.samples);
        history.extend(record.history.into_iter().map(|own| Milestone { samples: earlier + own.samples, ..own }));
        let newest = own.iter().map(|source| source.taught_by(number, &settings)).collect::<Result<Vec<_>>>()?;
        let gathered = taught.into_iter().filter(|source| !source.is_streamed());
        (taught, latest) =
            (newest.into_iter().chain(gathered).take(REMEMBERED_GENERATIONS * own.len()).collect(), Some(network));
    }
    Ok(Tuned { charts: curves::charts(KEYS, &history), paths: curves::paths(KEYS, &history), ..tuned })
}

/// The base's network, if the recipe goes on from it.
fn start_of(recipe: &Recipe) -> Result<Option<Interned<Network>>> {
    let (schedule, base) = (recipe.train.schedule(recipe.method), &recipe.base);
    let own = if recipe.method == Method::TrainMarks { base.rulebook().network() } else { base.setup().eval.network() };
    let Some(network) = own.filter(|_| !schedule.from_zero) else { return Ok(None) };
    let width = network.description.width;
    if schedule.width.is_some_and(|wanted| wanted < width) {
        refuse!("the base's network is {width} wide, and can only be widened; `from_zero = true` starts a new one");
    }
    Ok(Some(network.clone()))
}

struct Generation<'a> {
    recipe: &'a Recipe,
    /// The recipe's text, which goes in the network's file.
    toml: &'a str,
    /// From 1.
    number: u64,
    sources: Vec<Source>,
    folder: PathBuf,
    threads: &'a ThreadPool,
}

impl Generation<'_> {
    fn key(&self) -> &'static str {
        KEYS[usize::from(self.recipe.method == Method::TrainMarks)]
    }

    /// Only the last generation is checked, so a resumed run opens no feed for an earlier one that is finished.
    fn train(
        &self,
        earlier: Option<&Network>,
        context: &mut TuneContext<'_>,
    ) -> Result<(Interned<Network>, Record, Option<Feed>)> {
        let (&Self { recipe, number, threads, .. }, train) = (self, &self.recipe.train);
        let (schedule, seed, path) =
            (train.schedule(recipe.method), random::derive(recipe.seed, number), self.folder.join(self.key()));
        let width = schedule.width.or(earlier.map(|network| network.description.width)).unwrap_or(USUAL_WIDTH);
        let weights = earlier.map(|network| &network.weights);
        let has_messages = train.messages.unwrap_or(weights.is_none_or(|weights| weights.inputs.messages.is_some()));
        let mut student =
            NetworkStudent::new(width, has_messages, weights, [train.result_weight, train.marks_weight], seed);
        let checkpoint = path.with_extension("checkpoint");
        let mut record = checkpoint::load(&checkpoint, &mut student)?;
        let syllabus = Syllabus { epochs: train.epochs(recipe.method), held_out: train.held_out, rulebook: None, seed };
        let open = || Feed::open(&self.sources, syllabus, &self.folder, threads, context);
        let feed = (number == train.generations || !record.is_finished).then(open).transpose()?;
        if let Some(feed) = &feed {
            let unit = if train.generations > 1 {
                format!("positions of generation {number}")
            } else {
                "positions".to_owned()
            };
            let batch = schedule.batch_for(feed.usable * feed.epochs());
            let step = Step { rate: schedule.learning_rate as f32, decay: schedule.decay as f32, floor: 1e-8 };
            let session = Session { feed, batch, step, threads };
            session.run(&mut student, &mut record, &checkpoint, &unit, context)?;
        }

        let before = earlier.map(|network| format!(" Before that: {}", network.description.note)).unwrap_or_default();
        let mut note = format!("Trained by `marchant tune` on {}.{before}", record.origins.join("; "));
        note.truncate(note.floor_char_boundary(LONGEST_NOTE));
        let bytes = student.finished().to_file(note, self.toml.to_owned())?;
        output::replace(&path, |output| output.write_bytes(&bytes))?;
        Ok((Network::load(&bytes, &path)?, record, feed))
    }

    /// What makes a player use its network.
    fn settings(&self) -> Result<Vec<(String, Value)>> {
        let (path, method) = (self.folder.join(self.key()), self.recipe.method);
        let path = std::path::absolute(&path).map_err(Error::reading(&path))?.display().to_string();
        let mut settings = vec![(self.key(), Value::Text(path))];
        if method != Method::TrainMarks {
            settings.push(("eval.evaluator", "network".into()));
        }
        if method != Method::TrainEval {
            settings.push(("marks.rule", "network".into()));
        }
        settings.extend((method == Method::Train).then(|| (KEYS[1], "".into())));
        Ok(settings.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    /// Measures each head that was trained against the base, as the two really play.
    fn check(&self, player: &Player, network: &Network, record: &Record, feed: &Feed) -> Vec<Trained> {
        let (players, train) = ([&self.recipe.base, player], &self.recipe.train);
        let check = |head: usize| {
            let held_out = HeldOut::of(&feed.held_out, |which, sample: &Sample| {
                let (player, position) = (players[which], sample.position.unpack());
                if head == 0 {
                    let score = sample.is_scored().then(|| player.setup().eval.evaluate(&position))?;
                    Some(loss::of_score_and_slope(sample, score.raw() as f32, train.result_weight).0)
                } else {
                    sample.best.map(|_| {
                        loss::by_rulebooks(&position, sample, Past::UNKNOWN, |measure| measure(player.rulebook()))
                    })
                }
            })?;
            Some(Trained {
                key: KEYS[head],
                sha256: network.file.sha256.clone(),
                width: network.description.width,
                samples: record.samples,
                samples_per_second: (record.samples as f64 / record.seconds) as u64,
                positions_per_second: (feed.usable as f64 / record.seconds_on_data) as u64,
                held_out,
            })
        };
        (0..2).filter(|&head| train.epochs(self.recipe.method)[head] > 0).filter_map(check).collect()
    }
}
