//! What a report is made from: run folders, PGN files, or both.

use std::path::{Path, PathBuf};

use super::games::Pairer;
use super::{Summary, Tally, doubts};
use crate::arena::profile::SearchProfile;
use crate::config::StoredEntrant;
use crate::error::{Result, excerpt, refuse};
use crate::lab::compare::{GAMES, MANIFEST, RunFolder, Runs, Standing};

#[derive(Default)]
pub(crate) struct Sources {
    /// Shards of one run are together.
    runs: Vec<Runs>,
    files: Vec<PathBuf>,
}

impl Sources {
    pub(crate) fn open(paths: &[PathBuf]) -> Result<Self> {
        let (mut sources, mut folders) = (Self::default(), Vec::new());
        for path in paths {
            let folder = if path.ends_with(MANIFEST) { path.parent().unwrap_or(path) } else { path };
            if folder.is_dir() || path.ends_with(MANIFEST) {
                let folder = RunFolder::load(folder)?;
                folders.iter().try_for_each(|earlier| check_comparable(earlier, &folder))?;
                folders.push(folder.clone());
                let matches =
                    sources.runs.iter().map(|runs| runs.is_same_run(&folder)).collect::<Result<Vec<bool>>>()?;
                match matches.iter().position(|&is_same| is_same) {
                    Some(index) => sources.runs[index].add(folder)?,
                    None => sources.runs.push(Runs::new(folder)?),
                }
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

    /// The run, if everything belongs to one.
    pub(crate) fn only_run(&self) -> Option<&Runs> {
        self.runs.first().filter(|_| self.runs.len() == 1 && self.files.is_empty())
    }

    pub(crate) fn summarise(&self) -> Result<Summary> {
        let mut tally = Tally::default();
        let standings = self.runs.iter().map(|runs| count_run(runs, &mut tally)).collect::<Result<Vec<_>>>()?;
        if self.runs.len() > 1 {
            tally.warnings.push(format!(
                "These are {} separate runs. Players of the same name are counted as one.",
                self.runs.len()
            ));
        }
        tally.manifest = self.only_run().map(Runs::manifest);
        let mut pairer = Pairer::default();
        self.files.iter().try_for_each(|path| pairer.read(path, &mut tally))?;
        pairer.finish(&mut tally);
        if tally.matches.is_empty() {
            refuse!("there is no finished game to report on. {}", tally.warnings.join(" "));
        }
        Ok(Summary::new(tally, standings.first().filter(|_| self.only_run().is_some())))
    }
}

/// Refuses two folders in which one name stands for players that cannot be counted as one.
fn check_comparable(one: &RunFolder, other: &RunFolder) -> Result<()> {
    let is_rebuilt = one.manifest.build.differs_from(&other.manifest.build);
    for player in &one.manifest.setup.players {
        let name = player.entrant.name();
        let Some(twin) = other.manifest.setup.players.iter().find(|twin| twin.entrant.name() == name) else { continue };
        let difference = match player.entrant {
            _ if twin.limit != player.limit => {
                format!("at {} and at {}", player.limit.in_words(), twin.limit.in_words())
            }
            StoredEntrant::Marchant { .. } if is_rebuilt => "by different builds of Marchant".to_owned(),
            StoredEntrant::Uci(_) if twin.sha256 != player.sha256 => "by different programs".to_owned(),
            _ => continue,
        };
        refuse!(
            "in {} and {}, {} was played {difference}; report on them apart, or name their {GAMES} files to pool them anyway",
            one.path.display(),
            other.path.display(),
            excerpt(name)
        );
    }
    Ok(())
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

fn count_run(runs: &Runs, tally: &mut Tally) -> Result<Standing> {
    let manifest = runs.manifest();
    let (setup, mut profiles) = (&manifest.setup, vec![SearchProfile::default(); manifest.setup.players.len()]);
    let meetings = setup.matches();
    let players: Vec<usize> = setup.players.iter().map(|player| tally.player(player.entrant.name())).collect();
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
            .warnings
            .push(format!("The run is not complete: it has {} of its {} pairs.", standing.done, standing.total));
    }
    Ok(standing)
}
