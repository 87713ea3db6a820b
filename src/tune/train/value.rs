//! Training the value network.

use arrayvec::ArrayVec;

use super::floats::{self, Scaled, Tile};
use super::model::{Model, Tape};
use super::parameters::Parameters;
use super::stream::Filter;
use crate::chess::{ByColor, Color, Role, Square};
use crate::config::Player;
use crate::eval::network::{BIAS, Perspective, ValueNetwork, bucket};
use crate::tune::data::Sample;
use crate::tune::loss::{self, Metrics, SCALE};

pub(super) struct Value {
    pub(super) result_weight: f64,
}

impl Value {
    /// The expected result for the side to move at this score, and how far that is above the sample's.
    fn error(&self, sample: &Sample, centipawns: f32) -> (f32, f32) {
        let (expected, for_white) = (loss::expected_result(centipawns), loss::target(sample, self.result_weight));
        (expected, expected - sample.position.turn().fold_wb(for_white, 1.0 - for_white))
    }
}

impl Model for Value {
    type Network = ValueNetwork;
    type Scratch = ();
    const KEYS: [&'static str; 2] = ["eval.network", "eval.evaluator"];
    /// For each point of view: the activations, and the slope of the output by the accumulator.
    const VECTORS: usize = 4;
    const IS_USABLE: Filter = loss::is_quiet;

    fn learn(
        &self,
        parameters: &Parameters,
        (sample, _): (&Sample, Option<u64>),
        vectors: &mut [Tile],
        tape: &mut Tape,
        (): &mut (),
    ) -> Metrics {
        let (us, pieces) = (sample.position.turn(), sample.position.pieces().collect::<ArrayVec<_, 32>>());
        let mut kings = ByColor::new_with(|_: Color| Square::E1);
        pieces
            .iter()
            .filter(|(_, piece)| piece.role == Role::King)
            .for_each(|&(square, king)| kings[king.color] = square);
        let inputs = [us, !us].map(|color| {
            let view = Perspective::new(color, kings[color]);
            let rows = pieces.iter().map(|&(square, piece)| view.row(piece, square)).chain([BIAS]);
            rows.map(|row| Scaled { row: row.into(), factor: 1.0 }).collect::<ArrayVec<_, 33>>()
        });
        let bucket = bucket(pieces.len());
        let outputs = [0, 1].map(|side| parameters.output(2 * bucket + side));

        let mut output = parameters.scalar(bucket.into());
        for (side, own) in vectors.chunks_mut(2 * parameters.length).enumerate() {
            let (activations, slopes) = own.split_at_mut(parameters.length);
            floats::combine(slopes, &parameters.rows, &inputs[side]);
            floats::activate(activations, slopes);
            output += floats::dot(activations, parameters.row(outputs[side]));
            floats::multiply(slopes, parameters.row(outputs[side]));
        }

        let (expected, error) = self.error(sample, output * SCALE);
        let slope = 2.0 * error * expected * (1.0 - expected);
        tape.add_to_scalar(bucket.into(), slope);
        for (side, (inputs, output)) in (0..).zip(inputs.iter().zip(outputs)) {
            tape.add_to_row(output, 2 * side, slope);
            inputs.iter().for_each(|input| tape.add_to_row(input.row, 2 * side + 1, slope));
        }
        Metrics { loss: f64::from(error * error), top_3: None }
    }

    fn measure(&self, player: &Player, sample: &Sample) -> Metrics {
        let (_, error) = self.error(sample, player.setup().eval.evaluate(&sample.position.unpack()).raw() as f32);
        Metrics { loss: f64::from(error * error), top_3: None }
    }
}
