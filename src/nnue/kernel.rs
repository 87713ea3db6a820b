//! The layers' arithmetic, written once over [`Simd`] and compiled for each kind of CPU.

use super::matrix::{Activations, BYTE_CLIP, Bytes, Matrix, Words};
#[cfg(target_arch = "x86_64")]
use super::simd::{Avx2, Avx512};
use super::simd::{Portable, Simd};

/// How many blocks of a sum are kept in registers while its rows go by. The rest of a width goes two at a time.
const TILE: usize = 4;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Kernel {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

impl Kernel {
    /// Those that this CPU can run, slowest first.
    pub(super) fn available() -> impl Iterator<Item = Self> {
        let kernels = [Self::Portable].into_iter();
        #[cfg(target_arch = "x86_64")]
        let kernels = kernels.chain(Avx2::detect().map(Self::Avx2)).chain(Avx512::detect().map(Self::Avx512));
        kernels
    }

    pub(crate) fn fastest() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }
}

/// Makes each function a method of [`Kernel`], with a copy of its body for each kind of CPU.
macro_rules! kernels {
    ($($(#[$doc:meta])* fn $name:ident($simd:ident, $($argument:ident: $kind:ty),*) $(-> $result:ty)? $body:block)*) => {
        impl Kernel {$(
            $(#[$doc])*
            #[inline]
            pub(crate) fn $name(self, $($argument: $kind),*) $(-> $result)? {
                #[inline(always)]
                fn on<S: Simd>($simd: S, $($argument: $kind),*) $(-> $result)? $body

                #[inline(never)]
                fn portable($($argument: $kind),*) $(-> $result)? {
                    on(Portable, $($argument),*)
                }

                #[cfg(target_arch = "x86_64")]
                #[target_feature(enable = "avx2")]
                fn avx2(simd: Avx2, $($argument: $kind),*) $(-> $result)? {
                    on(simd, $($argument),*)
                }

                #[cfg(target_arch = "x86_64")]
                #[target_feature(enable = "avx512bw")]
                fn avx512(simd: Avx512, $($argument: $kind),*) $(-> $result)? {
                    on(simd, $($argument),*)
                }

                match self {
                    Self::Portable => portable($($argument),*),
                    #[cfg(target_arch = "x86_64")]
                    // SAFETY: there is an `Avx2` only if the CPU has AVX2.
                    Self::Avx2(simd) => unsafe { avx2(simd, $($argument),*) },
                    #[cfg(target_arch = "x86_64")]
                    // SAFETY: there is an `Avx512` only if the CPU has AVX-512.
                    Self::Avx512(simd) => unsafe { avx512(simd, $($argument),*) },
                }
            }
        )*}
    };
}

kernels! {
    /// Sets `to` to `from`, with some rows added and others taken away.
    fn update(simd, to: &mut [Words], from: &[Words], matrix: &Matrix<Words>, added: &[u16], removed: &[u16]) {
        let done = update_tiles::<S, TILE>(simd, 0, to, from, matrix, [added, removed]);
        update_tiles::<S, 2>(simd, done, to, from, matrix, [added, removed]);
    }

    /// The dot product of two accumulators, clipped and squared, with their weights, which are within ±127.
    /// Up to a width of 1,024 no lane overflows.
    fn squares_dot(simd, inputs: [&[Words]; 2], weights: [&[Words]; 2]) -> i64 {
        let mut sums = simd.zeros();
        for side in 0..2 {
            for (inputs, weights) in inputs[side].iter().zip(weights[side]) {
                sums = simd.add_squares(sums, inputs, weights);
            }
        }
        simd.lanes(sums).map(i64::from).sum()
    }

    /// Adds rows of bytes to `sum`.
    fn add_rows(simd, sum: &mut [Words], matrix: &Matrix<Bytes>, rows: &[u16]) {
        let done = add_tiles::<S, TILE>(simd, 0, sum, matrix, rows);
        add_tiles::<S, 2>(simd, done, sum, matrix, rows);
    }

    /// Adds one more row to `sum`, and gives the result clipped to 0..=[`BYTE_CLIP`], squared, and divided by 128.
    fn activate(_simd, activations: &mut [Activations], sum: &[Words], row: &[Bytes]) {
        for ((activations, sum), row) in activations.iter_mut().zip(sum.as_chunks::<2>().0).zip(row) {
            let sum: [i16; 64] = bytemuck::must_cast([sum[0].0, sum[1].0]);
            for ((activation, sum), extra) in activations.0.iter_mut().zip(sum).zip(row.0) {
                let clipped = (sum + i16::from(extra)).clamp(0, BYTE_CLIP);
                *activation = ((clipped * clipped + 64) >> 7) as u8;
            }
        }
    }

    /// The dot product of `activations` with each of some rows.
    fn dots(simd, products: &mut [i32], activations: &[Activations], matrix: &Matrix<Bytes>, rows: &[u16]) {
        for (product, &row) in products.iter_mut().zip(rows) {
            let mut sums = simd.zeros();
            for (inputs, weights) in activations.iter().zip(matrix.row(row)) {
                sums = simd.add_products(sums, inputs, weights);
            }
            *product = simd.lanes(sums).sum();
        }
    }
}

/// Does `N` blocks at a time from the `first`, and says how far that got.
#[inline(always)]
fn update_tiles<S: Simd, const N: usize>(
    simd: S,
    mut first: usize,
    to: &mut [Words],
    from: &[Words],
    matrix: &Matrix<Words>,
    [added, removed]: [&[u16]; 2],
) -> usize {
    while let Some(to) = to.get_mut(first..first + N) {
        let from = &from[first..][..N];
        let mut tile = [simd.load(&from[0]); N];
        for (tile, from) in tile.iter_mut().zip(from) {
            *tile = simd.load(from);
        }
        for &row in added {
            for (tile, block) in tile.iter_mut().zip(matrix.part(row, first, N)) {
                *tile = simd.add(*tile, simd.load(block));
            }
        }
        for &row in removed {
            for (tile, block) in tile.iter_mut().zip(matrix.part(row, first, N)) {
                *tile = simd.subtract(*tile, simd.load(block));
            }
        }
        for (to, tile) in to.iter_mut().zip(&tile) {
            *to = simd.store(*tile);
        }
        first += N;
    }
    first
}

/// The same for rows of bytes, of which one block covers two of the sum's.
#[inline(always)]
fn add_tiles<S: Simd, const N: usize>(
    simd: S,
    mut first: usize,
    sum: &mut [Words],
    matrix: &Matrix<Bytes>,
    rows: &[u16],
) -> usize {
    while let Some(sum) = sum.get_mut(first..first + N) {
        let mut tile = [simd.load(&sum[0]); N];
        for (tile, sum) in tile.iter_mut().zip(&*sum) {
            *tile = simd.load(sum);
        }
        for &row in rows {
            let blocks = matrix.part(row, first / 2, N / 2);
            for (index, tile) in tile.iter_mut().enumerate() {
                *tile = simd.add(*tile, simd.widen(&blocks[index / 2].0.as_chunks().0[index % 2]));
            }
        }
        for (sum, tile) in sum.iter_mut().zip(&tile) {
            *sum = simd.store(*tile);
        }
        first += N;
    }
    first
}
