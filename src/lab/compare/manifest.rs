//! `manifest.json`: everything that decides a run's games, and what it was run on.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::arena::referee::{Adjudication, Rules};
use crate::arena::{Fingerprint, Limit, Resources};
use crate::chess::Variant;
use crate::config::{Entrant, StoredEntrant};
use crate::error::{Error, Result, excerpt, refuse};
use crate::io::folder::Kind;
use crate::io::machine::{self, Build};
use crate::io::{Shard, digest, output, pool, text};
use crate::lab::stats::Sprt;

pub(super) const FORMAT: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(super) format: u32,
    pub(crate) version: String,
    #[serde(default)]
    pub(crate) build: Build,
    pub(crate) cpu: String,
    /// For each two players that meet.
    pub(crate) pairs: u64,
    /// If it is not empty, each match plays only this many of those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) quotas: Vec<u64>,
    pub(crate) shard: Option<Shard>,
    /// The journal has had at least this many pairs.
    #[serde(default)]
    pub(super) played: u64,
    /// The `--log` file, which is appended to on resuming.
    pub(crate) log: Option<PathBuf>,
    /// What that file's first line has too, and no other run's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) log_id: Option<String>,
    /// For each player, as it reported them.
    #[serde(default)]
    pub(crate) resources: Vec<Resources>,
    /// Set if any timed games had to share cores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) crowding: Option<Crowding>,
    #[serde(flatten)]
    pub(crate) setup: Setup,
}

/// More searching threads at once than there were cores.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Crowding {
    pub(crate) threads: u64,
    pub(crate) cores: u64,
}

/// What must be the same for two sets of pairs to belong to one run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Setup {
    #[serde(default, skip_serializing_if = "Variant::is_standard")]
    pub(crate) variant: Variant,
    pub(crate) seed: u64,
    pub(crate) players: Vec<Contestant>,
    /// The first player meets each of the others, and they do not meet.
    pub(crate) gauntlet: bool,
    pub(crate) openings: OpeningSource,
    pub(crate) adjudication: Adjudication,
    pub(crate) timeout_ms: u64,
    pub(crate) sprt: Option<Sprt>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Contestant {
    pub(crate) limit: Limit,
    #[serde(flatten)]
    pub(crate) fingerprint: Fingerprint,
    #[serde(flatten)]
    pub(crate) entrant: StoredEntrant,
}

impl Contestant {
    /// What tells one that plays under this limit from any other.
    pub(crate) fn identity(entrant: &Entrant, limit: Limit) -> Result<Value> {
        let mut contestant = Self::new(entrant, limit)?;
        contestant.entrant.reduce_to_identity();
        Ok(json!(contestant))
    }

