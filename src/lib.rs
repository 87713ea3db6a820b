//! A chess engine in which every piece is an actor.
//!
//! Each piece marks the moves that it could make. God, the central actor, uses the marks to order, reduce
//! and prune the moves of an alpha-beta search. An [`Engine`] is one such colony, and a [`Player`] says how
//! it plays.
//!
//! ```
//! use marchant::{Engine, Game, Limits, Player};
//!
//! let mut engine = Engine::new(Player::load("mab-cmgs")?)?;
//! let mut game = Game::new();
//!
//! let marks = engine.explain(&game)?;
//! assert_eq!((marks.moves[0].san.as_str(), marks.moves[0].mark), ("Nc3", 11.0));
//!
//! if let Some(mv) = engine.think(&game, &Limits::nodes(20_000))?.best_move() {
//!     game.play(&mv)?;
//! }
//! # Ok::<(), marchant::Error>(())
//! ```
//!
//! The colony logs through [`tracing`], in spans that nest under the caller's.

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod agents;
mod arena;
mod chess;
mod classic;
mod cli;
mod config;
mod error;
mod eval;
mod formats;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod io;
mod lab;
mod marks;
mod params;
mod random;
mod render;
mod search;
mod study;
mod tune;
mod uci;
mod web;

pub use agents::{Decision, Engine, Explanation, MarkedMove};
pub use chess::{Game, Score};
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use config::Player;
pub use error::{Error, Result};
pub use marks::Prospect;
pub use search::{Limits, Treatment};
