//! The Board as a sum: the [`Messages`] that stand in a position, the row of the [`Network`] for each, and the [`Board`]
//! that keeps their sum along the search's line. God reads a position's value from it, and each piece its marks.

mod file;
mod inputs;
mod line;
mod messages;
mod network;
mod rows;
#[cfg(test)]
mod tests;

pub(crate) use inputs::{Inputs, Sums};
pub(crate) use line::Board;
pub(crate) use messages::Messages;
pub(crate) use network::{CENTIPAWNS, HEADS, MARK_ROWS, Network, TABLE_WEIGHTS, WIDEST, Weights, head_for};
pub(crate) use rows::{Buckets, Changes, MESSAGE_ROWS, PIECE_ROWS, Perspective};
