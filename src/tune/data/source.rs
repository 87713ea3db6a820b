//! A recipe's `[[data]]` table.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;

use super::agreement;
use super::cache::{self, Gathered};
use super::import::Import;
use super::movers::Movers;
use super::stream::Stream;
use super::streamer::{StreamTeacher, Streamer};
use super::teacher::Teacher;
use crate::arena::Limit;
use crate::config::Entrant;
use crate::error::{Result, excerpt, refuse};
use crate::formats::labels::{Reading, View};
use crate::formats::training::LabelledPosition;
use crate::io::{Cancel, Shard, digest, text};
use crate::params::{Value, choice};
use crate::random;
use crate::tune::TuneContext;
use crate::tune::tables::within;

const MOST_POSITIONS: u64 = 100_000_000_000;
/// How much of a file is used if the table does not say. Tuning folders record it.
const OF_A_FILE: u64 = 500_000_000;
const MOST_PLIES: usize = 400;
const MOST_FOLLOWED: usize = 20;

choice! {
    /// What a stream's scores are those of.
    enum Labels {
        Evaluations = "evaluations",
        Searches = "searches",
    }
}

/// The table as the recipe has it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Written {
    teacher: Option<String>,
    stream: Option<String>,
    labels: Option<Labels>,
    limit: Option<Limit>,
    random_moves: Option<f64>,
    follow: Option<usize>,
    openings: Option<PathBuf>,
    plies: Option<usize>,
    seed: Option<u64>,
    file: Option<PathBuf>,
    player: Option<String>,
    min_rating: Option<u32>,
    max_rating: Option<u32>,
    view: Option<View>,
    result_view: Option<View>,
    score_scale: Option<f64>,
    check_labels: Option<bool>,
    positions: Option<u64>,
}

#[derive(Debug, Clone)]
pub(crate) struct Source {
    origin: Origin,
    pub(crate) positions: u64,
    movers: Movers,
    /// The teacher is the player that is being trained.
    is_self_taught: bool,
}

#[derive(Debug, Clone)]
enum Origin {
    Teacher(Box<Teacher>),
    Stream(Box<Streamer>),
    File { path: PathBuf, sha256: String, reading: Reading, is_checked: bool },
}

