//! EPD, lists of FENs and lines of training data: one position a line, with or without move counters and operations.

use super::{fen, notation, pgn};
use crate::chess::{Move, Outcome, Position, Score, Variant};
use crate::error::{Result, excerpt, refuse};
use crate::io::text::Lines;

/// Between the columns of `FEN | score | result`.
const SEPARATORS: [char; 3] = ['|', ';', ','];
/// In `ce`, a mate is this less its plies, and is always above [`LEAST_MATE`].
const MATE: u32 = 32_767;
const LEAST_MATE: u32 = 32_000;

#[derive(Debug, Clone)]
pub(crate) struct Record {
    pub(crate) position: Position,
    /// `file:line`.
    pub(crate) place: String,
    /// What had to be dropped from its FEN.
    pub(super) repairs: Vec<&'static str>,
    operations: Vec<(String, Vec<String>)>,
}

pub(super) fn is_comment(line: &str) -> bool {
    let is_heading = line.split(SEPARATORS).next().is_some_and(|first| cell(first).eq_ignore_ascii_case("fen"));
    is_heading
        || line.trim().is_empty()
        || ["#", "//", ";", "%"].iter().any(|comment| line.trim_start().starts_with(comment))
}

/// The next record of a file.
pub(super) fn next_record(lines: &mut Lines, variant: Variant) -> Option<Result<Record>> {
    let line = lines.find(|line| !line.as_ref().is_ok_and(|line| is_comment(line)))?;
    Some(
        line.and_then(|line| {
            Record::parse(line.trim(), lines.place(), variant).map_err(|cause| cause.at(lines.place()))
        }),
    )
}

fn cell(text: &str) -> &str {
    text.trim().trim_matches('"').trim()
}

/// A result as PGN has it, or as White's points.
fn parse_result(text: &str) -> Option<Outcome> {
    let points = [(0.0, Outcome::BlackWins), (0.5, Outcome::Draw), (1.0, Outcome::WhiteWins)];
    let by_points = || points.into_iter().find(|(points, _)| text.parse() == Ok(*points)).map(|(_, outcome)| outcome);
    pgn::parse_outcome(text).or_else(by_points)
}

/// `FEN | score | result` rewritten as `FEN; [result] score`, or `None` for a line of any other shape.
fn from_columns(line: &str) -> Result<Option<String>> {
    // After only four fields, two numbers and a tab could be a FEN's counters.
    let by_tabs = || line.split_once('\t').filter(|(fen, _)| fen.split_whitespace().count() == 6).map(|_| '\t');
    let Some(separator) = line.chars().find(|letter| SEPARATORS.contains(letter)).or_else(by_tabs) else {
        return Ok(None);
    };
    let cells: Vec<&str> = line.trim_end_matches(separator).splitn(4, separator).map(cell).collect();
    let is_bare = cells[0].split_whitespace().skip(4).all(|counter| counter.parse::<u32>().is_ok());
    match cells[..] {
        [fen, score, result] if is_bare && score.parse::<i32>().is_ok() && parse_result(result).is_some() => {
            Ok(Some(format!("{fen}; [{result}] {score}")))
        }
        [_, score, ..] if is_bare && (separator == '|' || (separator == ',' && score.parse::<f64>().is_ok())) => {
            refuse!(
                "a line of training data is FEN {separator} score {separator} result, with White's score in whole centipawns and a result of 1.0, 0.5 or 0.0"
            )
        }
        _ => Ok(None),
    }
}

/// Splits at semicolons into clauses, and those at spaces into words. Quotes hold a word together.
///
/// In a string `\"` is a quote, unless that would leave the string open, as a Windows path's last backslash does.
fn clauses(line: &str, escapes: bool) -> Vec<Vec<String>> {
    let (mut clauses, mut words, mut word, mut quoted) = (Vec::new(), Vec::new(), String::new(), false);
    let mut letters = line.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' if quoted && escapes && letters.as_str().starts_with(['"', '\\']) => word.extend(letters.next()),
            '"' | '“' | '”' => quoted = !quoted,
            _ if quoted || !(letter == ';' || letter.is_whitespace()) => word.push(letter),
            _ => {
                words.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
                if letter == ';' {
                    clauses.push(std::mem::take(&mut words));
                }
            }
        }
    }
    if quoted && escapes {
        return self::clauses(line, false);
    }
    words.extend((!word.is_empty()).then_some(word));
    clauses.push(words);
    clauses
}

