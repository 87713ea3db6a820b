//! What an engine says to a GUI.

use std::fmt;

use super::{single_spaced, split_at_keyword, split_word};
use crate::chess::Score;

#[derive(Debug, PartialEq)]
pub(crate) enum Reply {
    /// The name of an option that the engine declares, and the rest of the declaration.
    Option {
        name: String,
        declaration: String,
    },
    /// `id name`.
    Name(String),
    UciOk,
    ReadyOk,
    Info(Info),
    BestMove(String),
}

/// An `info` line.
#[derive(Debug, Default, Clone, PartialEq)]
pub(crate) struct Info {
    pub(crate) depth: Option<u64>,
    pub(crate) seldepth: Option<u64>,
    pub(crate) multipv: Option<u64>,
    pub(crate) score: Option<Score>,
    /// The score is only a `lowerbound` or an `upperbound`. We read it, and write no such score.
    pub(crate) is_bound: bool,
    /// Thousandths. We write it, and have no use for another engine's.
    pub(crate) wdl: Option<[u32; 3]>,
    pub(crate) nodes: Option<u64>,
    pub(crate) nps: Option<u64>,
    pub(crate) hashfull: Option<u64>,
    pub(crate) tbhits: Option<u64>,
    pub(crate) time: Option<u64>,
    pub(crate) pv: Vec<String>,
}

impl Reply {
    /// `None` for a line that a referee has no use for.
    pub(crate) fn parse(line: &str) -> Option<Self> {
        let (word, rest) = split_word(line);
        match word {
            "option" => {
                let (name, declaration) = split_at_keyword(split_at_keyword(rest, "name")?.1, "type")?;
                Some(Self::Option { name: single_spaced(name), declaration: single_spaced(declaration) })
            }
            "id" if let ("name", name) = split_word(rest) => Some(Self::Name(single_spaced(name))),
            "uciok" => Some(Self::UciOk),
            "readyok" => Some(Self::ReadyOk),
            "info" => Some(Self::Info(Info::parse(rest))),
            "bestmove" => Some(Self::BestMove(split_word(rest).0.to_owned())),
            _ => None,
        }
    }
}

impl Info {
    fn parse(text: &str) -> Self {
        let mut info = Self::default();
        let mut words = text.split_whitespace().take_while(|word| *word != "string").peekable();
        while let Some(word) = words.next() {
            let count = words.peek().and_then(|number| number.parse::<u64>().ok());
            let signed = words.peek().and_then(|number| number.parse::<i32>().ok());
            match word {
                "depth" => info.depth = count,
                "seldepth" => info.seldepth = count,
                "multipv" => info.multipv = count,
                "nodes" => info.nodes = count,
                "nps" => info.nps = count,
                "hashfull" => info.hashfull = count,
                "time" => info.time = count,
                "cp" => info.score = signed.map(Score::estimate),
                "mate" => info.score = signed.map(Score::from_mate_in),
                "lowerbound" | "upperbound" => info.is_bound = true,
                "pv" => {
                    while let Some(mv) = words.next_if(|word| word.as_bytes().get(1).is_some_and(u8::is_ascii_digit)) {
                        info.pv.push(mv.to_owned());
                    }
                }
                _ => {}
            }
        }
        info
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = |f: &mut fmt::Formatter<'_>, counts: &[(&str, Option<u64>)]| {
            counts.iter().try_for_each(|(name, count)| count.map_or(Ok(()), |count| write!(f, " {name} {count}")))
        };
        f.write_str("info")?;
        counts(f, &[("depth", self.depth), ("seldepth", self.seldepth), ("multipv", self.multipv)])?;
        if let Some(score) = self.score {
            match score.mate_in() {
                Some(moves) => write!(f, " score mate {moves}")?,
                None => write!(f, " score cp {}", score.raw())?,
            }
        }
        if let Some([win, draw, loss]) = self.wdl {
            write!(f, " wdl {win} {draw} {loss}")?;
        }
        counts(f, &[("nodes", self.nodes), ("nps", self.nps), ("hashfull", self.hashfull)])?;
        counts(f, &[("tbhits", self.tbhits), ("time", self.time)])?;
        if !self.pv.is_empty() {
            write!(f, " pv {}", self.pv.join(" "))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_info_line_reads_and_writes_alike() {
        let line =
            "info depth 9 seldepth 14 multipv 1 score mate -3 nodes 1200 nps 60000 hashfull 2 time 20 pv e2e4 e7e5";
        let Some(Reply::Info(info)) = Reply::parse(line) else { panic!() };
        assert_eq!((info.score, info.nodes), (Some(Score::mated_at(6)), Some(1200)));
        assert_eq!(info.to_string(), line);
    }

    #[test]
    fn free_text_is_not_read_as_figures() {
        assert_eq!(Reply::parse("info string depth 99 score cp 5"), Some(Reply::Info(Info::default())));
    }
}
