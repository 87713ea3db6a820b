//! Counting the games of any PGN, and finding the pairs among them.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use super::Tally;
use crate::arena::Forfeit;
use crate::arena::pair::{GameEnd, GameResult};
use crate::arena::referee::Termination;
use crate::chess::{Color, Game, Outcome};
use crate::error::{Result, refuse};
use crate::formats::pgn::Record;
use crate::formats::positions::{self, Entry};

/// A game that has not yet met its partner.
#[derive(Clone, Copy)]
struct Single {
    order: u64,
    meeting: usize,
    /// `None` if it repeats an earlier game.
    points: Option<u8>,
    white: usize,
    /// A hash of its FEN and book moves, if it has either.
    opening: Option<u64>,
}

/// A pair is two games of the same players with the colours reversed, from the same opening. Runners
/// that play in parallel write them out of order, but give both the same `Round`.
#[derive(Default)]
pub(super) struct Pairer {
    games: u64,
    waiting: HashMap<u64, VecDeque<Single>>,
    /// A hash of the limit that each player first had, and how many games had another.
    limits: (HashMap<usize, u64>, u64),
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Pairer {
    pub(super) fn read(&mut self, path: &Path, tally: &mut Tally) -> Result<()> {
        let (mut skipped, before) = (BTreeMap::<String, u64>::new(), self.games);
        let mut entries = positions::read(path)?;
        for entry in &mut entries {
            let Entry::Game(record, game) = entry? else {
                refuse!("{} holds positions, and a report needs games in PGN", path.display())
            };
            match (record.outcome(), record.forfeit()) {
                (Some(outcome), _) => self.count(&record, &game, outcome, tally),
                (None, Some(result)) => *skipped.entry(format!("scored {result}, as a forfeit")).or_default() += 1,
                (None, None) => *skipped.entry("with no result".to_owned()).or_default() += 1,
            }
        }
        let remarks = entries.remarks();
        if skipped.is_empty() && remarks.is_empty() && self.games == before {
            tally.warnings.push(format!("{} holds no game.", path.display()));
        }
        tally.warnings.extend(remarks.into_iter().map(|remark| remark + "."));
        tally.warnings.extend(
            skipped.iter().map(|(cause, count)| format!("{}: skipped {count} game(s) {cause}.", path.display())),
        );
        Ok(())
    }

    fn count(&mut self, record: &Record, game: &Game, outcome: Outcome, tally: &mut Tally) {
        let (white, black) = (record.tag("White").unwrap_or("?"), record.tag("Black").unwrap_or("?"));
        let names = if white == black {
            [format!("{white} (White)"), format!("{black} (Black)")]
        } else {
            [white.to_owned(), black.to_owned()]
        };
        let players = names.map(|name| tally.player(&name));

        let mut has_another_limit = |(player, side): (usize, &str)| {
            let own = ["Limit", "TimeControl"].into_iter().find_map(|kind| record.tag(&format!("{side}{kind}")));
            let limit = hash(own.or(record.tag("TimeControl")).map(|limit| limit.trim_start_matches("tc=")));
            *self.limits.0.entry(player).or_insert(limit) != limit
        };
        let is_mixed = has_another_limit((players[0], "White")) | has_another_limit((players[1], "Black"));
        self.limits.1 += u64::from(is_mixed);

        let first_mover = usize::from(game.start().turn().is_black());
        let book = record.moves.iter().take_while(|ply| ply.is_book()).count();
        for (index, ply) in record.moves.iter().enumerate().skip(book) {
            tally.players[players[(index + first_mover) % 2]]
                .profile
                .count_depth(ply.assessment().map(|(_, depth)| depth));
        }
        let line = |plies: usize| {
            hash((record.tag("FEN"), record.moves[..plies].iter().map(|ply| &ply.text).collect::<Vec<_>>()))
        };
        let loser = [Outcome::BlackWins, Outcome::WhiteWins]
            .iter()
            .position(|&lost| lost == outcome)
            .unwrap_or((record.moves.len() + first_mover) % 2);
        let forfeit = Forfeit::ALL
            .into_iter()
            .find(|forfeit| record.tag("Termination").is_some_and(|tag| tag.eq_ignore_ascii_case(forfeit.tag())));
        // Games with no moves are not repeats of each other.
        let fingerprint = if record.moves.is_empty() { self.games } else { line(record.moves.len()) };
        let by_rule = game.ending().map(|ending| GameEnd::of(Termination::Rule(ending)));
        let is_adjudicated = record.tag("Termination").is_some_and(|tag| tag.eq_ignore_ascii_case("adjudication"));
        let result = GameResult {
            points: outcome.points_for(Color::White),
            forfeit: forfeit.map(|forfeit| (loser as u8, forfeit)),
            fingerprint,
            end: forfeit.map(|_| GameEnd::Forfeit).or(by_rule).or(is_adjudicated.then_some(GameEnd::Adjudication)),
        };
        let (meeting, points) = tally.count_game(players, Color::White, result);

        self.games += 1;
        let opening = (book > 0 || record.tag("FEN").is_some()).then(|| line(book));
        let single = Single { order: self.games, meeting, points, white: players[0], opening };
        // Where nothing marks the opening, only a round that both games have can show a pair.
        let round = record.tag("Round").filter(|round| opening.is_some() || round.parse::<u64>().is_ok());
        let context = round.map_or(self.games, |round| {
            hash((record.tag("Event"), round, record.tag("Date").filter(|_| opening.is_none())))
        });
        self.pair_off(hash((meeting, opening, context)), single, tally);
    }

    fn pair_off(&mut self, key: u64, game: Single, tally: &mut Tally) {
        // Games wait only for the other colour, so all in one queue have the same.
        let queue = self.waiting.entry(key).or_default();
        match queue.pop_front_if(|earlier| earlier.white != game.white) {
            Some(earlier) => tally.matches[game.meeting]
                .pairs
                .extend(earlier.points.zip(game.points).map(|(one, other)| one + other)),
            None => queue.push_back(game),
        }
        if queue.is_empty() {
            self.waiting.remove(&key);
        }
    }

    fn take_waiting(&mut self) -> Vec<Single> {
        let mut singles: Vec<Single> = self.waiting.drain().flat_map(|(_, queue)| queue).collect();
        singles.sort_by_key(|single| single.order);
        singles
    }

    /// Pairs what is left by its opening alone, for runners that number every game as a round.
    pub(super) fn finish(mut self, tally: &mut Tally) {
        if let (_, mixed @ 1..) = self.limits {
            tally.warnings.push(format!(
                "In {mixed} game(s) a player has another limit than in its first. All are counted together."
            ));
        }
        for single in self.take_waiting() {
            self.pair_off(hash((single.meeting, single.opening.ok_or(single.order))), single, tally);
        }
        for single in self.take_waiting() {
            tally.matches[single.meeting].singles.extend(single.points);
        }
    }
}
