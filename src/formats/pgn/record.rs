//! One game as the file has it. Its moves are checked only when they are wanted.

use tracing::warn;

use crate::chess::{Game, Outcome, Score};
use crate::error::Result;
use crate::formats::{fen, notation};

#[derive(Debug, Default)]
pub(crate) struct Record {
    /// `file:line` of its start, and its number in the file.
    pub(crate) place: String,
    pub(super) tags: Vec<(String, String)>,
    /// The main line.
    pub(crate) moves: Vec<Ply>,
    /// The result that ends its movetext.
    pub(super) ending: Option<Outcome>,
}

#[derive(Debug)]
pub(crate) struct Ply {
    pub(crate) text: String,
    pub(crate) comment: String,
}

impl Ply {
    pub(crate) fn is_book(&self) -> bool {
        self.comment.starts_with("book")
    }

    /// The mover's score and the depth in a comment such as `+0.35/12 0.10s`, unless the score is a mate.
    pub(crate) fn assessment(&self) -> Option<(Score, u32)> {
        let (score, rest) = self.comment.split_once('/')?;
        Some((
            Score::estimate((score.parse::<f64>().ok()? * 100.0).round() as i32),
            rest.split([' ', ',']).next()?.parse().ok()?,
        ))
    }
}

pub(in crate::formats) fn parse_outcome(text: &str) -> Option<Outcome> {
    match text.replace(['–', '—'], "-").as_str() {
        "1-0" => Some(Outcome::WhiteWins),
        "0-1" => Some(Outcome::BlackWins),
        "1/2-1/2" | "½-½" | "1/2" => Some(Outcome::Draw),
        _ => None,
    }
}

impl Record {
    pub(crate) fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }

    /// `None` if it is unfinished.
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        let tagged = self.tag("Result").and_then(parse_outcome);
        if let Some((tagged, ending)) = tagged.zip(self.ending).filter(|(tagged, ending)| tagged != ending) {
            warn!("{}: its Result tag says {tagged} and its moves end in {ending}; going by the tag", self.place);
        }
        tagged.or(self.ending)
    }

    fn variant(&self) -> String {
        self.tag("Variant").unwrap_or_default().to_lowercase().replace([' ', '-'], "")
    }

    fn is_chess960(&self) -> bool {
        ["chess960", "fischerandom", "fischerrandom", "frc", "960", "dfrc"].contains(&self.variant().as_str())
    }

    /// The name of its variant, if that is not chess.
    pub(crate) fn other_variant(&self) -> Option<&str> {
        let is_chess = self.is_chess960()
            || ["", "standard", "normal", "chess", "classical", "fromposition"].contains(&self.variant().as_str());
        self.tag("Variant").filter(|_| !is_chess)
    }

    /// The game before its first move.
    pub(crate) fn start(&self) -> Result<Game> {
        let Some(text) = self.tag("FEN").filter(|text| !text.is_empty()) else {
            return Ok(Game::new().in_chess960(self.is_chess960()));
        };
        let parsed = fen::parse(text).map_err(|cause| cause.at(&self.place))?;
        parsed.repairs.iter().for_each(|repair| warn!("{}: {repair}", self.place));
        let game = Game::starting_at(parsed.position);
        Ok(game.in_chess960(self.is_chess960()))
    }

    /// The main line, as far as the first null move, which no game of chess can hold.
    pub(crate) fn game(&self) -> Result<Game> {
        let mut game = self.start()?;
        for ply in self.moves.iter().take_while(|ply| !["--", "Z0", "0000", "@@@@"].contains(&ply.text.as_str())) {
            let number =
                |cause: crate::Error| cause.at(format_args!("{}, move {}", self.place, game.position().fullmoves()));
            game.push(notation::parse(game.position(), &ply.text).map_err(number)?);
        }
        if game.moves().len() < self.moves.len() {
            warn!("{}: using only the {} plies before its null move", self.place, game.moves().len());
        }
        Ok(game)
    }
}
