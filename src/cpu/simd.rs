//! The few vector operations that the compiler cannot be trusted to find by itself.

use bytemuck::{Pod, Zeroable};

/// Where [`Simd::multiply`] clips its factors. Their product over 512 is then under 128, so that two such numbers times
/// two signed bytes fit sixteen bits.
pub(crate) const WORD_CLIP: i16 = 254;

/// One cache line of numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Block<T, const N: usize>(pub(crate) [T; N]);

pub(crate) type Words = Block<i16, 32>;
pub(crate) type Bytes = Block<i8, 64>;
pub(crate) type Floats = [f32; 16];
/// Each is under 128.
pub(crate) type Activations = Block<u8, 64>;

macro_rules! plain_data {
    ($($number:ty, $count:literal;)*) => {$(
        const _: () = assert!(size_of::<[$number; $count]>() == size_of::<Block<$number, $count>>());
        // SAFETY: a block is an array of numbers, and the assertion shows that it has no padding.
        unsafe impl Zeroable for Block<$number, $count> {}
        // SAFETY: the same.
        unsafe impl Pod for Block<$number, $count> {}
    )*};
}
plain_data!(i16, 32; i8, 64; u8, 64; f32, 16;);

/// A value of such a type is proof that the CPU has its instructions. Every method is `#[inline(always)]`, since one
/// that is not inlined into [`Simd::run`] is compiled without them.
pub(crate) trait Simd: Copy {
    /// Thirty-two numbers of sixteen bits, in registers.
    type Words: Copy;
    /// Sixteen running sums of thirty-two bits.
    type Sums: Copy;
    /// How many `Words` the registers hold with room to spare.
    const REGISTERS: usize;

    /// Calls `work` from a function that may use the instructions.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    fn load(self, words: &Words) -> Self::Words;
    fn widen(self, bytes: &[i8; 32]) -> Self::Words;
    fn store(self, words: Self::Words) -> Words;
    /// These two wrap round, so the order of the terms makes no difference.
    fn add(self, left: Self::Words, right: Self::Words) -> Self::Words;
    fn subtract(self, left: Self::Words, right: Self::Words) -> Self::Words;
    /// For each of two pairs of blocks, the products of their numbers, clipped to 0..=[`WORD_CLIP`], over 512.
    fn multiply(self, pairs: [&[Words; 2]; 2]) -> Activations;

    fn zeros(self) -> Self::Sums;
    /// Adds to each sum four neighbouring inputs times their weights.
    fn add_products(self, sums: Self::Sums, inputs: &Activations, weights: &Bytes) -> Self::Sums;
    /// The product is rounded before it is added.
    fn add_scaled(self, sums: Floats, factor: f32, row: &Floats) -> Floats;
    fn lanes(self, sums: Self::Sums) -> [i32; 16];
    /// A bit for each number that is not zero.
    fn nonzero(self, numbers: [u32; 16]) -> u16;
}
