//! Counting games. It keeps a few bytes for each, and none of their moves.

use std::collections::{BTreeMap, HashMap};

use crate::arena::Forfeit;
use crate::arena::pair::{GameEnd, GameResult, Pair, SeenGames};
use crate::arena::profile::SearchProfile;
use crate::chess::Color;
use crate::lab::compare::Manifest;
use crate::lab::measures::Trials;

#[derive(Default)]
pub(crate) struct Tally {
    pub(super) players: Vec<PlayerTally>,
    /// In the order in which they were first seen.
    pub(super) matches: Vec<MatchTally>,
    /// Set if all the games come from one run.
    pub(super) manifest: Option<Manifest>,
    /// What a reader should know before trusting the figures.
    pub(super) warnings: Vec<String>,
    /// A sentence for each run that lacks some of its games.
    pub(super) unfinished: Vec<String>,
    by_name: HashMap<String, usize>,
    by_players: HashMap<[usize; 2], usize>,
}

#[derive(Default)]
pub(super) struct PlayerTally {
    pub(super) name: String,
    pub(super) profile: SearchProfile,
    /// One for each distinct pair.
    pub(super) trials: Trials,
    pub(super) forfeits: BTreeMap<Forfeit, u64>,
}

/// The games of two players, from the first's side.
#[derive(Default)]
pub(super) struct MatchTally {
    pub(super) players: [usize; 2],
    /// Losses, draws and wins.
    pub(super) outcomes: [u64; 3],
    /// The same of those that repeat no earlier game.
    pub(super) distinct: [u64; 3],
    /// The half points of each distinct pair, in order.
    pub(super) pairs: Vec<u8>,
    /// The half points of each distinct game that belongs to no pair.
    pub(super) singles: Vec<u8>,
    pub(super) repeated: u64,
    pub(super) forfeits: u64,
    pub(super) endings: BTreeMap<GameEnd, u64>,
    seen: SeenGames,
}

impl Tally {
    pub(super) fn player(&mut self, name: &str) -> usize {
        if let Some(&index) = self.by_name.get(name) {
            return index;
        }
        self.by_name.insert(name.to_owned(), self.players.len());
        self.players.push(PlayerTally { name: name.to_owned(), ..PlayerTally::default() });
        self.players.len() - 1
    }

    /// The match of two players, and whether it has them the other way round.
    pub(super) fn meeting(&mut self, [one, other]: [usize; 2]) -> (usize, bool) {
        let index = *self.by_players.entry([one.min(other), one.max(other)]).or_insert(self.matches.len());
        if index == self.matches.len() {
            self.matches.push(MatchTally { players: [one, other], ..MatchTally::default() });
        }
        (index, self.matches[index].players[0] != one)
    }

    /// Counts a game whose result is from the side of `players[0]`, who has `color`. Gives its match, and unless it is a
    /// repeat, its half points for that match's first player.
    pub(super) fn count_game(&mut self, players: [usize; 2], color: Color, game: GameResult) -> (usize, Option<u8>) {
        if let Some((culprit, forfeit)) = game.forfeit {
            *self.players[players[usize::from(culprit)]].forfeits.entry(forfeit).or_default() += 1;
        }
        let (index, is_reversed) = self.meeting(players);
        let (tally, points) = (&mut self.matches[index], if is_reversed { 2 - game.points } else { game.points });
        tally.outcomes[usize::from(points)] += 1;
        tally.forfeits += u64::from(game.forfeit.is_some());
        game.end.into_iter().for_each(|end| *tally.endings.entry(end).or_default() += 1);
        tally.repeated += u64::from(tally.seen.has(game));
        let is_new = tally.seen.is_new(game, color.is_white() != is_reversed);
        tally.distinct[usize::from(points)] += u64::from(is_new);
        (index, is_new.then_some(points))
    }

    pub(super) fn count_pair(&mut self, players: [usize; 2], pair: &Pair) {
        let (index, first) = self.count_game(players, Color::White, pair.games[0]);
        let (_, second) = self.count_game(players, Color::Black, pair.games[1]);
        self.matches[index].pairs.extend(first.zip(second).map(|(first, second)| first + second));
        for (player, profile) in players.into_iter().zip(&pair.profiles) {
            self.players[player].profile += profile;
            if first.and(second).is_some() {
                self.players[player].trials.add(profile);
            }
        }
    }
}
