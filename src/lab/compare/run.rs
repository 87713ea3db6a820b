//! Playing the pairs that a run still lacks.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use tracing::warn;

use super::folder::{self, Entry};
use super::{GAMES, Manifest, RunFolder, Runs, Standing};
use crate::arena::log::{self, Log, Record};
use crate::arena::openings::Openings;
use crate::arena::pair::Pairing;
use crate::arena::referee::Rules;
use crate::arena::{Limit, Resources, Seat, Seats, probe};
use crate::chess::ByColor;
use crate::config::Entrant;
use crate::error::{Error, Result, refuse};
use crate::io::folder::{Kind, LOCK, ResultFolder};
use crate::io::journal::Journal;
use crate::io::output::{self, Output};
use crate::io::{Cancel, Meter, machine, pool, versioned};
use crate::lab::depths::{self, OnPositions};
use crate::lab::report::{self, Sources, Summary};
use crate::random;
use crate::search::Algorithm;

/// A run that is ready to play.
pub(crate) struct Match {
    pub(crate) folder: RunFolder,
    pub(crate) standing: Standing,
    entrants: Vec<Entrant>,
    openings: Openings,
    journal: Journal,
    finished: HashSet<u64>,
    log: Option<Log>,
    /// In a log that several runs share, what each line says its `run` is.
    label: Option<String>,
    _lock: ResultFolder,
}

