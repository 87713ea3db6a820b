//! Scores and results as another tool wrote them. Few formats say whose side they are from, or in what unit.

use crate::chess::{Color, Outcome, Score};
use crate::params::choice;

choice! {
    /// Whose side a label is from.
    pub(crate) enum View {
        White = "white",
        Mover = "mover",
    }
}

/// What a file says of one position, each with the view that its format usually has.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Labels {
    /// In centipawns, if the file keeps to its format's usual unit. A mate is infinite.
    pub(crate) score: Option<(f64, View)>,
    /// As if that side were White.
    pub(crate) outcome: Option<(Outcome, View)>,
}

/// Where a file departs from what is usual for its format.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize)]
pub(crate) struct Reading {
    pub(crate) score_view: Option<View>,
    pub(crate) result_view: Option<View>,
    /// What scores are multiplied by. 0 leaves them out.
    pub(crate) scale: Option<f64>,
}

impl Reading {
    /// The score for the side whose `turn` it is.
    pub(crate) fn score(self, labels: Labels, turn: Color) -> Option<Score> {
        let (score, usual) = labels.score.filter(|_| self.scale != Some(0.0))?;
        let is_opponents = self.score_view.unwrap_or(usual) == View::White && turn.is_black();
        let centipawns = (score * self.scale.unwrap_or(1.0)).clamp(-1e6, 1e6).round() as i32;
        Some(Score::estimate(if is_opponents { -centipawns } else { centipawns }))
    }

    pub(crate) fn outcome(self, labels: Labels, turn: Color) -> Option<Outcome> {
        let (outcome, usual) = labels.outcome?;
        Some(match outcome {
            _ if self.result_view.unwrap_or(usual) == View::White => outcome,
            Outcome::WhiteWins => Outcome::won_by(turn),
            Outcome::BlackWins => Outcome::won_by(!turn),
            Outcome::Draw => Outcome::Draw,
        })
    }
}

/// A number as people write one: with a true minus sign, or a decimal comma.
pub(super) fn parse_number(text: &str) -> Option<f64> {
    let number: f64 =
        text.parse().or_else(|_| text.replace(super::notation::DASHES, "-").replace(',', ".").parse()).ok()?;
    number.is_finite().then_some(number)
}

/// A number, or a mate such as `#+1`, `#-3` or `-M4`.
pub(super) fn parse_score(text: &str) -> Option<f64> {
    match text.contains(['#', 'M']) {
        true => parse_number(&text.replace(['#', 'M'], "")).map(|moves| f64::INFINITY.copysign(moves)),
        false => parse_number(text),
    }
}

/// The winner's sign, as Stockfish's formats have it.
pub(super) fn outcome_of_sign(sign: i16) -> Outcome {
    [Outcome::BlackWins, Outcome::Draw, Outcome::WhiteWins][(sign.signum() + 1) as usize]
}