impl Record {
    fn parse(line: &str, place: String, variant: Variant) -> Result<Self> {
        // A spreadsheet may have quoted the whole line.
        let unquoted = line.strip_prefix('"').and_then(|line| line.strip_suffix('"'));
        let line = from_columns(line)?.or(unquoted.map(|line| line.replace("\"\"", "\""))).unwrap_or(line.to_owned());
        let mut clauses = clauses(&line, true);
        let first = &mut clauses[0];
        let mut fields: Vec<String> = first.drain(..first.len().min(4)).collect();
        let counters = first.iter().take(2).take_while(|word| *word == "-" || word.parse::<u32>().is_ok()).count();
        let counters: Vec<String> = first.drain(..counters).filter(|word| word != "-").collect();
        let operations: Vec<(String, Vec<String>)> =
            clauses.into_iter().filter(|words| !words.is_empty()).map(|mut words| (words.remove(0), words)).collect();
        if fields.len() == 4 {
            for (index, (opcode, default)) in [("hmvc", "0"), ("fmvn", "1")].into_iter().enumerate() {
                let named =
                    operations.iter().find(|(name, _)| name == opcode).and_then(|(_, operands)| operands.first());
                fields.push(named.or(counters.get(index)).map_or(default, String::as_str).to_owned());
            }
        }
        let parsed = fen::parse_in(variant, &fields.join(" "))?;
        Ok(Self { position: parsed.position, place, repairs: parsed.repairs, operations })
    }

    pub(crate) fn operands(&self, opcode: &str) -> Option<&[String]> {
        self.operations.iter().find(|(name, _)| name.eq_ignore_ascii_case(opcode)).map(|(_, operands)| &operands[..])
    }

    pub(crate) fn text(&self, opcode: &str) -> Option<String> {
        self.operands(opcode).map(|operands| operands.join(" "))
    }

    /// The moves of an operation such as `bm` or `am`, with or without commas between them.
    pub(crate) fn moves(&self, opcode: &str) -> Result<Vec<Move>> {
        let text = self.text(opcode).unwrap_or_default();
        let words = text
            .split([' ', ','])
            .filter(|word| !word.is_empty() && *word != opcode && !word.starts_with('#') && *word != "e.p.");
        words
            .map(|word| {
                notation::parse(&self.position, word)
                    .map_err(|cause| cause.at(format_args!("{}: `{opcode}`", self.place)))
            })
            .collect()
    }

    /// The game's result, as `c9 "1-0"` or as `[1.0]`, and any score for White that follows the bracket.
    pub(crate) fn label(&self) -> Result<(Option<Outcome>, Option<Score>)> {
        let Some((bracket, rest)) = self.operations.iter().find(|(name, _)| name.starts_with('[')) else {
            // Other suites use `c9` for other things.
            return Ok((self.text("c9").as_deref().and_then(pgn::parse_outcome), None));
        };
        match parse_result(bracket.trim_matches(['[', ']'])) {
            Some(outcome) => {
                Ok((Some(outcome), rest.first().and_then(|score| score.parse().ok()).map(Score::estimate)))
            }
            None => refuse!("{}: \"{}\" is not a result; write [1.0], [0.5] or [0.0]", self.place, excerpt(bracket)),
        }
    }

    /// The mover's score in `ce`.
    pub(crate) fn score(&self) -> Option<Score> {
        let text = self.text("ce")?;
        if text.contains('M') {
            return text.replace('M', "").parse().ok().map(Score::from_mate_in);
        }
        let centipawns: i32 = text.parse().ok()?;
        match MATE.checked_sub(centipawns.unsigned_abs())? as usize {
            _ if centipawns.unsigned_abs() <= LEAST_MATE => Some(Score::estimate(centipawns)),
            plies if centipawns > 0 => Some(Score::mate_at(plies)),
            plies => Some(Score::mated_at(plies)),
        }
    }

