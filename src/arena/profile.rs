//! How a player searched over some games: the figures behind a result. All are integers, so they add up the same in any order.

use std::ops::AddAssign;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Choice;
use crate::chess::{Position, Role, role_index, role_name};
use crate::params::choice;
use crate::search::select::verdict::Action;
use crate::search::{Stats, add_count};

/// Depths from here up share the last bar of the histogram.
const DEEPEST: usize = 40;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SearchProfile {
    moves: u64,
    /// How many moves reached each depth. Proven results are left out, since any depth is cheap there.
    pub(crate) depths: Vec<u64>,
    nodes: u64,
    /// Runs of the first releases have none.
    messages: u64,
    /// By the referee's clock, over the moves whose nodes are known.
    micros: u64,
    /// The same over all moves.
    all_micros: u64,
    search_micros: u64,
    /// The sum of the logarithms of the branching factors, in thousandths, and how many there are.
    log_branching: (u64, u64),
    stats: Stats,
    checks: u64,
    captures: u64,
    roles: [RoleProfile; 6],
}

choice! {
    /// What a study can plot.
    #[derive(PartialOrd, Ord)]
    pub(crate) enum Quantity {
        Elo = "elo",
        Agreement = "agreement",
        Depth = "depth",
        Nodes = "nodes",
        Messages = "messages",
        Time = "time_ms",
        Speed = "nps",
        BranchingFactor = "branching_factor",
        PrunedShare = "pruned_share",
        ReducedShare = "reduced_share",
    }
}

impl Quantity {
    /// Those that each player has of its own.
    pub(crate) const OF_A_PLAYER: [Self; 8] = [
        Self::Depth,
        Self::Nodes,
        Self::Messages,
        Self::Time,
        Self::Speed,
        Self::BranchingFactor,
        Self::PrunedShare,
        Self::ReducedShare,
    ];

    /// From the ratio of a [`SearchProfile::fraction`].
    pub(crate) fn of_mean(self, mean: f64) -> f64 {
        match self {
            Self::Time => mean / 1000.0,
            Self::Speed => mean * 1e6,
            Self::BranchingFactor => libm::exp(mean / 1000.0),
            _ => mean,
        }
    }

    /// For an axis.
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::Elo => "Elo",
            Self::Agreement => "Share of moves that agree",
            Self::Depth => "Depth in plies",
            Self::Nodes => "Nodes a move",
            Self::Messages => "Messages a move",
            Self::Time => "Milliseconds a move",
            Self::Speed => "Nodes a second",
            Self::BranchingFactor => "Branching factor",
            Self::PrunedShare => "Share of moves pruned",
            Self::ReducedShare => "Share of moves reduced",
        }
    }
}

/// One role's moves at the root.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RoleProfile {
    pub(crate) proposed: u64,
    pub(crate) kept: u64,
    pub(crate) played: u64,
    pub(crate) onto_attacked: u64,
}

/// [`SearchProfile`] as averages and shares. Each is `None` where it is unknown, as much is for another engine.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Averages {
    pub(crate) moves: u64,
    pub(crate) depth: Option<f64>,
    /// For each move.
    pub(crate) nodes: Option<f64>,
    pub(crate) messages: Option<f64>,
    pub(crate) time_ms: Option<f64>,
    pub(crate) nps: Option<f64>,
    pub(crate) branching_factor: Option<f64>,
    pub(crate) root_pruned_share: Option<f64>,
    pub(crate) pruned_share: Option<f64>,
    pub(crate) reduced_share: Option<f64>,
    pub(crate) first_move_cutoff_share: Option<f64>,
    /// Of the moves that a colony played.
    pub(crate) check_share: Option<f64>,
    pub(crate) capture_share: Option<f64>,
    /// The time in the search proper.
    pub(crate) search_ms: Option<f64>,
    #[serde(serialize_with = "as_object")]
    pub(crate) roles: Vec<(&'static str, RoleProfile)>,
}

