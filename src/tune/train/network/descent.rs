//! Each row that a batch used gathers its gradient, takes its step, and is rounded into the network that plays.
//!
//! No sum depends on which thread made it, so the network is the same for any number of jobs.

use arrayvec::ArrayVec;
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use rayon::prelude::*;

use super::parameters::{
    BYTE_LIMIT, GROUP, MESSAGE_LIMIT, PIECE_LIMIT, Parameters, Rows, SUM_SCALE, TABLE_LIMIT, place_of_piece_row,
    round_bytes, round_piece_row,
};
use super::pass::Part;
use super::tape::Tape;
use crate::board::{MARK_ROWS, PIECE_ROWS, WIDEST, Weights};
use crate::cpu::{self, Block, Bytes, Simd, Words, dispatch};
use crate::nnue::{self, Delta, FIRST, Matrix, WEIGHT_SCALE};
use crate::tune::train::adam::{self, Size, Step};

/// How many rows a core takes at a time.
const RUN: usize = 128;
/// A row that a batch uses less often than this has a slope that is mostly noise. A mean of such slopes steadies nothing,
/// and most rows are such, so doing without it halves the memory traffic.
const OFTEN: usize = 64;

/// The gradient of a batch.
pub(super) struct Gradient<'a> {
    pub(super) parts: &'a [Part],
    /// The sums that each row of the inputs was in, and the slope by each sum, times `slope_scale`.
    pub(super) inputs: &'a [Tape<u32>],
    pub(super) slopes: &'a Matrix<Bytes>,
    pub(super) slope_scale: f32,
}

/// Room for a row's gradient.
#[repr(align(64))]
struct Slopes([f32; WIDEST]);

/// Some rows, as one core has them.
struct Run<'a> {
    weights: &'a mut [f32],
    means: &'a mut [f32],
    sizes: &'a mut [Size],
}

impl Run<'_> {
    #[inline(always)]
    fn row(&self, row: usize, width: usize) -> &[f32] {
        &self.weights[row * width..][..width]
    }

    #[inline(always)]
    fn prefetch(&self, row: usize, width: usize) {
        (0..width / 16).for_each(|line| cpu::prefetch(self.weights.as_ptr().wrapping_add(row * width + 16 * line)));
    }

    #[inline(always)]
    fn step(&mut self, row: usize, uses: usize, slopes: &[f32], step: Step, limit: f32) -> &[f32] {
        let place = row * slopes.len()..(row + 1) * slopes.len();
        adam::step_row(
            &mut self.weights[place.clone()],
            (uses >= OFTEN).then(|| &mut self.means[place]),
            &mut self.sizes[row],
            slopes,
            step,
            limit,
        );
        self.row(row, slopes.len())
    }
}

fn runs(Rows { weights, means, sizes }: &mut Rows, rows: usize) -> impl IndexedParallelIterator<Item = Run<'_>> {
    let length = rows * weights.width();
    (
        weights.numbers_mut().par_chunks_mut(length),
        means.numbers_mut().par_chunks_mut(length),
        sizes.par_chunks_mut(rows),
    )
        .into_par_iter()
        .map(|(weights, means, sizes)| Run { weights, means, sizes })
}