impl Source {
    /// `seed` is for a teacher whose table gives none. `own` is the player that `self` stands for, if the method has one.
    pub(crate) fn new(written: &Written, folder: &Path, seed: u64, own: Option<&str>) -> Result<Self> {
        let overrides =
            written.teacher.as_ref().or(written.stream.as_ref()).and_then(|spec| spec.trim().strip_prefix("self"));
        let own = own.zip(overrides.filter(|rest| rest.is_empty() || rest.starts_with(',')));
        let own = own.map(|(base, overrides)| format!("{base}{overrides}"));
        let movers =
            Movers { player: written.player.clone(), min_rating: written.min_rating, max_rating: written.max_rating };
        let random_moves = written.random_moves.unwrap_or(0.02);
        within("random_moves", random_moves, 0.0..=0.5)?;
        let reading = Reading {
            score_view: written.view,
            result_view: written.result_view.or(written.view),
            scale: written.score_scale,
        };
        within("score_scale", reading.scale.unwrap_or(1.0), -1e4..=1e4)?;
        if written.file.is_none() && (reading != Reading::default() || written.check_labels.is_some()) {
            refuse!("`view`, `result_view`, `score_scale` and `check_labels` are for a `file`");
        }
        let origin = match written {
            Written {
                stream: Some(spec),
                teacher: None,
                file: None,
                follow: None,
                openings: None,
                plies: None,
                ..
            } if movers.is_everyone() => {
                let limit = written.limit.unwrap_or(Limit::Nodes(100));
                if !limit.is_repeatable() {
                    refuse!("a stream's `limit` must be in nodes or depth, so that the training can be resumed");
                }
                Origin::Stream(Box::new(Streamer {
                    teacher: StreamTeacher::parse(own.as_ref().unwrap_or(spec), folder)?,
                    limit,
                    random_moves,
                    labels_searches: written.labels == Some(Labels::Searches),
                    seed: written.seed.unwrap_or(seed),
                }))
            }
            Written { teacher: Some(spec), file: None, stream: None, labels: None, .. } if movers.is_everyone() => {
                let follow = written.follow.unwrap_or(1);
                within("follow", follow, 1..=MOST_FOLLOWED)?;
                let plies = written.plies.unwrap_or(MOST_PLIES);
                within("plies", plies, 40..=MOST_PLIES)?;
                let openings = written.openings.as_ref().map(|path| folder.join(path));
                Origin::Teacher(Box::new(Teacher {
                    plies,
                    openings: openings.map(|path| digest::of_file(&path).map(|sha256| (path, sha256))).transpose()?,
                    entrant: Entrant::parse(own.as_ref().unwrap_or(spec), folder)?,
                    limit: written.limit.unwrap_or(Limit::Nodes(5000)),
                    random_moves,
                    follow,
                    seed: written.seed.unwrap_or(seed),
                }))
            }
            Written {
                file: Some(path),
                teacher: None,
                stream: None,
                labels: None,
                limit: None,
                random_moves: None,
                follow: None,
                openings: None,
                plies: None,
                seed: None,
                ..
            } => {
                let path = folder.join(path);
                text::check_rereadable(&path)?;
                Origin::File {
                    sha256: digest::of_file(&path)?,
                    path,
                    reading,
                    is_checked: written.check_labels != Some(false),
                }
            }
            _ => refuse!(
                "a [[data]] table needs a `stream`, with any `limit`, `random_moves`, `labels` and `seed`; a `teacher`, with any `limit`, `random_moves`, `follow`, `openings`, `plies` and `seed`; or a `file`, with any `player`, `min_rating` and `max_rating`"
            ),
        };
        let positions = written.positions.unwrap_or(if written.file.is_some() { OF_A_FILE } else { 100_000 });
        within("positions", positions, 1..=MOST_POSITIONS).map(|()| Self {
            origin,
            positions,
            movers,
            is_self_taught: own.is_some(),
        })
    }

    pub(crate) fn is_self_taught(&self) -> bool {
        self.is_self_taught
    }

    /// The table for a later generation, in which `self` plays new games with the networks that `settings` name.
    pub(crate) fn taught_by(&self, generation: u64, settings: &[(String, Value)]) -> Result<Self> {
        let mut source = self.clone();
        let own = match &mut source.origin {
            Origin::Teacher(teacher) => match &mut **teacher {
                Teacher { entrant: Entrant::Own(player), seed, .. } => Some((player, seed)),
                _ => None,
            },
            Origin::Stream(streamer) => match &mut **streamer {
                Streamer { teacher: StreamTeacher::Own(player), seed, .. } => Some((player, seed)),
                _ => None,
            },
            Origin::File { .. } => None,
        };
        if let Some((player, seed)) = own {
            *player = player.with(settings)?;
            (player.name, *seed) = (format!("Marchant's generation {generation}"), random::derive(*seed, generation));
        }
        Ok(source)
    }

    pub(crate) fn identity(&self) -> Result<serde_json::Value> {
        let origin = match &self.origin {
            Origin::Teacher(teacher) => teacher.identity()?,
            Origin::Stream(streamer) => streamer.identity()?,
            Origin::File { sha256, reading, .. } => {
                json!({ "file": sha256, "movers": self.movers, "reading": reading })
            }
        };
        Ok(json!({ "from": origin, "is_self_taught": self.is_self_taught, "positions": self.positions }))
    }

