//! Several runs in one report: each one's own result, and which of their players are the same.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{MatchResult, Summary};
use crate::config::StoredEntrant;
use crate::error::{Result, excerpt, refuse};
use crate::io::folder::Kind;
use crate::io::machine::Build;
use crate::io::{text, versioned};
use crate::lab::compare::{Contestant, MANIFEST, Runs, difference};

/// One run, as its own report has it.
#[derive(Debug, Serialize)]
pub(crate) struct RunSummary {
    pub(crate) folder: String,
    pub(crate) conditions: String,
    pub(crate) verdict: String,
    pub(crate) results: Vec<MatchResult>,
}

impl RunSummary {
    pub(super) fn new(folder: &Path, summary: Summary) -> Self {
        let conditions = summary.conditions().unwrap_or_default();
        Self { folder: folder.display().to_string(), conditions, verdict: summary.verdict, results: summary.results }
    }
}

/// What a tuning run concluded, from its `results.json`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Tuning {
    #[serde(default)]
    pub(crate) folder: String,
    pub(crate) summary: String,
    improved: Option<bool>,
    pub(crate) evidence: Vec<String>,
    changes: Vec<Value>,
}

impl Tuning {
    pub(crate) fn is_in(folder: &Path) -> bool {
        Kind::of(folder) == Some(Kind::Tuning)
    }

    /// `None` if `folder` is not a tuning run's.
    pub(super) fn load(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join("results.json");
        if !Self::is_in(folder) {
            return Ok(None);
        } else if !path.exists() {
            refuse!("the tuning run in {} has not finished; its own command resumes it", folder.display());
        }
        let found: Self = versioned::parse(&text::read_whole(&path, 64 << 20)?, "a tuning run's results", 1)
            .map_err(|cause| cause.at(path.display()))?;
        Ok(Some(Self { folder: folder.display().to_string(), ..found }))
    }

    /// The run folder of each closing match that it has played.
    pub(super) fn matches(&self) -> Vec<PathBuf> {
        let entries = Path::new(&self.folder).join("check").read_dir().into_iter().flatten().flatten();
        let mut folders: Vec<PathBuf> =
            entries.map(|entry| entry.path()).filter(|path| path.join(MANIFEST).exists()).collect();
        folders.sort();
        folders
    }

    /// Each parameter's key, and its value before and after.
    pub(crate) fn changes(&self) -> impl Iterator<Item = Vec<String>> {
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.changes.iter().map(move |change| ["key", "before", "after"].map(|key| plain(&change[key])).to_vec())
    }
}

/// A player as one run had it.
struct Appearance<'a> {
    player: Contestant,
    build: Build,
    folder: &'a Path,
}

impl Appearance<'_> {
    /// Why its games cannot be pooled with those of `other`, which has the same name.
    fn difference_from(&self, other: &Self) -> Option<String> {
        let identity = |own: &Self| {
            let mut entrant = own.player.entrant.clone();
            entrant.reduce_to_identity();
            json!({ "player": entrant })
        };
        let (own, twin) = (&self.player, &other.player);
        match own.entrant {
            _ if own.limit != twin.limit => {
                Some(format!("at {} and at {}", own.limit.in_words(), twin.limit.in_words()))
            }
            StoredEntrant::Marchant { .. } if self.build.differs_from(&other.build) => {
                Some("by different builds of Marchant".to_owned())
            }
            _ if let Some(change) = own.fingerprint.change_in(&twin.fingerprint) => Some(format!("with {change}")),
            // Two machines may keep the same program in different places.
            StoredEntrant::Uci(ref program) => {
                matches!(&twin.entrant, StoredEntrant::Uci(twin) if twin.options != program.options)
                    .then(|| "with different options".to_owned())
            }
            StoredEntrant::Marchant { .. } => {
                difference("", &identity(self), &identity(other)).map(|_| "with different settings".to_owned())
            }
        }
    }
}

/// The names of each run's players. Where one name stands for different players, each gets its limit or its folder too.
pub(super) fn names_apart(runs: &[Runs], warnings: &mut Vec<String>) -> Vec<Vec<String>> {
    let mut distinct: Vec<Appearance<'_>> = Vec::new();
    let mut casts: Vec<Vec<usize>> = Vec::new();
    for own in runs {
        let manifest = own.manifest();
        let place = |player: Contestant| {
            let new = Appearance { player, build: manifest.build.clone(), folder: own.path() };
            let is_namesake = |known: &Appearance<'_>| known.player.entrant.name() == new.player.entrant.name();
            if let Some(same) =
                distinct.iter().position(|known| is_namesake(known) && known.difference_from(&new).is_none())
            {
                return same;
            }
            warnings.extend(distinct.iter().find(|known| is_namesake(known)).and_then(|known| {
                let (name, how) = (excerpt(new.player.entrant.name()), known.difference_from(&new)?);
                Some(format!(
                    "In {} and {}, {name} was played {how}, so the two are kept apart.",
                    known.folder.display(),
                    new.folder.display()
                ))
            }));
            distinct.push(new);
            distinct.len() - 1
        };
        casts.push(manifest.setup.players.iter().cloned().map(place).collect());
    }
    let name = |index: usize| {
        let Appearance { player, folder, .. } = &distinct[index];
        let namesakes = || distinct.iter().filter(|other| other.player.entrant.name() == player.entrant.name());
        match (namesakes().count(), namesakes().filter(|other| other.player.limit == player.limit).count()) {
            (1, _) => player.entrant.name().to_owned(),
            (_, 1) => format!("{} ({})", player.entrant.name(), player.limit),
            _ => format!("{} ({})", player.entrant.name(), folder.display()),
        }
    };
    casts.into_iter().map(|cast| cast.into_iter().map(name).collect()).collect()
}
