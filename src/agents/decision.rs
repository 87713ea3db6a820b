//! God's answer.

use std::sync::Arc;
use std::time::Duration;

use super::Explanation;
use super::influence::Inquiry;
use super::piece::Proposal;
use super::round::Answers;
use super::worker::Findings;
use crate::chess::{Game, Move, PieceId, Score};
use crate::config::Player;
use crate::formats::notation;
use crate::search::select::verdict::{Action, Verdict};
use crate::search::task::sample::SampledMove;
use crate::search::task::watch::Step;
use crate::search::{Iteration, Progress, SEARCH_TARGET, Stats, Treatment};

/// The move that a colony chose, and what lay behind it.
#[derive(Debug)]
pub struct Decision {
    game: Arc<Game>,
    player: Player,
    answers: Answers,
    findings: Findings,
}

impl Decision {
    pub(super) fn new(game: Arc<Game>, player: Player, answers: Answers, findings: Findings) -> Self {
        Self { game, player, answers, findings }
    }

    /// The move in UCI notation, or `None` if there is no legal move.
    pub fn best_move(&self) -> Option<String> {
        self.found().best().map(|mv| self.game.uci(mv))
    }

    /// What the position is worth to the side to move.
    pub fn score(&self) -> Score {
        self.found().score()
    }

    /// The last depth that was searched to the end, in plies. It is 0 for a move that no search chose.
    pub fn depth(&self) -> u32 {
        self.found().depth
    }

    /// How many moves the search made on the board.
    pub fn nodes(&self) -> u64 {
        self.found().nodes
    }

    /// The expected line of play in UCI notation, beginning with the move chosen.
    pub fn pv(&self) -> Vec<String> {
        self.found().lines[0].moves.iter().map(|&mv| self.game.uci(mv)).collect()
    }

    /// The pieces' marks at the root, and what the search did with each move.
    pub fn explanation(&self) -> Explanation {
        self.brief_explanation().with_influences(&self.game, &self.player, &self.answers, &Inquiry::default())
    }

    /// The same without whose messages moved each mark, which would double the size of a log.
    pub(crate) fn brief_explanation(&self) -> Explanation {
        Explanation::new(&self.game, &self.player, &self.answers, &self.findings.report.root, true)
    }

    pub(crate) fn found(&self) -> &Progress {
        &self.findings.report.found
    }

    pub(crate) fn stats(&self) -> Stats {
        self.findings.report.stats
    }

    pub(crate) fn iterations(&self) -> &[Iteration] {
        &self.findings.report.iterations
    }

    /// Each root move, and what was done with it.
    pub(crate) fn verdicts(&self) -> impl Iterator<Item = (Move, Verdict)> {
        self.answers
            .proposals
            .iter()
            .zip(&self.findings.report.root)
            .map(|(proposal, &(verdict, _))| (proposal.mv, verdict))
    }

    /// What became of the line in the [`Recording`](super::Recording), ply by ply.
    pub(crate) fn trail(&self) -> &[Step] {
        &self.findings.trail
    }

    /// The sample that the recording asked for.
    pub(crate) fn cuts(&self) -> &[SampledMove] {
        &self.findings.cuts
    }

    pub(crate) fn player(&self) -> &Player {
        &self.player
    }

    /// The piece that proposed the move chosen, and the rank of its mark.
    pub(crate) fn proposer(&self) -> Option<(PieceId, usize)> {
        let chosen = self.answers.proposals.iter().find(|proposal| Some(proposal.mv) == self.found().best())?;
        Some((chosen.piece, 1 + self.answers.proposals.iter().filter(|other| other.mark > chosen.mark).count()))
    }

    /// Whether it was drawn at random from the moves that are nearly as good as the best.
    pub(crate) fn is_varied(&self) -> bool {
        self.findings.has_variety && self.depth() > 0 && self.kept().0 > 1 && !self.score().is_proven()
    }

    /// Messages between actors, replies included, in all the rounds of marking.
    pub(crate) fn messages(&self) -> u64 {
        self.answers.messages + self.findings.traffic.messages
    }

    /// How many nodes below the root had their marks by message.
    pub(crate) fn consultations(&self) -> u64 {
        self.findings.traffic.rounds
    }

    /// The time in the search proper, without any spent on the actors.
    pub(crate) fn searching(&self) -> Duration {
        self.findings.searching
    }

    /// How many root moves were not pruned, and how many there were.
    pub(crate) fn kept(&self) -> (usize, usize) {
        let root = &self.findings.report.root;
        (root.iter().filter(|(verdict, _)| verdict.action != Action::Prune).count(), root.len())
    }

    pub(super) fn log_selection(&self) {
        for (proposal, (verdict, score)) in self.answers.proposals.iter().zip(&self.findings.report.root) {
            tracing::trace!(
                target: SEARCH_TARGET,
                proposer = %proposal.piece,
                mark = proposal.mark.natural(),
                verdict = %verdict.treatment(),
                reason = %verdict.reason,
                score = score.map(tracing::field::display),
                "root move {}",
                notation::san(self.game.position(), proposal.mv)
            );
        }
        for word in [Treatment::Reduced, Treatment::Pruned] {
            let fates = self.answers.proposals.iter().zip(&self.findings.report.root);
            let mut moves: Vec<_> =
                fates.filter(|(_, (verdict, _))| verdict.treatment() == word).map(|(proposal, _)| proposal).collect();
            let count = moves.len();
            let mut listed = || {
                moves.sort_by_key(|proposal| std::cmp::Reverse(proposal.mark));
                let one = |proposal: &&Proposal| {
                    format!("{} {}", notation::san(self.game.position(), proposal.mv), proposal.mark)
                };
                moves.iter().map(one).collect::<Vec<_>>().join(", ")
            };
            if count > 0 {
                tracing::debug!("God {word} {count} of {}: {}", self.answers.proposals.len(), listed());
            }
        }
    }
}
