//! A teacher that plays in process, and whose searches go straight to the trainer.
//!
//! The positions of one game are much alike, and a network that meets them close together learns the game by heart. So
//! thousands of games are open at once, and a round plays only a few plies of each.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Sample;
use crate::chess::{AttackMap, Game, Move, Position, Role, Score, exchange_value};
use crate::config::Player;
use crate::error::{Error, Result};
use crate::io::Cancel;
use crate::marks::{Direct, GameContext, MarkList, Query};
use crate::random::{self, Generator};
use crate::search::task::watch::{Event, Watcher};
use crate::search::{ByCall, Control, Limits, Line, SearchState, Task};
use crate::tune::loss;

/// The searches that a game goes on by, each time that its turn comes.
const STINT: usize = 3;
/// Up to this many plies of a search's line are played. They cost nothing, and make the next search less like this one.
const FOLLOWED: usize = 3;
/// About how many labels that gives, and a whole game.
const LABELS_IN_A_STINT: u64 = 120;
const LABELS_IN_A_GAME: u64 = 2000;
/// Games are dealt out among lanes, which the cores share. A lane's searches share a hash table and a history.
const GAMES_IN_A_LANE: usize = 128;
const MOST_PLIES: usize = 300;
/// Past this many reversible plies a game only shuffles.
const LONGEST_SHUFFLE: u16 = 24;
/// Shallow games are soon lopsided, and would seldom reach a close ending. So in most games a side that stays this many
/// centipawns ahead for some searches loses a piece.
const LEAD: i32 = 200;
const SEARCHES_OF_LEAD: u8 = 3;
const SHARE_LEVELLED: f64 = 0.8;
const WON: i32 = 1200;
/// One in this many is kept of the positions that teach little: those that are as good as won, or have a capture to make.
const THINNING: u32 = 3;
const FAR_AHEAD: i32 = 600;

#[derive(Debug, Clone)]
pub(crate) struct Stream {
    pub(super) player: Player,
    pub(super) limits: Limits,
    pub(super) random_moves: f64,
    /// Whether a label is the score of a whole search, and not of each evaluation inside it.
    pub(super) labels_searches: bool,
    pub(super) seed: u64,
}

/// A game between its stints.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct OpenGame {
    fen: String,
    is_levelled: bool,
    searches_of_lead: u8,
}

/// All that a stream needs to go on from where it was.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct OpenGames(Vec<Vec<OpenGame>>);

impl Stream {
    /// Enough games that each has one stint in a round of `per_round` labels, if it can last for most of the run.
    pub(crate) fn open(&self, per_round: u64, in_all: u64, cancel: &Cancel) -> Result<OpenGames> {
        let games = (per_round / LABELS_IN_A_STINT).min(in_all / LABELS_IN_A_GAME).max(16) as usize;
        let lanes = games.div_ceil(GAMES_IN_A_LANE).max(8);
        let open = |lane: usize| {
            let mut lane = Lane::new(self, u64::MAX, lane, cancel);
            // Each starts a few plies on from the last, so that the first rounds are not all openings.
            let mut game = lane.game_under_way()?;
            (0..games / lanes)
                .map(|_| lane.play_stint(&mut game, 2 * STINT, &Limits::depth(1)).map(|()| game.clone()))
                .collect()
        };
        (0..lanes).into_par_iter().map(open).collect::<Result<_>>().map(OpenGames)
    }

