//! Picking code for the CPU at hand, so that one binary is fast everywhere.
//!
//! [`dispatch!`] compiles an expression once for each kind of CPU and runs the best copy. Plain code gains the newer
//! instructions from that, and code that needs more is written once over [`Simd`]. All kinds give the same numbers.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod memory;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod simd;

use std::sync::LazyLock;

pub(crate) use memory::{advise_huge_pages, prefetch};
pub(crate) use portable::Portable;
pub(crate) use simd::{Activations, Block, Bytes, Floats, Simd, WORD_CLIP, Words};

/// A kind of CPU. Each variant's value is the proof that this one has its instructions.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Cpu {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512<false>),
    #[cfg(target_arch = "x86_64")]
    Vnni(avx512::Avx512<true>),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
}

#[cfg(test)]
thread_local! {
    static PRETENDED: std::cell::Cell<Option<Cpu>> = const { std::cell::Cell::new(None) };
}

impl Cpu {
    /// The kinds whose code this CPU can run, slowest first.
    fn available() -> impl Iterator<Item = Self> {
        let kinds = [
            Some(Self::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Vnni),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
        ];
        kinds.into_iter().flatten()
    }

    #[inline(always)]
    pub(crate) fn current() -> Self {
        static FASTEST: LazyLock<Cpu> = LazyLock::new(|| Cpu::available().last().unwrap_or(Cpu::Portable(Portable)));
        #[cfg(test)]
        if let Some(pretended) = PRETENDED.get() {
            return pretended;
        }
        *FASTEST
    }

    /// Every later kind of x86-64 has these instructions too.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(crate) fn avx2(self) -> Option<avx2::Avx2> {
        match self {
            Self::Portable(_) => None,
            Self::Avx2(proof) => Some(proof),
            Self::Avx512(wider) => Some(wider.0),
            Self::Vnni(wider) => Some(wider.0),
        }
    }

    /// What `work` gives when this thread runs the code of each available kind, the portable one first.
    #[cfg(test)]
    pub(crate) fn on_each<T>(mut work: impl FnMut() -> T) -> Vec<T> {
        let results = Self::available().map(|cpu| {
            PRETENDED.set(Some(cpu));
            work()
        });
        let results = results.collect();
        PRETENDED.set(None);
        results
    }
}

/// `dispatch!(|simd| expression)` runs the expression as compiled for this CPU. Only what is inlined into it gains, so
/// its callees are `#[inline(always)]`. `dispatch!(|| expression)` is for work on bitboards, which gains nothing from
/// wider vectors, and so gets fewer copies.
macro_rules! dispatch {
    (|| $body:expr) => {
        match () {
            #[cfg(target_arch = "x86_64")]
            () if let Some(proof) = $crate::cpu::Cpu::current().avx2() => $crate::cpu::dispatch!(@on proof, _, $body),
            () => {
                let proof = $crate::cpu::Portable;
                $crate::cpu::dispatch!(@on proof, _, $body)
            }
        }
    };
    (|$simd:pat_param| $body:expr) => {
        match $crate::cpu::Cpu::current() {
            $crate::cpu::Cpu::Portable(simd) => $crate::cpu::dispatch!(@on simd, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Cpu::Avx2(simd) => $crate::cpu::dispatch!(@on simd, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Cpu::Avx512(simd) => $crate::cpu::dispatch!(@on simd, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Cpu::Vnni(simd) => $crate::cpu::dispatch!(@on simd, $simd, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::cpu::Cpu::Neon(simd) => $crate::cpu::dispatch!(@on simd, $simd, $body),
        }
    };
    (@on $proof:ident, $simd:pat_param, $body:expr) => {
        $crate::cpu::Simd::run($proof, #[inline(always)] || {
            let $simd = $proof;
            $body
        })
    };
}
pub(crate) use dispatch;
