//! Small integer networks with sparse inputs: their files, their matrices, and the vector kernels that read them.
//!
//! Nothing here knows chess. An input is the number of a row, and a layer's output is the sum of its inputs' rows.

mod file;
mod kernel;
mod matrix;
mod simd;
#[cfg(test)]
mod tests;

pub(crate) use file::{Architecture, Description, Network, NetworkFile, Section};
pub(crate) use kernel::Kernel;
pub(crate) use matrix::{Activations, BYTE_CLIP, Bytes, Matrix, WIDTH_STEP, WORD_CLIP, Words};
