//! Some samples, run forwards through the very integers that play, and backwards in floats.
//!
//! So the network is trained through its rounding. Each sum's slope is rounded at random to bytes: the rows that made
//! the sum then gather their gradients with the kernel that sums rows, at a quarter of the memory traffic.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut, must_cast};

use super::parameters::{HEAD_WEIGHTS, Parameters, SUM_SCALE, round};
use crate::board::{CENTIPAWNS, Changes, Messages, TABLE_WEIGHTS, Weights};
use crate::chess::{AttackMap, Bitboard, Position};
use crate::cpu::{self, Activations, Bytes, Simd, WORD_CLIP, Words};
use crate::marks::network::Features;
use crate::marks::{Direct, Query, View};
use crate::nnue::{self, ACTIVATION_SCALE, FIRST, Head, Matrix, Outputs, SECOND, WEIGHT_SCALE, total};
use crate::random;
use crate::tune::data::Sample;
use crate::tune::loss::{self, Metrics};
use crate::tune::train::adam::within;

/// The most samples that a [`Part`] has.
pub(super) const PART: usize = 256;
const SUMS: u32 = 2 * PART as u32;
/// How many samples go back through the first layer together, so that its weights are fetched once for all of them.
const ABREAST: usize = 8;

/// What a pass is told besides its samples.
#[derive(Clone, Copy)]
pub(super) struct Lesson<'a> {
    pub(super) network: &'a Weights,
    pub(super) parameters: &'a Parameters,
    pub(super) result_weight: f64,
    /// What one sample of a best move counts for, against one of a score.
    pub(super) move_weight: f32,
    /// What a sum's slope is multiplied by before it is rounded.
    pub(super) slope_scale: f32,
    pub(super) seed: u64,
}

/// The samples of a batch that one core takes at a time. They are all for one of God's heads, or all for the marks.
#[derive(Default)]
pub(super) struct Part {
    /// `None` for the marks.
    pub(super) head: Option<usize>,
    pub(super) samples: Vec<u32>,
    /// The number in the batch of its first sum. Each sample has two.
    pub(super) first_sum: u32,
    pub(super) metrics: Metrics,
    /// The sum of the squares of its sums' slopes.
    pub(super) squares: f32,
    /// See [`Part::inputs`]. Each is the row times [`SUMS`], plus the sum's number in the part.
    inputs: Vec<u32>,
    /// Of its head, or of the marks' tables.
    pub(super) gradient: Vec<f32>,
    /// Each row of the marks, with a sample whose activations its gradient has a multiple of.
    pub(super) marks: Vec<(u32, (u32, f32))>,
    pub(super) activations: Vec<Activations>,
}

/// One core's room to work in.
pub(super) struct Scratch {
    attacks: AttackMap,
    messages: [Messages; 2],
    changes: [Changes; 2],
    /// For each of the samples that go abreast: its two sums, its activations, and the slope of the loss by those.
    sums: Matrix<Words>,
    activations: Matrix<Activations>,
    slopes: Matrix<super::parameters::Floats>,
    features: Vec<Features>,
    marks: Vec<f32>,
}

impl Scratch {
    pub(super) fn new(width: usize) -> Self {
        Self {
            attacks: AttackMap::default(),
            messages: Default::default(),
            changes: Default::default(),
            sums: Matrix::zeros(2 * ABREAST, width),
            activations: Matrix::zeros(ABREAST, width),
            slopes: Matrix::zeros(ABREAST, width),
            features: Vec::new(),
            marks: Vec::new(),
        }
    }
}

impl Part {
    /// Each row of the inputs with a sum that it is in. The messages' rows are numbered on from the pieces'.
    pub(super) fn inputs(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        let first_sum = self.first_sum;
        self.inputs.iter().map(move |entry| (entry / SUMS, first_sum + entry % SUMS))
    }

