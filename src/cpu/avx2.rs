//! AVX2, in which a block is two registers.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::{Activations, Bytes, Floats, Simd, WORD_CLIP, Words};

type Halves = [__m256i; 2];

#[derive(Debug, Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }

    #[inline(always)]
    fn products(self, [left, right]: &[Words; 2]) -> __m256i {
        let (left, right, mut products) = (self.load(left), self.load(right), self.zeros());
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe {
            let (floor, ceiling) = (_mm256_setzero_si256(), _mm256_set1_epi16(WORD_CLIP));
            for half in 0..2 {
                let left = _mm256_slli_epi16::<7>(_mm256_min_epi16(_mm256_max_epi16(left[half], floor), ceiling));
                // A negative product is clipped when it is packed.
                products[half] = _mm256_mulhi_epi16(left, _mm256_min_epi16(right[half], ceiling));
            }
            _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(products[0], products[1]))
        }
    }
}

#[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

impl Simd for Avx2 {
    type Words = Halves;
    type Sums = Halves;
    const REGISTERS: usize = 4;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe { with_avx2(work) }
    }

    #[inline(always)]
    fn load(self, words: &Words) -> Halves {
        must_cast(*words)
    }

    #[inline(always)]
    fn widen(self, bytes: &[i8; 32]) -> Halves {
        let [low, high]: [__m128i; 2] = must_cast(*bytes);
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe { [_mm256_cvtepi8_epi16(low), _mm256_cvtepi8_epi16(high)] }
    }

    #[inline(always)]
    fn store(self, words: Halves) -> Words {
        must_cast(words)
    }

    #[inline(always)]
    fn add(self, left: Halves, right: Halves) -> Halves {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe { [_mm256_add_epi16(left[0], right[0]), _mm256_add_epi16(left[1], right[1])] }
    }

    #[inline(always)]
    fn subtract(self, left: Halves, right: Halves) -> Halves {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe { [_mm256_sub_epi16(left[0], right[0]), _mm256_sub_epi16(left[1], right[1])] }
    }

    #[inline(always)]
    fn multiply(self, [first, second]: [&[Words; 2]; 2]) -> Activations {
        must_cast([self.products(first), self.products(second)])
    }

    #[inline(always)]
    fn zeros(self) -> Halves {
        must_cast([0i32; 16])
    }

    #[inline(always)]
    fn add_products(self, mut sums: Halves, inputs: &Activations, weights: &Bytes) -> Halves {
        let (inputs, weights): (Halves, Halves) = (must_cast(*inputs), must_cast(*weights));
        for half in 0..2 {
            // SAFETY: there is a `self` only if the CPU has these instructions.
            unsafe {
                let pairs = _mm256_maddubs_epi16(inputs[half], weights[half]);
                sums[half] = _mm256_add_epi32(sums[half], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
            }
        }
        sums
    }

    #[inline(always)]
    fn add_scaled(self, sums: Floats, factor: f32, row: &Floats) -> Floats {
        let (mut sums, row): ([__m256; 2], [__m256; 2]) = (must_cast(sums), must_cast(*row));
        for half in 0..2 {
            // SAFETY: there is a `self` only if the CPU has these instructions.
            sums[half] = unsafe { _mm256_add_ps(sums[half], _mm256_mul_ps(_mm256_set1_ps(factor), row[half])) };
        }
        must_cast(sums)
    }

    #[inline(always)]
    fn lanes(self, sums: Halves) -> [i32; 16] {
        must_cast(sums)
    }

    #[inline(always)]
    fn nonzero(self, numbers: [u32; 16]) -> u16 {
        let (halves, mut zeros): (Halves, i32) = (must_cast(numbers), 0);
        for (half, numbers) in halves.into_iter().enumerate() {
            // SAFETY: there is a `self` only if the CPU has these instructions.
            let bits = unsafe { _mm256_movemask_ps(must_cast(_mm256_cmpeq_epi32(numbers, _mm256_setzero_si256()))) };
            zeros |= bits << (8 * half);
        }
        !zeros as u16
    }
}
