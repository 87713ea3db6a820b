//! The figures of a report, ready to print, to draw or to write as JSON.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::doubts;
use super::side_by_side::{RunSummary, Tuning};
use super::tally::{MatchTally, Tally};
use crate::arena::Forfeit;
use crate::arena::pair::GameEnd;
use crate::arena::profile::Averages;
use crate::config::StoredEntrant;
use crate::lab::compare::{Contestant, Manifest, Standing};
use crate::lab::depths::OnPositions;
use crate::lab::measures::Measures;
use crate::lab::stats::{self, Conclusion, Estimate, Hypothesis, Pentanomial, Sample, Sprt};

const FORMAT: u32 = 1;

/// How many points the plot of Elo over time has at most.
const HISTORY_POINTS: usize = 200;

#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    /// The version of `results.json`.
    format: u32,
    /// The result in a sentence.
    pub(crate) verdict: String,
    /// What the verdict rests on, if there is just one match.
    pub(crate) conclusion: Option<Conclusion>,
    pub(crate) results: Vec<MatchResult>,
    pub(crate) players: Vec<PlayerResult>,
    pub(crate) sprt: Option<SprtResult>,
    /// Each setting in which the players differ, with each player's value.
    pub(crate) differences: BTreeMap<String, Vec<Option<String>>>,
    pub(crate) warnings: Vec<doubts::Warning>,
    /// The two players of a run on the bench's positions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) positions: Option<OnPositions>,
    /// Each run by itself, if there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) runs: Vec<RunSummary>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) tunings: Vec<Tuning>,
    /// The matches link every player to every other, so their ratings can be compared.
    #[serde(skip)]
    pub(crate) is_linked: bool,
    #[serde(skip)]
    pub(crate) manifest: Option<Manifest>,
}

/// Two players' games, from the first's side.
#[derive(Debug, Serialize)]
pub(crate) struct MatchResult {
    pub(crate) first: String,
    pub(crate) second: String,
    pub(crate) games: u64,
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) losses: u64,
    /// Of the distinct pairs. `None` if the games were not played in pairs.
    pub(crate) pentanomial: Option<Pentanomial>,
    #[serde(flatten)]
    pub(crate) estimate: Estimate,
    pub(crate) repeated_games: u64,
    /// How many games ended in each way, as far as that is known.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) endings: BTreeMap<GameEnd, u64>,
    #[serde(skip)]
    pub(crate) conclusion: Conclusion,
    /// The estimate after so many games.
    #[serde(skip)]
    pub(crate) history: Vec<(u64, Estimate)>,
}

#[derive(Debug, Serialize)]
pub(crate) struct PlayerResult {
    pub(crate) name: String,
    pub(crate) games: u64,
    pub(crate) points: f64,
    /// Elo against the average of the players.
    pub(crate) rating: f64,
    pub(crate) rating_error: f64,
    pub(crate) forfeits: BTreeMap<Forfeit, u64>,
    #[serde(flatten)]
    pub(crate) profile: Averages,
    /// Over its distinct pairs.
    pub(crate) intervals: Measures,
    /// How many moves reached each depth.
    #[serde(skip)]
    pub(crate) depths: Vec<u64>,
}

#[derive(Debug, Serialize)]
pub(crate) struct SprtResult {
    #[serde(flatten)]
    pub(crate) bounds: Sprt,
    pub(crate) llr: f64,
    pub(crate) threshold: f64,
    pub(crate) accepted: Option<Hypothesis>,
}

