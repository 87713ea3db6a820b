//! Moves as text: SAN, long algebraic and UCI.

use shakmaty::san::San;
use shakmaty::uci::UciMove;

use crate::chess::{Game, Move, Position, Role};
use crate::error::{Result, excerpt, refuse};

/// What word processors make of a hyphen, and the hyphen itself.
pub(super) const DASHES: [char; 8] = ['-', '‐', '‑', '‒', '–', '—', '―', '−'];

pub(crate) fn san(position: &Position, mv: Move) -> String {
    speller(position)(mv)
}

/// [`san`] for many moves of one position.
pub(crate) fn speller(position: &Position) -> impl Fn(Move) -> String {
    let chess = position.to_shakmaty();
    move |mv| {
        // Whether a check is mate depends on the variant, of which shakmaty knows nothing.
        let after = position.after(mv);
        let sign = after.in_check().then(|| if after.has_legal_move() { "+" } else { "#" });
        format!("{}{}", San::from_move(&chess, position.move_to_shakmaty(mv)), sign.unwrap_or_default())
    }
}

/// The number that goes before a move: `12.` or `12...`.
pub(crate) fn move_number(position: &Position) -> String {
    format!("{}{}", position.fullmoves(), position.turn().fold_wb(".", "..."))
}

/// A line of legal moves with its numbers: `1. e4 e5 2. Nf3`.
pub(crate) fn san_line(position: &Position, line: &[Move]) -> String {
    let mut position = position.clone();
    let mut words = Vec::new();
    for &mv in line {
        if words.is_empty() || position.turn().is_white() {
            words.push(move_number(&position));
        }
        words.push(san(&position, mv));
        position = position.after(mv);
    }
    words.join(" ")
}

/// Reads UCI notation. Castling is the king taking its rook, or the king's two steps if that is no other move.
pub(crate) fn parse_uci(position: &Position, text: &str) -> Option<Move> {
    let UciMove::Normal { from, to, promotion } = UciMove::from_ascii(text.to_ascii_lowercase().as_bytes()).ok()?
    else {
        return None;
    };
    let moves = position.legal_moves();
    let candidates = || moves.iter().copied().filter(|mv| mv.from() == from && mv.promotion() == promotion);
    candidates()
        .find(|mv| mv.to() == to)
        .or_else(|| candidates().find(|mv| mv.landing() == to && from.distance(to) > 1))
}

/// As much of a line in UCI notation as is legal.
pub(crate) fn parse_line(position: &Position, line: &[String]) -> Vec<Move> {
    let mut position = position.clone();
    line.iter().map_while(|text| parse_uci(&position, text).inspect(|&mv| position = position.after(mv))).collect()
}

/// Reads a legal move in SAN, long algebraic (`Ng1-f3`) or UCI notation, with any signs such as `+`, `!` or `±` after it.
pub(crate) fn parse(position: &Position, text: &str) -> Result<Move> {
    let Some(candidates) = candidates(position, text) else {
        let is_foreign =
            text.strip_prefix(char::is_uppercase).is_some_and(|rest| read_san(&bare(&format!("N{rest}"))).is_some());
        let hint = if is_foreign { "; only the English piece letters K, Q, R, B and N are read" } else { "" };
        refuse!("\"{}\" is not a move{hint}", excerpt(text))
    };
    match candidates[..] {
        [mv] => Ok(mv),
        [] => refuse!("{} is not legal in {}", excerpt(text), super::fen::write(position)),
        _ => refuse!("{} is ambiguous: it could be {}", excerpt(text), either(position, &candidates)),
    }
}

/// `Ra1, Rb1 or Rc1`.
pub(super) fn either(position: &Position, moves: &[Move]) -> String {
    let words: Vec<String> = moves.iter().map(|&mv| san(position, mv)).collect();
    match &words[..] {
        [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.join(", ")),
        _ => words.concat(),
    }
}

/// The legal moves that `text` could mean, or `None` if it is not written as a move at all.
pub(super) fn candidates(position: &Position, text: &str) -> Option<Vec<Move>> {
    let joined = bare(text);
    // `B1c3` is a bishop's move in SAN, however much it looks like UCI's `b1c3`.
    if !joined.starts_with('B')
        && let Some(mv) = parse_uci(position, &joined)
    {
        return Some(vec![mv]);
    }
    let san = read_san(&joined)?;
    Some(position.legal_moves().into_iter().filter(|&mv| describes(san, position, mv)).collect())
}

