//! The teacher that a recipe's `stream` names.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::stream::Stream;
use super::teacher::play_of_program;
use crate::arena::{Limit, external};
use crate::config::{Entrant, Player, Program};
use crate::error::{Error, Result, refuse};
use crate::eval::Model;
use crate::io::{Cancel, digest};
use crate::lab::compare::Contestant;
use crate::search::Algorithm;

/// The search that a bare network plays under.
const SEARCH: &str = "conventional";

#[derive(Debug, Clone)]
pub(super) struct Streamer {
    pub(super) teacher: StreamTeacher,
    pub(super) limit: Limit,
    pub(super) random_moves: f64,
    pub(super) labels_searches: bool,
    pub(super) seed: u64,
}

#[derive(Debug, Clone)]
pub(super) enum StreamTeacher {
    Own(Player),
    /// A network's file, and its hash.
    File(PathBuf, String),
    /// An engine that can export its network, and what tells it from others.
    Engine(Program, Value),
}

impl StreamTeacher {
    pub(super) fn parse(spec: &str, folder: &Path) -> Result<Self> {
        let path = folder.join(spec);
        if path.extension().is_some_and(|extension| extension == "nnue" || extension == "network")
            && !spec.contains('=')
        {
            return Ok(Self::File(path.clone(), digest::of_file(&path)?));
        }
        match Entrant::parse(spec, folder)? {
            Entrant::Own(player) if player.params().search.algorithm == Algorithm::Pvs => Ok(Self::Own(player)),
            Entrant::Own(player) => {
                refuse!("a `stream` needs `search.algorithm = \"pvs\"`, which {} lacks", player.name())
            }
            Entrant::External(program) => Ok(Self::Engine(program.clone(), play_of_program(&program)?)),
        }
    }
}

impl Streamer {
    pub(super) fn identity(&self) -> Result<Value> {
        let teacher = match &self.teacher {
            StreamTeacher::Own(player) => Contestant::identity(&Entrant::Own(player.clone()), self.limit)?,
            StreamTeacher::File(_, sha256) => json!(sha256),
            StreamTeacher::Engine(_, identity) => identity.clone(),
        };
        let Self { limit, random_moves, labels_searches, seed, .. } = self;
        Ok(
            json!({ "stream": teacher, "limit": limit, "random_moves": random_moves, "labels_searches": labels_searches, "seed": seed }),
        )
    }

    /// Loads the teacher, which for another engine's takes a second or two.
    pub(super) fn start(&self, cancel: &Cancel) -> Result<Stream> {
        let by_network = |path: &Path| {
            let mut player = Player::load(SEARCH)?;
            player.set("eval.network", path.display())?;
            let (eval, file) = (player.setup().eval, path.file_name().unwrap_or_default().display());
            player.name = match eval {
                // Stockfish names a network by its hash.
                Model::Stockfish(_) => format!("Stockfish's network nn-{}", &eval.file().sha256[..12]),
                _ => file.to_string(),
            };
            Ok::<_, Error>(player)
        };
        let mut player = match &self.teacher {
            StreamTeacher::Own(player) => player.clone(),
            StreamTeacher::File(path, _) => by_network(path)?,
            StreamTeacher::Engine(program, _) => {
                let folder = tempfile::tempdir().map_err(Error::writing(&std::env::temp_dir()))?;
                let (name, path) = external::export_network(program, folder.path(), cancel)?;
                let mut player = by_network(&path).map_err(|cause| cause.at(format_args!("the network of {name}")))?;
                player.name = format!("{}, from {name}", player.name);
                player
            }
        };
        // Its searches are tiny, and each core has one of its own.
        ["search.threads", "search.hash"].into_iter().try_for_each(|key| player.set(key, 1))?;
        let Self { random_moves, labels_searches, .. } = *self;
        Ok(Stream { player, limits: self.limit.limits(), random_moves, labels_searches, seed: self.seed })
    }
}
