//! What the pieces said about a position, in natural units.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::influence::{self, Evaluation, Influence, Inquiry};
use super::message::{SentMail, as_text};
use super::piece::Proposal;
use super::round::{Answers, Broadcast};
use super::terms::{Terms, rounded};
use crate::chess::{Color, Game, Score, Square, role_name};
use crate::classic::Opinion;
use crate::config::Player;
use crate::formats::notation;
use crate::marks::Mark;
use crate::marks::behaviours::Behaviours;
use crate::search::select::verdict::{Reason, Verdict};
use crate::search::select::{Candidate, Selector};
use crate::search::{Algorithm, Depth, Treatment};

/// Selection by probability depends on depth. With no search to ask, it is shown for this one.
const TYPICAL_DEPTH: Depth = Depth(10);
const MOST_INFLUENCES: usize = 3;

/// The strength maps of a position, and every legal move's mark. With serde it is written as `explain --json` writes it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// White's strength on each square: a1, b1 and so on to h8.
    pub white_strength: Vec<f64>,
    /// Black's strength on each square.
    pub black_strength: Vec<f64>,
    /// Every legal move, by rank.
    pub moves: Vec<MarkedMove>,
    /// Every `Threatened` message that arrived.
    pub(crate) threats: Vec<Threat>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) signals: Vec<SentSignal>,
    /// What an agent program's pieces sent each other.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) mail: Vec<SentMail>,
    /// Every `Threatened` and `Protected` that did not arrive.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) lost: Vec<LostMessage>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) trails: Vec<TrailMap>,
    /// A historical player's own terms for the position as it stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) position_terms: Option<Terms>,
    /// God's view of the position as it stands, if God reads that from the messages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) evaluation: Option<Evaluation>,
    /// What each of the rule's terms weighs. It is left out after a search.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) term_descriptions: BTreeMap<&'static str, &'static str>,
}

/// By the squares of its sender and its receiver.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct LostMessage {
    pub(crate) from: String,
    pub(crate) to: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Threat {
    #[serde(serialize_with = "as_text")]
    pub(crate) from: Square,
    #[serde(serialize_with = "as_text")]
    pub(crate) to: Square,
}

/// One piece's signal, with the squares of the pieces that it reached.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SentSignal {
    pub(crate) name: String,
    pub(crate) from: String,
    pub(crate) to: Vec<String>,
}

/// How much of a trail each colour has on each square, from a1 to h8.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct TrailMap {
    pub(crate) name: String,
    pub(crate) white: Vec<f64>,
    pub(crate) black: Vec<f64>,
}

fn signals(behaviours: &Behaviours, answers: &Answers) -> Vec<SentSignal> {
    let describe = |&Broadcast { signal, from, reached }: &Broadcast| SentSignal {
        name: behaviours.signals()[signal].name.clone(),
        from: from.to_string(),
        to: reached.into_iter().map(|square| square.to_string()).collect(),
    };
    answers.signals.iter().map(describe).collect()
}

fn trails(behaviours: &Behaviours, answers: &Answers) -> Vec<TrailMap> {
    let describe = |(number, name): (usize, &String)| {
        let of =
            |color: Color| Square::ALL.map(|square| answers.context.at_root().trail(number, color, square).natural());
        TrailMap { name: name.clone(), white: of(Color::White).to_vec(), black: of(Color::Black).to_vec() }
    };
    behaviours.trail_names().iter().enumerate().map(describe).collect()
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
    pub(crate) terms: Terms,
    /// One more than the number of moves with a higher mark. Those that a historical player rules out come last.
    pub rank: usize,
    /// What God did with it, or before a search, would do.
    pub verdict: Treatment,
    /// Why, in a few words.
    pub(crate) reason: String,
    /// The chosen move's score, and for another that was searched the most that it can be worth.
    pub(crate) score: Option<Score>,
    /// Under the network rule, the messages that moved the mark most.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) influences: Vec<Influence>,
}

impl MarkedMove {
    /// Puts a historical player's own view in place of the piece's.
    fn take_on(&mut self, opinion: Opinion) {
        self.terms = opinion.terms.into_iter().collect();
        self.mark = rounded(self.terms().map(|(_, value)| value).sum());
        if opinion.is_dropped {
            self.verdict = Treatment::Pruned;
        }
        if let Some(remark) = opinion.remark {
            self.reason = remark.to_owned();
        }
    }

    /// Most learned terms are zero for any one move, and would double the size of a log. A short list is kept whole.
    pub(crate) fn without_zero_terms(mut self) -> Self {
        if self.terms.iter().len() > 8 {
            self.terms = self.terms().filter(|(_, value)| *value != 0.0).collect();
        }
        self
    }

