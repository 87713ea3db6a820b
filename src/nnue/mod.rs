//! Small integer networks with sparse inputs: their files, their matrices, and the vector kernels that read them.
//!
//! Nothing here knows chess. An input is the number of a row, and a layer's output is the sum of its inputs' rows.

mod file;
mod head;
mod kernel;
mod matrix;
#[cfg(test)]
mod tests;

pub(crate) use file::{Description, Section, check_width, read, read_format_1};
pub(crate) use head::{FIRST, Head, Outputs, SECOND, total};
pub(crate) use kernel::{
    ACTIVATION_SCALE, Delta, WEIGHT_SCALE, activate, dot, layer, place_in_layer, sparse_layer, update,
};
pub(crate) use matrix::Matrix;