    /// Leaves the slopes of its sums in `slopes`, and the rest of the gradient in itself.
    #[inline(always)]
    pub(super) fn run(
        &mut self,
        simd: impl Simd,
        lesson: Lesson<'_>,
        all: &[Sample],
        slopes: &mut [Bytes],
        scratch: &mut Scratch,
    ) {
        let (samples, width) = (std::mem::take(&mut self.samples), lesson.parameters.width());
        (self.metrics, self.squares) = Default::default();
        self.inputs.clear();
        self.marks.clear();
        self.activations.clear();
        self.gradient.clear();
        self.gradient.resize(if self.head.is_some() { FIRST * width + HEAD_WEIGHTS } else { TABLE_WEIGHTS }, 0.0);
        let second = self.head.map(|head| transposed(&lesson.network.heads[head]));
        let mut slopes = slopes.chunks_exact_mut(width / 64);
        for (number, abreast) in samples.chunks(ABREAST).enumerate() {
            let (first_sum, mut by_first) = (self.first_sum + (2 * ABREAST * number) as u32, [[0.0; FIRST]; ABREAST]);
            for &index in samples.iter().skip(ABREAST * (number + 1)).take(ABREAST) {
                cpu::prefetch(&all[index as usize].position);
                cpu::prefetch(&all[index as usize].outcome);
            }
            for (lane, &index) in abreast.iter().enumerate() {
                let (sample, position) = (&all[index as usize], all[index as usize].position.unpack());
                self.sum(simd, lesson.network, &position, first_sum + 2 * lane as u32, lane, scratch);
                if let (Some(head), Some(second)) = (self.head, &second) {
                    let (network, activations) = (lesson.network, scratch.activations.row(lane));
                    let outputs = network.heads[head].apply(simd, activations, network.first_layers.row(head));
                    let (metrics, slope) =
                        loss::of_score_and_slope(sample, CENTIPAWNS * outputs.third, lesson.result_weight);
                    self.metrics += metrics;
                    let gradient = bytemuck::from_bytes_mut(cast_slice_mut(&mut self.gradient[FIRST * width..]));
                    by_first[lane] = through_head(&network.heads[head], second, &outputs, slope, gradient);
                } else {
                    self.through_marks(simd, lesson, sample, &position, lane, scratch);
                }
            }
            if let Some(head) = self.head {
                through_first_layer(&lesson.parameters.heads[head].weights, &by_first, &mut self.gradient, scratch);
            }
            for (sum, slopes) in (0..2 * abreast.len()).zip(&mut slopes) {
                let dither =
                    (random::derive(lesson.seed, u64::from(first_sum) + sum as u64) >> 48) as f32 / 65_536.0 - 0.499_99;
                self.squares += through_products(scratch, sum, lesson.slope_scale, dither, slopes);
            }
        }
        self.samples = samples;
    }

    /// Sums a position and activates that, and notes the rows under the numbers `first_sum` and the next.
    #[inline(always)]
    fn sum(
        &mut self,
        simd: impl Simd,
        network: &Weights,
        position: &Position,
        first_sum: u32,
        lane: usize,
        scratch: &mut Scratch,
    ) {
        let (Scratch { attacks, messages: [none, messages], changes, sums, activations, .. }, inputs) =
            (scratch, &network.inputs);
        attacks.survey(position);
        messages.fill(position, Some(attacks));
        let views = [inputs.perspective(position, position.turn()), inputs.perspective(position, !position.turn())];
        Changes::list(simd, inputs, [none, messages], views, changes);
        let bias = (inputs.pieces.blocks().len() / inputs.pieces.row_length() - 1) as u32;
        for (side, changes) in changes.iter().enumerate() {
            let sum = (first_sum + side as u32) % SUMS;
            self.inputs.push(bias * SUMS + sum);
            self.inputs.extend(changes.pieces[0].rows().iter().map(|&row| row * SUMS + sum));
            self.inputs.extend(changes.messages[0].rows().iter().map(|&row| (bias + 1 + row) * SUMS + sum));
            inputs.apply(simd, sums.row_mut(2 * lane + side), inputs.bias(), changes);
        }
        nnue::activate(simd, activations.row_mut(lane), [sums.row(2 * lane), sums.row(2 * lane + 1)]);
    }

    /// Measures the marks against the best move, and sets the slopes by the activations.
    #[inline(always)]
    fn through_marks(
        &mut self,
        simd: impl Simd,
        lesson: Lesson<'_>,
        sample: &Sample,
        position: &Position,
        lane: usize,
        scratch: &mut Scratch,
    ) {
        let Scratch { attacks, activations, slopes, features, marks, .. } = scratch;
        let (moves, direct, activations) = (position.legal_moves(), Direct::default(), activations.row(lane));
        features.clear();
        Features::list(
            simd,
            &View::new(&direct.surroundings(Query::new(position, attacks, &moves)), Bitboard::FULL),
            &moves,
            features,
        );
        marks.clear();
        for features in features.iter() {
            let rows = &lesson.network.marks;
            let product = nnue::dot(simd, activations, rows.row(features.origin))
                + nnue::dot(simd, activations, rows.row(features.target));
            let tables: f32 = features.slots().map(|slot| lesson.parameters.tables.weights[slot]).sum();
            marks.push(product as f32 / (ACTIVATION_SCALE * WEIGHT_SCALE) + tables);
        }
        let best = moves.iter().position(|&mv| Some(mv) == sample.best).unwrap_or(0);
        self.metrics += loss::of_marks_and_slopes(marks, best);

        let (number, first, mut of_origin) =
            ((self.activations.len() / activations.len()) as u32, self.marks.len(), 0.0);
        self.activations.extend_from_slice(activations);
        for (index, (own, &slope)) in features.iter().zip(&*marks).enumerate() {
            own.slots().for_each(|slot| self.gradient[slot] += slope);
            self.marks.push((own.target as u32, (number, slope)));
            of_origin += slope;
            if features.get(index + 1).is_none_or(|next| next.origin != own.origin) {
                self.marks.push((own.origin as u32, (number, std::mem::take(&mut of_origin))));
            }
        }
        let slopes: &mut [f32] = cast_slice_mut(slopes.row_mut(lane));
        slopes.fill(0.0);
        for &(row, (_, slope)) in &self.marks[first..] {
            for (total, weight) in slopes.iter_mut().zip(lesson.parameters.marks.row(row as usize)) {
                *total += slope * lesson.move_weight * weight;
            }
        }
    }
}

