//! The check, before any training, that a file's labels mean what they are taken to mean.
//!
//! Labels from the wrong side or in the wrong unit still give a falling loss. But where our own evaluation sees a clear
//! lead, any sound score has the same sign and about the same size, and the leader seldom loses.

use super::import::Import;
use crate::chess::{ByColor, Outcome};
use crate::error::{Result, refuse};
use crate::eval::{EvalParams, Model};
use crate::formats::labels::{Reading, View};
use crate::formats::training;
use crate::tune::loss;

const POSITIONS: usize = 20_000;
const CLEAR_LEAD: std::ops::Range<i32> = 100..1000;
/// Engines differ by up to about this factor in what they call a centipawn.
const WIDEST_SCALE: f64 = 3.0;
const FEWEST_FOR_A_SCALE: usize = 10;

/// How many labels favour the side that we do, and how many the other.
#[derive(Debug, Clone, Copy, Default)]
struct Signs {
    agree: f64,
    disagree: f64,
}

impl Signs {
    fn count(&mut self, product: i32) {
        self.agree += f64::from(product > 0);
        self.disagree += f64::from(product < 0);
    }

    /// Most disagree, and by more than chance.
    fn are_reversed(self) -> bool {
        self.disagree > 2.0 * self.agree && self.disagree - self.agree > 2.5 * (self.agree + self.disagree).sqrt()
    }
}

/// Each by the side to move.
#[derive(Default)]
struct Agreement {
    scores: ByColor<Signs>,
    results: ByColor<Signs>,
    /// Each score's size over ours.
    ratios: Vec<f64>,
}

impl Agreement {
    fn of(import: Import<'_>, ours: &Model) -> Result<Self> {
        let (mut found, mut read) = (Self::default(), 0);
        import.games(&mut |game| {
            let quiet =
                game.iter().filter(|own| !own.position.in_check() && !loss::has_a_winning_capture(own.position));
            for labelled in quiet.filter(|own| own.score.is_some() || own.game.is_none()) {
                let (turn, lead) = (labelled.position.turn(), ours.evaluate(labelled.position).raw());
                if !CLEAR_LEAD.contains(&lead.abs()) {
                    continue;
                }
                if let Some(score) = labelled.score {
                    found.scores[turn].count(score.raw() * lead);
                    found.ratios.push(f64::from(score.raw().abs()) / f64::from(lead.abs()));
                }
                // A PGN's result can be read only one way.
                if let Some(outcome) =
                    labelled.outcome.filter(|&outcome| labelled.game.is_none() && outcome != Outcome::Draw)
                {
                    found.results[turn].count(if outcome == Outcome::won_by(turn) { lead } else { -lead });
                }
            }
            read += game.len();
            Ok(read < POSITIONS)
        })?;
        found.ratios.sort_by(f64::total_cmp);
        Ok(found)
    }

    fn are_reversed(&self) -> [bool; 2] {
        [self.scores, self.results].map(|signs| signs.iter().any(|own| own.are_reversed()))
    }

    /// Whether there are many scores, and they are little better than a coin.
    fn are_unrelated(&self) -> bool {
        let (agree, disagree) =
            self.scores.iter().fold((0.0, 0.0), |(yes, no), own| (yes + own.agree, no + own.disagree));
        agree + disagree >= 100.0 && agree < 1.5 * disagree
    }

    /// The median ratio, if it is too far from 1.
    fn odd_scale(&self) -> Option<f64> {
        let median = *self.ratios.get(self.ratios.len() / 2).filter(|_| self.ratios.len() >= FEWEST_FOR_A_SCALE)?;
        (!(1.0 / WIDEST_SCALE..=WIDEST_SCALE).contains(&median)).then_some(median)
    }
}

/// Refuses a file whose labels disagree with the built-in evaluation, and names the key that would read them rightly.
pub(super) fn check(import: Import<'_>) -> Result<()> {
    if import.begins_with(training::MAGIC)? {
        return Ok(());
    }
    let ours = &Model::load(&EvalParams::default())?;
    let found = Agreement::of(import, ours)?;
    let fault = if found.are_reversed().contains(&true) {
        of_signs(import, found.are_reversed(), ours)?
    } else if found.are_unrelated() {
        "its scores favour the side that is behind about as often as the side that is ahead, so they may be another column".to_owned()
    } else if let Some(ratio) = found.odd_scale() {
        of_scale(ratio, import.reading.scale.unwrap_or(1.0))
    } else {
        return Ok(());
    };
    refuse!(
        "{} disagrees with Marchant's own evaluation: {fault}. `check_labels = false` takes it as it is",
        import.path.display()
    )
}

/// `are_reversed` is of the scores, and then of the results.
fn of_signs(import: Import<'_>, are_reversed: [bool; 2], ours: &Model) -> Result<String> {
    for (view, whose) in [(View::Mover, "the side to move's"), (View::White, "White's")] {
        let [scores, results] = are_reversed.map(|is_reversed| is_reversed.then_some(view));
        let Reading { score_view, result_view, scale } = import.reading;
        let reading = Reading { score_view: scores.or(score_view), result_view: results.or(result_view), scale };
        if !Agreement::of(Import { reading, ..import }, ours)?.are_reversed().contains(&true) {
            // Results are too noisy to show their view in a small file, and they nearly always share the scores'.
            let key = if are_reversed[0] { "view" } else { "result_view" };
            let labels = if are_reversed[0] { "labels" } else { "results" };
            let both = Reading { score_view: Some(view), result_view: result_view.or(Some(view)), scale };
            let is_mixed =
                are_reversed[0] && Agreement::of(Import { reading: both, ..import }, ours)?.are_reversed()[1];
            let other = if view == View::White { View::Mover } else { View::White };
            let more = if is_mixed { format!(", and `result_view = \"{other}\"`") } else { String::new() };
            return Ok(format!(
                "its {labels} seem to be {whose}; add `{key} = \"{view}\"` to its [[data]] table{more}"
            ));
        }
    }
    Ok("its labels favour the side that is behind, whoever is to move; `score_scale = -1` turns the scores round"
        .to_owned())
}

fn of_scale(ratio: f64, scale: f64) -> String {
    let (cause, factor) = match ratio {
        0.0 => return "its scores are nearly all 0; for pawns add `score_scale = 100` to its [[data]] table, and 0 leaves them out".to_owned(),
        10.0.. => ("centipawns where pawns are usual", 0.01),
        ..0.05 => ("pawns where centipawns are usual", 100.0),
        _ => ("another engine's own unit", (100.0 / ratio).round() / 100.0),
    };
    format!(
        "its scores are about {ratio:.2} times ours, and seem to be in {cause}; add `score_scale = {}` to its [[data]] table",
        scale * factor
    )
}
