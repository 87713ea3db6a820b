//! The audit inside the tree: a sample of the moves that were pruned or reduced gets the depth that it was denied.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::gain;
use crate::agents::Recording;
use crate::arena::Seat;
use crate::arena::log::MoveRecord;
use crate::chess::{Game, Score, role_name};
use crate::config::{Entrant, Player, StoredEntrant};
use crate::error::Result;
use crate::formats::notation;
use crate::io::Cancel;
use crate::search::task::sample::SampledMove;
use crate::search::{Limits, Treatment};

/// A logged search is repeated up to this size.
const MOST_NODES: u64 = 1_000_000;
const MOST_EXAMPLES: usize = 10;
/// Cuts are rare from here up, so these depths are counted together.
const DEEPEST: i32 = 8;

/// One sampled move, searched in full.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Trial {
    pub(crate) game: u64,
    pub(crate) ply: usize,
    pub(crate) player: String,
    /// From the logged position to `fen`, with `--` for a pass.
    pub(crate) line_san: String,
    fen: String,
    uci: String,
    pub(crate) san: String,
    role: &'static str,
    pub(crate) verdict: Treatment,
    pub(crate) reason: &'static str,
    pub(crate) depth: i32,
    /// What it had to beat, and what it is worth at the full depth.
    alpha: Score,
    score: Score,
    /// The one less the other, in centipawns. Above 0 the cut was a mistake.
    pub(crate) loss: i32,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub(crate) struct Mistakes {
    pub(crate) sampled: u64,
    pub(crate) mistakes: u64,
    /// Those of at least the least loss that is listed.
    pub(crate) large: u64,
    pub(crate) rate: f64,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct TreeAudit {
    /// The logged moves whose searches were repeated.
    pub(crate) searches: u64,
    #[serde(flatten)]
    pub(crate) all: Mistakes,
    pub(crate) by_player: BTreeMap<String, Mistakes>,
    pub(crate) by_depth: BTreeMap<String, Mistakes>,
    pub(crate) by_reason: BTreeMap<String, Mistakes>,
    pub(crate) by_role: BTreeMap<String, Mistakes>,
    /// The worst mistakes.
    pub(crate) examples: Vec<Trial>,
}

impl TreeAudit {
    pub(super) fn count(&mut self, trials: Vec<Trial>, least_loss: i32) {
        self.searches += 1;
        for trial in &trials {
            let depth = if trial.depth < DEEPEST { trial.depth.to_string() } else { format!("{DEEPEST}+") };
            for group in [
                &mut self.all,
                self.by_player.entry(trial.player.clone()).or_default(),
                self.by_depth.entry(depth).or_default(),
                self.by_reason.entry(format!("{}: {}", trial.verdict, trial.reason)).or_default(),
                self.by_role.entry(trial.role.to_owned()).or_default(),
            ] {
                group.sampled += 1;
                group.mistakes += u64::from(trial.loss > 0);
                group.large += u64::from(trial.loss >= least_loss);
                group.rate = group.mistakes as f64 / group.sampled as f64;
            }
        }
        self.examples.extend(trials.into_iter().filter(|trial| trial.loss > 0));
        self.examples.sort_by_key(|trial| -trial.loss);
        self.examples.truncate(MOST_EXAMPLES);
    }
}

/// A logged player: as it searched, and with nothing that would hold back or colour a search to a given depth.
pub(super) struct LoggedPlayer {
    as_logged: Player,
    unhindered: Player,
}

impl LoggedPlayer {
    /// `None` for another engine, and with a warning for a player whose weights cannot be found.
    pub(super) fn of(stored: &StoredEntrant) -> Option<Self> {
        let build = |mut as_logged: Player| -> Result<Self> {
            as_logged.set("search.threads", 1)?;
            as_logged.set("agents.fault_rate", 0)?;
            as_logged.set("knowledge.book", "")?;
            as_logged.set("search.hash", as_logged.params().search.hash.min(16))?;
            let mut unhindered = as_logged.clone();
            for (key, value) in [("search.hash", 1), ("search.max_nodes", 0), ("search.variety", 0), ("search.risk", 0)]
            {
                unhindered.set(key, value)?;
            }
            Ok(Self { as_logged, unhindered })
        };
        if stored.program().is_some() {
            tracing::warn!("the searches of {} are not repeated, since a log cannot start a program", stored.name());
            return None;
        }
        let restored = stored.restore(Path::new("")).and_then(|entrant| match entrant {
            Entrant::Own(player) => build(player).map(Some),
            Entrant::External(_) => Ok(None),
        });
        restored
            .inspect_err(|cause| tracing::warn!("the searches of {} cannot be repeated: {cause}", stored.name()))
            .ok()?
    }

    pub(super) fn name(&self) -> &str {
        self.as_logged.name()
    }

    /// Repeats a logged search, and tries `count` of the moves that it cut.
    pub(super) fn try_cuts(
        &self,
        game: &Game,
        record: &MoveRecord,
        count: usize,
        seed: u64,
        cancel: &Cancel,
    ) -> Result<Vec<Trial>> {
        let limits = Limits::nodes(record.nodes.unwrap_or(0).clamp(1, MOST_NODES));
        let mut seat = Seat::new(&Entrant::Own(self.as_logged.clone()), cancel)?;
        seat.record(Recording { cuts: count, ..Recording::default() });
        let repeated = seat.analyse_with_seed(game, &limits, seed)?.decision;
        seat.record(Recording::default());
        seat.set_player(self.unhindered.clone())?;
        repeated.iter().flat_map(|decision| decision.cuts()).map(|cut| try_cut(&mut seat, game, record, cut)).collect()
    }
}

fn try_cut(seat: &mut Seat, root: &Game, record: &MoveRecord, cut: &SampledMove) -> Result<Trial> {
    let (mut game, mut line) = (root.clone(), Vec::new());
    for &mv in &cut.line {
        line.push(mv.map_or("--".to_owned(), |mv| notation::san(game.position(), mv)));
        match mv {
            Some(mv) => game.push(mv),
            None => game = Game::starting_at(game.position().after_null_move()).in_chess960(root.is_chess960()),
        }
    }
    let limits = Limits { only: vec![cut.mv], ..Limits::depth(cut.depth.0.max(1) as u32) };
    let score = seat.analyse(&game, &limits)?.score.unwrap_or(cut.alpha);
    Ok(Trial {
        game: record.game,
        ply: record.ply,
        player: record.player.clone(),
        line_san: line.join(" "),
        fen: game.fen(),
        uci: game.uci(cut.mv),
        san: notation::san(game.position(), cut.mv),
        role: role_name(game.position().mover(cut.mv)),
        verdict: cut.treatment,
        reason: cut.reason.word(),
        depth: cut.depth.0,
        alpha: cut.alpha,
        score,
        loss: gain(score, cut.alpha),
    })
}