impl MatchResult {
    pub(crate) fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// With it comes the sample of its distinct games, on which every figure but the counts rests.
    fn new(games: &MatchTally, tally: &Tally, standing: Option<&Standing>) -> (Self, Sample) {
        let is_paired = !games.pairs.is_empty() && 2 * games.pairs.len() >= games.singles.len();
        let (trials, mut counts) = if is_paired { (&games.pairs, vec![0; 5]) } else { (&games.singles, vec![0; 3]) };
        let mut history = Vec::new();
        for (done, &points) in (1..).zip(trials) {
            counts[usize::from(points)] += 1;
            if done % trials.len().div_ceil(HISTORY_POINTS) == 0 || done == trials.len() {
                history.push(((done * (counts.len() - 1) / 2) as u64, Sample::of(&counts).estimate()));
            }
        }
        let sample = Sample::of(if is_paired { &counts } else { &games.distinct });
        let sample = standing.and_then(|own| Some(sample.stopped_by(own.sprt?, own.accepted))).unwrap_or(sample);
        let ([first, second], [losses, draws, wins]) =
            (games.players.map(|player| tally.players[player].name.clone()), games.outcomes);
        let (pentanomial, estimate) = (counts.try_into().ok(), sample.estimate());
        (
            Self {
                first,
                second,
                games: wins + draws + losses,
                wins,
                draws,
                losses,
                pentanomial,
                estimate,
                repeated_games: games.repeated,
                endings: games.endings.clone(),
                conclusion: Conclusion::of(&sample),
                history,
            },
            sample,
        )
    }
}

impl Summary {
    pub(super) fn new(mut tally: Tally, standing: Option<&Standing>) -> Self {
        let (results, samples): (Vec<_>, Vec<_>) =
            tally.matches.iter().map(|games| MatchResult::new(games, &tally, standing)).collect();
        let conclusion = results.first().filter(|_| results.len() == 1).map(|only: &MatchResult| only.conclusion);
        let (players, is_linked) = (rate(&tally, &results, samples), is_linked(&tally));
        let sprt = standing.and_then(|standing| {
            let bounds = standing.sprt?;
            Some(SprtResult {
                bounds,
                llr: bounds.llr(&standing.pentanomial),
                threshold: Sprt::THRESHOLD,
                accepted: standing.accepted,
            })
        });
        let doubts =
            [std::mem::take(&mut tally.warnings), doubts::of_results(&tally, &results, sprt.as_ref())].concat();
        let unfinished = std::mem::take(&mut tally.unfinished).into_iter().map(doubts::Warning::Unfinished);
        let warnings = unfinished.chain(doubts.into_iter().map(doubts::Warning::Doubt)).collect();
        let verdict = match (&conclusion, players.iter().max_by(|a, b| a.rating.total_cmp(&b.rating))) {
            (Some(_), _) => results[0].verdict(),
            _ if !is_linked => {
                format!(
                    "These {} matches do not link all {} players, so there is no one ranking.",
                    results.len(),
                    players.len()
                )
            }
            (_, Some(best)) => format!(
                "{} rates highest of {} players, at {:+.0} ± {:.0} Elo against their average.",
                best.name,
                players.len(),
                best.rating,
                best.rating_error
            ),
            _ => String::new(),
        };
        Self {
            format: FORMAT,
            verdict,
            conclusion,
            positions: None,
            runs: Vec::new(),
            tunings: Vec::new(),
            is_linked,
            results,
            players,
            sprt,
            differences: tally.manifest.as_ref().map(differences).unwrap_or_default(),
            warnings,
            manifest: tally.manifest,
        }
    }

    /// A single tuning run's conclusion is the report's.
    pub(super) fn take_in(&mut self, tunings: Vec<Tuning>) {
        match &tunings[..] {
            [only] if self.results.len() <= 1 => self.verdict.clone_from(&only.summary),
            _ if self.results.is_empty() => {
                self.verdict = format!("{} tuning runs, which played no match.", tunings.len())
            }
            _ => {}
        }
        self.tunings = tunings;
    }

    /// What `--json` prints of a report that was written to `folder`.
    pub(crate) fn document(&self, folder: &std::path::Path) -> serde_json::Value {
        let mut document = serde_json::json!(self);
        document["folder"] = folder.display().to_string().into();
        document
    }

