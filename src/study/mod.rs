//! Studies: a file of questions, the many matches that answer them, and one report.

mod factors;
mod figure;
mod file;
mod folder;
mod measures;
mod page;
mod plan;
mod plots;
mod results;
mod spreadsheet;
mod work;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

pub(crate) use file::{StudyFile, our_own};
pub(crate) use folder::Folder;
use folder::RunIndex;
use measures::Instruments;
use plan::Plan;
pub(crate) use results::Results;
use work::Work;

use crate::arena::Limit;
use crate::arena::log::{self, Log};
use crate::config::Entrant;
use crate::error::{Error, Result, refuse};
use crate::io::machine::Build;
use crate::io::{Cancel, Meter, Shard};
use crate::tune::{self, Recipe, TuneContext};

/// Whoever is waiting for a study.
pub(crate) trait Audience: Meter {
    fn announce(&mut self, news: &str);
}

pub(crate) struct Study {
    pub(crate) file: StudyFile,
    pub(crate) folder: PathBuf,
    /// Two pairs for each cell, to see that it all works.
    pub(crate) is_quick: bool,
    /// A PGN file of people's games, or a folder of them.
    pub(crate) games: Option<PathBuf>,
    /// Counted from 1. Empty means all.
    pub(crate) questions: Vec<usize>,
    pub(crate) shard: Option<Shard>,
    pub(crate) jobs: usize,
    /// A file, and the handle through which `tracing` events will reach it too.
    pub(crate) log: Option<(PathBuf, Log)>,
}

/// Lets the loading of a player and the matches take turns with one audience.
struct Shared<'a, 'b>(&'a RefCell<&'b mut dyn Audience>);

impl Meter for Shared<'_, '_> {
    fn begin(&mut self, unit: &str, done: u64, total: u64) {
        self.0.borrow_mut().begin(unit, done, total);
    }

    fn show(&mut self, done: u64, detail: &str) {
        self.0.borrow_mut().show(done, detail);
    }
}

impl Study {
    /// What it would cost, and what it could show.
    pub(crate) fn forecast(&self, cancel: &Cancel, audience: &mut dyn Audience) -> Result<String> {
        let audience = RefCell::new(audience);
        let load = &mut |spec: &str, limit: Limit| self.load(spec, limit, cancel, &mut Shared(&audience));
        let plan = Plan::of(&self.file, &self.questions, self.is_quick, load)?;
        Work::new(&plan, &self.folder, self.shard)?.forecast(self.jobs, load, cancel)
    }

    pub(crate) fn run(&self, cancel: &Cancel, audience: &mut dyn Audience) -> Result<Results> {
        let human_games = &self.games.as_deref().map(measures::game_files).transpose()?.unwrap_or_default();
        let audience = RefCell::new(audience);
        let meter = &mut Shared(&audience);
        let load = &mut |spec: &str, limit: Limit| self.load(spec, limit, cancel, &mut Shared(&audience));
        let mut plan = Plan::of(&self.file, &self.questions, self.is_quick, load)?;
        let folder = &Folder::open(&self.folder, Build::running())?;
        if let Some((path, _)) = &self.log {
            folder.check_is_apart(path)?;
        }
        let log_file = self.log.as_ref().map(|(path, _)| log::resume_study(path)).transpose()?;
        folder.save_plan(&plan, false)?;
        if self.shard.is_none() {
            work::merge(&plan, &RunIndex::of([&*folder.path]), folder)?;
        }
        let work = Work::new(&plan, &folder.path, self.shard)?;
        if work.lacking() > 0 {
            let forecast = work.forecast(self.jobs, load, cancel)?;
            audience.borrow_mut().announce(&forecast);
            let log = self.log.as_ref().map(|(_, log)| log);
            log.zip(log_file).into_iter().for_each(|(log, file)| log.attach(file));
            work.play(folder, self.jobs, log, load, cancel, meter)?;
            log.iter().for_each(|log| log.close());
        }
        if self.shard.is_none() {
            let mut instruments =
                Instruments { folder, human_games, is_quick: self.is_quick, jobs: self.jobs, load, cancel, meter };
            for part in plan.questions.iter_mut().flat_map(|question| &mut question.parts) {
                part.measured = instruments.measure(part)?;
                instruments.search_positions(part)?;
            }
            folder.save_plan(&plan, false)?;
        }
        conclude(&plan, folder)
    }

    /// `tuned:RECIPE` is the player that a recipe gives. It is tuned in the study's folder when it is first needed.
    fn load(&self, spec: &str, limit: Limit, cancel: &Cancel, meter: &mut dyn Meter) -> Result<(Entrant, Limit)> {
        let Some(rest) = spec.trim().strip_prefix("tuned:") else { return limit.unless_own(spec, &self.file.folder) };
        let (reference, overrides) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
        let path = self.file.folder.join(reference);
        let recipe = Recipe::load(&if path.is_file() { path.to_string_lossy() } else { reference.into() })?;
        let name = Path::new("tuned").join(recipe.default_folder()?.file_name().unwrap_or_default());
        let (folder, out) = (Folder::open(&self.folder, Build::running())?, self.folder.join(&name));
        let program = folder.answer(&format!("tune {}", name.display()), || {
            let context = &mut TuneContext { jobs: self.jobs, data_folder: self.folder.join("data"), cancel, meter };
            Ok(tune::run(&recipe, &out, context)?
                .spec
                .rsplit_once(",base=")
                .filter(|_| recipe.has_a_program())
                .map(|(program, _)| program)
                .into())
        })?;
        let program = program.as_str().map(|program| format!("{program},base=")).unwrap_or_default();
        limit.unless_own(&format!("{program}{}{overrides}", name.join("player.toml").display()), &self.folder)
    }
}

fn conclude(plan: &Plan, folder: &Folder) -> Result<Results> {
    folder.alone(|_| Results::read(plan, folder).and_then(|results| results.write(folder).map(|()| results)))
}

/// Merges the folders of one study into `out`, which may be one of them, and reports on it.
pub(crate) fn report(sources: &[PathBuf], out: &Path, overwrite: bool) -> Result<Results> {
    let folders: Vec<Folder> = sources.iter().map(|path| Folder::load(path)).collect::<Result<_>>()?;
    let first = folders.first().ok_or_else(|| Error::input("there is no study to report on"))?;
    if let Some(other) = folders.iter().find(|other| other.build.differs_from(&first.build)) {
        let [one, other] = [first, other].map(|folder| folder.path.display());
        return Err(Error::Input(format!(
            "{one} and {other} were played by different builds of Marchant; report on them apart"
        )));
    }
    let plan = first.plan()?;
    for other in &folders[1..] {
        if !other.plan()?.is_like(&plan) {
            refuse!(
                "{} and {} are different studies; report on them apart",
                first.path.display(),
                other.path.display()
            );
        }
    }
    let folder = Folder::open(out, first.build.clone())?;
    folder.save_plan(&plan, overwrite)?;
    let mut paths: Vec<&Path> = vec![out];
    paths.extend(
        sources.iter().map(PathBuf::as_path).filter(|path| path.canonicalize().ok() != out.canonicalize().ok()),
    );
    work::merge(&plan, &RunIndex::of(paths), &folder)?;
    conclude(&plan, &folder)
}
