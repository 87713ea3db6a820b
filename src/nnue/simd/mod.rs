//! The few vector operations that the kernels are made of, for each kind of CPU. All kinds give the same numbers.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;

#[cfg(target_arch = "x86_64")]
pub(super) use avx2::Avx2;
#[cfg(target_arch = "x86_64")]
pub(super) use avx512::Avx512;
pub(super) use portable::Portable;

use super::matrix::{Activations, Bytes, Words};

/// A value of such a type is proof that the CPU has its instructions. Every method is `#[inline(always)]`, since one
/// that is not inlined into a kernel is compiled without them.
pub(super) trait Simd: Copy {
    /// Thirty-two numbers of sixteen bits, in registers.
    type Words: Copy;
    /// At least eight running sums of thirty-two bits.
    type Sums: Copy;

    fn load(self, words: &Words) -> Self::Words;
    fn widen(self, bytes: &[i8; 32]) -> Self::Words;
    fn store(self, words: Self::Words) -> Words;
    /// These two wrap round, so the order of the terms makes no difference.
    fn add(self, left: Self::Words, right: Self::Words) -> Self::Words;
    fn subtract(self, left: Self::Words, right: Self::Words) -> Self::Words;

    fn zeros(self) -> Self::Sums;
    /// Adds each input, clipped to 0..=[`WORD_CLIP`](super::WORD_CLIP) and squared, times its weight.
    fn add_squares(self, sums: Self::Sums, inputs: &Words, weights: &Words) -> Self::Sums;
    /// Adds each input, which is under 128, times its weight.
    fn add_products(self, sums: Self::Sums, inputs: &Activations, weights: &Bytes) -> Self::Sums;
    fn lanes(self, sums: Self::Sums) -> impl Iterator<Item = i32>;
}
