//! Going back over a log for the moments at which pruning lost something.

mod moments;
mod root;
mod tree;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

pub(crate) use moments::Inventory;
pub(crate) use root::Finding;
use serde::Serialize;
use tree::{LoggedPlayer, Trial};
pub(crate) use tree::{Mistakes, TreeAudit};

use crate::arena::log::MoveRecord;
use crate::arena::{Limit, Seat, probe};
use crate::chess::{Game, Score};
use crate::config::Entrant;
use crate::error::Result;
use crate::io::{Cancel, pool};
use crate::random;

/// Scores are cut off here when they are compared: one crushing win is as good as another.
const DECISIVE: i32 = 1500;
/// For each search that is repeated, and for each overruling that is judged, this many cuts are sampled.
const CUTS_A_SEARCH: usize = 20;

pub(crate) struct Plan {
    pub(crate) judge: Entrant,
    pub(crate) limit: Limit,
    /// In centipawns.
    pub(crate) least_loss: i32,
    /// Count a reduced move as one that was lost, too.
    pub(crate) with_reduced: bool,
    /// How many cuts inside the tree are tried.
    pub(crate) sample: usize,
    pub(crate) seed: u64,
    pub(crate) jobs: usize,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Audit {
    /// The moves in the log, and those at which something was cut at the root.
    pub(crate) moves: u64,
    pub(crate) judged: u64,
    pub(crate) findings: Vec<Finding>,
    pub(crate) by_piece: BTreeMap<String, Total>,
    pub(crate) by_role: BTreeMap<String, Total>,
    /// A finding counts for each term that it blames.
    pub(crate) by_term: BTreeMap<String, Total>,
    pub(crate) overrulings: Overrulings,
    pub(crate) tree: TreeAudit,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub(crate) struct Total {
    pub(crate) findings: u64,
    pub(crate) loss: i64,
}

/// The moves at which God passed over the top mark.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Overrulings {
    pub(crate) count: usize,
    pub(crate) judged: u64,
    /// Its move was better by the least loss or more; and worse by as much.
    pub(crate) right: u64,
    pub(crate) wrong: u64,
}

/// What is to be done at one logged move, besides looking at its root.
struct Moment {
    game: Game,
    record: MoveRecord,
    weighs_overruling: bool,
    repeats_search: bool,
}

struct Examination {
    /// `None` if nothing was cut at the root.
    root: Option<Option<Finding>>,
    gain_by_overruling: Option<i32>,
    trials: Option<Vec<Trial>>,
}

fn gain(score: Score, over: Score) -> i32 {
    score.raw().clamp(-DECISIVE, DECISIVE) - over.raw().clamp(-DECISIVE, DECISIVE)
}

impl Plan {
    /// Says of each of `total` things in turn whether it is in a seeded sample.
    fn sampler(&self, total: usize, purpose: u64) -> impl FnMut() -> bool + use<> {
        let wanted = self.sample.div_ceil(CUTS_A_SEARCH).min(total);
        let chosen: HashSet<usize> =
            rand::seq::index::sample(&mut random::generator(self.seed, purpose), total, wanted).into_iter().collect();
        let mut numbers = 0..;
        move || numbers.next().is_some_and(|number| chosen.contains(&number))
    }

    /// `on_move` hears how many moves have been gone through.
    pub(crate) fn run(
        &self,
        path: &Path,
        inventory: &Inventory,
        cancel: &Cancel,
        mut on_move: impl FnMut(u64),
    ) -> Result<Audit> {
        probe::check_obeys(&self.judge, self.limit, cancel)?;
        let witnesses: Vec<LoggedPlayer> =
            inventory.players.iter().filter(|_| self.sample > 0).filter_map(LoggedPlayer::of).collect();
        let cuts = self.sample / self.sample.div_ceil(CUTS_A_SEARCH).min(inventory.searched).max(1);
        let (mut is_weighed, mut is_repeated) =
            (self.sampler(inventory.overruled, 0), self.sampler(inventory.searched, 1));
        let moments = moments::moments(path)?.map(|moment| {
            moment.map(|(game, record)| Moment {
                weighs_overruling: record.overruled().is_some() && is_weighed(),
                repeats_search: record.has_a_tree() && is_repeated(),
                game,
                record,
            })
        });
        let examine = |judge: &mut Seat, moment: Result<Moment>| {
            let Moment { game, record, weighs_overruling, repeats_search } = &moment?;
            // In self-play both may have one name, and then White's comes first.
            let mut namesakes = witnesses.iter().filter(|logged| *repeats_search && logged.name() == record.player);
            let logged = if game.position().turn().is_white() { namesakes.next() } else { namesakes.next_back() };
            let (top, seed) =
                (record.overruled().filter(|_| *weighs_overruling), random::derive(self.seed, game.position().key()));
            Ok(Examination {
                root: record
                    .moves
                    .iter()
                    .any(|marked| self.was_cut(marked))
                    .then(|| self.judge(judge, game, record))
                    .transpose()?,
                gain_by_overruling: top.map(|top| self.weigh_overruling(judge, game, record, top)).transpose()?,
                trials: logged.map(|logged| logged.try_cuts(game, record, cuts, seed, cancel)).transpose()?,
            })
        };
        let mut audit = Audit::default();
        audit.overrulings.count = inventory.overruled;
        let spawn = |cancel: &Cancel| Seat::new(&self.judge, cancel);
        pool::run_in_order(self.jobs, cancel, moments, spawn, examine, |examination| {
            audit.count(examination, self.least_loss);
            on_move(audit.moves);
            pool::MORE
        })?;
        Ok(audit)
    }
}

impl Audit {
    fn count(&mut self, Examination { root, gain_by_overruling, trials }: Examination, least_loss: i32) {
        self.moves += 1;
        self.judged += u64::from(root.is_some());
        if let Some(finding) = root.flatten() {
            let add = |totals: &mut BTreeMap<String, Total>, name: &str| {
                let total = totals.entry(name.to_owned()).or_default();
                (total.findings, total.loss) = (total.findings + 1, total.loss + i64::from(finding.loss));
            };
            add(&mut self.by_piece, &finding.piece);
            add(&mut self.by_role, &finding.role);
            finding.blame.iter().for_each(|blame| add(&mut self.by_term, &blame.term));
            self.findings.push(finding);
        }
        if let Some(gain) = gain_by_overruling {
            self.overrulings.judged += 1;
            self.overrulings.right += u64::from(gain >= least_loss);
            self.overrulings.wrong += u64::from(gain <= -least_loss);
        }
        trials.into_iter().for_each(|trials| self.tree.count(trials, least_loss));
    }
}
