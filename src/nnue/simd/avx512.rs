//! AVX-512, in which a block is one register.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::Simd;
use crate::nnue::matrix::{Activations, Block, Bytes, WORD_CLIP, Words};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Avx512(());

impl Avx512 {
    pub(in crate::nnue) fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx512bw").then_some(Self(()))
    }
}

impl Simd for Avx512 {
    type Words = __m512i;
    type Sums = __m512i;

    #[inline(always)]
    fn load(self, words: &Words) -> Self::Words {
        must_cast(words.0)
    }

    #[inline(always)]
    fn widen(self, bytes: &[i8; 32]) -> Self::Words {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe { _mm512_cvtepi8_epi16(must_cast(*bytes)) }
    }

    #[inline(always)]
    fn store(self, words: Self::Words) -> Words {
        Block(must_cast(words))
    }

    #[inline(always)]
    fn add(self, left: Self::Words, right: Self::Words) -> Self::Words {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe { _mm512_add_epi16(left, right) }
    }

    #[inline(always)]
    fn subtract(self, left: Self::Words, right: Self::Words) -> Self::Words {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe { _mm512_sub_epi16(left, right) }
    }

    #[inline(always)]
    fn zeros(self) -> Self::Sums {
        must_cast([0i32; 16])
    }

    #[inline(always)]
    fn add_squares(self, sums: Self::Sums, inputs: &Words, weights: &Words) -> Self::Sums {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe {
            let clipped =
                _mm512_min_epi16(_mm512_max_epi16(self.load(inputs), self.zeros()), _mm512_set1_epi16(WORD_CLIP));
            _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_mullo_epi16(clipped, self.load(weights)), clipped))
        }
    }

    #[inline(always)]
    fn add_products(self, sums: Self::Sums, inputs: &Activations, weights: &Bytes) -> Self::Sums {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe {
            let pairs = _mm512_maddubs_epi16(must_cast(inputs.0), must_cast(weights.0));
            _mm512_add_epi32(sums, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)))
        }
    }

    #[inline(always)]
    fn lanes(self, sums: Self::Sums) -> impl Iterator<Item = i32> {
        must_cast::<_, [i32; 16]>(sums).into_iter()
    }
}