impl Match {
    /// Checks the openings and the players, and only then creates the folder at `path`, or takes up the run in it.
    /// `log` is a file, and the handle through which `tracing` events will reach it too.
    pub(crate) fn open(
        mut manifest: Manifest,
        entrants: Vec<Entrant>,
        path: &Path,
        log: Option<(&Path, &Log)>,
        cancel: &Cancel,
    ) -> Result<Self> {
        let locked = ResultFolder::lock(path, Kind::Match)?;
        let earlier = RunFolder::find(&locked, &manifest)?;
        log.iter().try_for_each(|(log, _)| check_is_apart(log, path))?;
        let log_path = log.map(|(path, _)| std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
        let (seed, limits) = (manifest.setup.seed, manifest.setup.players.iter().map(|player| player.limit));
        let limits: Vec<Limit> = limits.collect();
        let header = |id: Option<String>| Record::run("compare", seed, limits.clone(), &entrants, id);
        manifest.log_id = earlier.as_ref().and_then(|earlier| earlier.log_id.clone());
        let continues_log = earlier.as_ref().is_some_and(|earlier| earlier.log == log_path)
            && log_path.as_ref().is_some_and(|path| log::begins_like(path, &header(manifest.log_id.clone())));
        if let Some(path) = log_path.as_ref().filter(|_| !continues_log) {
            output::check_unused(path, None)?;
            manifest.log_id =
                Some(format!("{:016x}", random::derive(random::seed_from_the_clock(), std::process::id().into())));
        }
        let header = header(manifest.log_id.clone());
        if let Some(earlier) = &earlier {
            (manifest.cpu, manifest.crowding, manifest.played) =
                (earlier.cpu.clone(), earlier.crowding, earlier.played);
            Runs::new(RunFolder { path: path.to_owned(), manifest: manifest.clone() })?.check_whole()?;
        }
        let setup = &manifest.setup;
        let openings = Openings::of(setup.variant, setup.openings.file.as_deref(), manifest.pairs, setup.seed)?;
        manifest.resources = vet(&manifest, &entrants, &openings, cancel)?;

        manifest.log = log_path.clone().or(earlier.as_ref().and_then(|earlier| earlier.log.clone()));
        let mut folder = RunFolder { path: path.to_owned(), manifest };
        if earlier.is_none() {
            locked.begin_alone(&folder.manifest_text()?)?;
        }
        let (mut standing, mut finished, mut log_length) = (Standing::new(&folder.manifest), HashSet::new(), 0);
        let journal = folder.open_journal(|entry| {
            log_length = entry.log_length.unwrap_or(log_length);
            if finished.insert(entry.pair.index) {
                standing.count(&entry.pair);
            }
        })?;
        standing.total = standing.done + lacking(&folder.manifest, &finished).count() as u64;
        if !standing.is_finished() {
            folder.manifest.credit(Manifest::VERSION, &machine::cpu());
        }
        folder.save_manifest()?;
        entrants.iter().try_for_each(|entrant| entrant.save_weights(path))?;
        if let (Some(path), Some((_, log))) = (&log_path, log) {
            let mut file = Output::claim(path)?;
            if !standing.is_finished() {
                // Whatever follows the last finished pair belongs to games that will be played again.
                file.cut(if continues_log { log_length } else { 0 })?;
            }
            log.attach(file);
            if log.length().is_none_or(|length| length == 0) {
                log.write(|| header)?;
            }
        }
        Ok(Self {
            folder,
            standing,
            entrants,
            openings,
            journal,
            finished,
            log: log.map(|(_, log)| log.clone()),
            label: None,
            _lock: locked,
        })
    }

    /// Adds the games that it plays from now on to a log of several runs, under the name of its folder.
    pub(crate) fn share_log(&mut self, log: &Log) -> Result<()> {
        let (setup, label) = (&self.folder.manifest.setup, self.folder.path.file_name().unwrap_or_default());
        let (limits, label) = (setup.players.iter().map(|player| player.limit).collect(), label.display().to_string());
        let header = Record::run("study", setup.seed, limits, &self.entrants, None);
        log.write_lines(&log::labelled(&header.to_line(), &label))?;
        (self.log, self.label) = (Some(log.clone()), Some(label));
        Ok(())
    }

    /// Changes how many pairs each match is to play. Those already played are kept.
    pub(crate) fn allot(&mut self, quotas: Vec<u64>) -> Result<()> {
        self.folder.manifest.quotas = quotas;
        self.standing.total = self.standing.done + lacking(&self.folder.manifest, &self.finished).count() as u64;
        self.folder.save_manifest()
    }

    /// Also notes how many pairs there are, so that the loss of any will be seen.
    pub(crate) fn put_games_in_order(&mut self) -> Result<()> {
        self.journal.sync()?;
        self.folder.manifest.played = self.standing.done;
        self.folder.save_manifest()?;
        Runs::new(self.folder.clone())?.write_games(false)
    }

    /// [`Match::play`], with its progress on a meter. `unit` is what that calls a pair.
    pub(crate) fn play_metered(
        &mut self,
        unit: &str,
        jobs: usize,
        cancel: &Cancel,
        meter: &mut dyn Meter,
    ) -> Result<()> {
        meter.begin(unit, self.standing.done, self.standing.total);
        self.play(jobs, cancel, |standing| meter.show(standing.done, ""))
    }

    /// Sets two of our searching players on the bench's positions, which costs about as much as half a game.
    pub(crate) fn search_positions(&self, jobs: usize, cancel: &Cancel) -> Result<()> {
        let (Manifest { setup, shard, .. }, path) = (&self.folder.manifest, self.folder.path.join(folder::POSITIONS));
        let searches = |entrant: &Entrant| matches!(entrant, Entrant::Own(player) if player.params().search.algorithm == Algorithm::Pvs);
        let [first, second] = &self.entrants[..] else { return Ok(()) };
        if path.exists() || shard.is_some() || !setup.variant.is_standard() || !searches(first) || !searches(second) {
            return Ok(());
        }
        let players = [(first.clone(), setup.players[0].limit), (second.clone(), setup.players[1].limit)];
        let found = OnPositions::search(&players, &depths::positions(None)?, jobs, cancel, |_| {})?;
        output::replace_with(&path, &versioned::line(&found, 1))
    }

    /// Puts the games in order, and writes the report.
    pub(crate) fn conclude(&mut self) -> Result<Summary> {
        self.put_games_in_order()?;
        let summary = Sources::open(std::slice::from_ref(&self.folder.path))?.summarise()?;
        report::write(&summary, &self.folder.path).map(|()| summary)
    }

    /// Plays to the end. Whatever stops it sooner, every finished pair is in the journal.
    pub(crate) fn play(&mut self, jobs: usize, cancel: &Cancel, mut on_pair: impl FnMut(&Standing)) -> Result<()> {
        if self.standing.is_finished() {
            return Ok(());
        }
        let jobs = jobs.min((self.standing.total - self.standing.done) as usize);
        if let Some(crowding) = self.folder.manifest.crowding_at(jobs) {
            self.folder.manifest.crowding = Some(crowding);
            self.folder.save_manifest()?;
        }
        // While the run lasts the games are added as they end. `conclude` puts them in order afterwards.
        Runs::new(self.folder.clone())?.write_games(true)?;
        let mut games = Output::resume(&self.folder.path.join(GAMES))?;
        let Self { folder, standing, entrants, openings, journal, finished, log, label, .. } = self;
        let (setup, matches) = (&folder.manifest.setup, folder.manifest.setup.matches());
        let spawn = |cancel: &Cancel| Ok(Seats::new(entrants, cancel));
        let play = |seats: &mut Seats<'_>, index: u64| {
            let [first, second] = matches[index as usize % matches.len()];
            let limits = ByColor { white: setup.players[first].limit, black: setup.players[second].limit };
            let rules = Rules {
                limits,
                adjudication: setup.adjudication,
                timeout: Duration::from_millis(setup.timeout_ms),
                ..Rules::new(limits.white)
            };
            Pairing {
                index,
                opening: &openings.get(index / matches.len() as u64),
                rules,
                seed: setup.seed,
                with_log: log.is_some(),
            }
            .play(seats.of([first, second])?)
        };
        let already = finished.clone();
        pool::run(jobs, cancel, lacking(&folder.manifest, &already), spawn, play, |mut pair| {
            if let Some(label) = label {
                pair.log = log::labelled(&pair.log, label);
            }
            log.iter().try_for_each(|log| log.write_lines(&pair.log))?;
            let entry = Entry { log_length: log.as_ref().and_then(Log::length), pair };
            journal.append(&entry)?;
            standing.count(&entry.pair);
            finished.insert(entry.pair.index);
            games.write(&entry.pair.pgn)?;
            on_pair(standing);
            Ok(if standing.has_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })
    }
}

/// Refuses a log that the run would write over.
fn check_is_apart(log: &Path, folder: &Path) -> Result<()> {
    let log = log.canonicalize().or_else(|_| std::path::absolute(log)).map_err(Error::reading(log))?;
    let name = log.file_name().unwrap_or_default().display().to_string().to_lowercase();
    let is_inside = log.parent().and_then(|parent| parent.canonicalize().ok()) == folder.canonicalize().ok();
    if is_inside && (folder::is_ours(&name) || ["weights", LOCK].contains(&name.as_str())) {
        refuse!("--log cannot be {}, which is one of the run's own files", log.display());
    }
    Ok(())
}

fn lacking<'a>(manifest: &Manifest, finished: &'a HashSet<u64>) -> impl Iterator<Item = u64> + Send + use<'a> {
    manifest.schedule().filter(|index| !finished.contains(index))
}

/// Finds whatever would spoil the match before a game is played, and what each player takes of the machine.
fn vet(manifest: &Manifest, entrants: &[Entrant], openings: &Openings, cancel: &Cancel) -> Result<Vec<Resources>> {
    let (listed, mut resources) = (openings.listed().unwrap_or_default(), Vec::new());
    for (entrant, player) in entrants.iter().zip(&manifest.setup.players) {
        let seat = Seat::new(entrant, cancel)?;
        listed.iter().chain([&openings.get(0)]).try_for_each(|opening| seat.accept(opening))?;
        probe::check_obeys(entrant, player.limit, cancel)?;
        resources.push(seat.resources());
    }
    if (1..manifest.pairs).contains(&(listed.len() as u64)) {
        warn!(
            "there are only {} openings for {} pairs, so games may repeat, and a repeated game is no new evidence",
            listed.len(),
            manifest.pairs
        );
    }
    Ok(resources)
}
