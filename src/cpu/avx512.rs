//! AVX-512, in which a block is one register.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::avx2::Avx2;
use super::{Activations, Bytes, Floats, Simd, WORD_CLIP, Words};

/// With `VNNI`, one instruction multiplies bytes and adds them up.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Avx512<const VNNI: bool>(pub(super) Avx2);

impl<const VNNI: bool> Avx512<VNNI> {
    pub(super) fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && (!VNNI || is_x86_feature_detected!("avx512vnni"));
        Avx2::detect().filter(|_| has_all).map(Self)
    }

    #[inline(always)]
    fn products(self, [left, right]: &[Words; 2]) -> __m512i {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe {
            let (floor, ceiling) = (_mm512_setzero_si512(), _mm512_set1_epi16(WORD_CLIP));
            let left = _mm512_min_epi16(_mm512_max_epi16(self.load(left), floor), ceiling);
            // A negative product is clipped when it is packed.
            _mm512_mulhi_epi16(_mm512_slli_epi16::<7>(left), _mm512_min_epi16(self.load(right), ceiling))
        }
    }
}

#[target_feature(enable = "avx512bw,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
fn without_vnni<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[target_feature(enable = "avx512bw,avx512dq,avx512vl,avx512vnni,bmi1,bmi2,lzcnt,popcnt")]
fn with_vnni<T>(work: impl FnOnce() -> T) -> T {
    work()
}

impl<const VNNI: bool> Simd for Avx512<VNNI> {
    type Words = __m512i;
    type Sums = __m512i;
    const REGISTERS: usize = 8;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe { if VNNI { with_vnni(work) } else { without_vnni(work) } }
    }

    #[inline(always)]
    fn load(self, words: &Words) -> Self::Words {
        must_cast(*words)
    }

    #[inline(always)]
    fn widen(self, bytes: &[i8; 32]) -> Self::Words {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe { _mm512_cvtepi8_epi16(must_cast(*bytes)) }
    }

    #[inline(always)]
    fn store(self, words: Self::Words) -> Words {
        must_cast(words)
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
    fn multiply(self, [first, second]: [&[Words; 2]; 2]) -> Activations {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe {
            let interleaved = _mm512_packus_epi16(self.products(first), self.products(second));
            must_cast(_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), interleaved))
        }
    }

    #[inline(always)]
    fn zeros(self) -> Self::Sums {
        must_cast([0i32; 16])
    }

    #[inline(always)]
    fn add_products(self, sums: Self::Sums, inputs: &Activations, weights: &Bytes) -> Self::Sums {
        let (inputs, weights) = (must_cast(*inputs), must_cast(*weights));
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe {
            if VNNI {
                _mm512_dpbusd_epi32(sums, inputs, weights)
            } else {
                _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_maddubs_epi16(inputs, weights), _mm512_set1_epi16(1)))
            }
        }
    }

    #[inline(always)]
    fn add_scaled(self, sums: Floats, factor: f32, row: &Floats) -> Floats {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        must_cast(unsafe { _mm512_add_ps(must_cast(sums), _mm512_mul_ps(_mm512_set1_ps(factor), must_cast(*row))) })
    }

    #[inline(always)]
    fn lanes(self, sums: Self::Sums) -> [i32; 16] {
        must_cast(sums)
    }

    #[inline(always)]
    fn nonzero(self, numbers: [u32; 16]) -> u16 {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe { _mm512_test_epi32_mask(must_cast(numbers), must_cast(numbers)) }
    }
}
