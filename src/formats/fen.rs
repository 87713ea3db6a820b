//! FEN, as people really write it.

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, FromSetup, PositionError, PositionErrorKinds as Kinds};

use crate::chess::{Color, Game, Position, Role, Variant};
use crate::error::{Error, Result, excerpt, refuse};

/// A position, and what had to be dropped from its FEN to make it one.
#[derive(Debug)]
pub(crate) struct Parsed {
    pub(crate) position: Position,
    pub(crate) repairs: Vec<&'static str>,
}

const FATAL: [(Kinds, &str); 5] = [
    (Kinds::EMPTY_BOARD, "the board is empty"),
    (Kinds::MISSING_KING, "a king is missing"),
    (Kinds::TOO_MANY_KINGS, "a side has more than one king"),
    (Kinds::PAWNS_ON_BACKRANK, "a pawn stands on a back rank"),
    (Kinds::OPPOSITE_CHECK, "the side that is not to move is in check"),
];

const REPAIRED: [(Kinds, &str); 2] = [
    (Kinds::INVALID_CASTLING_RIGHTS, "dropped castling rights that the king and rooks do not have"),
    (Kinds::INVALID_EP_SQUARE, "dropped an impossible en passant square"),
];

/// For wherever nothing but the FEN has said that the game is Chess960. The rights may just be stale.
pub(crate) const READ_AS_CHESS960: &str = "it has castling rights that only Chess960 allows, and is read as that";

const LOS_ALAMOS_START: &str = "rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - - 0 1";

/// Reads a FEN of four to six fields. Composed positions that no game could reach are accepted.
pub(crate) fn parse(text: &str) -> Result<Parsed> {
    parse_as(text, true)
}

/// Unless `chess960` is set, `KQkq` give rights only to a king and rooks on their standard squares.
pub(crate) fn parse_as(text: &str, chess960: bool) -> Result<Parsed> {
    if small_board(text).is_some() {
        refuse!("\"{}\" is a 6×6 board of Los Alamos chess, which needs {}", excerpt(text.trim()), NEEDS_VARIANT);
    }
    parse_fields(text, chess960).map_err(blame(text))
}

pub(crate) const NEEDS_VARIANT: &str = "`--variant los-alamos` of selfplay, compare, play, analyse or perft";

pub(crate) fn parse_in(variant: Variant, text: &str) -> Result<Parsed> {
    if variant.is_standard() { parse(text) } else { parse_los_alamos(text).map_err(blame(text)) }
}

fn blame(text: &str) -> impl Fn(Error) -> Error {
    move |cause| cause.at(format_args!("bad FEN \"{}\"", excerpt(text.trim())))
}