    /// For the note in a weights file.
    pub(crate) fn in_words(&self) -> String {
        match &self.origin {
            Origin::Teacher(teacher) => format!(
                "{} positions from games of {} against itself at {}",
                self.positions,
                teacher.name(),
                teacher.limit.in_words()
            ),
            Origin::Stream(streamer) => {
                let labels = if streamer.labels_searches { "scores" } else { "evaluations" };
                format!("{} {labels} from searches at {}", self.positions, streamer.limit.in_words())
            }
            Origin::File { path, .. } => {
                let chosen =
                    (!self.movers.is_everyone()).then(|| format!(" (the moves of {})", self.movers.in_words()));
                format!("{}{}", path.file_name().unwrap_or_default().display(), chosen.unwrap_or_default())
            }
        }
    }

    /// The same once its stream has been started, and has a name.
    pub(crate) fn in_words_of(&self, stream: &Stream) -> String {
        format!("{} by {}", self.in_words(), stream.player.name())
    }

    pub(crate) fn is_streamed(&self) -> bool {
        matches!(self.origin, Origin::Stream(_))
    }

    pub(crate) fn stream(&self, cancel: &Cancel) -> Result<Option<Stream>> {
        let Origin::Stream(streamer) = &self.origin else { return Ok(None) };
        streamer.start(cancel).map(Some)
    }

    /// Refuses a file whose scores or results seem to be misread.
    pub(crate) fn check_labels(&self, cancel: &Cancel) -> Result<()> {
        let Origin::File { path, reading, is_checked: true, .. } = &self.origin else { return Ok(()) };
        agreement::check(Import { path, movers: &self.movers, reading: *reading, cancel })
    }

    /// Has a teacher play whichever of a shard's games the cache lacks. A file has none to play.
    pub(crate) fn gather(&self, shard: Shard, context: &mut TuneContext<'_>) -> Result<Option<Gathered>> {
        let Origin::Teacher(teacher) = &self.origin else { return Ok(None) };
        cache::gather(teacher, self.positions, shard, context).map(Some)
    }

    /// Hands `take` each game of a file or a teacher, up to as many positions as the table asks for. Any that are missing
    /// are played first. `take` says how many positions it could use.
    pub(crate) fn read(
        &self,
        context: &mut TuneContext<'_>,
        mut take: impl FnMut(&[LabelledPosition<'_>]) -> Result<usize>,
    ) -> Result<()> {
        let (file, reading) = match &self.origin {
            Origin::Teacher(teacher) => {
                (cache::gather(teacher, self.positions, Shard::WHOLE, context)?.file, Reading::default())
            }
            Origin::Stream(_) => return Ok(()),
            Origin::File { path, reading, .. } => (path.clone(), *reading),
        };
        // A file that is used whole has to be read to tell how many positions it has.
        let mut meter = (self.positions != OF_A_FILE).then_some(&mut *context.meter);
        meter.iter_mut().for_each(|meter| meter.begin("positions to shuffle", 0, self.positions));
        let (mut read, mut games, mut barren) = (0u64, 0u64, 0u64);
        let remarks =
            Import { path: &file, movers: &self.movers, reading, cancel: context.cancel }.games(&mut |positions| {
                let wanted = &positions[..(positions.len() as u64).min(self.positions - read) as usize];
                (read, games, barren) = (read + wanted.len() as u64, games + 1, barren + u64::from(take(wanted)? == 0));
                meter.iter_mut().for_each(|meter| meter.show(read, ""));
                Ok(read < self.positions)
            })?;
        remarks.iter().for_each(|remark| tracing::warn!("{remark}"));
        if !self.movers.is_everyone() {
            if games == 0 {
                refuse!("{} has no game of {}", file.display(), excerpt(&self.movers.in_words()));
            }
            tracing::info!("{} has {games} game(s) of {}.", file.display(), self.movers.in_words());
        }
        if barren > 0 && matches!(self.origin, Origin::File { .. }) {
            tracing::warn!(
                "{}: {barren} of {games} line(s) or game(s) give this method nothing; marks need a move, and the evaluation needs a quiet position with a result or a score",
                file.display()
            );
        }
        Ok(())
    }
}
