//! What the pieces said about a position, in natural units.

use serde::{Deserialize, Serialize};
use shakmaty::san::SanPlus;

use super::round::Answers;
use crate::chess::{Color, Game, Position, Score, Square, role_name};
use crate::config::Player;
use crate::marks::{Mark, Rulebook};
use crate::search::select::{Candidate, Reason, Selector, Verdict};
use crate::search::{Algorithm, Depth};

/// Selection by probability depends on depth. With no search to ask, it is shown for this one.
const TYPICAL_DEPTH: Depth = Depth(10);

/// The strength maps of a position, and every legal move's mark.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// White's strength on each square: a1, b1 and so on to h8.
    pub white_strength: Vec<f64>,
    /// Black's strength on each square.
    pub black_strength: Vec<f64>,
    /// Every legal move, best mark first.
    pub moves: Vec<MarkedMove>,
}

/// One move, as its piece marked it and God judged it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MarkedMove {
    /// The move in UCI notation.
    pub uci: String,
    /// The move in standard algebraic notation.
    pub san: String,
    /// The piece that marked it, named for where it began the game: `white-knight-g1`.
    pub piece: String,
    /// What that piece is now.
    pub(crate) role: String,
    /// The sum of its terms.
    pub mark: f64,
    pub(crate) terms: serde_json::Map<String, serde_json::Value>,
    /// One more than the number of moves with a higher mark.
    pub rank: usize,
    /// `searched`, `reduced` or `pruned`.
    pub verdict: String,
    /// Why, in a few words.
    pub reason: String,
    /// The chosen move's score, and for another that was searched the most that it can be worth.
    pub(crate) score: Option<Score>,
}

impl MarkedMove {
    /// Most learned terms are zero for any one move, and would double the size of a log. A short list is kept whole.
    pub(crate) fn without_zero_terms(mut self) -> Self {
        if self.terms.len() > 8 {
            self.terms.retain(|_, value| value.as_f64() != Some(0.0));
        }
        self
    }

    /// The parts of the mark, by name.
    pub fn terms(&self) -> impl Iterator<Item = (&str, f64)> {
        self.terms.iter().map(|(name, value)| (name.as_str(), value.as_f64().unwrap_or_default()))
    }
}

impl Explanation {
    /// `fates` go with the answers' proposals, in order.
    pub(super) fn new(
        position: &Position,
        chess960: bool,
        rulebook: &Rulebook,
        answers: &Answers,
        fates: &[(Verdict, Option<Score>)],
    ) -> Self {
        let chess = position.to_shakmaty();
        let mut moves: Vec<MarkedMove> = (answers.proposals.iter().zip(fates))
            .map(|(proposal, &(verdict, score))| MarkedMove {
                uci: proposal.mv.uci(chess960),
                san: SanPlus::from_move(chess.clone(), position.move_to_shakmaty(proposal.mv)).to_string(),
                piece: proposal.piece.to_string(),
                role: role_name(position.mover(proposal.mv)).to_owned(),
                mark: proposal.mark.natural(),
                terms: rulebook
                    .terms()
                    .iter()
                    .zip(&proposal.terms)
                    .map(|(term, value)| (term.name.to_owned(), value.natural().into()))
                    .collect(),
                rank: 1 + answers.proposals.iter().filter(|other| other.mark > proposal.mark).count(),
                verdict: verdict.word().to_owned(),
                reason: verdict.reason.to_string(),
                score,
            })
            .collect();
        moves.sort_by_key(|marked| marked.rank);
        let strength =
            |color: Color| Square::ALL.map(|square| answers.field.strengths.on(color, square).natural()).to_vec();
        Self { white_strength: strength(Color::White), black_strength: strength(Color::Black), moves }
    }

    pub(super) fn before_search(game: &Game, player: &Player, answers: &Answers) -> Self {
        let marks: Vec<Mark> = answers.proposals.iter().map(|proposal| proposal.mark).collect();
        let selector = Selector::new(&player.params().select, player.rulebook().sharpness, None, None);
        let cut = selector.cut(&marks);
        let verdict = |mark: Mark| match player.params().search.algorithm {
            Algorithm::TopMark => Verdict::by_top_mark(marks.iter().all(|&other| other <= mark)),
            _ if selector.reads_marks_at(0) => {
                selector.verdict(cut, Candidate { mark, history: 0, depth: TYPICAL_DEPTH, on_pv: true })
            }
            _ => Verdict::search(Reason::NotSelecting),
        };
        let fates: Vec<_> = marks.iter().map(|&mark| (verdict(mark), None)).collect();
        Self::new(game.position(), game.is_chess960(), player.rulebook(), answers, &fates)
    }
}
