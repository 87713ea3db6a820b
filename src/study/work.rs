//! The games that a study still lacks: how long they will take, and playing them.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use indicatif::HumanDuration;

use super::folder::{Folder, RunIndex};
use super::plan::{Cell, Load, Part, Plan, Run};
use crate::arena::log::Log;
use crate::arena::{Limit, Seat};
use crate::config::Entrant;
use crate::error::Result;
use crate::io::{Cancel, Meter, Shard, pool};
use crate::lab::compare::{Manifest, Match, OpeningSource, RunFolder, Setup};
use crate::lab::{bench, stats};
use crate::search::Limits;

/// Of a game that is adjudicated.
const USUAL_PLIES: f64 = 110.0;
/// Clearing the tables, and the like.
const SECONDS_TO_BEGIN_A_GAME: f64 = 0.01;
const LONGEST_TRIAL: Duration = Duration::from_millis(250);

struct Job<'a> {
    part: &'a Part,
    cell: &'a Cell,
    run: &'a Run,
    lacking: u64,
}

pub(super) struct Work<'a> {
    plan: &'a Plan,
    shard: Option<Shard>,
    jobs: Vec<Job<'a>>,
    /// The pairs that it had already.
    done: u64,
}

impl<'a> Work<'a> {
    pub(super) fn new(plan: &'a Plan, folder: &Path, shard: Option<Shard>) -> Result<Self> {
        let (index, mut counted) = (RunIndex::of([folder]), HashSet::new());
        let mut work = Self { plan, shard, jobs: Vec::new(), done: 0 };
        for (part, cell) in plan.parts().flat_map(|part| part.cells.iter().map(move |cell| (part, cell))) {
            // Two questions may ask for the same games.
            for run in cell.runs.iter().filter(|run| counted.insert((&run.name, part.pairs))) {
                let played = index.games(&run.name)?;
                let own = || (0..part.pairs).filter(|&pair| shard.is_none_or(|shard| shard.owns(pair)));
                let lacking =
                    own().filter(|&pair| played.as_ref().is_none_or(|runs| !runs.has_pair(pair))).count() as u64;
                work.done += own().count() as u64 - lacking;
                work.jobs.extend((lacking > 0).then_some(Job { part, cell, run, lacking }));
            }
        }
        Ok(work)
    }

    pub(super) fn lacking(&self) -> u64 {
        self.jobs.iter().map(|job| job.lacking).sum()
    }

    /// A few sentences on what it will cost, and on what it can show.
    pub(super) fn forecast(&self, jobs: usize, load: &mut Load<'_>, cancel: &Cancel) -> Result<String> {
        let (mut seconds, mut is_cut_short) = (0.0, false);
        for alike in
            self.jobs.chunk_by(|one, next| std::ptr::eq(one.part, next.part) && one.cell.limit == next.cell.limit)
        {
            // The players of one part are much alike, so three of its matches are tried for all.
            let tried: Vec<&Job<'_>> = alike.iter().step_by(alike.len().div_ceil(3)).collect();
            let mut a_move = 0.0;
            for job in &tried {
                for (entrant, limit) in job.cell.load(load)? {
                    a_move += seconds_a_move(&entrant, limit, &mut is_cut_short, cancel)? / (2 * tried.len()) as f64;
                }
            }
            seconds += 2.0
                * alike.iter().map(|job| job.lacking).sum::<u64>() as f64
                * (SECONDS_TO_BEGIN_A_GAME + USUAL_PLIES * a_move);
        }
        let time =
            HumanDuration(Duration::from_secs_f64((seconds / jobs.min(pool::default_jobs()) as f64).clamp(1.0, 1e12)));
        let mut lines = vec![format!(
            "There are {} games to play, in {} match(es). That will take {} {time} with {jobs} job(s).",
            2 * self.lacking(),
            self.jobs.len(),
            if is_cut_short { "over" } else { "about" }
        )];
        let searches = self.plan.parts().filter_map(|part| Some(2 * part.cells.len() * part.positions.as_ref()?.count));
        lines.extend(
            searches.reduce(|all, more| all + more).map(|all| format!("Up to {all} searches of positions follow.")),
        );
        for question in &self.plan.questions {
            let Some(pairs) = question.parts.iter().map(Part::pairs_a_cell).filter(|&pairs| pairs > 0).min() else {
                continue;
            };
            let reach = stats::detectable_elo(pairs).map_or("are too few to detect any difference".to_owned(), |elo| {
                format!("can detect a difference of about {elo:.0} Elo from the opponent")
            });
            lines.push(format!("Question {}: a cell's {} games {reach}.", question.number, 2 * pairs));
            lines.extend(question.parts.iter().flat_map(|part| &part.notes).map(|note| format!("  {note}")));
        }
        Ok(lines.join("\n"))
    }

