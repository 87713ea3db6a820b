//! Learning from data. A [`session`] hands a [`student`] the batches of a [`feed`], and keeps a [`checkpoint`]. The student
//! is the [`network`], perhaps over several [`generations`], or the weights and parameters that a [`fit`] moves.

mod adam;
mod checkpoint;
mod curves;
mod feed;
pub(super) mod fit;
pub(super) mod generations;
mod network;
mod round;
mod session;
mod spool;
mod student;
#[cfg(test)]
mod tests;
