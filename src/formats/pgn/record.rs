//! One game as the file has it. Its moves are checked only when they are wanted.

use tracing::warn;

use super::Annotation;
use crate::chess::{Game, Outcome, Score, Variant};
use crate::error::{Error, Result};
use crate::formats::labels::{self, View};
use crate::formats::{fen, notation};

/// What servers and databases call the standard rules, and those of Chess960, as [`Record::variant`] spells it.
const STANDARD: &str = "standard normal regular orthodox fide classical classic rapid blitz bullet lightning untimed \
    correspondence daily odds handicap thematic fromposition fromfen custom customposition setup nocastle nocastling 324";
const CHESS960: &str = "960 9lx frc dfrc fischerandom fischerrandom doublefischerrandom freestyle wildfr";

#[derive(Debug, Default)]
pub(crate) struct Record {
    /// `file:line` of its start, and its number in the file.
    pub(crate) place: String,
    pub(crate) tags: Vec<(String, String)>,
    /// What stands before its first move, if annotations were asked for.
    pub(crate) preface: Annotation,
    /// The main line.
    pub(crate) moves: Vec<Ply>,
    /// The result that ends its movetext.
    pub(super) ending: Option<Outcome>,
    /// The first thing in its text that could not be read, with the place.
    pub(super) fault: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Ply {
    pub(crate) text: String,
    pub(crate) comment: String,
    /// Only if annotations were asked for.
    pub(crate) annotation: Option<Box<Annotation>>,
}

impl Ply {
    pub(crate) fn is_book(&self) -> bool {
        self.comment.starts_with("book")
    }

    /// The mover's score and the depth in a comment such as `+0.35/12 0.10s`, unless the score is a mate.
    ///
    /// Nothing in a file says whether its mates are in plies, as ours are, or in moves, as those of the first release were.
    pub(crate) fn assessment(&self) -> Option<(Score, u32)> {
        let (score, rest) = self.comment.split_once('/')?;
        Some((
            Score::estimate((score.parse::<f64>().ok()? * 100.0).round() as i32),
            rest.split([' ', ',']).next()?.parse().ok()?,
        ))
    }

    /// What the player of this move made of the position before it: in `+0.35/12`, or for White in TCEC's `wv=0.35`.
    pub(crate) fn score_before(&self) -> Option<(f64, View)> {
        let own =
            self.comment.split_once('/').filter(|(_, depth)| depth.starts_with(|digit: char| digit.is_ascii_digit()));
        let own = own.and_then(|(score, _)| pawns(score.rsplit(' ').next()?)).map(|score| (score, View::Mover));
        own.or_else(|| Some((pawns(self.word_after("wv=")?)?, View::White)))
    }

    /// White's score in `[%eval 0.35]`, which is of the position after the move.
    pub(crate) fn score_after(&self) -> Option<(f64, View)> {
        Some((pawns(self.word_after("[%eval")?)?, View::White))
    }

    fn word_after(&self, key: &str) -> Option<&str> {
        self.comment.split_once(key)?.1.trim_start().split([' ', ',', ']']).next()
    }
}

/// In centipawns.
fn pawns(text: &str) -> Option<f64> {
    labels::parse_score(text).map(|pawns| 100.0 * pawns)
}

pub(crate) fn parse_outcome(text: &str) -> Option<Outcome> {
    match text.replace(notation::DASHES, "-").as_str() {
        "1-0" => Some(Outcome::WhiteWins),
        "0-1" => Some(Outcome::BlackWins),
        "1/2-1/2" | "½-½" | "1/2" => Some(Outcome::Draw),
        _ => None,
    }
}

/// Whether this is how a tournament scores a game that one side or both forfeited, and which says nothing of the play.
pub(crate) fn is_forfeit(text: &str) -> bool {
    let spelled = text.replace(notation::DASHES, "-").replace('½', "1/2");
    ["0-0", "1/2-0", "0-1/2", "+/-", "-/+", "-/-", "+:-", "-:+", "-:-"].contains(&spelled.as_str())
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
        tagged.or(self.ending).filter(|_| self.forfeit().is_none())
    }