type SecondByOutput = [[f32; 2 * FIRST]; SECOND];

fn transposed(head: &Head) -> SecondByOutput {
    std::array::from_fn(|output| std::array::from_fn(|input| head.second[input][output]))
}

#[inline(always)]
fn if_unclipped(number: f32, slope: f32) -> f32 {
    if (number > 0.0) & (number < 1.0) { slope } else { 0.0 }
}

/// From the slope of the loss by a head's result, adds to its `gradient` and gives the slopes by its first layer.
#[inline(always)]
fn through_head(
    head: &Head,
    second: &SecondByOutput,
    outputs: &Outputs,
    slope: f32,
    gradient: &mut Head,
) -> [f32; FIRST] {
    let mut by_second = [0.0; SECOND];
    gradient.third_bias[0] += slope;
    for (output, by_second) in by_second.iter_mut().enumerate() {
        gradient.third[output] += slope * outputs.second[output];
        *by_second = if_unclipped(outputs.second[output], slope * head.third[output]);
        gradient.second_biases[output] += *by_second;
    }
    for (gradient, input) in gradient.second.iter_mut().zip(outputs.clipped) {
        for output in 0..SECOND {
            gradient[output] += input * by_second[output];
        }
    }
    let mut by_clipped = [0.0; 2 * FIRST];
    for (weights, slope) in second.iter().zip(by_second) {
        for input in 0..2 * FIRST {
            by_clipped[input] += weights[input] * slope;
        }
    }
    let mut by_first = [0.0; FIRST];
    by_first[FIRST - 1] = slope;
    for output in 0..FIRST {
        let first = outputs.first[output];
        by_first[output] += if_unclipped(first, by_clipped[output])
            + if_unclipped(first * first, 2.0 * first * by_clipped[FIRST + output]);
        gradient.first_biases[output] += by_first[output];
    }
    by_first
}

/// Adds to the first layer's `gradient`, and sets the slopes by the activations.
#[inline(always)]
fn through_first_layer(
    weights: &[f32],
    by_first: &[[f32; FIRST]; ABREAST],
    gradient: &mut [f32],
    scratch: &mut Scratch,
) {
    let (weights, gradient) = (weights.as_chunks::<16>().0, gradient.as_chunks_mut::<16>().0);
    let length = scratch.slopes.row_length();
    for column in 0..length {
        let (mut inputs, mut slopes) = ([[0.0; 16]; ABREAST], [[0.0; 16]; ABREAST]);
        for (sample, inputs) in inputs.iter_mut().enumerate() {
            let bytes = cast_slice::<_, [u8; 16]>(scratch.activations.row(sample))[column];
            for lane in 0..16 {
                inputs[lane] = f32::from(bytes[lane]) * (1.0 / ACTIVATION_SCALE);
            }
        }
        for output in 0..FIRST {
            let (weights, mut total) = (weights[output * length + column], gradient[output * length + column]);
            for sample in 0..ABREAST {
                for lane in 0..16 {
                    total[lane] += by_first[sample][output] * inputs[sample][lane];
                    slopes[sample][lane] += by_first[sample][output] * weights[lane];
                }
            }
            gradient[output * length + column] = total;
        }
        for (sample, slopes) in slopes.into_iter().enumerate() {
            scratch.slopes.row_mut(sample)[column].0 = slopes;
        }
    }
}

/// Takes the slopes by the activations back to one of the sums, as bytes. Gives the sum of their squares, unscaled.
#[inline(always)]
fn through_products(scratch: &Scratch, sum: usize, scale: f32, dither: f32, bytes: &mut [Bytes]) -> f32 {
    let (by_products, mut squares): (&[[[f32; 32]; 2]], _) = (cast_slice(scratch.slopes.row(sum / 2)), [0.0; 32]);
    for ((pair, by_products), bytes) in scratch.sums.row(sum).as_chunks::<2>().0.iter().zip(by_products).zip(bytes) {
        let mut rounded = [[0i8; 32]; 2];
        for half in 0..2 {
            let (mut factors, own, other) = (Words::zeroed(), &pair[half].0, &pair[1 - half].0);
            for lane in 0..32 {
                factors.0[lane] =
                    if (own[lane] > 0) & (own[lane] < WORD_CLIP) { other[lane].clamp(0, WORD_CLIP) } else { 0 };
            }
            for lane in 0..32 {
                let slope = by_products[sum % 2][lane] * f32::from(factors.0[lane]) * (1.0 / SUM_SCALE);
                squares[lane] += slope * slope;
                rounded[half][lane] = round(within(slope * scale + dither, 127.0)) as i8;
            }
        }
        *bytes = must_cast(rounded);
    }
    total(squares)
}
