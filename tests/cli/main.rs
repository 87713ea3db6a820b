//! Tests that drive the real binary, as a user or a GUI would.

mod commands;
mod harness;
mod selfplay;
mod uci;