    pub(crate) fn new(entrant: &Entrant, limit: Limit) -> Result<Self> {
        Ok(Self { limit, fingerprint: Fingerprint::of(entrant)?, entrant: entrant.to_stored() })
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct OpeningSource {
    /// `None` for our own generator.
    pub(crate) file: Option<PathBuf>,
    /// Of the file's bytes, or of the generator's name and seed.
    pub(crate) sha256: String,
}

impl OpeningSource {
    pub(crate) fn new(file: Option<&Path>, seed: u64) -> Result<Self> {
        let Some(path) = file else {
            return Ok(Self { file: None, sha256: digest::of_text(&format!("generator 1, seed {seed}")) });
        };
        text::check_rereadable(path)?;
        Ok(Self {
            sha256: digest::of_file(path)?,
            file: Some(std::path::absolute(path).map_err(Error::reading(path))?),
        })
    }
}

impl Manifest {
    pub(crate) const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    pub(crate) const MOST_PLAYERS: usize = 64;
    pub(crate) const MOST_PAIRS: u64 = 1_000_000;

    pub(crate) fn new(setup: Setup, pairs: u64, shard: Option<Shard>) -> Result<Self> {
        let manifest = Self {
            format: FORMAT,
            version: Self::VERSION.to_owned(),
            build: Build::running(),
            cpu: machine::cpu(),
            pairs,
            quotas: Vec::new(),
            shard,
            played: 0,
            log: None,
            log_id: None,
            resources: Vec::new(),
            crowding: None,
            setup,
        };
        manifest.check().map(|()| manifest)
    }

    pub(crate) fn load(path: &Path) -> Result<Self> {
        let manifest: Self = Kind::Match.read(path, FORMAT)?;
        manifest.check().map(|()| manifest).map_err(|cause| cause.at(path.display()))
    }

    pub(crate) fn check_size(players: usize, pairs: u64) -> Result<()> {
        if !(2..=Self::MOST_PLAYERS).contains(&players) || !(1..=Self::MOST_PAIRS).contains(&pairs) {
            refuse!("a run needs 2 to {} players and 1 to {} pairs", Self::MOST_PLAYERS, Self::MOST_PAIRS);
        }
        Ok(())
    }

    fn check(&self) -> Result<()> {
        let Setup { players, sprt, .. } = &self.setup;
        Self::check_size(players.len(), self.pairs)?;
        if sprt.is_some() && self.shard.is_some() {
            refuse!("--sprt cannot be sharded: the test decides when to stop from all the results in order");
        }
        if sprt.is_some() && players.len() > 2 {
            refuse!("--sprt compares exactly two players");
        }
        Ok(())
    }

    /// Adds to the versions and machines that have played a part of the run.
    pub(super) fn credit(&mut self, version: &str, cpu: &str) {
        for (list, more) in [(&mut self.version, version), (&mut self.cpu, cpu)] {
            for item in more.split(" and ") {
                if !list.split(" and ").any(|listed| listed == item) {
                    *list = format!("{list} and {item}");
                }
            }
        }
    }

    /// Whether so many games at once would have to share this machine's cores, under a clock.
    pub(super) fn crowding_at(&self, jobs: usize) -> Option<Crowding> {
        let each = self.resources.iter().filter_map(|resources| resources.threads).max().unwrap_or(1);
        let (threads, cores) = (each.saturating_mul(jobs as u64), pool::default_jobs() as u64);
        (self.setup.is_timed() && threads > cores).then_some(Crowding { threads, cores })
    }

    /// The pairs that this run plays. Every match gets one opening before any gets the next.
    pub(crate) fn schedule(&self) -> impl Iterator<Item = u64> + Send + use<> {
        let (matches, shard, quotas) = (self.setup.matches().len() as u64, self.shard, self.quotas.clone());
        (0..self.pairs * matches).filter(move |index| {
            let (opening, quota) = (index / matches, quotas.get((index % matches) as usize));
            shard.is_none_or(|shard| shard.owns(opening)) && quota.is_none_or(|&quota| opening < quota)
        })
    }

    /// A folder of its own for each command, so that the same command finds its run again.
    pub(crate) fn default_folder(&self) -> PathBuf {
        let names: Vec<&str> = self.setup.players.iter().take(3).map(|player| player.entrant.name()).collect();
        let hash = digest::of_text(&format!("{} {} {:?}", self.setup.identity(), self.pairs, self.shard));
        output::run_folder(&names, &hash)
    }
}

impl Setup {
    /// Under the usual rules, with no SPRT. The first player meets each of the others.
    pub(crate) fn usual(players: &[(Entrant, Limit)], openings: OpeningSource, seed: u64) -> Result<Self> {
        Ok(Self {
            variant: Variant::Standard,
            seed,
            players: players.iter().map(|(entrant, limit)| Contestant::new(entrant, *limit)).collect::<Result<_>>()?,
            gauntlet: true,
            openings,
            adjudication: Adjudication::USUAL,
            timeout_ms: Rules::TIMEOUT.as_millis() as u64,
            sprt: None,
        })
    }

    /// It names the games, wherever the files lie.
    pub(crate) fn hash(&self) -> String {
        digest::of_text(&self.identity().to_string())
    }

    /// Whether any player's limit is one of time.
    pub(super) fn is_timed(&self) -> bool {
        self.players.iter().any(|player| !player.limit.is_repeatable())
    }

    /// Who meets whom, as indices of players.
    pub(crate) fn matches(&self) -> Vec<[usize; 2]> {
        let firsts = if self.gauntlet { 1 } else { self.players.len() };
        (0..firsts).flat_map(|first| (first + 1..self.players.len()).map(move |second| [first, second])).collect()
    }

    /// The set-up without the paths of files whose hashes it holds, which may lie elsewhere on another machine.
    fn identity(&self) -> Value {
        let mut setup = self.clone();
        setup.openings.file = None;
        setup.players.iter_mut().for_each(|player| player.entrant.reduce_to_identity());
        serde_json::to_value(setup).unwrap_or_default()
    }

    /// The first thing that has changed since `earlier`, if any has.
    pub(crate) fn change_from(&self, earlier: &Self) -> Option<String> {
        difference("", &earlier.identity(), &self.identity())
    }
}

/// The first place in which two documents differ. A key that one of them lacks is null there.
pub(crate) fn difference(path: &str, old: &Value, new: &Value) -> Option<String> {
    match (old, new) {
        (Value::Object(before), Value::Object(after)) => {
            before.keys().chain(after.keys()).find_map(|key| difference(&format!("{path}.{key}"), &old[key], &new[key]))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => old
            .iter()
            .zip(new)
            .enumerate()
            .find_map(|(index, (old, new))| difference(&format!("{path}[{index}]"), old, new)),
        _ => (old != new).then(|| {
            format!(
                "`{}` was {} and is now {}",
                path.trim_start_matches('.'),
                excerpt(&old.to_string()),
                excerpt(&new.to_string())
            )
        }),
    }
}