    /// Whether its `Termination` says that a clock, a connection or an illegal move decided it.
    pub(crate) fn ended_by_a_fault(&self) -> bool {
        const FAULTS: [&str; 10] = [
            "time",
            "forfeit",
            "abandon",
            "illegal",
            "infraction",
            "disconnect",
            "stalled",
            "crash",
            "emergency",
            "death",
        ];
        let how = self.tag("Termination").unwrap_or_default().to_lowercase();
        // In "Timo won by checkmate" the first part is a name.
        let cause = how.rsplit(" won ").next().unwrap_or_default();
        FAULTS.iter().any(|fault| cause.contains(fault))
    }

    /// Its `Result`, if that is a forfeit's.
    pub(crate) fn forfeit(&self) -> Option<&str> {
        self.tag("Result").filter(|result| is_forfeit(result))
    }

    /// The main line from its first null move on, as the tokens of a variation. `game` is the part before that.
    pub(crate) fn continuation(&self, game: &Game) -> Result<Vec<String>> {
        let (mut number, mut turn) = (game.position().fullmoves(), game.position().turn());
        let (mut tokens, mut needs_number) = (Vec::new(), true);
        for ply in self.moves.iter().skip(game.moves().len()) {
            let remarks = ply.annotation.as_deref().map(Annotation::tokens).transpose()?.unwrap_or_default();
            tokens.extend((needs_number || turn.is_white()).then(|| format!("{number}{}", turn.fold_wb(".", "..."))));
            tokens.push(ply.text.trim_end_matches(['!', '?']).to_owned());
            needs_number = !remarks.is_empty();
            tokens.extend(remarks);
            (number, turn) = (number.saturating_add(turn.fold_wb(0, 1)), !turn);
        }
        Ok(tokens)
    }

    /// In small letters and digits, and without the word "chess".
    fn variant(&self) -> String {
        let name = self.tag("Variant").unwrap_or_default().to_lowercase();
        name.replace(|letter: char| !letter.is_alphanumeric(), "").replace("chess", "")
    }

    fn is_one_of(&self, names: &str) -> bool {
        let variant = self.variant();
        names.split(' ').any(|name| name == variant)
    }

    /// The name of its variant, if that is not the one that is `wanted`.
    pub(in crate::formats) fn other_variant(&self, wanted: Variant) -> Option<&str> {
        let is_chess = self.variant().is_empty() || self.is_one_of(STANDARD) || self.is_one_of(CHESS960);
        let is_wanted = if wanted.is_standard() { is_chess } else { self.is_one_of(Variant::LOS_ALAMOS) };
        (!is_wanted).then(|| self.tag("Variant").unwrap_or("Standard"))
    }

    /// The game before its first move, and what had to be done to its FEN.
    fn start(&self) -> Result<(Game, Vec<&'static str>)> {
        let (is_chess960, is_small) = (self.is_one_of(CHESS960), self.is_one_of(Variant::LOS_ALAMOS));
        let variant = if is_small { Variant::LosAlamos } else { Variant::Standard };
        let Some(text) = self.tag("FEN").filter(|text| !text.is_empty()) else {
            return Ok((Game::new_in(variant).in_chess960(is_chess960), Vec::new()));
        };
        // Some programs write a game of Chess960 from its first position with no `Variant`.
        let may_be_shuffled = self.tag("Variant").is_none() && text.contains("/pppppppp/8/8/8/8/PPPPPPPP/");
        let parsed =
            if is_small { fen::parse_in(variant, text) } else { fen::parse_as(text, is_chess960 || may_be_shuffled) };
        let mut parsed = parsed.map_err(|cause| cause.at(&self.place))?;
        let game = Game::starting_at(parsed.position);
        parsed.repairs.extend((game.is_chess960() && !is_chess960).then_some(fen::READ_AS_CHESS960));
        Ok((game.in_chess960(is_chess960), parsed.repairs))
    }

    /// The main line, as far as the first null move, which no game of chess can hold. With it comes whatever was mended.
    pub(in crate::formats) fn game(&self) -> Result<(Game, Vec<&'static str>)> {
        self.fault.as_ref().map_or(Ok(()), |fault| Err(Error::input(fault)))?;
        let (mut game, mut remarks) = self.start()?;
        for ply in self.moves.iter().take_while(|ply| !["--", "Z0", "0000", "@@@@"].contains(&ply.text.as_str())) {
            let number = |cause: Error| cause.at(format_args!("{}, move {}", self.place, game.position().fullmoves()));
            game.push(notation::parse(game.position(), &ply.text).map_err(number)?);
        }
        remarks.extend((game.moves().len() < self.moves.len()).then_some("using only the moves before its null move"));
        Ok((game, remarks))
    }
}
