//! Training the marks network, with its tables.

use super::floats::{self, Scaled, Tile};
use super::model::{Model, Tape};
use super::parameters::Parameters;
use super::stream::Filter;
use crate::chess::AttackMap;
use crate::config::Player;
use crate::marks::network::{Features, MarksNetwork};
use crate::marks::{Past, Query};
use crate::tune::data::Sample;
use crate::tune::loss::{self, Metrics};

pub(super) struct Marks;

#[derive(Default)]
pub(super) struct Scratch {
    attacks: AttackMap,
    features: Features,
    inputs: Vec<Scaled>,
    /// Each output row, with first its term and then the slope of the loss by that.
    outputs: Vec<Scaled>,
    marks: Vec<f32>,
    weighted: Vec<Tile>,
}

impl Model for Marks {
    type Network = MarksNetwork;
    type Scratch = Scratch;
    const KEYS: [&'static str; 2] = ["marks.network", "marks.rule"];
    /// The activations, and the slope of the loss by the Board's sum.
    const VECTORS: usize = 2;
    const IS_USABLE: Filter = loss::has_a_choice;

    fn learn(
        &self,
        parameters: &Parameters,
        (sample, luck): (&Sample, Option<u64>),
        vectors: &mut [Tile],
        tape: &mut Tape,
        scratch: &mut Scratch,
    ) -> Metrics {
        let Scratch { attacks, features, inputs, outputs, marks, weighted } = scratch;
        let position = sample.position.unpack();
        let moves = position.legal_moves();
        attacks.survey(&position);
        // A bare FEN has no last move, so the marks must do without it too.
        let last_move = sample.last_move.filter(|_| luck.is_none_or(|luck| !luck.is_multiple_of(3)));
        features.describe(Query { position: &position, attacks, last_move, past: Past::UNKNOWN, moves: &moves });

        let (activations, slopes) = vectors.split_at_mut(parameters.length);
        inputs.clear();
        inputs.extend(features.inputs.iter().map(|&row| Scaled { row: row.into(), factor: 1.0 }));
        floats::combine(slopes, &parameters.rows, inputs);
        floats::activate(activations, slopes);
        let rows = features.outputs.iter().map(|&row| parameters.output(row));
        outputs.clear();
        outputs.extend(rows.map(|row| Scaled { row, factor: floats::dot(activations, parameters.row(row)) }));
        marks.clear();
        marks.extend(features.moves.iter().enumerate().map(|(index, &[origin, target])| {
            let tables: f32 = features.slots.of(index).map(|slot| parameters.scalar(slot)).sum();
            tables + outputs[origin].factor + outputs[target].factor
        }));

        let best = moves.iter().position(|&mv| Some(mv) == sample.best).unwrap_or(0);
        let metrics = loss::of_marks_and_slopes(marks, best);
        outputs.iter_mut().for_each(|output| output.factor = 0.0);
        for (index, (&slope, rows)) in marks.iter().zip(&features.moves).enumerate() {
            features.slots.of(index).for_each(|slot| tape.add_to_scalar(slot, slope));
            rows.iter().for_each(|&row| outputs[row].factor += slope);
        }
        weighted.resize(parameters.length, Tile::ZERO);
        floats::combine(weighted, &parameters.rows, outputs);
        floats::multiply(slopes, weighted);
        outputs.iter().for_each(|output| tape.add_to_row(output.row, 0, output.factor));
        inputs.iter().for_each(|input| tape.add_to_row(input.row, 1, 1.0));
        metrics
    }

    fn measure(&self, player: &Player, sample: &Sample) -> Metrics {
        loss::by_rulebooks(&sample.position.unpack(), sample, Past::UNKNOWN, |measure| measure(player.rulebook()))
    }
}