fn as_object<S: serde::Serializer>(roles: &[(&'static str, RoleProfile)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(roles.iter().copied())
}

impl SearchProfile {
    /// Counts a move of which only the depth may be known.
    pub(crate) fn count_depth(&mut self, depth: Option<u32>) {
        self.moves += 1;
        if let Some(depth) = depth.map(|depth| (depth as usize).min(DEEPEST)) {
            self.depths.resize(self.depths.len().max(depth + 1), 0);
            self.depths[depth] += 1;
        }
    }

    pub(crate) fn count(&mut self, position: &Position, choice: &Choice) {
        let is_open = choice.score.is_none_or(|score| !score.is_proven());
        self.count_depth(choice.depth.filter(|_| is_open));
        self.all_micros += choice.time.as_micros() as u64;
        if let Some(nodes) = choice.nodes {
            // Another engine may claim any number.
            self.nodes += nodes.min(1 << 40);
            self.micros += choice.time.as_micros() as u64;
        }
        // Over two iterations, because odd and even depths grow differently.
        if let [.., earlier, _, last] = &choice.iterations[..]
            && is_open
            && (1..last.nodes).contains(&earlier.nodes)
        {
            self.log_branching.0 += (500.0 * libm::log(last.nodes as f64 / earlier.nodes as f64)) as u64;
            self.log_branching.1 += 1;
        }
        let Some(decision) = &choice.decision else { return };
        self.stats += decision.stats();
        self.search_micros += decision.searching().as_micros() as u64;
        self.messages += decision.messages();
        for (mv, verdict) in decision.verdicts() {
            let role = &mut self.roles[role_index(position.mover(mv))];
            role.proposed += 1;
            role.kept += u64::from(verdict.action != Action::Prune);
        }
        let (role, after) = (&mut self.roles[role_index(position.mover(choice.mv))], position.after(choice.mv));
        self.checks += u64::from(after.in_check());
        self.captures += u64::from(position.victim(choice.mv).is_some());
        role.played += 1;
        role.onto_attacked += u64::from(after.attackers_of(after.turn(), choice.mv.landing()).any());
    }

    /// On average, by the referee's clock. Runs of the first release know it only for an engine that counts its nodes.
    pub(crate) fn time_a_move(&self) -> Option<Duration> {
        let micros = Some(self.all_micros.max(self.micros)).filter(|&micros| micros > 0)?;
        micros.checked_div(self.moves).map(Duration::from_micros)
    }

    /// The sum and the count whose ratio gives a quantity, if it is known.
    pub(crate) fn fraction(&self, quantity: Quantity) -> Option<(f64, f64)> {
        let Stats { searched, reduced, pruned, .. } = self.stats;
        let of_moves = |sum: u64| (sum, if sum > 0 { self.moves } else { 0 });
        let (sum, count) = match quantity {
            Quantity::Elo | Quantity::Agreement => return None,
            Quantity::Depth => {
                (self.depths.iter().zip(0..).map(|(count, depth)| count * depth).sum(), self.depths.iter().sum())
            }
            Quantity::Nodes => (self.nodes, if self.micros > 0 { self.moves } else { 0 }),
            Quantity::Messages => of_moves(self.messages),
            Quantity::Time => of_moves(self.all_micros),
            Quantity::Speed => (self.nodes, self.micros),
            Quantity::BranchingFactor => self.log_branching,
            Quantity::PrunedShare => (pruned, pruned + searched),
            Quantity::ReducedShare => (reduced, pruned + searched),
        };
        (count > 0).then_some((sum as f64, count as f64))
    }

    pub(crate) fn averages(&self) -> Averages {
        let ratio = |part: u64, whole: u64| (whole > 0).then(|| part as f64 / whole as f64);
        let mean = |quantity: Quantity| self.fraction(quantity).map(|(sum, count)| quantity.of_mean(sum / count));
        let Stats { cutoffs, first_move_cutoffs, .. } = self.stats;
        let (proposed, kept) =
            self.roles.iter().fold((0, 0), |(proposed, kept), role| (proposed + role.proposed, kept + role.kept));
        let (is_colony, played) = (proposed > 0, self.roles.iter().map(|role| role.played).sum());
        Averages {
            moves: self.moves,
            depth: mean(Quantity::Depth),
            nodes: mean(Quantity::Nodes),
            messages: mean(Quantity::Messages),
            time_ms: mean(Quantity::Time),
            nps: mean(Quantity::Speed).map(f64::round),
            branching_factor: mean(Quantity::BranchingFactor),
            root_pruned_share: ratio(proposed.saturating_sub(kept), proposed),
            pruned_share: mean(Quantity::PrunedShare),
            reduced_share: mean(Quantity::ReducedShare),
            first_move_cutoff_share: ratio(first_move_cutoffs, cutoffs),
            check_share: ratio(self.checks, played),
            capture_share: ratio(self.captures, played),
            search_ms: is_colony.then(|| self.search_micros as f64 / 1000.0),
            roles: Role::ALL.into_iter().map(role_name).zip(self.roles).filter(|_| is_colony).collect(),
        }
    }
}

impl AddAssign<&Self> for SearchProfile {
    fn add_assign(&mut self, other: &Self) {
        self.depths.resize(self.depths.len().max(other.depths.len()), 0);
        self.depths.iter_mut().zip(&other.depths).for_each(|(count, more)| add_count(count, *more));
        add_count(&mut self.moves, other.moves);
        add_count(&mut self.nodes, other.nodes);
        add_count(&mut self.messages, other.messages);
        add_count(&mut self.micros, other.micros);
        add_count(&mut self.all_micros, other.all_micros);
        add_count(&mut self.search_micros, other.search_micros);
        add_count(&mut self.log_branching.0, other.log_branching.0);
        add_count(&mut self.log_branching.1, other.log_branching.1);
        self.stats += other.stats;
        add_count(&mut self.checks, other.checks);
        add_count(&mut self.captures, other.captures);
        for (role, more) in self.roles.iter_mut().zip(other.roles) {
            add_count(&mut role.proposed, more.proposed);
            add_count(&mut role.kept, more.kept);
            add_count(&mut role.played, more.played);
            add_count(&mut role.onto_attacked, more.onto_attacked);
        }
    }
}
