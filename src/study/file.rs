//! A study as its file has it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::arena::Limit;
use crate::arena::profile::Quantity;
use crate::error::{Result, excerpt, refuse};
use crate::io::dialogue::PYTHON;
use crate::io::{digest, process, text, toml_errors};

const FORMAT: u32 = 1;
const LARGEST_FILE: usize = 1 << 20;

/// Marchant's own study. Its last question needs the example programs, and is left out if they cannot be run.
pub(crate) fn our_own() -> &'static str {
    let whole = include_str!("../../config/study/paper.toml");
    let can_run_them = Path::new("examples/agents/marchant.py").is_file() && process::locate(PYTHON).is_some();
    whole.split_once("# This question is asked only").filter(|_| !can_run_them).map_or(whole, |(rest, _)| rest)
}

/// The whole file, a question, or a part of one. Each takes what it lacks from the one that it is in.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    #[serde(rename = "format")]
    _format: Option<i64>,
    pub(super) title: Option<String>,
    /// Names its plot's file.
    pub(super) name: Option<String>,
    pub(super) limit: Option<Limit>,
    pub(super) quick_limit: Option<Limit>,
    pub(super) pairs: Option<u64>,
    pub(super) seeds: Option<Seeds>,
    pub(super) openings: Option<PathBuf>,
    pub(super) base: Option<toml::Value>,
    pub(super) against: Option<toml::Value>,
    pub(super) with: Option<toml::Value>,
    pub(super) vary: Option<toml::Table>,
    pub(super) matches: Option<Vec<[String; 2]>>,
    pub(super) ladder: Option<Vec<String>>,
    pub(super) measure: Option<toml::Value>,
    pub(super) positions: Option<PathBuf>,
    #[serde(default)]
    pub(super) questions: Vec<Spanned<Entry>>,
    #[serde(default)]
    pub(super) parts: Vec<Spanned<Entry>>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "expected a list of seeds, or how many to use")]
pub(super) enum Seeds {
    Count(u64),
    Listed(Vec<u64>),
}

/// What a part finds out about its `base` without playing a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Measure {
    DispatchSpeed,
    HumanMoves,
}

impl Entry {
    /// Its `measure`, if that takes the place of matches.
    pub(super) fn instrument(&self) -> Option<Measure> {
        self.measure.clone()?.try_into().ok()
    }

    /// What is to be plotted. Without a `measure` that is the Elo, or for positions the nodes and the agreement.
    pub(super) fn quantities(&self) -> Result<Vec<Quantity>> {
        let (own, other, usual) = match self.positions {
            Some(_) => (Quantity::Agreement, Quantity::Elo, vec![Quantity::Nodes, Quantity::Agreement]),
            None => (Quantity::Elo, Quantity::Agreement, vec![Quantity::Elo]),
        };
        let Some(written) = &self.measure else { return Ok(usual) };
        let (known, mut chosen) = ([&[own][..], &Quantity::OF_A_PLAYER].concat(), Vec::new());
        for name in written.as_array().map_or(std::slice::from_ref(written), Vec::as_slice) {
            let name = name.as_str().map_or_else(|| name.to_string(), |name| name.replace("speed", "nps"));
            match known.iter().find(|quantity| quantity.word() == name) {
                Some(quantity) => chosen.extend((!chosen.contains(quantity)).then_some(*quantity)),
                None if name == other.word() => refuse!("`elo` is measured in games, and `agreement` in `positions`"),
                None => refuse!(
                    "`measure` has no \"{}\"; it takes any of {}, or else dispatch-speed or human-moves alone",
                    excerpt(&name),
                    known.iter().map(|quantity| quantity.word()).collect::<Vec<_>>().join(", ")
                ),
            }
        }
        Ok(if chosen.is_empty() { usual } else { chosen })
    }

    pub(super) fn within(&self, outer: &Self) -> Self {
        let (own, mut outer) = (self.clone(), outer.clone());
        // These are three ways to say who plays.
        if own.base.is_some() || own.matches.is_some() || own.ladder.is_some() {
            (outer.base, outer.matches, outer.ladder) = (None, None, None);
        }
        Self {
            limit: own.limit.or(outer.limit),
            quick_limit: own.quick_limit.or(outer.quick_limit),
            pairs: own.pairs.or(outer.pairs),
            seeds: own.seeds.or(outer.seeds),
            openings: own.openings.or(outer.openings),
            base: own.base.or(outer.base),
            against: own.against.or(outer.against),
            with: own.with.or(outer.with),
            vary: own.vary.or(outer.vary),
            matches: own.matches.or(outer.matches),
            ladder: own.ladder.or(outer.ladder),
            measure: own.measure.or(outer.measure),
            positions: own.positions.or(outer.positions),
            ..own
        }
    }
}

/// What tells one study's file from another's.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Source {
    path: String,
    sha256: String,
    /// Of every question, whether it was asked or not.
    pub(super) titles: Vec<Option<String>>,
}

impl Source {
    /// A file may be edited, or moved.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.path == other.path || self.sha256 == other.sha256
    }
}

pub(crate) struct StudyFile {
    origin: String,
    toml: String,
    /// What paths in it are relative to.
    pub(super) folder: PathBuf,
    pub(super) top: Entry,
}

impl StudyFile {
    /// Without a path it is Marchant's own.
    pub(crate) fn load(path: Option<&Path>) -> Result<Self> {
        let toml = path.map_or_else(|| Ok(our_own().to_owned()), |path| text::read_whole(path, LARGEST_FILE))?;
        let origin = path.map_or_else(|| "the built-in study".to_owned(), |path| path.display().to_string());
        let top: Entry = toml_errors::parse(&origin, &toml, FORMAT)?;
        if top.questions.is_empty() {
            refuse!("{origin} has no [[questions]]; `marchant study --show` prints an example");
        }
        let is_flat = |part: &Spanned<Entry>| part.get_ref().parts.is_empty() && part.get_ref().questions.is_empty();
        let is_sound = |question: &Entry| question.questions.is_empty() && question.parts.iter().all(is_flat);
        if !top.parts.is_empty() || !top.questions.iter().map(Spanned::get_ref).all(is_sound) {
            refuse!(
                "{origin}: a study has [[questions]], and a question may have [[questions.parts]], which go no deeper"
            );
        }
        Ok(Self { origin, toml, folder: path.and_then(Path::parent).unwrap_or(Path::new("")).to_owned(), top })
    }

    pub(super) fn source(&self) -> Source {
        Source {
            path: Path::new(&self.origin).canonicalize().map_or(self.origin.clone(), |path| path.display().to_string()),
            sha256: digest::of_text(&self.toml),
            titles: self.top.questions.iter().map(|question| question.get_ref().title.clone()).collect(),
        }
    }

    /// A short hash of where it lies.
    pub(crate) fn tag(&self) -> String {
        digest::of_text(&self.source().path)[..8].to_owned()
    }

    pub(super) fn place(&self, entry: &Spanned<Entry>) -> String {
        format!("{}:{}", self.origin, toml_errors::line_at(&self.toml, entry.span().start))
    }
}