    /// At most `most` players, those with the most games, and of those the best first.
    pub(crate) fn leaders(&self, most: usize) -> Vec<&PlayerResult> {
        let mut players: Vec<&PlayerResult> = self.players.iter().collect();
        players.sort_by_key(|player| std::cmp::Reverse(player.games));
        players.truncate(most);
        if self.players.len() > 2 {
            players.sort_by(|a, b| b.rating.total_cmp(&a.rating));
        }
        players
    }

    /// At most `most` matches, those with the most games.
    pub(crate) fn main_results(&self, most: usize) -> Vec<&MatchResult> {
        let mut results: Vec<&MatchResult> = self.results.iter().collect();
        if results.len() > most {
            results.sort_by_key(|result| std::cmp::Reverse(result.games));
        }
        results.truncate(most);
        results
    }
}

fn is_linked(tally: &Tally) -> bool {
    let mut opponents = vec![Vec::new(); tally.players.len()];
    for &MatchTally { players: [one, other], .. } in &tally.matches {
        opponents[one].push(other);
        opponents[other].push(one);
    }
    let mut reached: Vec<usize> = (0..opponents.len().min(1)).collect();
    while let Some(player) = reached.pop() {
        reached.append(&mut opponents[player]);
    }
    opponents.iter().all(Vec::is_empty)
}

fn rate(tally: &Tally, results: &[MatchResult], samples: Vec<Sample>) -> Vec<PlayerResult> {
    let meetings: Vec<_> =
        tally.matches.iter().zip(samples).map(|(games, sample)| (games.players[0], games.players[1], sample)).collect();
    let mut players: Vec<PlayerResult> = (tally.players.iter().zip(stats::ratings(tally.players.len(), &meetings)))
        .map(|(player, rating)| PlayerResult {
            name: player.name.clone(),
            games: 0,
            points: 0.0,
            rating: rating.elo,
            rating_error: rating.error,
            forfeits: Forfeit::ALL
                .into_iter()
                .map(|forfeit| (forfeit, player.forfeits.get(&forfeit).copied().unwrap_or(0)))
                .collect(),
            profile: player.profile.averages(),
            intervals: player.trials.measures(),
            depths: player.profile.depths.clone(),
        })
        .collect();
    for (&(first, second, _), result) in meetings.iter().zip(results) {
        for (player, points) in [(first, result.points()), (second, result.games as f64 - result.points())] {
            players[player].games += result.games;
            players[player].points += points;
        }
    }
    players
}

fn differences(manifest: &Manifest) -> BTreeMap<String, Vec<Option<String>>> {
    let players = &manifest.setup.players;
    let settings: Vec<BTreeMap<String, String>> = players
        .iter()
        .map(|player| {
            player.entrant.settings().into_iter().chain([("limit".to_owned(), player.limit.to_string())]).collect()
        })
        .collect();
    let idle: Vec<Vec<String>> = players.iter().map(|player| player.entrant.idle_keys()).collect();
    let keys: BTreeSet<&String> = settings.iter().flat_map(BTreeMap::keys).collect();
    let differs = |key: &&String| {
        // Another engine has none of our parameters, and that is no news.
        let is_marchant = |player: &Contestant| matches!(player.entrant, StoredEntrant::Marchant { .. });
        // Nor is the value of a key that has no effect on a player.
        let affected = || players.iter().zip(&settings).zip(&idle).filter(|(_, idle)| !idle.contains(key));
        let values = || affected().map(|((player, own), _)| (is_marchant(player), own.get(*key)));
        let is_ours = values().any(|(is_marchant, value)| is_marchant && value.is_some());
        let telling = values().filter(|&(is_marchant, value)| value.is_some() || !is_ours || is_marchant);
        telling.map(|(_, value)| value).collect::<BTreeSet<_>>().len() > 1
    };
    keys.into_iter()
        .filter(differs)
        .map(|key| (key.clone(), settings.iter().map(|own| own.get(key).cloned()).collect()))
        .collect()
}
