//! Plain loops over whole blocks, which the compiler vectorises for whatever it is building for.

use super::Simd;
use crate::nnue::matrix::{Activations, Block, Bytes, WORD_CLIP, Words};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Portable;

impl Simd for Portable {
    type Words = [i16; 32];
    type Sums = [i32; 16];

    #[inline(always)]
    fn load(self, words: &Words) -> [i16; 32] {
        words.0
    }

    #[inline(always)]
    fn widen(self, bytes: &[i8; 32]) -> [i16; 32] {
        std::array::from_fn(|lane| bytes[lane].into())
    }

    #[inline(always)]
    fn store(self, words: [i16; 32]) -> Words {
        Block(words)
    }

    #[inline(always)]
    fn add(self, left: [i16; 32], right: [i16; 32]) -> [i16; 32] {
        std::array::from_fn(|lane| left[lane].wrapping_add(right[lane]))
    }

    #[inline(always)]
    fn subtract(self, left: [i16; 32], right: [i16; 32]) -> [i16; 32] {
        std::array::from_fn(|lane| left[lane].wrapping_sub(right[lane]))
    }

    #[inline(always)]
    fn zeros(self) -> [i32; 16] {
        [0; 16]
    }

    #[inline(always)]
    fn add_squares(self, sums: [i32; 16], inputs: &Words, weights: &Words) -> [i32; 16] {
        let term = |index: usize| {
            let clipped = inputs.0[index].clamp(0, WORD_CLIP);
            i32::from(clipped * weights.0[index]) * i32::from(clipped)
        };
        std::array::from_fn(|lane| sums[lane] + (term(2 * lane) + term(2 * lane + 1)))
    }

    #[inline(always)]
    fn add_products(self, sums: [i32; 16], inputs: &Activations, weights: &Bytes) -> [i32; 16] {
        let term = |index: usize| i16::from(inputs.0[index]) * i16::from(weights.0[index]);
        let pairs: [i16; 32] = std::array::from_fn(|index| term(index) + term(index + 32));
        std::array::from_fn(|lane| sums[lane] + i32::from(pairs[lane]) + i32::from(pairs[lane + 16]))
    }

    #[inline(always)]
    fn lanes(self, sums: [i32; 16]) -> impl Iterator<Item = i32> {
        sums.into_iter()
    }
}