    pub(super) fn play(
        &self,
        folder: &Folder,
        jobs: usize,
        log: Option<&Log>,
        load: &mut Load<'_>,
        cancel: &Cancel,
        meter: &mut dyn Meter,
    ) -> Result<()> {
        let (mut done, mut index) = (self.done, RunIndex::of([&*folder.path]));
        meter.begin("pairs", done, done + self.lacking());
        for &Job { part, cell, run, lacking } in &self.jobs {
            let (players, path) =
                (cell.load(load)?, folder.of_run(&part.folder_name(cell, run), &run.name, self.shard, &index));
            let setup = Setup::usual(&players, OpeningSource::new(part.openings.as_deref(), run.seed)?, run.seed)?;
            // A run never shrinks, so one that was begun for more pairs gets a quota.
            let pairs = RunFolder::load(&path).map_or(part.pairs, |earlier| earlier.manifest.pairs.max(part.pairs));
            let mut manifest = Manifest::new(setup, pairs, self.shard)?;
            manifest.quotas.extend((pairs > part.pairs).then_some(part.pairs));
            let mut playing = Match::open(manifest, players.map(|(entrant, _)| entrant).to_vec(), &path, None, cancel)?;
            log.iter().try_for_each(|log| playing.share_log(log))?;
            let (before, label) = (playing.standing.done, part.label(cell));
            playing.play(jobs, cancel, |standing| meter.show(done + (standing.done - before).min(lacking), &label))?;
            playing.put_games_in_order()?;
            done += lacking;
            index.add(path);
        }
        Ok(())
    }
}

/// Gives `folder` a whole run for each one that has shards, or that lies in another of the `sources`.
pub(super) fn merge(plan: &Plan, sources: &RunIndex, folder: &Folder) -> Result<()> {
    let mut seen = HashSet::new();
    let cells = plan.parts().flat_map(|part| part.cells.iter().map(move |cell| (part, cell)));
    let runs = cells.flat_map(|(part, cell)| cell.runs.iter().map(move |run| (part.folder_name(cell, run), run)));
    for (label, run) in runs.filter(|(_, run)| seen.insert(&run.name)) {
        let whole = folder.of_run(&label, &run.name, None, sources);
        if sources.folders(&run.name).iter().any(|path| *path != whole) {
            sources.games(&run.name)?.iter().try_for_each(|runs| runs.write_whole(&whole))?;
        }
    }
    Ok(())
}

fn seconds_a_move(entrant: &Entrant, limit: Limit, is_cut_short: &mut bool, cancel: &Cancel) -> Result<f64> {
    if let Some(share) = limit.share_of_a_move() {
        return Ok(share.as_secs_f64());
    }
    let (mut seat, mut seconds) = (Seat::new(entrant, cancel)?, Vec::new());
    for game in bench::positions()?.iter().take(3) {
        if seat.accept(game).is_err() {
            continue;
        }
        let found = seat.analyse(game, &Limits { movetime: Some(LONGEST_TRIAL), ..limit.limits() })?;
        let is_cut = found.time >= LONGEST_TRIAL.mul_f64(0.9);
        let share_done = match (limit, found.nodes) {
            (Limit::Nodes(wanted), Some(made @ 1..)) if is_cut => made as f64 / wanted as f64,
            _ => 1.0,
        };
        *is_cut_short |= is_cut && share_done == 1.0;
        seconds.push(found.time.as_secs_f64() / share_done);
    }
    Ok(seconds.iter().sum::<f64>() / seconds.len().max(1) as f64)
}
