//! The layers' arithmetic, written once over [`Simd`].

use bytemuck::{must_cast, must_cast_slice};

use super::Matrix;
use crate::cpu::{Activations, Bytes, Simd, Words};

/// What stands for 1 in an activation: the product of two clipped sums, over 512.
pub(crate) const ACTIVATION_SCALE: f32 = 254.0 * 254.0 / 512.0;
/// What stands for 1 in the weights that activations are multiplied by. A product of 1 is then 8,001.
pub(crate) const WEIGHT_SCALE: f32 = 63.5;

/// Rows of one matrix that are to be added to a sum, and others to be taken from it.
#[derive(Debug)]
pub(crate) struct Delta<'a, B> {
    pub(crate) matrix: &'a Matrix<B>,
    pub(crate) added: &'a [u32],
    pub(crate) removed: &'a [u32],
}

/// Sets `to` to `from`, changed by rows of words and by rows of bytes.
#[inline(always)]
pub(crate) fn update<S: Simd>(
    simd: S,
    to: &mut [Words],
    from: &[Words],
    words: Option<&Delta<'_, Words>>,
    bytes: Option<&Delta<'_, Bytes>>,
) {
    let done = match S::REGISTERS {
        8 => update_tiles::<S, 8>(simd, 0, to, from, words, bytes),
        4 => update_tiles::<S, 4>(simd, 0, to, from, words, bytes),
        _ => 0,
    };
    update_tiles::<S, 2>(simd, done, to, from, words, bytes);
}

/// Keeps `N` blocks of the sum in registers while the rows go by. It starts at the `first`, and says how far it got.
#[inline(always)]
fn update_tiles<S: Simd, const N: usize>(
    simd: S,
    mut first: usize,
    to: &mut [Words],
    from: &[Words],
    words: Option<&Delta<'_, Words>>,
    bytes: Option<&Delta<'_, Bytes>>,
) -> usize {
    while let Some(to) = to.get_mut(first..first + N) {
        let from = &from[first..first + N];
        let mut tile = [simd.load(&from[0]); N];
        for block in 0..N {
            tile[block] = simd.load(&from[block]);
        }
        if let Some(&Delta { matrix, added, removed }) = words {
            let columns = matrix.columns(first, N);
            for &row in added {
                let blocks = columns.of(row);
                for block in 0..N {
                    tile[block] = simd.add(tile[block], simd.load(&blocks[block]));
                }
            }
            for &row in removed {
                let blocks = columns.of(row);
                for block in 0..N {
                    tile[block] = simd.subtract(tile[block], simd.load(&blocks[block]));
                }
            }
        }
        if let Some(&Delta { matrix, added, removed }) = bytes {
            let columns = matrix.columns(first / 2, N / 2);
            for &row in added {
                let halves: &[[i8; 32]] = must_cast_slice(columns.of(row));
                for block in 0..N {
                    tile[block] = simd.add(tile[block], simd.widen(&halves[block]));
                }
            }
            for &row in removed {
                let halves: &[[i8; 32]] = must_cast_slice(columns.of(row));
                for block in 0..N {
                    tile[block] = simd.subtract(tile[block], simd.widen(&halves[block]));
                }
            }
        }
        for block in 0..N {
            to[block] = simd.store(tile[block]);
        }
        first += N;
    }
    first
}

/// Multiplies each even block of two sums by the next. A block of activations has 32 from each sum, so a network is
/// widened by adding blocks at the end.
#[inline(always)]
pub(crate) fn activate(simd: impl Simd, activations: &mut [Activations], [first, second]: [&[Words]; 2]) {
    for ((activations, first), second) in activations.iter_mut().zip(first.as_chunks().0).zip(second.as_chunks().0) {
        *activations = simd.multiply([first, second]);
    }
}

/// The dot product of the activations with a row.
#[inline(always)]
pub(crate) fn dot(simd: impl Simd, activations: &[Activations], row: &[Bytes]) -> i32 {
    let mut sums = simd.zeros();
    for (activations, weights) in activations.iter().zip(row) {
        sums = simd.add_products(sums, activations, weights);
    }
    simd.lanes(sums).iter().sum()
}

/// Where a layer of sixteen outputs keeps a weight. Each block has those of four inputs, output by output.
#[inline(always)]
pub(crate) fn place_in_layer(input: usize, output: usize) -> usize {
    64 * (input / 4) + 4 * output + input % 4
}

/// A layer of sixteen outputs, with its weights as [`place_in_layer`] has them.
#[inline(always)]
pub(crate) fn layer<S: Simd>(simd: S, activations: &[Activations], weights: &[Bytes]) -> [i32; 16] {
    // Each sum waits for its last product, so several are kept going.
    let (fours, mut sums): (&[u32], _) = (must_cast_slice(activations), [simd.zeros(); 4]);
    for (fours, weights) in fours.as_chunks::<4>().0.iter().zip(weights.as_chunks::<4>().0) {
        for index in 0..4 {
            sums[index] = simd.add_products(sums[index], &must_cast([fours[index]; 16]), &weights[index]);
        }
    }
    add_up(simd, sums)
}

#[inline(always)]
fn add_up<S: Simd>(simd: S, sums: [S::Sums; 4]) -> [i32; 16] {
    let mut total = [0; 16];
    for sums in sums {
        let lanes = simd.lanes(sums);
        for lane in 0..16 {
            total[lane] += lanes[lane];
        }
    }
    total
}

/// The same, and quicker if most of many activations are zero.
#[inline(always)]
pub(crate) fn sparse_layer<S: Simd>(simd: S, activations: &[Activations], weights: &[Bytes]) -> [i32; 16] {
    let mut sums = [simd.zeros(); 4];
    for (activations, weights) in activations.chunks(4).zip(weights.chunks(64)) {
        let (fours, mut live): (&[u32], u64) = (must_cast_slice(activations), 0);
        for (index, block) in activations.iter().enumerate() {
            live |= u64::from(simd.nonzero(must_cast(*block))) << (16 * index);
        }
        while live != 0 {
            for sums in &mut sums {
                let (index, is_live) = (live.trailing_zeros() as usize % 64, live != 0);
                *sums = simd.add_products(*sums, &must_cast([fours[index] * u32::from(is_live); 16]), &weights[index]);
                live &= live.wrapping_sub(1);
            }
        }
    }
    add_up(simd, sums)
}
