//! Reasons not to take a verdict at its word.

use super::summary::{MatchResult, SprtResult};
use super::tally::{MatchTally, Tally};
use crate::arena::profile::SearchProfile;
use crate::config::StoredEntrant;
use crate::lab::compare::{Contestant, Crowding, Manifest};

/// It is written as its text alone.
#[derive(Debug, Clone, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum Warning {
    /// Some of the run's games have yet to be played.
    Unfinished(String),
    /// About the games that there are.
    Doubt(String),
}

impl std::fmt::Display for Warning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Unfinished(text) | Self::Doubt(text)) = self;
        f.write_str(text)
    }
}

/// An engine that takes less than this part of the time that it could is not showing its strength.
const LEAST_TIME_USED: f64 = 0.1;

pub(super) fn of_results(tally: &Tally, results: &[MatchResult], sprt: Option<&SprtResult>) -> Vec<String> {
    let repeated: u64 = results.iter().map(|result| result.repeated_games).sum();
    let is_paired = |(_, result): &(&MatchTally, &MatchResult)| result.pentanomial.is_some();
    let stray: usize = tally.matches.iter().zip(results).filter(is_paired).map(|(games, _)| games.singles.len()).sum();
    let doubts = [
        (repeated > 0, format!("{repeated} game(s) repeat an earlier one move for move. They count as wins, draws and losses, but a pair that was played before adds nothing to the Elo or to any test.")),
        (stray > 0, format!("{stray} game(s) have no partner with the colours reversed. They count as wins, draws and losses, but not in the Elo.")),
        (results.iter().any(|result| result.pentanomial.is_none() && result.games > 0), "Where games were not played in pairs, the statistics take each game alone.".to_owned()),
        (sprt.is_some_and(|sprt| sprt.accepted.is_some()), "The SPRT stopped when the results looked decisive, so this Elo is biased, and its interval is widened. Quote one from a fresh match of fixed length.".to_owned()),
    ];
    let plain = doubts.into_iter().filter_map(|(applies, doubt)| applies.then_some(doubt));
    plain.chain(of_forfeits(tally, results)).collect()
}

/// Where a tenth of a match's games were forfeited, or most of those that were not drawn.
fn of_forfeits(tally: &Tally, results: &[MatchResult]) -> Option<String> {
    let counts = tally.matches.iter().map(|games| games.forfeits).zip(results);
    let mut spoilt = counts.filter(|&(forfeits, result)| {
        forfeits > 0 && (10 * forfeits >= result.games || 2 * forfeits > result.wins + result.losses)
    });
    let (forfeits, MatchResult { first, second, games, .. }) = spoilt.next()?;
    let others = Some(spoilt.count()).filter(|&count| count > 0).map(|count| format!(" So do {count} other(s)."));
    Some(format!(
        "{forfeits} of the {games} games of {first} against {second} ended in a forfeit, so that match measures faults as much as play.{}",
        others.unwrap_or_default()
    ))
}

/// `profiles` are those of the run's players, in order.
pub(super) fn of_run(manifest: &Manifest, profiles: &[SearchProfile]) -> Vec<String> {
    let crowding = manifest.crowding.map(|Crowding { threads, cores }| {
        format!("Timed games ran on {threads} threads at once with {cores} core(s), so players had less time than their clocks say. Use fewer --jobs.")
    });
    let idling = manifest.setup.players.iter().zip(profiles).filter_map(|(player, profile)| of_idling(player, profile));
    crowding.into_iter().chain(idling).collect()
}

/// Many of our own players are meant to move at once.
fn of_idling(player: &Contestant, profile: &SearchProfile) -> Option<String> {
    let StoredEntrant::Uci(program) = &player.entrant else { return None };
    let (used, allowed) = (profile.time_a_move()?, player.limit.share_of_a_move()?);
    (used < allowed.mul_f64(LEAST_TIME_USED)).then(|| {
        format!(
            "{} took {:.1} ms a move where it had about {}, so it played far below its strength. Give it a longer clock.",
            program.name,
            used.as_secs_f64() * 1000.0,
            allowed.as_millis()
        )
    })
}
