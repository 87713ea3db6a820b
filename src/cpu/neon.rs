//! NEON, in which a block is four registers. Every 64-bit Arm has it, so closures are compiled with it too.

use std::arch::aarch64::*;
use std::array::from_fn;

use bytemuck::must_cast;

use super::{Activations, Bytes, Floats, Simd, WORD_CLIP, Words};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

impl Simd for Neon {
    type Words = [int16x8_t; 4];
    type Sums = [int32x4_t; 4];
    const REGISTERS: usize = 4;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn load(self, words: &Words) -> Self::Words {
        must_cast(*words)
    }

    #[inline(always)]
    fn widen(self, bytes: &[i8; 32]) -> Self::Words {
        let [low, high]: [int8x16_t; 2] = must_cast(*bytes);
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe { [vmovl_s8(vget_low_s8(low)), vmovl_high_s8(low), vmovl_s8(vget_low_s8(high)), vmovl_high_s8(high)] }
    }

    #[inline(always)]
    fn store(self, words: Self::Words) -> Words {
        must_cast(words)
    }

    #[inline(always)]
    fn add(self, left: Self::Words, right: Self::Words) -> Self::Words {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        from_fn(|part| unsafe { vaddq_s16(left[part], right[part]) })
    }

    #[inline(always)]
    fn subtract(self, left: Self::Words, right: Self::Words) -> Self::Words {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        from_fn(|part| unsafe { vsubq_s16(left[part], right[part]) })
    }

    #[inline(always)]
    fn multiply(self, pairs: [&[Words; 2]; 2]) -> Activations {
        // SAFETY: there is a `self` only if the CPU has these instructions.
        let clip = |words: int16x8_t| unsafe { vmin_u8(vqmovun_s16(words), vdup_n_u8(WORD_CLIP as u8)) };
        let products: [uint8x8_t; 8] = from_fn(|part| {
            let [left, right] = pairs[part / 4].each_ref().map(|words| clip(self.load(words)[part % 4]));
            // SAFETY: the same.
            unsafe { vshr_n_u8::<1>(vshrn_n_u16::<8>(vmull_u8(left, right))) }
        });
        must_cast(products)
    }

    #[inline(always)]
    fn zeros(self) -> Self::Sums {
        must_cast([0i32; 16])
    }

    #[inline(always)]
    fn add_products(self, sums: Self::Sums, inputs: &Activations, weights: &Bytes) -> Self::Sums {
        let (inputs, weights): ([int8x16_t; 4], [int8x16_t; 4]) = (must_cast(*inputs), must_cast(*weights));
        // SAFETY: there is a `self` only if the CPU has these instructions.
        from_fn(|part| unsafe {
            let low = vmull_s8(vget_low_s8(inputs[part]), vget_low_s8(weights[part]));
            vpadalq_s16(sums[part], vpaddq_s16(low, vmull_high_s8(inputs[part], weights[part])))
        })
    }

    #[inline(always)]
    fn add_scaled(self, sums: Floats, factor: f32, row: &Floats) -> Floats {
        let (sums, row): ([float32x4_t; 4], [float32x4_t; 4]) = (must_cast(sums), must_cast(*row));
        // SAFETY: there is a `self` only if the CPU has these instructions.
        must_cast::<[_; 4], _>(from_fn(|part| unsafe { vaddq_f32(sums[part], vmulq_n_f32(row[part], factor)) }))
    }

    #[inline(always)]
    fn lanes(self, sums: Self::Sums) -> [i32; 16] {
        must_cast(sums)
    }

    #[inline(always)]
    fn nonzero(self, numbers: [u32; 16]) -> u16 {
        let parts: [uint32x4_t; 4] = must_cast(numbers);
        let bits: [uint32x4_t; 4] = must_cast(from_fn::<u32, 16, _>(|lane| 1 << lane));
        // SAFETY: there is a `self` only if the CPU has these instructions.
        unsafe {
            let [a, b, c, d] = from_fn(|part| vandq_u32(vtstq_u32(parts[part], parts[part]), bits[part]));
            vaddvq_u32(vorrq_u32(vorrq_u32(a, b), vorrq_u32(c, d))) as u16
        }
    }
}
