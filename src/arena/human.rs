//! A game between a person and a player, with take-backs, hints and reasons.

use super::referee::{Finish, Referee, Rules, Termination, Turn};
use super::{Limit, Seat};
use crate::agents::MarkedMove;
use crate::chess::{ByColor, Color, Game, Score};
use crate::config::{Entrant, Player};
use crate::error::{Result, refuse};
use crate::formats::{notation, typed};
use crate::io::Cancel;
use crate::search::{Limits, Treatment};

/// A hint comes from the strongest player, and is the same on every machine.
const HINT_NODES: u64 = 300_000;

pub(crate) struct HumanGame {
    referee: Referee,
    opponent: Seat,
    pub(crate) person: Color,
    /// Why the opponent made each of its moves, by the plies before it.
    reasons: Vec<(usize, String)>,
}

impl HumanGame {
    pub(crate) fn new(opponent: &Entrant, start: Game, person: Color, limit: Limit, seed: u64) -> Result<Self> {
        let mut opponent = Seat::new(opponent, &Cancel::default())?;
        opponent.accept(&start)?;
        opponent.new_game(&start, seed)?;
        let rules = Rules { varied_plies: Rules::VARIED_FOR_PEOPLE, timeout: Seat::LONG_TIMEOUT, ..Rules::new(limit) };
        Ok(Self { referee: Referee::new(start, rules), opponent, person, reasons: Vec::new() })
    }

    pub(crate) fn game(&self) -> &Game {
        self.referee.game()
    }

    pub(crate) fn opponent(&self) -> &str {
        self.opponent.name()
    }

    pub(crate) fn finish(&self) -> Option<Finish> {
        self.referee.finish()
    }

    /// Has the opponent move, if it is its turn. Gives the move as people write it.
    pub(crate) fn await_reply(&mut self) -> Result<Option<String>> {
        let mut played = None;
        if self.finish().is_none() && self.game().position().turn() != self.person {
            self.referee.ask(&mut self.opponent, |turn| {
                self.reasons.push((turn.game.moves().len(), reason(&turn)));
                played = Some(notation::san_line(turn.game.position(), &[turn.choice.mv]));
                Ok(())
            })?;
        }
        self.tell_the_result();
        Ok(played)
    }

    fn tell_the_result(&self) {
        if let Some(finish) = self.finish() {
            self.opponent.end_game(finish.outcome, finish.termination.word());
        }
    }

    fn check_not_over(&self) -> Result<()> {
        if self.finish().is_some() {
            refuse!("The game is over. You can `undo`, `save` or `quit`.");
        }
        Ok(())
    }

    pub(crate) fn play(&mut self, typed: &str) -> Result<()> {
        self.check_not_over()?;
        self.referee.impose(typed::parse(self.game().position(), typed)?, None);
        Ok(())
    }

    pub(crate) fn resign(&mut self) -> Result<()> {
        self.check_not_over()?;
        self.referee.resign(self.person);
        self.tell_the_result();
        Ok(())
    }

    /// Takes back the person's resignation, or else their last move and any reply to it.
    pub(crate) fn undo(&mut self) -> Result<()> {
        if self.finish().is_some_and(|finish| matches!(finish.termination, Termination::Resignation(_))) {
            self.referee.take_back(self.game().moves().len());
            return Ok(());
        }
        let positions = &self.game().positions()[..self.game().moves().len()];
        let Some(plies) = positions.iter().rposition(|position| position.turn() == self.person) else {
            refuse!("You have made no move to take back.")
        };
        self.referee.take_back(plies);
        self.reasons.retain(|(before, _)| *before < plies);
        Ok(())
    }

    pub(crate) fn hint(&self) -> Result<String> {
        self.check_not_over()?;
        let strongest = if self.game().variant().is_standard() { "default" } else { "plain" };
        let mut adviser = Seat::new(&Entrant::Own(Player::load(strongest)?), &Cancel::default())?;
        let choice = adviser.analyse(self.game(), &Limits::nodes(HINT_NODES))?;
        let outlook =
            choice.score.map(|score| format!(" That leaves {}.", in_words(score, self.person))).unwrap_or_default();
        Ok(format!("Try {}.{outlook}", notation::san(self.game().position(), choice.mv)))
    }

    /// Why the opponent made its last move.
    pub(crate) fn why(&self) -> Result<&str> {
        match self.reasons.last() {
            Some((_, reason)) => Ok(reason),
            None => refuse!("{} has not moved yet.", self.opponent()),
        }
    }

    pub(crate) fn legal_moves(&self) -> Vec<String> {
        let position = self.game().position();
        position.legal_moves().into_iter().map(|mv| notation::san(position, mv)).collect()
    }

    pub(crate) fn pgn(&self) -> String {
        let names = ByColor::new_with(|color| if color == self.person { "Human" } else { self.opponent() });
        self.referee.pgn("Casual game", "-", names)
    }
}

/// `score` is for `color`.
fn in_words(score: Score, color: Color) -> String {
    let name = |color: Color| color.fold_wb("White", "Black");
    match (score.mate_in(), score.raw()) {
        (Some(moves), _) => format!("{} mating in {}", name(if moves > 0 { color } else { !color }), moves.abs()),
        (None, -20..=20) => "the game about level".to_owned(),
        (None, lead) => format!(
            "{} ahead by {:.1} pawns",
            name(if lead > 0 { color } else { !color }),
            f64::from(lead.abs()) / 100.0
        ),
    }
}

fn reason(&Turn { game, player, choice, .. }: &Turn<'_>) -> String {
    let position = game.position();
    let line = notation::parse_line(position, &choice.pv[..choice.pv.len().min(6)]);
    let mut text = format!("{player} played {}.", notation::san(position, choice.mv));
    if let (Some(score), Some(depth @ 1..)) = (choice.score, choice.depth) {
        let expected = if line.len() > 1 {
            format!("expects {}, with", notation::san_line(position, &line))
        } else {
            "sees".to_owned()
        };
        text += &format!(" At depth {depth} it {expected} {}.", in_words(score, position.turn()));
    }
    let moves = choice.decision.as_ref().map(|decision| decision.explanation().moves).unwrap_or_default();
    let Some(marked) = moves.iter().find(|marked| marked.uci == game.uci(choice.mv)) else { return text };
    let kept: Vec<&MarkedMove> = moves.iter().filter(|other| other.verdict != Treatment::Pruned).collect();
    if kept.len() == 1 {
        return format!("{text}\nIt ruled out every other move ({}).", marked.reason);
    }
    let terms = Some(marked.largest_terms(4).replace('_', " ")).filter(|terms| !terms.is_empty());
    let leaders: Vec<&str> = kept.iter().take(3).map(|leader| leader.san.as_str()).collect();
    format!(
        "{text}\nIts mark for it ranked {} of {}, mostly from {}.\nIt chose among {} moves. The best marks were for {}.",
        marked.rank,
        moves.len(),
        terms.as_deref().unwrap_or("terms that are all 0"),
        kept.len(),
        leaders.join(", ")
    )
}
