//! A pair of games: one opening, played with both colours.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use tracing::{debug, info_span};

use super::log::Record;
use super::profile::SearchProfile;
use super::referee::{Referee, Rules, Termination, Turn};
use super::{Forfeit, Seat};
use crate::chess::{ByColor, Color, Ending, Game, Outcome};
use crate::error::Result;
use crate::io::pause;
use crate::params::choice;
use crate::random;

pub(crate) struct Pairing<'a> {
    /// Counts from 0. It numbers the games, and with the seed decides whatever is random in them.
    pub(crate) index: u64,
    pub(crate) opening: &'a Game,
    /// For the game in which the first player has White.
    pub(crate) rules: Rules,
    pub(crate) seed: u64,
    pub(crate) with_log: bool,
}

/// What statistics need to know of a game.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameResult {
    /// The first player's half points: 0, 1 or 2.
    pub(crate) points: u8,
    /// The player at fault, 0 for the first or 1, and the fault.
    pub(crate) forfeit: Option<(u8, Forfeit)>,
    /// A hash of its positions, which shows a repeated game.
    pub(crate) fingerprint: u64,
    /// Runs of the first releases do not say.
    #[serde(default)]
    pub(crate) end: Option<GameEnd>,
}

choice! {
    #[derive(PartialOrd, Ord)]
    pub(crate) enum GameEnd {
        Checkmate = "checkmate",
        Stalemate = "stalemate",
        Repetition = "repetition",
        FiftyMoves = "fifty_moves",
        InsufficientMaterial = "insufficient_material",
        Adjudication = "adjudication",
        Forfeit = "forfeit",
    }
}

impl GameEnd {
    pub(crate) const ALL: [Self; 7] = [
        Self::Checkmate,
        Self::Stalemate,
        Self::Repetition,
        Self::FiftyMoves,
        Self::InsufficientMaterial,
        Self::Adjudication,
        Self::Forfeit,
    ];

