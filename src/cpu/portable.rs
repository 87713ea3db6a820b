//! Plain loops over whole blocks, which the compiler vectorises for whatever it is building for.

use std::array::from_fn;

use super::{Activations, Block, Bytes, Floats, Simd, WORD_CLIP, Words};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Portable;

impl Simd for Portable {
    type Words = [i16; 32];
    type Sums = [i32; 16];
    const REGISTERS: usize = 2;

    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn load(self, words: &Words) -> [i16; 32] {
        words.0
    }

    #[inline(always)]
    fn widen(self, bytes: &[i8; 32]) -> [i16; 32] {
        from_fn(|lane| bytes[lane].into())
    }

    #[inline(always)]
    fn store(self, words: [i16; 32]) -> Words {
        Block(words)
    }

    #[inline(always)]
    fn add(self, left: [i16; 32], right: [i16; 32]) -> [i16; 32] {
        from_fn(|lane| left[lane].wrapping_add(right[lane]))
    }

    #[inline(always)]
    fn subtract(self, left: [i16; 32], right: [i16; 32]) -> [i16; 32] {
        from_fn(|lane| left[lane].wrapping_sub(right[lane]))
    }

    #[inline(always)]
    fn multiply(self, pairs: [&[Words; 2]; 2]) -> Activations {
        let clip = |number: i16| number.clamp(0, WORD_CLIP) as u16;
        let products = |[left, right]: &[Words; 2]| -> [u8; 32] {
            from_fn(|lane| ((clip(left.0[lane]) * clip(right.0[lane])) >> 9) as u8)
        };
        bytemuck::must_cast(pairs.map(products))
    }

    #[inline(always)]
    fn zeros(self) -> [i32; 16] {
        [0; 16]
    }

    #[inline(always)]
    fn add_products(self, sums: [i32; 16], inputs: &Activations, weights: &Bytes) -> [i32; 16] {
        // Taking the bytes two at a time keeps every step in whole lanes, which vectorises with no shuffles.
        let (inputs, weights): ([u16; 32], [u16; 32]) = (bytemuck::must_cast(*inputs), bytemuck::must_cast(*weights));
        let pairs: [i16; 32] = from_fn(|lane| {
            let (input, weight) = (inputs[lane] as i16, weights[lane] as i16);
            (input & 255) * (weight << 8 >> 8) + (input >> 8) * (weight >> 8)
        });
        let pairs: [i32; 16] = bytemuck::must_cast(pairs);
        from_fn(|lane| sums[lane] + (pairs[lane] << 16 >> 16) + (pairs[lane] >> 16))
    }

    #[inline(always)]
    fn add_scaled(self, sums: Floats, factor: f32, row: &Floats) -> Floats {
        from_fn(|lane| sums[lane] + factor * row[lane])
    }

    #[inline(always)]
    fn lanes(self, sums: [i32; 16]) -> [i32; 16] {
        sums
    }

    #[inline(always)]
    fn nonzero(self, numbers: [u32; 16]) -> u16 {
        (0..16).fold(0, |bits, lane| bits | u16::from(numbers[lane] != 0) << lane)
    }
}