    /// `capture +2.10, exchange -0.40`, and so on for up to `count` terms.
    pub(crate) fn largest_terms(&self, count: usize) -> String {
        let mut terms: Vec<(&str, f64)> = self.terms().filter(|(_, value)| *value != 0.0).collect();
        terms.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        terms.iter().take(count).map(|(name, value)| format!("{name} {value:+.2}")).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn influences_in_words(&self) -> String {
        Influence::in_words(&self.influences)
    }

    /// The parts of the mark, by name.
    pub fn terms(&self) -> impl Iterator<Item = (&str, f64)> {
        self.terms.iter()
    }
}

impl Explanation {
    /// `fates` go with the answers' proposals, in order.
    pub(super) fn new(
        game: &Game,
        player: &Player,
        answers: &Answers,
        fates: &[(Verdict, Option<Score>)],
        has_searched: bool,
    ) -> Self {
        let (position, classic) = (game.position(), &player.params().classic);
        let san = notation::speller(position);
        let terms = |proposal: &Proposal| -> Terms {
            let of_base = player.rulebook().terms().iter().map(String::as_str).zip(proposal.terms.iter().copied());
            let of_program =
                [("program", proposal.last_word), ("goal", Some(proposal.goal).filter(|goal| goal.0 != 0))];
            (of_base.filter(|_| proposal.last_word.is_none()))
                .chain(of_program.into_iter().filter_map(|(name, value)| Some((name, value?))))
                .map(|(name, value)| (name, value.natural()))
                .collect()
        };
        let mut moves: Vec<MarkedMove> = (answers.proposals.iter().zip(fates))
            .map(|(proposal, &(verdict, score))| MarkedMove {
                uci: game.uci(proposal.mv),
                san: san(proposal.mv),
                piece: proposal.piece.to_string(),
                role: role_name(position.mover(proposal.mv)).to_owned(),
                mark: proposal.mark.natural(),
                terms: terms(proposal),
                rank: 0,
                verdict: verdict.treatment(),
                reason: verdict.reason.to_string(),
                score,
                influences: Vec::new(),
            })
            .collect();
        let legal: Vec<_> = answers.proposals.iter().map(|proposal| proposal.mv).collect();
        let mut is_dropped = vec![false; moves.len()];
        let reasons = || legal.iter().zip(fates).map(|(&mv, (verdict, _))| (mv, verdict.reason));
        let dropped = (has_searched && reasons().all(|(_, reason)| reason != Reason::Book))
            .then(|| reasons().filter_map(|(mv, reason)| (reason == Reason::LosesMaterial).then_some(mv)).collect());
        let opinions = classic.opinions(player.setup(), game, &legal, dropped).unwrap_or_default();
        for ((marked, is_dropped), opinion) in moves.iter_mut().zip(&mut is_dropped).zip(opinions) {
            *is_dropped = opinion.is_dropped;
            marked.take_on(opinion);
        }
        let standings: Vec<_> =
            moves.iter().zip(is_dropped).map(|(marked, is_dropped)| (!is_dropped, marked.mark)).collect();
        for (marked, standing) in moves.iter_mut().zip(&standings) {
            marked.rank = 1 + standings.iter().filter(|other| *other > standing).count();
        }
        moves.sort_by_key(|marked| marked.rank);
        let strength =
            |color: Color| Square::ALL.map(|square| answers.field.strengths.on(color, square).natural()).to_vec();
        let surveys = || position.occupied().into_iter().zip(&answers.surveys);
        let threats =
            surveys().flat_map(|(from, survey)| survey.warned.into_iter().map(move |to| Threat { from, to })).collect();
        let missed = surveys().flat_map(|(from, survey)| survey.missed.into_iter().map(move |to| (from, to)));
        let position_terms = classic.standing(player.params().search.algorithm, position).map(Terms::from_iter);
        Self {
            white_strength: strength(Color::White),
            black_strength: strength(Color::Black),
            moves,
            threats,
            signals: signals(player.rulebook().behaviours(), answers),
            mail: answers.mail.clone(),
            trails: trails(player.rulebook().behaviours(), answers),
            lost: missed.map(|(from, to)| LostMessage { from: from.to_string(), to: to.to_string() }).collect(),
            position_terms,
            evaluation: None,
            term_descriptions: BTreeMap::new(),
        }
    }

    /// Adds the evaluation, and which messages moved it and each mark most. That takes a reading of the Board for each.
    pub(super) fn with_influences(
        mut self,
        game: &Game,
        player: &Player,
        answers: &Answers,
        inquiry: &Inquiry,
    ) -> Self {
        self.term_descriptions = player.rulebook().terms_of_rule().iter().map(|term| (term.name, term.doc)).collect();
        if player.program().is_some() {
            self.term_descriptions
                .extend([("program", "What its own program decided."), ("goal", "The square is one of its goals.")]);
        }
        self.evaluation = influence::on_the_evaluation(game, player, inquiry);
        for (proposal, mut influences) in answers.proposals.iter().zip(influence::on_the_marks(game, player, answers)) {
            let uci = game.uci(proposal.mv);
            if inquiry.focus != Some(proposal.mv) {
                influences.truncate(MOST_INFLUENCES);
            }
            // A historical player's own terms have taken the place of the piece's.
            if let Some(marked) = self
                .moves
                .iter_mut()
                .find(|marked| marked.uci == uci && marked.terms().any(|(name, _)| name == "origin"))
            {
                marked.influences = influences;
            }
        }
        self
    }

    pub(super) fn before_search(game: &Game, player: &Player, answers: &Answers, inquiry: &Inquiry) -> Self {
        let marks: Vec<Mark> = answers.proposals.iter().map(|proposal| proposal.mark).collect();
        let selector = Selector::new(&player.params().select, player.rulebook().sharpness, None, None);
        let cut = selector.cut(&marks);
        let (position, search) = (game.position(), &player.params().search);
        let spared = search.checks.spared(position);
        let verdict = |&Proposal { mv, mark, .. }: &Proposal| match search.algorithm {
            Algorithm::TopMark => Verdict::by_top_mark(marks.iter().all(|&other| other <= mark)),
            Algorithm::Pvs if selector.reads_marks_at(0) => {
                let is_spared = spared.is_some_and(|checks| checks.include(position, mv));
                selector.verdict(cut, Candidate { mark, history: 0, depth: TYPICAL_DEPTH, on_pv: true, is_spared })
            }
            _ => Verdict::search(Reason::NotSelecting),
        };
        let fates: Vec<_> = answers.proposals.iter().map(|proposal| (verdict(proposal), None)).collect();
        Self::new(game, player, answers, &fates, false).with_influences(game, player, answers, inquiry)
    }
}
