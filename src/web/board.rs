//! What the page asks about a game: the marks in a position, and a search of it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::players::{PlayerRequest, Players};
use crate::agents::span_of_move;
use crate::agents::{Engine, Explanation, Inquiry, LostMessage, SentSignal};
use crate::arena::Transcript;
use crate::arena::referee::{Referee, Rules, Turn};
use crate::arena::{Limit, Seat};
use crate::chess::{Game, Move, Square, role_name};
use crate::config::{Entrant, Player};
use crate::error::{Error, Result, excerpt, refuse};
use crate::formats::{fen, notation, typed};
use crate::io::Cancel;
use crate::params;
use crate::render::picture::{self, Look};

pub(super) const MOST_PLIES: usize = 2000;
const LONGEST_SEARCH_MS: u64 = 60_000;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Scoresheet {
    /// The first position, if it is not the usual one.
    fen: Option<String>,
    moves: Vec<String>,
    /// It is Chess960 even if its first position does not show that.
    chess960: bool,
}

impl Scoresheet {
    pub(super) fn game(&self) -> Result<Game> {
        if self.moves.len() > MOST_PLIES {
            refuse!("a game here may have at most {MOST_PLIES} plies");
        }
        let mut game = self.fen.as_deref().map_or_else(|| Ok(Game::new()), Game::from_fen)?.in_chess960(self.chess960);
        self.moves.iter().try_for_each(|mv| game.play(mv))?;
        Ok(game)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MarksQuestion {
    #[serde(default)]
    game: Scoresheet,
    /// How many of the moves have been played. All of them, if this is left out.
    ply: Option<usize>,
    /// A move as a person typed it, which the answer gives in UCI notation.
    typed: Option<String>,
    player: PlayerRequest,
    #[serde(default)]
    look: Look,
    /// Decides which messages are lost, as in a search.
    #[serde(default)]
    seed: u64,
    /// The answer is to have every message of the round.
    #[serde(default)]
    messages: bool,
    logged: Option<LoggedRound>,
    /// Threats and protections to leave out.
    #[serde(default)]
    withheld: Vec<LostMessage>,
    /// A move whose mark is to have all its influences.
    focus: Option<String>,
}

impl MarksQuestion {
    fn inquiry(&self, game: &Game) -> Result<Inquiry> {
        let square =
            |name: &str| name.parse().map_err(|_| Error::Input(format!("`{}` is not a square", excerpt(name))));
        let withheld = self.withheld.iter().map(|route| Ok((square(&route.from)?, square(&route.to)?)));
        let focus = game.position().legal_moves().into_iter().find(|&mv| Some(game.uci(mv)) == self.focus);
        Ok(Inquiry { withheld: withheld.collect::<Result<_>>()?, focus })
    }
}

/// What a log says of a round, which takes the place of what the player would say.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LoggedRound {
    /// Those that were sent, if the log has its messages. Otherwise they follow from the position.
    threats: Option<Vec<LostMessage>>,
    lost: Vec<LostMessage>,
    signals: Vec<SentSignal>,
}

impl LoggedRound {
    fn lay_on(&self, explanation: &mut Explanation) {
        explanation.threats.retain(|threat| {
            let route = LostMessage { from: threat.from.to_string(), to: threat.to.to_string() };
            !self.lost.contains(&route) && self.threats.as_ref().is_none_or(|sent| sent.contains(&route))
        });
        explanation.lost.clone_from(&self.lost);
        explanation.signals.clone_from(&self.signals);
    }
}

pub(super) fn marks(players: &Players, question: &MarksQuestion) -> Result<Value> {
    let mut game = question.game.game()?;
    let describe = |(position, &mv): (_, &Move)| json!({ "number": notation::move_number(position), "san": notation::san(position, mv) });
    let history: Vec<Value> = game.positions().iter().zip(game.moves()).map(describe).collect();
    game.truncate(question.ply.unwrap_or(usize::MAX));
    let position = game.position();

    let (player, remark) = match players.get(&question.player)? {
        Entrant::Own(player) => match player.accept(&game) {
            Ok(()) => (player, None),
            Err(refusal) => (Player::load("default")?, Some(refusal.to_string())),
        },
        Entrant::External(program) => {
            (Player::load("default")?, Some(format!("{} is another engine, and has no marks", program.name)))
        }
    };
    // Nothing is searched, so a small colony will do.
    let small = ["search.hash", "search.threads"].map(|key| (key.to_owned(), params::Value::Integer(1)));
    let mut engine = Engine::new(player.with(&small)?)?;
    if question.seed != 0 {
        engine.new_game(question.seed)?;
    }
    let inquiry = question.inquiry(&game)?;
    let (explanation, messages) = Transcript::of(&span_of_move(&game), || engine.inquire(&game, inquiry));
    let messages = messages
        .iter()
        .filter(|_| question.messages)
        .filter_map(|own| serde_json::from_str(&format!("{{{own}}}")).ok());
    let (mut explanation, messages): (_, Vec<Value>) =
        (explanation?, messages.filter(|own: &Value| own["round"] != 0).collect());
    question.logged.iter().for_each(|logged| logged.lay_on(&mut explanation));

    let (ending, lineup) = (game.ending(), game.lineup());
    let legal = |&mv: &Move| {
        let [from, to, rook] = [mv.from(), mv.landing(), mv.to()].map(|square| square.to_string());
        json!({ "uci": game.uci(mv), "from": from, "to": to, "rook": mv.is_castle().then_some(rook), "promotion": mv.promotion().map(role_name) })
    };
    let piece = |square: Square| {
        position.piece_at(square).map(|piece| {
            let name = lineup.at(square).map(|id| id.to_string());
            (
                square.to_string(),
                json!({ "color": piece.color.to_string(), "role": role_name(piece.role), "name": name }),
            )
        })
    };
    // A slip in typing is an everyday answer, and no failure.
    let typed = question.typed.as_ref().map(|text| match typed::parse(position, text) {
        Ok(mv) => json!({ "uci": game.uci(mv) }),
        Err(cause) => json!({ "problem": cause.to_string() }),
    });
    Ok(json!({
        "fen": fen::write(position),
        "turn": position.turn().to_string(),
        "result": game.result(),
        "ending": ending,
        "history": history,
        "pieces": Square::ALL.into_iter().filter_map(piece).collect::<serde_json::Map<_, _>>(),
        "legal": position.legal_moves().iter().map(legal).collect::<Vec<_>>(),
        "typed": typed,
        "player": player.name(),
        "remark": remark,
        "absentees": player.rulebook().absentees(&game).map(|id| id.to_string()).collect::<Vec<_>>(),
        "svg": picture::draw(&game, &explanation, &question.look),
        "in_check": position.in_check(),
        "messages": question.messages.then_some(messages),
        "explanation": explanation,
    }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SearchQuestion {
    #[serde(default)]
    game: Scoresheet,
    player: PlayerRequest,
    movetime: u64,
    seed: Option<u64>,
}

pub(super) fn search(players: &Players, question: &SearchQuestion, cancel: &Cancel) -> Result<Value> {
    if !(1..=LONGEST_SEARCH_MS).contains(&question.movetime) {
        refuse!("`movetime` must be from 1 to {LONGEST_SEARCH_MS} ms");
    }
    let (game, mut seat) = (question.game.game()?, Seat::new(&players.get(&question.player)?, cancel)?);
    seat.accept(&game)?;
    seat.new_game(&game, question.seed.unwrap_or(0))?;
    let varied_plies = usize::from(question.seed.is_some() && game.moves().len() < Rules::VARIED_FOR_PEOPLE);
    let mut referee = Referee::new(game, Rules { varied_plies, ..Rules::new(Limit::MoveTime(question.movetime)) });
    let mut thought = None;
    referee.ask(&mut seat, |Turn { game, player, choice, .. }| {
        let line = notation::parse_line(game.position(), &choice.pv);
        thought = Some(json!({
            "player": player,
            "color": game.position().turn().to_string(),
            "uci": game.uci(choice.mv),
            "san": notation::san(game.position(), choice.mv),
            "score": choice.score,
            "depth": choice.depth,
            "nodes": choice.nodes,
            "pv_san": notation::san_line(game.position(), &line),
            "moves": choice.decision.as_ref().map(|decision| decision.explanation().moves).unwrap_or_default(),
        }));
        Ok(())
    })?;
    thought
        .ok_or_else(|| Error::failed(referee.finish().map(|finish| finish.termination.to_string()).unwrap_or_default()))
}