/// A move without the signs that people may or may not write.
pub(super) fn bare(text: &str) -> String {
    let lettered: String = text.chars().map(figurine_to_letter).collect();
    let unmarked = lettered.trim_end_matches(|letter: char| !letter.is_ascii_alphanumeric()).trim_end_matches("e.p");
    let joined = unmarked.replace(DASHES, "").replace(['x', '×', ':', '='], "");
    match joined.len() {
        length @ (2 | 3) if joined.chars().all(|letter| matches!(letter, 'O' | 'o' | '0')) => {
            vec!["O"; length].join("-")
        }
        _ => joined,
    }
}

fn figurine_to_letter(letter: char) -> char {
    "♔♕♖♗♘♙♚♛♜♝♞♟"
        .chars()
        .position(|figurine| figurine == letter)
        .map_or(letter, |index| char::from(b"KQRBNP"[index % 6]))
}

/// shakmaty's SAN, with the promotion's `=` put back.
pub(super) fn read_san(text: &str) -> Option<San> {
    let spelled = match text.char_indices().next_back()? {
        (last, letter) if last > 0 && "QRBNqrbn".contains(letter) => {
            format!("{}={}", &text[..last], letter.to_ascii_uppercase())
        }
        _ => text.to_owned(),
    };
    let (san, length) = San::from_ascii_prefix(spelled.as_bytes()).ok()?;
    (length == spelled.len()).then_some(san)
}

/// Like shakmaty's own test, but indifferent to the capture sign, which people leave out.
fn describes(san: San, position: &Position, mv: Move) -> bool {
    match san {
        San::Normal { role, file, rank, to, promotion, .. } => {
            let file = file.or((role == Role::Pawn).then(|| to.file()));
            !mv.is_castle()
                && (position.mover(mv), mv.to(), mv.promotion()) == (role, to, promotion)
                && file.is_none_or(|file| file == mv.from().file())
                && rank.is_none_or(|rank| rank == mv.from().rank())
        }
        other => other.matches(position.move_to_shakmaty(mv)),
    }
}

impl Game {
    /// Plays a move given in SAN (`Nf3`), long algebraic (`Ng1-f3`) or UCI (`g1f3`) notation.
    pub fn play(&mut self, mv: &str) -> Result<()> {
        self.push(parse(self.position(), mv.trim())?);
        Ok(())
    }

    /// A move of this game in UCI notation.
    pub(crate) fn uci(&self, mv: Move) -> String {
        mv.uci(self.is_chess960())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::testing::{KIWIPETE, position, random_position, seeded};

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn every_move_reads_back_from_san_and_uci(position in random_position()) {
            for mv in position.legal_moves() {
                prop_assert_eq!(parse(&position, &san(&position, mv)).unwrap(), mv);
                prop_assert_eq!(parse(&position, &mv.uci(true)).unwrap(), mv);
            }
        }
    }

    #[test]
    fn common_spellings_are_understood() {
        let kiwipete = position(KIWIPETE);
        for (text, uci) in [
            ("0-0", "e1g1"),
            ("e1c1", "e1c1"),
            ("Ne5xf7!?", "e5f7"),
            ("Nf7", "e5f7"),
            ("d5-d6", "d5d6"),
            ("de6", "d5e6"),
            ("♘b5", "c3b5"),
        ] {
            assert_eq!(parse(&kiwipete, text).unwrap().uci(false), uci, "{text}");
        }
        assert_eq!(parse(&position("8/P6k/8/8/8/8/8/K7 w - -"), "a8Q").unwrap().uci(false), "a7a8q");
    }

    #[test]
    fn an_ambiguous_move_names_the_choices() {
        let error = parse(&position("4k3/8/8/8/8/8/4K3/R6R w - -"), "Rd1").unwrap_err().to_string();
        assert!(error.contains("Rad1 or Rhd1"), "{error}");
    }

    #[test]
    fn in_chess960_only_taking_the_rook_castles() {
        let position = position("4k3/8/8/8/8/8/8/5K1R w H - 0 1");
        assert!(parse_uci(&position, "f1h1").unwrap().is_castle());
        assert!(!parse_uci(&position, "f1g1").unwrap().is_castle());
    }
}
