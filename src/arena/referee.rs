//! The one game loop: clocks, rules, adjudication and the record. Everything that plays a game goes through it.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use shakmaty::Position as _;

use super::clock::RunningClock;
use super::seat::Request;
use super::{Choice, Forfeit, Limit, Seat, Transcript};
use crate::agents::{Engine, span_of_move};
use crate::chess::{ByColor, Color, Ending, Game, Move, Outcome, Score};
use crate::error::Result;
use crate::formats::pgn;
use crate::random;
use crate::search::Limits;

/// Ends a game early when both players agree how it stands. A count of 0 switches its rule off.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Adjudication {
    /// A win, once both have scored it at least `resign_cp` for this many moves each.
    pub(crate) resign_moves: u32,
    pub(crate) resign_cp: i32,
    /// A draw, once both have scored it within `draw_cp` for this many moves each, from move `draw_from` on.
    pub(crate) draw_moves: u32,
    pub(crate) draw_cp: i32,
    pub(crate) draw_from: u32,
}

impl Adjudication {
    pub(crate) const NONE: Self = Self { resign_moves: 0, draw_moves: 0, ..Self::USUAL };
    pub(crate) const USUAL: Self = Self { resign_moves: 4, resign_cp: 700, draw_moves: 8, draw_cp: 10, draw_from: 40 };
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Rules {
    pub(crate) limits: ByColor<Limit>,
    pub(crate) adjudication: Adjudication,
    /// How long another engine may take over a move under a node or depth limit.
    pub(crate) timeout: Duration,
    /// For this many plies our players choose among moves within [`OPENING_VARIETY`] of the best.
    pub(crate) varied_plies: usize,
    /// Another engine is sent only the moves that a repetition could reach. Reading a whole game takes it as long as a
    /// shallow search does.
    pub(crate) is_brief: bool,
    /// The side that begins far behind is never resigned. Otherwise any two players would tie at odds.
    pub(crate) spares_odds: bool,
}

/// In centipawns.
const OPENING_VARIETY: i32 = 30;

impl Rules {
    /// Enough that a person does not meet the same opening in every game.
    pub(crate) const VARIED_FOR_PEOPLE: usize = 6;
    pub(crate) const TIMEOUT: Duration = Engine::TIMEOUT;

    pub(crate) fn new(limit: Limit) -> Self {
        Self {
            limits: ByColor::new_with(|_| limit),
            adjudication: Adjudication::NONE,
            timeout: Self::TIMEOUT,
            varied_plies: 0,
            is_brief: false,
            spares_odds: true,
        }
    }

    pub(crate) fn is_timed(&self) -> bool {
        !self.limits.iter().all(|limit| limit.is_repeatable())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Termination {
    Rule(Ending),
    Adjudication,
    Forfeit(Color, Forfeit),
    Resignation(Color),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Finish {
    pub(crate) outcome: Outcome,
    pub(crate) termination: Termination,
}

impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule(ending) => ending.fmt(f),
            Self::Adjudication => f.write_str("adjudication"),
            Self::Resignation(color) => write!(f, "{color} resigns"),
            Self::Forfeit(color, forfeit) => write!(f, "{color} forfeits: {}", forfeit.in_words()),
        }
    }
}

impl Termination {
    /// For JSON, where the result says who lost.
    pub(crate) fn word(self) -> String {
        match self {
            Self::Rule(_) | Self::Adjudication => self.to_string(),
            Self::Resignation(_) => "resignation".to_owned(),
            Self::Forfeit(_, forfeit) => forfeit.in_words(),
        }
    }

    /// The PGN tag's value, as Cute Chess and fastchess write it.
    fn tag(self) -> &'static str {
        match self {
            Self::Rule(_) | Self::Resignation(_) => "normal",
            Self::Adjudication => "adjudication",
            Self::Forfeit(_, forfeit) => forfeit.tag(),
        }
    }
}

/// One move, for whoever is watching.
pub(crate) struct Turn<'a> {
    /// The game before the move.
    pub(crate) game: &'a Game,
    pub(crate) player: &'a str,
    pub(crate) choice: &'a Choice,
    /// As a [`Transcript`] has them, if they were asked for.
    pub(crate) messages: &'a [String],
}

/// A game in progress.
pub(crate) struct Referee {
    game: Game,
    rules: Rules,
    clocks: ByColor<Option<RunningClock>>,
    /// One for each move.
    comments: Vec<String>,
    /// One for each move since the opening, from White's side.
    scores: Vec<Option<Score>>,
    forfeit: Option<(Color, Forfeit)>,
    resigned: Option<Color>,
}

