//! A report's figures as text, for the terminal and the page alike.

use super::summary::{MatchResult, PlayerResult, SprtResult, Summary};
use crate::arena::{Limit, Resources};
use crate::config::StoredEntrant;
use crate::lab::compare::{Contestant, Manifest};
use crate::lab::depths::OnPositions;
use crate::lab::stats::{Estimate, Hypothesis, Sprt};
use crate::render::plot::Finding;

impl MatchResult {
    pub(crate) fn verdict(&self) -> String {
        let Self { first, second, games, estimate, conclusion, .. } = self;
        let lead = |estimate: Estimate| estimate.in_words().replace('+', "");
        let advice = conclusion.advice(estimate.elo).unwrap_or_default();
        match conclusion.first_is_stronger {
            Some(true) => format!("{first} is stronger than {second}, by {} Elo over {games} games.", lead(*estimate)),
            Some(false) => {
                format!("{second} is stronger than {first}, by {} Elo over {games} games.", lead(estimate.reversed()))
            }
            None if estimate.elo_error.is_none() => format!(
                "We cannot tell which is stronger: {first} scored {} of {games} against {second}. {advice}",
                self.points()
            ),
            None => format!(
                "We cannot tell which is stronger: {first} is at {} Elo against {second} over {games} games. {advice}",
                estimate.in_words()
            ),
        }
    }

    /// `12 by checkmate, 3 by repetition`, the commonest first. It is empty if nothing is known.
    pub(crate) fn endings_in_words(&self) -> String {
        let mut endings: Vec<_> = self.endings.iter().collect();
        endings.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        endings
            .iter()
            .map(|(end, count)| format!("{count} by {}", end.word().replace('_', " ")))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Its Elo as a line of a forest plot.
    pub(crate) fn finding(&self, label: String) -> Finding {
        let Estimate { elo: value, elo_low: low, elo_high: high, .. } = self.estimate;
        Finding { label, value, low, high, detail: format!("+{} ={} −{}", self.wins, self.draws, self.losses) }
    }
}

impl Summary {
    /// Sentences on how the games of a single match ended, and on any searches of positions.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let only = self.results.first().filter(|only| self.results.len() == 1 && !only.endings.is_empty());
        let endings = only.map(|only| format!("The games ended: {}.", only.endings_in_words()));
        endings.into_iter().chain(self.positions.as_ref().map(OnPositions::in_words)).collect()
    }

    /// One player's points and games against another, as `12.5/20`.
    pub(crate) fn cross_cell(&self, player: &str, opponent: &str) -> String {
        let points = |result: &MatchResult| match (result.first.as_str(), result.second.as_str()) {
            names if names == (player, opponent) => Some((result.points(), result.games)),
            names if names == (opponent, player) => Some((result.games as f64 - result.points(), result.games)),
            _ => None,
        };
        self.results
            .iter()
            .find_map(points)
            .map_or_else(|| "-".to_owned(), |(points, games)| format!("{points}/{games}"))
    }

    /// The limits, openings, seed and hardware, as a quoted result should give them.
    pub(crate) fn conditions(&self) -> Option<String> {
        let Manifest { setup, cpu, version, resources, .. } = self.manifest.as_ref()?;
        let file = setup.openings.file.as_ref().and_then(|path| path.file_name());
        let openings =
            file.map_or_else(|| "generated openings".to_owned(), |name| format!("openings from {}", name.display()));
        let of_engine = |(player, Resources { threads, hash_mb }): (&Contestant, &Resources)| {
            let StoredEntrant::Uci(program) = &player.entrant else { return None };
            let known = [threads.map(|count| format!("Threads {count}")), hash_mb.map(|size| format!("Hash {size}"))];
            let known: Vec<String> = known.into_iter().flatten().collect();
            (!known.is_empty()).then(|| format!(" {} has {}.", program.name, known.join(" and ")))
        };
        let engines: String = setup.players.iter().zip(resources).filter_map(of_engine).collect();
        let game = if setup.variant.is_standard() { "At" } else { "Los Alamos chess at" };
        Some(format!(
            "{game} {}, with {openings}, seed {}; Marchant {version} on {cpu}.{engines}",
            Limit::all_in_words(setup.players.iter().map(|player| player.limit)),
            setup.seed
        ))
    }
}

impl SprtResult {
    pub(crate) fn in_words(&self) -> String {
        let Self { bounds: Sprt { low, high }, llr, threshold, accepted } = self;
        let state = match accepted {
            Some(Hypothesis::High) => {
                format!("H1 accepted: the first player's normalised Elo is nearer {high} than {low}")
            }
            Some(Hypothesis::Low) => {
                format!("H0 accepted: the first player's normalised Elo is nearer {low} than {high}")
            }
            None => "undecided".to_owned(),
        };
        format!("SPRT [{low}, {high}]: LLR {llr:.2} of ±{threshold:.2}, {state}.")
    }
}

impl PlayerResult {
    /// The headings of [`PlayerResult::why`].
    pub(crate) const WHY: [&str; 12] = [
        "depth",
        "nodes",
        "messages",
        "nodes/s",
        "branching",
        "root pruned",
        "tree pruned",
        "reduced",
        "first cutoffs",
        "checks",
        "captures",
        "forfeits",
    ];

    /// How it searched, as text.
    pub(crate) fn why(&self) -> [String; 12] {
        let shown = |figure: Option<f64>, show: &dyn Fn(f64) -> String| figure.map_or_else(|| "-".to_owned(), show);
        let percent = |share: Option<f64>| shown(share, &|share| format!("{:.1}%", 100.0 * share));
        let count = |count: Option<f64>| shown(count, &|count| indicatif::HumanCount(count.round() as u64).to_string());
        let forfeits: Vec<String> = self
            .forfeits
            .iter()
            .filter(|(_, count)| **count > 0)
            .map(|(forfeit, count)| format!("{count} {}", forfeit.in_words()))
            .collect();
        let profile = &self.profile;
        [
            shown(profile.depth, &|depth| format!("{depth:.1}")),
            count(profile.nodes),
            count(profile.messages),
            count(profile.nps),
            shown(profile.branching_factor, &|factor| format!("{factor:.2}")),
            percent(profile.root_pruned_share),
            percent(profile.pruned_share),
            percent(profile.reduced_share),
            percent(profile.first_move_cutoff_share),
            percent(profile.check_share),
            percent(profile.capture_share),
            if forfeits.is_empty() { "none".to_owned() } else { forfeits.join(", ") },
        ]
    }
}