impl Gradient<'_> {
    pub(super) fn descend(&self, parameters: &mut Parameters, network: &mut Weights, step: Step) {
        let (width, Parameters { pieces, messages, uses, marks, heads, tables }) = (parameters.width(), parameters);
        let Weights { inputs, first_layers, heads: rest_of_heads, marks: marks_rows, .. } = network;
        let first_message = inputs.pieces.numbers().len() / width;
        let of_heads = || {
            let layers = first_layers.numbers_mut().par_chunks_mut(FIRST * width);
            (heads, layers, rest_of_heads).into_par_iter().enumerate().for_each(
                |(number, (head, first_layer, rest))| {
                    let Some(slopes) = self.of_parts(Some(number)) else { return };
                    dispatch!(|_| {
                        head.step(&slopes, step, Weights::HEAD_LIMIT);
                        for weight in &mut head.weights[..FIRST * width] {
                            *weight = adam::within(*weight, BYTE_LIMIT);
                        }
                        Parameters::round_head(head, first_layer, rest);
                    });
                },
            );
            if let Some(slopes) = self.of_parts(None) {
                tables.step(&slopes, step, TABLE_LIMIT);
                self.descend_marks(marks, marks_rows, step);
            }
        };
        let of_inputs = || {
            let of_messages = |matrix| self.descend_messages(messages, uses, matrix, first_message, step);
            rayon::join(
                || self.descend_pieces(pieces, &mut inputs.pieces, step),
                || inputs.messages.as_mut().map(of_messages),
            );
        };
        rayon::join(of_heads, of_inputs);
    }

    /// The gradient of one of God's heads or of the marks' tables, if any sample was for it.
    fn of_parts(&self, head: Option<usize>) -> Option<Vec<f32>> {
        let mut parts = self.parts.iter().filter(|part| part.head == head);
        let mut total = parts.next()?.gradient.clone();
        parts.for_each(|part| total.iter_mut().zip(&part.gradient).for_each(|(total, slope)| *total += slope));
        Some(total)
    }

    #[inline(always)]
    fn uses(&self, row: usize) -> usize {
        self.inputs.iter().map(|tape| tape.of_row(row).len()).sum()
    }

    /// Sets the gradient of a row of the inputs, and says how many sums it was in.
    #[inline(always)]
    fn of_input(&self, simd: impl Simd, row: usize, gradient: &mut [f32], room: &mut [Words]) -> usize {
        static ZEROS: [Words; WIDEST / 32] = [Block([0; 32]); WIDEST / 32];
        let uses = self.uses(row);
        if uses == 0 {
            return 0;
        }
        // Integers add up alike however they are shared among the tapes.
        let totals: &mut [i32] = cast_slice_mut(gradient);
        totals.fill(0);
        for tape in self.inputs {
            for added in tape.of_row(row).chunks((i16::MAX / 127) as usize) {
                nnue::update(simd, room, &ZEROS, None, Some(&Delta { matrix: self.slopes, added, removed: &[] }));
                for (total, &part) in totals.iter_mut().zip(cast_slice::<_, i16>(room)) {
                    *total += i32::from(part);
                }
            }
        }
        let unit = 1.0 / self.slope_scale;
        for slope in gradient {
            *slope = slope.to_bits() as i32 as f32 * unit;
        }
        uses
    }

    fn descend_pieces(&self, rows: &mut Rows, rounded: &mut Matrix<Words>, step: Step) {
        let width = rounded.width();
        let mut groups: Vec<ArrayVec<(usize, &mut [i16]), GROUP>> = (0..=PIECE_ROWS).map(|_| ArrayVec::new()).collect();
        for (row, words) in rounded.numbers_mut().chunks_mut(width).enumerate() {
            groups[place_of_piece_row(row).0].push((row, words));
        }
        runs(rows, GROUP).zip(groups).for_each(|(mut run, mut group)| {
            let (mut own, mut shared, mut room) =
                (Slopes([0.0; WIDEST]), Slopes([0.0; WIDEST]), [Words::zeroed(); WIDEST / 32]);
            let (own, shared, mut is_used) = (&mut own.0[..width], &mut shared.0[..width], false);
            dispatch!(|simd| {
                for (bucket, &(row, _)) in group.iter().enumerate() {
                    let uses = self.of_input(simd, row, own, &mut room[..width / 32]);
                    if uses > 0 {
                        run.step(1 + bucket, uses, own, step, PIECE_LIMIT);
                        for (shared, own) in shared.iter_mut().zip(&*own) {
                            *shared += own;
                        }
                        is_used = true;
                    }
                }
                if is_used {
                    run.step(0, OFTEN, shared, step, PIECE_LIMIT);
                    for (bucket, (_, words)) in group.iter_mut().enumerate() {
                        round_piece_row(words, run.row(0, width), run.row(1 + bucket, width));
                    }
                }
            });
        });
    }

    fn descend_messages(
        &self,
        rows: &mut Rows,
        uses: &mut [f32],
        rounded: &mut Matrix<Bytes>,
        first: usize,
        step: Step,
    ) {
        let width = rounded.width();
        let all = (runs(rows, RUN), uses.par_chunks_mut(RUN), rounded.numbers_mut().par_chunks_mut(RUN * width));
        all.into_par_iter().enumerate().for_each(|(number, (mut run, uses, rounded))| {
            let (mut slopes, mut room) = (Slopes([0.0; WIDEST]), [Words::zeroed(); WIDEST / 32]);
            dispatch!(|simd| {
                let first = first + number * RUN;
                let used: ArrayVec<usize, RUN> = (0..uses.len()).filter(|row| self.uses(first + row) > 0).collect();
                for (index, &row) in used.iter().enumerate() {
                    if let Some(&ahead) = used.get(index + 2) {
                        run.prefetch(ahead, width);
                        let sums = self.inputs.iter().flat_map(|tape| tape.of_row(first + ahead).iter().take(8));
                        sums.for_each(|&sum| self.slopes.prefetch(sum as usize));
                    }
                    let count = self.of_input(simd, first + row, &mut slopes.0[..width], &mut room[..width / 32]);
                    uses[row] += count as f32;
                    let weights = run.step(row, count, &slopes.0[..width], step, MESSAGE_LIMIT);
                    round_bytes(&mut rounded[row * width..][..width], weights, SUM_SCALE);
                }
            });
        });
    }

    fn descend_marks(&self, rows: &mut Rows, rounded: &mut Matrix<Bytes>, step: Step) {
        let sort = |part: &Part| {
            let mut tape = Tape::default();
            tape.sort(MARK_ROWS, part.marks.iter().copied());
            tape
        };
        let (width, parts): (_, Vec<&Part>) =
            (rounded.width(), self.parts.iter().filter(|part| part.head.is_none()).collect());
        let tapes: Vec<_> = parts.par_iter().map(|part| sort(part)).collect();
        runs(rows, RUN).zip(rounded.numbers_mut().par_chunks_mut(RUN * width)).enumerate().for_each(
            |(number, (mut run, rounded))| {
                let mut slopes = Slopes([0.0; WIDEST]);
                dispatch!(|_| {
                    for (row, bytes) in rounded.chunks_mut(width).enumerate() {
                        let (slopes, mut is_used) = (&mut slopes.0[..width], false);
                        slopes.fill(0.0);
                        for (part, tape) in parts.iter().zip(&tapes) {
                            for &(sample, factor) in tape.of_row(number * RUN + row) {
                                let activations =
                                    &cast_slice::<_, u8>(&part.activations)[sample as usize * width..][..width];
                                for (slope, &activation) in slopes.iter_mut().zip(activations) {
                                    *slope += factor * f32::from(activation);
                                }
                                is_used = true;
                            }
                        }
                        if is_used {
                            round_bytes(bytes, run.step(row, OFTEN, slopes, step, BYTE_LIMIT), WEIGHT_SCALE);
                        }
                    }
                });
            },
        );
    }
}
