//! Tests that drive the real binary, as a user or a GUI would.

mod commands;
mod compare;
mod engines;
mod harness;
mod knowledge;
mod report;
mod selfplay;
mod tune;
mod uci;
mod why;