    /// Plays on until there are `labels` scores. What comes depends on the round's number, and not on the cores.
    pub(crate) fn play(
        &self,
        games: &mut OpenGames,
        round: u64,
        labels: u64,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<Sample>>> {
        let lanes = games.0.len() as u64;
        let play = |(number, games): (usize, &mut Vec<OpenGame>)| {
            let (mut lane, quota) = (Lane::new(self, round, number, cancel), (labels + number as u64) / lanes);
            lane.labels.samples.reserve_exact((quota + quota / 16) as usize);
            let (mut stints, mut barren) = (0, 0);
            while lane.labels.scores < quota {
                let (before, index) = (lane.labels.scores, stints % games.len());
                lane.labels.most = quota;
                lane.play_stint(&mut games[index], STINT, &self.limits)?;
                (stints, barren) = (stints + 1, if lane.labels.scores == before { barren + 1 } else { 0 });
                if barren > 10_000 {
                    return Err(Error::Input(format!("{} gives no scores to learn from", self.player.name())));
                }
            }
            let next = stints % games.len();
            games.rotate_left(next);
            Ok(lane.labels.samples)
        };
        games.0.par_iter_mut().enumerate().map(play).collect()
    }

    /// About `labels` samples of games that are never trained on, game by game.
    pub(crate) fn held_out(&self, labels: u64, cancel: &Cancel) -> Result<Vec<Vec<Sample>>> {
        const GAMES: u64 = 8;
        const SCORES: usize = 60;
        let play = |number: u64| {
            let mut lane = Lane::new(self, u64::MAX - 1, number as usize, cancel);
            let mut game = |_| {
                let mut game = lane.game_under_way()?;
                lane.labels.most = u64::MAX;
                lane.play_stint(&mut game, 4 * STINT, &self.limits)?;
                lane.labels.most = 0;
                let (mut samples, scores): (Vec<_>, Vec<_>) =
                    lane.labels.samples.drain(..).partition(|own| own.best.is_some());
                samples.extend(scores.sample(&mut lane.labels.chance, SCORES));
                Ok(samples)
            };
            (0..GAMES).map(&mut game).collect::<Result<Vec<_>>>()
        };
        let lanes = labels.div_ceil(GAMES * SCORES as u64).max(2);
        Ok((0..lanes).into_par_iter().map(play).collect::<Result<Vec<_>>>()?.concat())
    }
}

/// Takes the evaluations of a search as samples.
struct Labels {
    samples: Vec<Sample>,
    /// How many of the samples have a score, and how many may.
    scores: u64,
    most: u64,
    takes_evaluations: bool,
    chance: Generator,
}

impl Labels {
    fn add(&mut self, position: &Position, score: Option<Score>, best: Option<Move>) {
        let score = score.map(|score| position.turn().fold_wb(score, -score).raw() as i16);
        if let Some(sample) = Sample::bare(position, best, score).filter(|_| self.scores < self.most) {
            self.samples.push(sample);
            self.scores += u64::from(score.is_some());
        }
    }
}

impl Watcher for Labels {
    const IS_WATCHING: bool = false;

    fn saw(&mut self, _: &[Option<Move>], _: Move, _: Event) {}

    fn evaluated(&mut self, position: &Position, score: Score) {
        let is_wanted = self.takes_evaluations && self.scores < self.most && loss::can_be_learned(position, score);
        let teaches_much = || score.raw().abs() < FAR_AHEAD && !loss::has_a_winning_capture(position);
        if is_wanted && (self.chance.random_ratio(1, THINNING) || teaches_much()) {
            self.add(position, Some(score), None);
        }
    }
}

struct Lane<'a> {
    stream: &'a Stream,
    state: SearchState,
    labels: Labels,
    cancel: &'a Cancel,
}

impl<'a> Lane<'a> {
    fn new(stream: &'a Stream, round: u64, number: usize, cancel: &'a Cancel) -> Self {
        let (chance, takes_evaluations) =
            (random::generator(random::derive(stream.seed, round), number as u64), !stream.labels_searches);
        let labels = Labels { samples: Vec::new(), scores: 0, most: 0, takes_evaluations, chance };
        Self { stream, state: SearchState::default(), labels, cancel }
    }

    fn new_game(&mut self) -> OpenGame {
        let (chance, mut game) = (&mut self.labels.chance, Game::new());
        for _ in 0..chance.random_range(2..=9) {
            random_move(game.position(), chance).into_iter().for_each(|mv| game.push(mv));
        }
        OpenGame { fen: game.fen(), is_levelled: chance.random_bool(SHARE_LEVELLED), searches_of_lead: 0 }
    }

    /// A game at any stage.
    fn game_under_way(&mut self) -> Result<OpenGame> {
        let (mut game, searches) = (self.new_game(), self.labels.chance.random_range(0..MOST_PLIES / 2));
        self.play_stint(&mut game, searches, &Limits::depth(1)).map(|()| game)
    }

