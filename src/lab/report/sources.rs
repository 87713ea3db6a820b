//! What a report is made from: run folders, tuning folders, PGN files, or any mix of them.

use std::path::{Path, PathBuf};

use super::games::Pairer;
use super::side_by_side::{self, RunSummary, Tuning};
use super::{Summary, Tally, doubts};
use crate::arena::profile::SearchProfile;
use crate::error::{Result, refuse};
use crate::lab::compare::{GAMES, MANIFEST, RunFolder, Runs, Standing};

#[derive(Default)]
pub(crate) struct Sources {
    /// Shards of one run are together.
    runs: Vec<Runs>,
    tunings: Vec<Tuning>,
    files: Vec<PathBuf>,
}

impl Sources {
    pub(crate) fn open(paths: &[PathBuf]) -> Result<Self> {
        let mut sources = Self::default();
        for path in paths {
            let folder = if path.ends_with(MANIFEST) { path.parent().unwrap_or(path) } else { path };
            if let Some(tuning) = Tuning::load(folder)? {
                tuning.matches().iter().try_for_each(|folder| sources.add_run(folder))?;
                sources.tunings.push(tuning);
            } else if folder.is_dir() || path.ends_with(MANIFEST) {
                sources.add_run(folder)?;
            } else if sources.files.iter().any(|earlier| is_same_file(earlier, path))
                || paths.iter().any(|other| is_same_file(&other.join(GAMES), path))
            {
                refuse!("{} is named twice, and its games would count twice", path.display());
            } else {
                sources.files.push(path.clone());
            }
        }
        Ok(sources)
    }

    fn add_run(&mut self, path: &Path) -> Result<()> {
        let folder = RunFolder::load(path)?;
        for runs in &mut self.runs {
            if runs.manifest().setup.variant != folder.manifest.setup.variant {
                refuse!("{} and {} are of different variants of chess", runs.path().display(), path.display());
            }
            if runs.is_same_run(&folder)? {
                return runs.add(folder);
            }
        }
        Runs::new(folder).map(|runs| self.runs.push(runs))
    }

    /// The run, if everything belongs to one.
    pub(crate) fn only_run(&self) -> Option<&Runs> {
        self.runs.first().filter(|_| self.runs.len() == 1 && self.files.is_empty() && self.tunings.is_empty())
    }

    pub(crate) fn summarise(&self) -> Result<Summary> {
        let mut summary = pool(&self.runs, &self.files)?;
        if summary.results.is_empty() && self.tunings.is_empty() {
            refuse!(
                "there is no finished game to report on. {}",
                summary.warnings.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
            );
        }
        if self.runs.len() > 1 {
            let alone =
                |runs: &Runs| Summary::of_runs(std::slice::from_ref(runs)).map(|own| RunSummary::new(runs.path(), own));
            summary.runs = self.runs.iter().map(alone).collect::<Result<_>>()?;
            let note = format!(
                "These are {} separate runs. A player that is in several has their games pooled.",
                self.runs.len()
            );
            summary.warnings.push(doubts::Warning::Doubt(note));
        }
        summary.positions = self.only_run().map(Runs::on_positions).transpose()?.flatten();
        summary.take_in(self.tunings.clone());
        Ok(summary)
    }
}

impl Summary {
    /// The games of some runs, pooled.
    pub(crate) fn of_runs(runs: &[Runs]) -> Result<Self> {
        pool(runs, &[])
    }
}

fn pool(runs: &[Runs], files: &[PathBuf]) -> Result<Summary> {
    let mut tally = Tally::default();
    let names = side_by_side::names_apart(runs, &mut tally.warnings);
    let standings = runs.iter().zip(names).map(|(runs, names)| count_run(runs, &names, &mut tally));
    let standings = standings.collect::<Result<Vec<_>>>()?;
    let is_one_run = runs.len() == 1 && files.is_empty();
    tally.manifest = is_one_run.then(|| runs[0].manifest());
    let mut pairer = Pairer::default();
    files.iter().try_for_each(|path| pairer.read(path, &mut tally))?;
    pairer.finish(&mut tally);
    Ok(Summary::new(tally, standings.first().filter(|_| is_one_run)))
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

fn count_run(runs: &Runs, names: &[String], tally: &mut Tally) -> Result<Standing> {
    let manifest = runs.manifest();
    let (setup, mut profiles) = (&manifest.setup, vec![SearchProfile::default(); manifest.setup.players.len()]);
    let meetings = setup.matches();
    let players: Vec<usize> = names.iter().map(|name| tally.player(name)).collect();
    let matches: Vec<[usize; 2]> = meetings.iter().map(|meeting| meeting.map(|player| players[player])).collect();
    for &meeting in &matches {
        tally.meeting(meeting);
    }
    let standing = runs.replay(|pair| {
        let index = pair.index as usize % matches.len();
        tally.count_pair(matches[index], &pair);
        meetings[index].into_iter().zip(&pair.profiles).for_each(|(player, profile)| profiles[player] += profile);
        Ok(())
    })?;
    tally.warnings.extend(doubts::of_run(&manifest, &profiles));
    if runs.duplicates > 0 {
        tally.warnings.push(format!("{} pair(s) were in more than one folder, and are counted once.", runs.duplicates));
    }
    if !standing.is_finished() {
        tally
            .unfinished
            .push(format!("The run is not complete: it has {} of its {} pairs.", standing.done, standing.total));
    }
    Ok(standing)
}