/// If the FEN has six ranks of six squares, this is the same with two empty files and ranks added.
fn small_board(text: &str) -> Option<String> {
    let (board, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    let squares = |rank: &str| rank.chars().map(|letter| letter.to_digit(10).unwrap_or(1) as usize).sum::<usize>();
    board.split('/').map(squares).eq([6; 6]).then(|| format!("8/8/{}2 {rest}", board.replace('/', "2/")))
}

fn parse_los_alamos(text: &str) -> Result<Parsed> {
    let Some(padded) = small_board(text) else { refuse!("Los Alamos chess has six ranks of six squares") };
    let Parsed { position, repairs } = parse_fields(&padded, false)?;
    let promoted = position.role(Role::Pawn) & Variant::LosAlamos.promotion_rank(Color::White);
    if position.role(Role::Bishop).any() || position.castling_rooks().any() || position.en_passant().is_some() {
        refuse!("Los Alamos chess has no bishops, no castling and no en passant");
    } else if promoted.any() {
        refuse!("a pawn stands on a back rank");
    }
    Ok(Parsed { position: position.in_variant(Variant::LosAlamos), repairs })
}

fn parse_fields(text: &str, chess960: bool) -> Result<Parsed> {
    let fields: Vec<&str> = text.split_whitespace().take(7).collect();
    match fields.len() {
        0..4 => refuse!("it is cut short: it needs the board, the side to move, castling and en passant"),
        7.. => refuse!("it has more than six fields"),
        _ => {}
    }
    let setup = Fen::from_ascii(fields.join(" ").as_bytes()).map_err(Error::input)?.into_setup();
    if setup.pockets.is_some() || setup.remaining_checks.is_some() {
        refuse!("it belongs to a chess variant");
    }
    let names_files = fields[2].contains(|letter: char| !"KQkq-".contains(letter));
    let attempt = Chess::from_setup(setup, CastlingMode::from_chess960(chess960 || names_files));
    let faults = attempt.as_ref().err().map_or(Kinds::empty(), PositionError::kinds);
    let chess = attempt
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(|error| {
            FATAL
                .iter()
                .find(|(kind, _)| faults.contains(*kind))
                .map_or_else(|| Error::input(error), |(_, cause)| Error::input(cause))
        })?;
    let repairs = REPAIRED.iter().filter(|(kind, _)| faults.contains(*kind)).map(|(_, repair)| *repair).collect();
    Ok(Parsed { position: Position::from_shakmaty(&chess), repairs })
}

pub(crate) fn write(position: &Position) -> String {
    let fen = Fen::try_from_setup(position.setup()).unwrap_or_else(|lossy| lossy.ignore()).to_string();
    let Some((board, rest)) = fen.split_once(' ').filter(|_| !position.variant().is_standard()) else { return fen };
    // Each rank ends in a count of empty squares, two of which are off the board.
    let narrowed = |rank: &str| match rank.split_at(rank.len() - 1) {
        (pieces, "2") => pieces.to_owned(),
        (pieces, count) => format!("{pieces}{}", count.as_bytes()[0] - b'2'),
    };
    format!("{} {rest}", board.split('/').skip(2).map(narrowed).collect::<Vec<_>>().join("/"))
}

/// With castling rights as the rooks' files, which every engine that plays Chess960 reads alike.
pub(crate) fn write_with_files(position: &Position) -> String {
    let files = |color: Color| {
        let rooks = (position.castling_rooks() & position.side(color)).into_iter().rev();
        rooks.map(move |rook| color.fold_wb(rook.file().upper_char(), rook.file().char()))
    };
    let (fen, rights) = (write(position), files(Color::White).chain(files(Color::Black)).collect::<String>());
    let mut fields: Vec<&str> = fen.split(' ').collect();
    if !rights.is_empty() {
        fields[2] = &rights;
    }
    fields.join(" ")
}

impl Game {
    /// A game that starts from a FEN of four to six fields, standard or Chess960.
    ///
    /// Impossible castling rights or en passant squares are dropped, with a `tracing` warning.
    pub fn from_fen(fen: &str) -> Result<Self> {
        Self::from_fen_in(Variant::Standard, fen)
    }

    pub(crate) fn new_in(variant: Variant) -> Self {
        let small = || parse_los_alamos(LOS_ALAMOS_START).expect("it is a sound FEN").position;
        Self::starting_at(if variant.is_standard() { Position::default() } else { small() })
    }

    pub(crate) fn from_fen_in(variant: Variant, fen: &str) -> Result<Self> {
        let parsed = parse_in(variant, fen)?;
        for repair in parsed.repairs {
            tracing::warn!("FEN: {repair}");
        }
        Ok(Self::starting_at(parsed.position))
    }

    /// The FEN of the current position.
    pub fn fen(&self) -> String {
        write(self.position())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_fen_is_refused_with_its_cause() {
        for (fen, cause) in [
            ("8/8/8/8/8/8/8/4K3 w - -", "king is missing"),
            ("4k3/8/8/8/8/8/8/4RK2 w - - 0 1", "not to move is in check"),
            ("rnbqkbnr/pppppppp/8/8", "cut short"),
            ("rnbqkbnr/pppppppp/8/8 w - - 0 1", "board"),
            ("P3k3/8/8/8/8/8/8/4K3 w - -", "back rank"),
        ] {
            let error = parse(fen).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn impossible_rights_are_dropped_and_reported() {
        let parsed = parse("4k3/8/8/8/8/8/8/4K2R w KQkq e6").unwrap();
        assert_eq!(write(&parsed.position), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
        assert_eq!(parsed.repairs.len(), 2);
    }

    #[test]
    fn chess960_rights_read_alike_as_sides_and_as_files() {
        let read =
            |rights| parse(&format!("bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w {rights} - 0 1")).unwrap().position;
        assert_eq!(read("KQkq"), read("HFhf"));
        assert!(write_with_files(&read("KQq")).ends_with(" w HFf - 0 1"));
    }
}