    /// Makes so many searches. When a game ends, a new one takes its place.
    fn play_stint(&mut self, open: &mut OpenGame, searches: usize, limits: &Limits) -> Result<()> {
        self.cancel.check()?;
        let mut game = Game::from_fen(&open.fen)?;
        for _ in 0..searches {
            if !self.search_and_play(open, &mut game, limits)? {
                *open = self.new_game();
                game = Game::from_fen(&open.fen)?;
            }
        }
        open.fen = game.fen();
        Ok(())
    }

    /// Says whether the game goes on.
    fn search_and_play(&mut self, open: &mut OpenGame, game: &mut Game, limits: &Limits) -> Result<bool> {
        let (position, moves) = (game.position(), game.position().legal_moves());
        let is_stale = position.halfmoves() > LONGEST_SHUFFLE || 2 * position.fullmoves() as usize > MOST_PLIES;
        if is_stale || game.ending().is_some() {
            return Ok(false);
        }
        let Line { score, moves: line } = self.search(game, &moves, limits)?;
        let Some(&best) = line.first().filter(|_| score.raw().abs() < WON) else { return Ok(false) };
        if moves.len() > 1 {
            self.labels.add(position, None, Some(best));
        }
        let is_calm = !position.is_noisy(best) && loss::can_be_learned(position, score);
        if self.stream.labels_searches && is_calm {
            self.labels.add(position, Some(score), None);
        }
        let chance = &mut self.labels.chance;
        open.searches_of_lead = if score.raw().abs() >= LEAD { open.searches_of_lead.saturating_add(1) } else { 0 };
        let is_due = open.is_levelled && open.searches_of_lead >= SEARCHES_OF_LEAD && is_calm;
        if let Some(levelled) = is_due.then(|| levelled(position, score, chance)).flatten() {
            (*game, open.searches_of_lead) = (Game::starting_at(levelled), 0);
        } else {
            let is_random = chance.random_bool(self.stream.random_moves);
            match is_random.then(|| random_move(position, chance)).flatten() {
                Some(mv) => game.push(mv),
                None => line.iter().take(chance.random_range(1..=FOLLOWED)).for_each(|&mv| game.push(mv)),
            }
        }
        Ok(true)
    }

    fn search(&mut self, game: &Game, moves: &[Move], limits: &Limits) -> Result<Line> {
        let (setup, seed, position) = (self.stream.player.setup(), self.stream.seed, game.position());
        let (context, mut marks) = (GameContext::of(setup.rulebook, game, seed), MarkList::new());
        if setup.select.reads_marks() {
            let attacks = AttackMap::of(position);
            let query = Query { past: context.at_root(), ..Query::new(position, &attacks, moves) };
            Direct::default().mark(setup.rulebook, query, &mut marks);
        }
        let mark = |index: usize| marks.get(index).copied().unwrap_or_default();
        let root: Vec<_> = moves.iter().enumerate().map(|(index, &mv)| (mv, mark(index))).collect();
        let task = Task { setup, game, context: &context, limits, root: &root, seed, control: &Control::new(false) };
        let mut report = self.state.think(&task, &mut ByCall::new(setup.rulebook), &mut self.labels, &mut |_| {})?;
        Ok(report.found.lines.swap_remove(0))
    }
}

/// One that loses no more than a pawn at once.
fn random_move(position: &Position, chance: &mut Generator) -> Option<Move> {
    let loses_little = |&mv: &Move| position.exchange_wins(mv, -exchange_value(Role::Pawn));
    position.legal_moves().into_iter().filter(loses_little).choose(chance)
}

/// The position without one of the leader's pieces, which is worth little more than the lead.
fn levelled(position: &Position, score: Score, chance: &mut Generator) -> Option<Position> {
    let leader = if score > Score::DRAW { position.turn() } else { !position.turn() };
    let is_spare =
        |&square: &_| position.role_at(square).is_some_and(|role| exchange_value(role) <= score.raw().abs() + LEAD / 2);
    position.without((position.side(leader) & !position.role(Role::King)).into_iter().filter(is_spare).choose(chance)?)
}
