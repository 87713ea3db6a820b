//! Tests that drive the real binary, as a user or a GUI would.

mod behaviours;
mod classic;
mod colony;
mod commands;
mod compare;
mod engines;
mod folders;
mod gather;
mod harness;
mod interruptions;
mod knowledge;
mod labels;
mod los_alamos;
mod manual;
mod play;
mod programs;
mod report;
mod selfplay;
mod serve;
mod stored;
mod study;
mod tracing;
mod train;
mod tune;
mod uci;
mod why;