impl Referee {
    pub(crate) fn new(opening: Game, rules: Rules) -> Self {
        let comments = vec!["book".to_owned(); opening.moves().len()];
        Self {
            game: opening,
            clocks: rules.limits.map(Limit::start_clock),
            rules,
            comments,
            scores: Vec::new(),
            forfeit: None,
            resigned: None,
        }
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// Plays the game to its end.
    pub(crate) fn play_out(
        &mut self,
        mut seats: ByColor<&mut Seat>,
        seed: u64,
        mut watch: impl FnMut(Turn<'_>) -> Result<()>,
    ) -> Result<Finish> {
        for color in Color::ALL {
            seats[color].new_game(&self.game, random::derive(seed, color as u64))?;
        }
        loop {
            if let Some(finish) = self.finish() {
                seats.iter().for_each(|seat| seat.end_game(finish.outcome, finish.termination.word()));
                return Ok(finish);
            }
            self.ask(seats[self.game.position().turn()], &mut watch)?;
        }
    }

    /// Has `seat` make the next move, or forfeit.
    pub(crate) fn ask(&mut self, seat: &mut Seat, watch: impl FnOnce(Turn<'_>) -> Result<()>) -> Result<()> {
        let us = self.game.position().turn();
        let span = span_of_move(&self.game).entered();
        let variety = if self.scores.len() < self.rules.varied_plies { OPENING_VARIETY } else { 0 };
        let clocks = self.clocks.map(|running| running.map(|running| running.clock));
        let limits = Limits { clock: clocks[us], variety, ..self.rules.limits[us].limits() };
        let Rules { timeout, is_brief, .. } = self.rules;
        let request = Request { game: &self.game, limits: &limits, opponent_clock: clocks[!us], timeout, is_brief };
        let (answer, messages) = Transcript::of(&span, || seat.choose(request));
        Transcript::check_whole(&messages);
        match answer?.and_then(|choice| self.charge(us, choice.time).map(|()| choice)) {
            Ok(choice) => {
                watch(Turn { game: &self.game, player: seat.name(), choice: &choice, messages: &messages })?;
                let assessment = choice
                    .score
                    .map(|score| format!("{}/{} ", pgn::score(score), choice.depth.unwrap_or(0)))
                    .unwrap_or_default();
                let comment = format!("{assessment}{:.3}s", choice.time.as_secs_f64());
                self.record(choice.mv, comment, choice.score);
            }
            Err(forfeit) => self.forfeit = Some((us, forfeit)),
        }
        Ok(())
    }

    /// Plays a legal move that no seat was asked for. Any `score` is the mover's, and counts towards adjudication.
    pub(crate) fn impose(&mut self, mv: Move, score: Option<Score>) {
        self.record(mv, String::new(), score);
    }

    pub(crate) fn resign(&mut self, color: Color) {
        self.resigned = Some(color);
    }

    /// Goes back to where `plies` had been played, and plays on from there, however the game ended. Clocks start afresh.
    pub(crate) fn take_back(&mut self, plies: usize) {
        self.scores.truncate(self.scores.len().saturating_sub(self.game.moves().len().saturating_sub(plies)));
        self.game.truncate(plies);
        self.comments.truncate(plies);
        (self.forfeit, self.resigned, self.clocks) = (None, None, self.rules.limits.map(Limit::start_clock));
    }

    fn record(&mut self, mv: Move, comment: String, score: Option<Score>) {
        self.scores.push(score.map(|score| self.game.position().turn().fold_wb(score, -score)));
        self.game.push(mv);
        self.comments.push(comment);
    }

    fn charge(&mut self, color: Color, time: Duration) -> Result<(), Forfeit> {
        self.clocks[color].as_mut().map_or(Ok(()), |clock| clock.charge(time))
    }

    /// How the game has ended, if it has.
    pub(crate) fn finish(&self) -> Option<Finish> {
        if let Some(loser) = self.resigned {
            return Some(Finish { outcome: Outcome::won_by(!loser), termination: Termination::Resignation(loser) });
        }
        if let Some((loser, forfeit)) = self.forfeit {
            let cannot_be_mated =
                forfeit == Forfeit::Time && self.game.position().to_shakmaty().has_insufficient_material(!loser);
            let outcome = if cannot_be_mated { Outcome::Draw } else { Outcome::won_by(!loser) };
            return Some(Finish { outcome, termination: Termination::Forfeit(loser, forfeit) });
        }
        match self.game.ending() {
            Some(ending) => {
                Some(Finish { outcome: self.game.outcome_of(ending), termination: Termination::Rule(ending) })
            }
            None => self.adjudicate().map(|outcome| Finish { outcome, termination: Termination::Adjudication }),
        }
    }

    fn adjudicate(&self) -> Option<Outcome> {
        let rule = self.rules.adjudication;
        let agreed = |moves: u32, holds: &dyn Fn(i32) -> bool| {
            let streak = self
                .scores
                .iter()
                .rev()
                .take(2 * moves as usize)
                .take_while(|score| score.is_some_and(|score| holds(score.raw())));
            moves > 0 && streak.count() == 2 * moves as usize
        };
        let has_won = |sign: i32| {
            let is_far_ahead =
                |score: &Option<Score>| score.is_some_and(|score| 2 * sign * score.raw() >= rule.resign_cp);
            let had_odds = self.rules.spares_odds && self.scores.iter().take(2).all(is_far_ahead);
            !had_odds && agreed(rule.resign_moves, &|score| sign * score >= rule.resign_cp)
        };
        if has_won(1) {
            Some(Outcome::WhiteWins)
        } else if has_won(-1) {
            Some(Outcome::BlackWins)
        } else {
            (self.game.position().fullmoves() >= rule.draw_from
                && agreed(rule.draw_moves, &|score| score.abs() <= rule.draw_cp))
            .then_some(Outcome::Draw)
        }
    }

    /// The game so far, with each move's score, depth and time.
    pub(crate) fn pgn(&self, event: &str, round: &str, names: ByColor<&str>) -> String {
        let finish = self.finish();
        let result = finish.map_or("*", |finish| finish.outcome.word());
        let mut tags = seven_tags(event, round, names, result);
        match (self.rules.limits.white, self.rules.limits.black) {
            (Limit::Clock(white), Limit::Clock(black)) if white == black => {
                tags.push(("TimeControl", white.to_string()))
            }
            (white, black) => {
                tags.extend([("WhiteLimit", white.to_string()), ("BlackLimit", black.to_string())]);
                for (name, limit) in [("WhiteTimeControl", white), ("BlackTimeControl", black)] {
                    if let Limit::Clock(control) = limit {
                        tags.push((name, control.to_string()));
                    }
                }
            }
        }
        tags.push(("PlyCount", self.game.moves().len().to_string()));
        let mut comments = self.comments.clone();
        if let Some(Finish { termination, .. }) = finish {
            tags.push(("Termination", termination.tag().to_owned()));
            if let Some(last) = comments.last_mut() {
                *last = if last.is_empty() { termination.to_string() } else { format!("{last}, {termination}") };
            }
        }
        pgn::write(&self.game, &tags, &comments, result)
    }
}

/// The tags that every PGN game begins with, dated today.
pub(crate) fn seven_tags(event: &str, round: &str, names: ByColor<&str>, result: &str) -> Vec<(&'static str, String)> {
    let date = jiff::Timestamp::now().strftime("%Y.%m.%d").to_string();
    let tags = [
        ("Event", event),
        ("Site", "?"),
        ("Date", &date),
        ("Round", round),
        ("White", names.white),
        ("Black", names.black),
        ("Result", result),
    ];
    tags.into_iter().map(|(name, value)| (name, value.to_owned())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::game;

    fn referee(fen: &str, limit: &str) -> Referee {
        Referee::new(game(fen, ""), Rules { adjudication: Adjudication::USUAL, ..Rules::new(limit.parse().unwrap()) })
    }

    #[test]
    fn a_flag_that_falls_against_a_bare_king_is_a_draw() {
        let mut referee = referee("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", "tc=1");
        for (late, outcome) in [(Color::White, Outcome::Draw), (Color::Black, Outcome::WhiteWins)] {
            referee.forfeit = referee.charge(late, Duration::from_millis(1001)).err().map(|forfeit| (late, forfeit));
            assert_eq!(referee.finish().unwrap().outcome, outcome);
        }
    }

    fn outcome(first: i32, scores: &[i32]) -> Option<Outcome> {
        let mut referee = referee("4k3/8/8/8/8/8/4P3/4K3 w - - 0 60", "depth=1");
        referee.scores = [first; 2].iter().chain(scores).map(|&score| Some(Score::estimate(score))).collect();
        referee.finish().map(|finish| finish.outcome)
    }

    #[test]
    fn adjudication_needs_both_players_to_agree_for_long_enough() {
        assert_eq!(
            [outcome(50, &[-800; 8]), outcome(50, &[800; 7]), outcome(50, &[800, 100].repeat(8))],
            [Some(Outcome::BlackWins), None, None]
        );
        assert_eq!([outcome(50, &[5; 16]), outcome(50, &[5; 15])], [Some(Outcome::Draw), None]);
    }

    #[test]
    fn the_side_that_gives_odds_is_not_resigned_but_the_other_can_be() {
        assert_eq!([outcome(-600, &[-900; 30]), outcome(-600, &[900; 8])], [None, Some(Outcome::WhiteWins)]);
    }
}
