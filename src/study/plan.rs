//! A study worked out into its matches. The folder keeps it, so that a report needs neither the file nor its players.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::factors::{self, Effect, Factor};
use super::figure::Figure;
use super::file::{Entry, Measure, Seeds, Source, StudyFile};
use crate::arena::Limit;
use crate::arena::openings::Openings;
use crate::arena::profile::Quantity;
use crate::config::Entrant;
use crate::error::{Result, excerpt, refuse};
use crate::lab::compare::{Manifest, OpeningSource, Setup};
use crate::lab::depths::{self, OnPositions};
use crate::marks::behaviours::check_name;

const USUAL_LIMIT: Limit = Limit::Nodes(10_000);
const USUAL_PAIRS: u64 = 100;
const QUICK_PAIRS: u64 = 2;
const USUAL_DEPTH: Limit = Limit::Depth(6);
const QUICK_POSITIONS: usize = 4;
/// A run is one cell's games under one seed.
const MOST_RUNS: usize = 10_000;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Plan {
    pub(super) title: String,
    pub(super) quick: bool,
    #[serde(default)]
    pub(super) source: Source,
    pub(super) questions: Vec<Question>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Question {
    pub(super) number: usize,
    pub(super) title: String,
    pub(super) parts: Vec<Part>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Part {
    pub(super) name: String,
    pub(super) title: String,
    /// Those with more than one level, and every key that is varied.
    pub(super) factors: Vec<Factor>,
    /// Every combination of their levels. The last factor changes fastest.
    pub(super) cells: Vec<Cell>,
    pub(super) pairs: u64,
    /// What is plotted.
    #[serde(default = "elo_alone")]
    pub(super) quantities: Vec<Quantity>,
    /// Set if its cells search positions, and play no games.
    #[serde(default)]
    pub(super) positions: Option<PositionSet>,
    /// Its cells make one rating list.
    pub(super) is_a_ladder: bool,
    pub(super) notes: Vec<String>,
    /// What a `measure` found.
    pub(super) measured: Option<Figure>,
    #[serde(skip)]
    pub(super) measure: Option<(Measure, Vec<(String, String)>)>,
    #[serde(skip)]
    pub(super) openings: Option<PathBuf>,
}

fn elo_alone() -> Vec<Quantity> {
    vec![Quantity::Elo]
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct PositionSet {
    /// `None` for the bench's.
    pub(super) file: Option<PathBuf>,
    /// How many of them are used.
    pub(super) count: usize,
    sha256: String,
}

impl PositionSet {
    fn new(name: &Path, folder: &Path, quick: bool) -> Result<Self> {
        let file = Some(folder.join(name)).filter(|path| name != Path::new("bench") || path.is_file());
        let count = depths::positions(file.as_deref())?.len().min(if quick { QUICK_POSITIONS } else { usize::MAX });
        Ok(Self { sha256: OpeningSource::new(file.as_deref(), 0)?.sha256, file, count })
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Cell {
    pub(super) levels: Vec<usize>,
    pub(super) players: [String; 2],
    pub(super) limit: Limit,
    /// For positions there is one, which names the answer.
    pub(super) runs: Vec<Run>,
    #[serde(default)]
    pub(super) searched: Option<OnPositions>,
}

/// It is named for what decides its games, so it is found again however the study around it changes.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Run {
    pub(super) seed: u64,
    pub(super) name: String,
}

/// Turns a player as a study writes it into a player and its limit.
pub(super) type Load<'a> = dyn FnMut(&str, Limit) -> Result<(Entrant, Limit)> + 'a;

impl Plan {
    /// Loads every player, so that any mistake shows before a game is played. `wanted` numbers questions from 1.
    pub(super) fn of(file: &StudyFile, wanted: &[usize], quick: bool, load: &mut Load<'_>) -> Result<Self> {
        if let Some(number) = wanted.iter().find(|&number| !(1..=file.top.questions.len()).contains(number)) {
            refuse!("--questions names {number}, and the study has questions 1 to {}", file.top.questions.len());
        }
        let mut plan = Self {
            title: file.top.title.clone().unwrap_or_else(|| "Results".to_owned()),
            quick,
            source: file.source(),
            questions: Vec::new(),
        };
        let (mut room, mut names) = (MOST_RUNS, Vec::new());
        for (number, written) in
            (1..).zip(&file.top.questions).filter(|(number, _)| wanted.is_empty() || wanted.contains(number))
        {
            let mut question = written.get_ref().within(&file.top);
            let title = question.title.take().unwrap_or_else(|| format!("Question {number}"));
            let entries: Vec<_> = match &question.parts[..] {
                [] => vec![(written, question.clone())],
                parts => parts.iter().map(|part| (part, part.get_ref().within(&question))).collect(),
            };
            let mut parts = Vec::new();
            for (index, (written, mut entry)) in (1..).zip(entries) {
                let name = entry.name.get_or_insert_with(|| format!("question-{number}-{index}")).clone();
                if names.contains(&name) {
                    refuse!("{}: there is already a part with the `name` \"{}\"", file.place(written), excerpt(&name));
                }
                names.push(name);
                parts.push(
                    Part::of(&entry, &file.folder, quick, &mut room, load)
                        .map_err(|cause| cause.at(file.place(written)))?,
                );
            }
            plan.questions.push(Question { number, title, parts });
        }
        Ok(plan)
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = &Part> {
        self.questions.iter().flat_map(|question| &question.parts)
    }

    /// Whether the two name the same runs, under the same questions.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let outline = |plan: &Self| {
            let runs =
                |part: &Part| part.cells.iter().flat_map(|cell| &cell.runs).map(|run| run.name.clone()).collect();
            plan.parts().map(|part| (part.name.clone(), runs(part))).collect::<Vec<(String, Vec<String>)>>()
        };
        outline(self) == outline(other)
    }

    fn runs(&self) -> HashSet<&str> {
        self.parts().flat_map(|part| &part.cells).flat_map(|cell| &cell.runs).map(|run| run.name.as_str()).collect()
    }

    /// Whether its report has all that the `earlier` one's has.
    pub(super) fn covers(&self, earlier: &Self) -> bool {
        let is_kept = |old: &Part| self.parts().any(|own| own.name == old.name && own.title == old.title);
        self.runs().is_superset(&earlier.runs()) && earlier.parts().filter(|old| old.cells.is_empty()).all(is_kept)
    }

    /// Whether it comes from the same file, which still has some of the same matches or all of the same questions.
    pub(super) fn is_an_edit_of(&self, earlier: &Self) -> bool {
        let has_the_titles = earlier.source.titles.iter().all(|title| self.source.titles.contains(title));
        self.source.is_like(&earlier.source) && (has_the_titles || !self.runs().is_disjoint(&earlier.runs()))
    }

    /// Whether a stored one can be reported on safely.
    pub(super) fn is_sound(&self) -> bool {
        self.parts().all(|part| {
            let fits = |cell: &Cell| {
                cell.levels.len() == part.factors.len()
                    && cell.levels.iter().zip(&part.factors).all(|(&level, factor)| level < factor.levels.len())
            };
            let is_a_hash = |run: &Run| run.name.chars().all(|letter| letter.is_ascii_hexdigit());
            part.cells.iter().flat_map(|cell| &cell.runs).all(is_a_hash)
                && check_name(&part.name, "_-").is_ok()
                && part.pairs <= Manifest::MOST_PAIRS
                && part.cells.iter().all(fits)
        })
    }
}

fn seeds_of(entry: &Entry) -> Result<Vec<u64>> {
    let mut seeds = match &entry.seeds {
        None => vec![1],
        Some(Seeds::Count(count)) => (1..=*count).take(MOST_RUNS + 1).collect(),
        Some(Seeds::Listed(seeds)) => seeds.clone(),
    };
    seeds.sort_unstable();
    if seeds.is_empty() || seeds.windows(2).any(|two| two[0] == two[1]) {
        refuse!("`seeds` must have at least one seed, and none twice");
    }
    Ok(seeds)
}

impl Part {
    /// `room` is how many more runs the study may have.
    fn of(entry: &Entry, folder: &Path, quick: bool, room: &mut usize, load: &mut Load<'_>) -> Result<Self> {
        let (name, title) = (entry.name.clone().unwrap_or_default(), entry.title.clone().unwrap_or_default());
        check_name(&name, "_-")?;
        let mut part = Self { name, title, is_a_ladder: entry.ladder.is_some(), ..Self::default() };
        let limit = entry.quick_limit.filter(|_| quick).or(entry.limit).unwrap_or(if entry.positions.is_some() {
            USUAL_DEPTH
        } else {
            USUAL_LIMIT
        });
        if let Some(measure) = entry.instrument() {
            let Some(base) = &entry.base else { refuse!("a `measure` needs a `base`") };
            let players = factors::labelled("base", base)?;
            players.iter().try_for_each(|(_, spec)| load(spec, limit).map(drop))?;
            return Ok(Self { measure: Some((measure, players)), ..part });
        }
        part.pairs = if quick { QUICK_PAIRS } else { entry.pairs.unwrap_or(USUAL_PAIRS) };
        Manifest::check_size(2, part.pairs)?;
        part.quantities = entry.quantities()?;
        if part.is_a_ladder && (entry.positions.is_some() || part.quantities != elo_alone()) {
            refuse!("a `ladder` gives ratings, so it takes no `positions` or `measure`");
        }
        part.positions = entry.positions.as_deref().map(|name| PositionSet::new(name, folder, quick)).transpose()?;
        part.pairs = if part.positions.is_some() { 0 } else { part.pairs };
        part.openings = entry.openings.as_ref().map(|path| folder.join(path));
        let (all, seeds) = (factors::of(entry, quick, &mut part.notes)?, seeds_of(entry)?);
        let runs = all.iter().fold(seeds.len(), |runs, factor| runs.saturating_mul(factor.levels.len()));
        let Some(left) = room.checked_sub(runs) else {
            refuse!("the study has more than the limit of {MOST_RUNS} runs, counting each cell once for each seed")
        };
        *room = left;
        let source = |&seed: &u64| Ok((seed, OpeningSource::new(part.openings.as_deref(), seed)?));
        let sources: Vec<(u64, OpeningSource)> = match &part.positions {
            Some(set) => {
                vec![(set.count as u64, OpeningSource { file: None, sha256: format!("positions {}", set.sha256) })]
            }
            None => seeds.iter().map(source).collect::<Result<_>>()?,
        };
        let first_opening = Openings::new(part.openings.as_deref(), 1, 0)?.get(0);

        let is_shown = |factor: &Factor| factor.is_a_key || factor.levels.len() > 1;
        let mut idle: Vec<(&str, Option<String>)> =
            all.iter().filter(|factor| factor.is_a_key).map(|factor| (&*factor.name, None)).collect();
        for levels in combinations(&all) {
            let mut cell = Cell::of(all.iter().zip(&levels).map(|(factor, &level)| &factor.effects[level]), limit);
            cell.levels =
                all.iter().zip(levels).filter(|(factor, _)| is_shown(factor)).map(|(_, level)| level).collect();
            let players = cell.load(load)?;
            for (entrant, _) in &players {
                if let Entrant::Own(player) = entrant {
                    player.accept(&first_opening)?;
                }
            }
            idle.retain_mut(|(key, cause)| {
                *cause = if let Entrant::Own(player) = &players[0].0 { player.params().why_idle(key) } else { None };
                cause.is_some()
            });
            let setup = Setup::usual(&players, sources[0].1.clone(), 0)?;
            let run = |(seed, openings): (u64, OpeningSource)| Run {
                seed,
                name: Setup { seed, openings, ..setup.clone() }.hash()[..12].to_owned(),
            };
            cell.runs = sources.iter().cloned().map(run).collect();
            part.cells.push(cell);
        }
        part.notes.extend(
            idle.into_iter().filter_map(|(key, cause)| Some(format!("`{key}` has no effect, because {}.", cause?))),
        );
        part.factors = all.into_iter().filter(is_shown).collect();
        part.title = part.title_with_conditions();
        Ok(part)
    }

    /// Its own title or else its opponent, and then its limit if that is the same throughout.
    fn title_with_conditions(&self) -> String {
        let first = &self.cells[0];
        let title = match &*self.title {
            "" if self.cells.iter().all(|cell| cell.players[1] == first.players[1]) => {
                format!("Against {}", first.players[1])
            }
            "" => "The first against the second".to_owned(),
            title => title.to_owned(),
        };
        if self.cells.iter().all(|cell| cell.limit == first.limit) {
            format!("{title}, at {}", first.limit.in_words())
        } else {
            title
        }
    }

    pub(super) fn label(&self, cell: &Cell) -> String {
        let labels: Vec<String> =
            self.factors.iter().zip(&cell.levels).map(|(factor, &level)| factor.label(level)).collect();
        let joint = if self.factors.iter().all(|factor| factor.is_a_key) { ", " } else { ": " };
        if labels.is_empty() { cell.players.join(" against ") } else { labels.join(joint) }
    }

    /// The name of each figure's file, without its ending: one for each quantity, and then any against depth.
    pub(super) fn figure_names(&self) -> Vec<String> {
        let others = self.quantities.iter().skip(1).map(|quantity| quantity.word());
        let of_depths = ["nodes-by-depth", "time-by-depth"].into_iter().filter(|_| self.positions.is_some());
        [self.name.clone()]
            .into_iter()
            .chain(others.chain(of_depths).map(|end| format!("{}-{end}", self.name)))
            .collect()
    }

    /// What the folder of one of a cell's runs is called, before its hash.
    pub(super) fn folder_name(&self, cell: &Cell, run: &Run) -> String {
        let is_safe = |letter: char| letter.is_ascii_alphanumeric() || ".=,+_".contains(letter);
        let label = self.label(cell).replace(", ", ",").replace("*.", "");
        let words: Vec<&str> = label.split(|letter| !is_safe(letter)).filter(|word| !word.is_empty()).collect();
        let name: String = words.join("-").trim_start_matches('.').chars().take(120).collect();
        if cell.runs.len() > 1 { format!("{name},seed={}", run.seed) } else { name }
    }

    /// In each cell, over all seeds.
    pub(super) fn pairs_a_cell(&self) -> u64 {
        self.pairs * self.cells.first().map_or(0, |cell| cell.runs.len() as u64)
    }
}

fn combinations(factors: &[Factor]) -> Vec<Vec<usize>> {
    factors.iter().fold(vec![Vec::new()], |cells, factor| {
        cells
            .iter()
            .flat_map(|cell| (0..factor.levels.len()).map(move |level| [&cell[..], &[level]].concat()))
            .collect()
    })
}

impl Cell {
    /// With no opponent named, the base meets itself without the overrides.
    fn of<'a>(effects: impl Iterator<Item = &'a Effect>, mut limit: Limit) -> Self {
        let (mut base, mut against, mut overrides) = ("", None, String::new());
        for effect in effects {
            match effect {
                Effect::Base(spec) => base = spec,
                Effect::Against(spec) => against = Some(spec.as_str()),
                Effect::Both([first, second]) => (base, against) = (first, Some(second.as_str())),
                Effect::Overrides(more) => overrides.extend((!more.is_empty()).then(|| format!(",{more}"))),
                Effect::Limit(own) => limit = *own,
            }
        }
        let players = [format!("{base}{overrides}"), against.unwrap_or(base).to_owned()];
        Self { levels: Vec::new(), players, limit, runs: Vec::new(), searched: None }
    }

    pub(super) fn load(&self, load: &mut Load<'_>) -> Result<[(Entrant, Limit); 2]> {
        let ((first, own), (second, theirs)) =
            (load(&self.players[0], self.limit)?, load(&self.players[1], self.limit)?);
        let mut entrants = [first, second];
        Entrant::tell_apart(&mut entrants);
        let [first, second] = entrants;
        Ok([(first, own), (second, theirs)])
    }
}
