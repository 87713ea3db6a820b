//! EPD, lists of FENs and tables of training data: one position a line, with or without move counters and operations.

use super::columns::{self, Heading, Row};
use super::labels::{self, Labels, View};
use super::{fen, notation, pgn};
use crate::chess::{Move, Position, Score, Variant};
use crate::error::{Result, excerpt, refuse};
use crate::io::text::Lines;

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
    /// Those in the columns of a table.
    labels: Labels,
}

pub(super) fn is_comment(line: &str) -> bool {
    let is_remark = ["#", "//", ";", "%"].iter().any(|comment| line.trim_start().starts_with(comment));
    // A spreadsheet writes an empty row as its separators, and Excel may begin by naming them.
    let is_empty =
        line.trim_start_matches("sep=").chars().all(|letter| letter.is_whitespace() || ",;|\"".contains(letter));
    is_empty || is_remark && !Heading::parse(line).is_some_and(|heading| heading.is_of_a_table())
}

/// The next record of a file. `heading` is the latest that the file has had.
pub(super) fn next_record(
    lines: &mut Lines,
    heading: &mut Option<Heading>,
    variant: Variant,
) -> Option<Result<Record>> {
    loop {
        let line = match lines.next()? {
            Ok(line) if is_comment(&line) => continue,
            Ok(line) => line,
            Err(cause) => return Some(Err(cause)),
        };
        if let Some(found) = Heading::parse(&line) {
            *heading = Some(found).filter(Heading::is_of_a_table);
            continue;
        }
        let record = match heading.clone().or_else(|| Heading::infer(line.trim())) {
            Some(heading) => heading.row(&line).and_then(|row| Record::of_row(row, lines.place(), variant)),
            None => Record::parse(line.trim(), lines.place(), variant),
        };
        return Some(record.map_err(|cause| cause.at(lines.place())));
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
    pub(super) fn of_row(Row { fen, labels, best }: Row, place: String, variant: Variant) -> Result<Self> {
        let mut record = Self { labels, ..Self::parse(&fen, place, variant)? };
        record.operations.extend(best.map(|mv| ("bm".to_owned(), vec![mv])));
        Ok(record)
    }

    fn parse(line: &str, place: String, variant: Variant) -> Result<Self> {
        // A spreadsheet may have quoted the whole line.
        let unquoted = line.strip_prefix('"').and_then(|line| line.strip_suffix('"'));
        let line = unquoted.map_or_else(|| line.to_owned(), |line| line.replace("\"\"", "\""));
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
        Ok(Self { position: parsed.position, place, repairs: parsed.repairs, operations, labels: Labels::default() })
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

    /// From its columns or its operations: a result as `c9 "1-0"` or `[1.0]`, and a score in `ce` or after that bracket.
    pub(crate) fn labels(&self) -> Result<Labels> {
        let bracket = self.operations.iter().find(|(name, _)| name.starts_with('['));
        let outcome = match bracket.map(|(name, _)| (name, columns::parse_result(name.trim_matches(['[', ']'])))) {
            Some((name, None)) => {
                refuse!("{}: \"{}\" is not a result; write [1.0], [0.5] or [0.0]", self.place, excerpt(name))
            }
            Some((_, outcome)) => outcome,
            // Other suites use `c9` for other things.
            None => self.text("c9").as_deref().and_then(pgn::parse_outcome),
        };
        let score_in = |text: &String, view: View| match labels::parse_score(text) {
            Some(score) => Ok((score, view)),
            None => refuse!("{}: \"{}\" is not a score", self.place, excerpt(text)),
        };
        let by_ce = self.operands("ce").and_then(<[String]>::first).map(|text| score_in(text, View::Mover));
        let after_bracket =
            bracket.and_then(|(_, rest)| labels::parse_score(rest.first()?)).map(|score| (score, View::White));
        Ok(Labels {
            score: self.labels.score.or(by_ce.transpose()?).or(after_bracket),
            outcome: self.labels.outcome.or(outcome.map(|outcome| (outcome, View::White))),
        })
    }

    /// The mover's score in `ce`.
    fn score(&self) -> Option<Score> {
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
    use crate::chess::Outcome;
    use crate::io::text::lines_of;

    const BOARD: &str = "r3k2r/8/8/8/8/8/4P3/R3K1NR w KQkq -";

    fn record(rest: &str) -> Record {
        next_record(&mut lines_of(format!("# a comment\n\n{BOARD}{rest}")), &mut None, Variant::Standard)
            .unwrap()
            .unwrap()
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
    fn a_table_has_whites_score_and_result_however_it_was_saved() {
        let expected = Labels { score: Some((-41.0, View::White)), outcome: Some((Outcome::Draw, View::White)) };
        let first = |text: String| next_record(&mut lines_of(text), &mut None, Variant::Standard).unwrap();
        for table in [
            "@ 0 9 | -41 | 0.5",
            "@|-41|1/2-1/2",
            "@ 0 9; -41; 0.5;",
            "@ 0 9,−41,0.5",
            "@ 0 9;-41,0;0,5",
            "@ 0 9\t-41\t0.5",
            "7,@ 0 9,-41,0.5",
            "@ [0.5] -41",
            "FEN,score,result\n\"@\",\"-41\",\"0,5\"",
            "\tResult\tdepth\tFEN\tEvaluation\n0\t0.5\t12\t@\t-41",
            ";fen;score;result\n0;@;-41;0,5",
        ] {
            assert_eq!(first(table.replace('@', BOARD)).unwrap().labels().unwrap(), expected, "{table}");
        }
        let mate = first(format!("FEN,Evaluation\n{BOARD},#-1")).unwrap().labels().unwrap();
        assert_eq!(mate, Labels { score: Some((f64::NEG_INFINITY, View::White)), outcome: None });
        assert!(
            first(format!("{BOARD} | n/a | 1.0")).unwrap_err().to_string().contains("sample:1: \"n/a\" is not a score")
        );
    }

    #[test]
    fn an_error_names_the_line_and_the_cause() {
        assert!(record(" bm e5;").moves("bm").unwrap_err().to_string().starts_with("sample:3: `bm`: e5 is not legal"));
        assert!(
            next_record(&mut lines_of("\n8/8/8 w - -"), &mut None, Variant::Standard)
                .unwrap()
                .unwrap_err()
                .to_string()
                .starts_with("sample:2: bad FEN")
        );
    }
}
