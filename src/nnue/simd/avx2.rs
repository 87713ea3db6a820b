//! AVX2, in which a block is two registers.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::Simd;
use crate::nnue::matrix::{Activations, Block, Bytes, WORD_CLIP, Words};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(in crate::nnue) fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }
}

impl Simd for Avx2 {
    type Words = [__m256i; 2];
    type Sums = __m256i;

    #[inline(always)]
    fn load(self, words: &Words) -> Self::Words {
        must_cast(words.0)
    }

    #[inline(always)]
    fn widen(self, bytes: &[i8; 32]) -> Self::Words {
        let [low, high]: [__m128i; 2] = must_cast(*bytes);
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe { [_mm256_cvtepi8_epi16(low), _mm256_cvtepi8_epi16(high)] }
    }

    #[inline(always)]
    fn store(self, words: Self::Words) -> Words {
        Block(must_cast(words))
    }

    #[inline(always)]
    fn add(self, left: Self::Words, right: Self::Words) -> Self::Words {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe { [_mm256_add_epi16(left[0], right[0]), _mm256_add_epi16(left[1], right[1])] }
    }

    #[inline(always)]
    fn subtract(self, left: Self::Words, right: Self::Words) -> Self::Words {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe { [_mm256_sub_epi16(left[0], right[0]), _mm256_sub_epi16(left[1], right[1])] }
    }

    #[inline(always)]
    fn zeros(self) -> Self::Sums {
        must_cast([0i32; 8])
    }

    #[inline(always)]
    fn add_squares(self, sums: Self::Sums, inputs: &Words, weights: &Words) -> Self::Sums {
        let (mut sums, inputs, weights) = (sums, self.load(inputs), self.load(weights));
        for half in 0..2 {
            // SAFETY: there is a `self` only if the CPU has these instructions.
            unsafe {
                let clipped =
                    _mm256_min_epi16(_mm256_max_epi16(inputs[half], self.zeros()), _mm256_set1_epi16(WORD_CLIP));
                sums = _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_mullo_epi16(clipped, weights[half]), clipped));
            }
        }
        sums
    }

    #[inline(always)]
    fn add_products(self, sums: Self::Sums, inputs: &Activations, weights: &Bytes) -> Self::Sums {
        let (mut sums, inputs, weights): (_, Self::Words, Self::Words) =
            (sums, must_cast(inputs.0), must_cast(weights.0));
        for half in 0..2 {
            // SAFETY: there is a `self` only if the CPU has these instructions.
            unsafe {
                let pairs = _mm256_maddubs_epi16(inputs[half], weights[half]);
                sums = _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
            }
        }
        sums
    }

    #[inline(always)]
    fn lanes(self, sums: Self::Sums) -> impl Iterator<Item = i32> {
        must_cast::<_, [i32; 8]>(sums).into_iter()
    }
}