    pub(crate) fn of(termination: Termination) -> Self {
        match termination {
            Termination::Rule(Ending::Checkmate) => Self::Checkmate,
            Termination::Rule(Ending::Stalemate) => Self::Stalemate,
            Termination::Rule(Ending::Repetition) => Self::Repetition,
            Termination::Rule(Ending::FiftyMoves) => Self::FiftyMoves,
            Termination::Rule(Ending::InsufficientMaterial) => Self::InsufficientMaterial,
            Termination::Adjudication | Termination::Resignation(_) => Self::Adjudication,
            Termination::Forfeit(..) => Self::Forfeit,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pair {
    pub(crate) index: u64,
    /// The first player has White in the first.
    pub(crate) games: [GameResult; 2],
    /// The first player's, and then the second's.
    #[serde(rename = "habits")]
    pub(crate) profiles: [SearchProfile; 2],
    pub(crate) pgn: String,
    /// For each game, a line for each move with the [`MOVE_COLUMNS`]. Runs of the first releases have none.
    #[serde(default)]
    pub(crate) moves: [String; 2],
    /// The games' lines for the log, if they were asked for.
    #[serde(skip)]
    pub(crate) log: String,
}

pub(crate) const MOVE_COLUMNS: &str = "color,ply,uci,score_cp,mate,depth,nodes,messages,time_ms,piece,rank";

fn row_of(&Turn { game, choice, .. }: &Turn<'_>) -> String {
    fn cell(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let (decision, mate) = (choice.decision.as_ref(), choice.score.and_then(|score| score.mate_in()));
    let (piece, rank) = decision.and_then(|decision| decision.proposer()).unzip();
    let cells = [
        game.position().turn().to_string(),
        (game.moves().len() + 1).to_string(),
        game.uci(choice.mv),
        cell(choice.score.and_then(|score| score.centipawns())),
        cell(mate),
        cell(choice.depth),
        cell(choice.nodes),
        cell(decision.map(|decision| decision.messages())),
        (choice.time.as_micros() as f64 / 1000.0).to_string(),
        cell(piece),
        cell(rank),
    ];
    cells.join(",") + "\n"
}

/// The games that two players have had. One that is played again, with the same colours, is no new evidence.
#[derive(Debug, Clone, Default)]
pub(crate) struct SeenGames(HashSet<(u64, bool)>);

impl SeenGames {
    pub(crate) fn is_new(&mut self, game: GameResult, first_has_white: bool) -> bool {
        self.0.insert((game.fingerprint, first_has_white))
    }

    /// A pair is new only if both of its games are.
    pub(crate) fn is_new_pair(&mut self, [one, other]: [GameResult; 2]) -> bool {
        self.is_new(one, true) & self.is_new(other, false)
    }

    /// Whether it has come up with either player as White.
    pub(crate) fn has(&self, game: GameResult) -> bool {
        [true, false].iter().any(|&first_has_white| self.0.contains(&(game.fingerprint, first_has_white)))
    }
}

impl Outcome {
    /// Half points.
    pub(crate) fn points_for(self, color: Color) -> u8 {
        if self == Self::Draw { 1 } else { 2 * u8::from(self == Self::won_by(color)) }
    }
}

impl Pair {
    /// The first player's half points, from 0 to 4: an index into a pentanomial.
    pub(crate) fn points(&self) -> usize {
        usize::from(self.games[0].points + self.games[1].points)
    }
}

impl Pairing<'_> {
    pub(crate) fn play(&self, [first, second]: [&mut Seat; 2]) -> Result<Pair> {
        let unplayed = GameResult { points: 0, forfeit: None, fingerprint: 0, end: None };
        let mut pair = Pair {
            index: self.index,
            games: [unplayed; 2],
            profiles: Default::default(),
            pgn: String::new(),
            moves: Default::default(),
            log: String::new(),
        };
        for (game, color) in [Color::White, Color::Black].into_iter().enumerate() {
            pair = pause::unbroken(self.rules.is_timed(), || {
                let (mut pair, seats) = (pair.clone(), ByColor { white: &mut *first, black: &mut *second });
                let seats = if color.is_white() { seats } else { seats.into_swapped() };
                pair.games[game] = self.play_game(color, seats, &mut pair)?;
                Ok(pair)
            })?;
            if let Some((culprit, forfeit)) = pair.games[game].forfeit {
                let name = if culprit == 0 { first.name() } else { second.name() };
                tracing::warn!("game {}: {name} forfeits: {forfeit}", 2 * self.index + color.fold_wb(1, 2));
            }
        }
        Ok(pair)
    }

    fn play_game(&self, first: Color, seats: ByColor<&mut Seat>, pair: &mut Pair) -> Result<GameResult> {
        let number = 2 * self.index + first.fold_wb(1, 2);
        let _span = info_span!("game", game = number).entered();
        let names = seats.as_ref().map(|seat| seat.name().to_owned());
        let names = names.as_ref().map(String::as_str);
        let mut log = |lines: &dyn Fn() -> String| pair.log.extend(self.with_log.then(lines));
        log(&|| Record::game(number, names, self.opening).to_line());

        let limits = first.fold_wb(self.rules.limits, self.rules.limits.into_swapped());
        let mut referee = Referee::new(self.opening.clone(), Rules { limits, ..self.rules });
        let finish = referee.play_out(seats, random::derive(self.seed, number), |turn| {
            pair.profiles[usize::from(turn.game.position().turn() != first)].count(turn.game.position(), turn.choice);
            pair.moves[usize::from(first.is_black())] += &row_of(&turn);
            log(&|| Record::lines_of_turn(number, &turn));
            Ok(())
        })?;
        log(&|| Record::result(number, finish).to_line());
        debug!("{} against {}: {} ({})", names.white, names.black, finish.outcome, finish.termination);

        pair.pgn += &referee.pgn("Marchant match", &(self.index + 1).to_string(), names);
        let forfeit = match finish.termination {
            Termination::Forfeit(color, forfeit) => Some((u8::from(color != first), forfeit)),
            _ => None,
        };
        let fingerprint =
            referee.game().positions().iter().fold(0, |hash, position| random::derive(hash, position.key()));
        Ok(GameResult {
            points: finish.outcome.points_for(first),
            forfeit,
            fingerprint,
            end: Some(GameEnd::of(finish.termination)),
        })
    }
}
