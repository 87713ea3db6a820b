//! EPD and lists of FENs: one position a line, with or without move counters and operations.

use super::{fen, notation, pgn};
use crate::chess::{Move, Outcome, Position, Score};
use crate::error::{Result, excerpt, refuse};
use crate::io::text::Lines;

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
    line.trim().is_empty() || ["#", "//", ";", "%"].iter().any(|comment| line.trim_start().starts_with(comment))
}

/// The next record of a file.
pub(super) fn next_record(lines: &mut Lines) -> Option<Result<Record>> {
    let line = lines.find(|line| !line.as_ref().is_ok_and(|line| is_comment(line)))?;
    Some(line.and_then(|line| Record::parse(line.trim(), lines.place()).map_err(|cause| cause.at(lines.place()))))
}

/// Splits at semicolons into clauses, and those at spaces into words. Quotes hold a word together.
fn clauses(line: &str) -> Vec<Vec<String>> {
    let (mut clauses, mut words, mut word, mut quoted) = (Vec::new(), Vec::new(), String::new(), false);
    for letter in line.chars() {
        match letter {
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
    words.extend((!word.is_empty()).then_some(word));
    clauses.push(words);
    clauses
}

impl Record {
    fn parse(line: &str, place: String) -> Result<Self> {
        // A spreadsheet may have quoted the whole line.
        let line = line
            .strip_prefix('"')
            .and_then(|line| line.strip_suffix('"'))
            .map_or_else(|| line.to_owned(), |line| line.replace("\"\"", "\""));
        let mut clauses = clauses(&line);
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
        let parsed = fen::parse(&fields.join(" "))?;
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
        let text = bracket.trim_matches(['[', ']']);
        let by_points = || {
            [(0.0, Outcome::BlackWins), (0.5, Outcome::Draw), (1.0, Outcome::WhiteWins)]
                .into_iter()
                .find(|(points, _)| text.parse() == Ok(*points))
        };
        match pgn::parse_outcome(text).or_else(|| by_points().map(|(_, outcome)| outcome)) {
            Some(outcome) => {
                Ok((Some(outcome), rest.first().and_then(|score| score.parse().ok()).map(Score::estimate)))
            }
            None => refuse!("{}: \"{}\" is not a result; write [1.0], [0.5] or [0.0]", self.place, excerpt(bracket)),
        }
    }

    /// The distance to mate given as `bm #3`, `dm 3` or `ce +M3`. It is negative for the side that is mated.
    pub(crate) fn mate_in(&self) -> Result<Option<i32>> {
        let by_bm =
            self.operands("bm").unwrap_or_default().iter().find_map(|word| word.strip_prefix('#').map(str::to_owned));
        let by_ce = self.text("ce").filter(|score| score.contains('M')).map(|score| score.replace('M', ""));
        let Some(text) = by_bm.or(self.text("dm")).or(by_ce) else { return Ok(None) };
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
        next_record(&mut lines_of(format!("# a comment\n\n{BOARD}{rest}"))).unwrap().unwrap()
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
    fn an_error_names_the_line_and_the_cause() {
        assert!(record(" bm e5;").moves("bm").unwrap_err().to_string().starts_with("sample:3: `bm`: e5 is not legal"));
        assert!(
            next_record(&mut lines_of("\n8/8/8 w - -"))
                .unwrap()
                .unwrap_err()
                .to_string()
                .starts_with("sample:2: bad FEN")
        );
    }
}