    /// The distance to mate given as `bm #3`, `dm 3`, `ce +M3` or `ce 32762`. It is negative for the side that is mated.
    pub(crate) fn mate_in(&self) -> Result<Option<i32>> {
        let by_bm =
            self.operands("bm").unwrap_or_default().iter().find_map(|word| word.strip_prefix('#').map(str::to_owned));
        let by_ce = self.text("ce").filter(|score| score.contains('M')).map(|score| score.replace('M', ""));
        let Some(text) = by_bm.or(self.text("dm")).or(by_ce) else { return Ok(self.score().and_then(Score::mate_in)) };
        match text.parse() {
            Ok(moves) => Ok(Some(moves)),
            Err(_) => refuse!("{}: \"{}\" is not a distance to mate", self.place, excerpt(&text)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::text::lines_of;

    const BOARD: &str = "r3k2r/8/8/8/8/8/4P3/R3K1NR w KQkq -";

    fn record(rest: &str) -> Record {
        next_record(&mut lines_of(format!("# a comment\n\n{BOARD}{rest}")), Variant::Standard).unwrap().unwrap()
    }

    #[test]
    fn counters_are_read_wherever_they_stand() {
        for rest in [" 7 30", " 7 30 bm e4;", " 7 30; D1 25", " bm e4; hmvc 7; fmvn 30;\0"] {
            assert_eq!(fen::write(&record(rest).position), format!("{BOARD} 7 30"), "{rest}");
        }
    }

    #[test]
    fn best_moves_are_read_in_every_notation() {
        for rest in [
            " bm e4 Nf3;",
            " - bm e4, Nf3; id \"a; b\"; free text",
            " bm bm e2-e4 Ng1-f3;",
            " 0 1 id \"x\"; bm e2e4,g1f3",
        ] {
            let moves: Vec<_> = record(rest).moves("bm").unwrap().iter().map(|mv| mv.uci(false)).collect();
            assert_eq!(moves, ["e2e4", "g1f3"], "{rest}");
        }
        assert_eq!(record(" id \"a; b\"; bm e4").text("id").unwrap(), "a; b");
    }

    #[test]
    fn a_mate_is_read_in_each_spelling() {
        assert_eq!(
            [" bm #-3;", " bm e4; ce +M2;", " dm 4;", " ce 15;"].map(|rest| record(rest).mate_in().unwrap()),
            [Some(-3), Some(2), Some(4), None]
        );
    }

    #[test]
    fn the_standards_highest_scores_are_mates() {
        assert_eq!(
            [" ce 32766;", " ce +32762;", " ce -32763;", " ce 32000;"].map(|rest| record(rest).mate_in().unwrap()),
            [Some(1), Some(3), Some(-2), None]
        );
    }

    #[test]
    fn a_string_may_hold_quotes_and_end_in_a_backslash() {
        for (written, id) in [(r#""the \"pin; and\" fork""#, r#"the "pin; and" fork"#), (r#""C:\""#, r"C:\")] {
            let record = record(&format!(" id {written}; bm e4;"));
            assert_eq!((record.text("id").unwrap().as_str(), record.moves("bm").unwrap().len()), (id, 1));
        }
    }

    #[test]
    fn a_line_of_training_data_has_whites_score_and_result() {
        for rest in [" 0 9 | -41 | 0.5", "|-41|1/2-1/2", " 0 9; -41; 0.5;", " 0 9,-41,0.5", " 0 9\t-41\t0.5"] {
            assert_eq!(record(rest).label().unwrap(), (Some(Outcome::Draw), Some(Score::estimate(-41))), "{rest}");
        }
        let first = |text: String| next_record(&mut lines_of(text), Variant::Standard).unwrap();
        let quoted = first(format!("FEN,score,result\n\"{BOARD}\",\"7\",\"1-0\"")).unwrap();
        assert_eq!(quoted.label().unwrap(), (Some(Outcome::WhiteWins), Some(Score::estimate(7))));
        assert!(first(format!("{BOARD} | 0.41 | 1.0")).unwrap_err().to_string().contains("whole centipawns"));
    }

    #[test]
    fn an_error_names_the_line_and_the_cause() {
        assert!(record(" bm e5;").moves("bm").unwrap_err().to_string().starts_with("sample:3: `bm`: e5 is not legal"));
        assert!(
            next_record(&mut lines_of("\n8/8/8 w - -"), Variant::Standard)
                .unwrap()
                .unwrap_err()
                .to_string()
                .starts_with("sample:2: bad FEN")
        );
    }
}
