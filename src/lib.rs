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
//!
//! The default features, `cli` and `web`, build the `marchant` program. With `default-features = false` there is no
//! argument parser, progress bar or web server to build, and all of the API that is documented here.

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]
// Much of the lower floors serves only the program. The default build is the one that finds what nothing uses.
#![cfg_attr(not(feature = "web"), allow(unused))]

mod agents;
#[cfg(feature = "cli")]
mod arena;
mod board;
mod chess;
mod classic;
#[cfg(feature = "cli")]
mod cli;
mod config;
mod cpu;
mod error;
mod eval;
mod formats;
#[cfg(all(feature = "web", any(test, fuzzing)))]
#[doc(hidden)]
pub mod fuzzing;
mod io;
#[cfg(feature = "cli")]
mod lab;
mod marks;
mod nnue;
mod params;
mod random;
#[cfg(feature = "cli")]
mod render;
mod search;
#[cfg(feature = "cli")]
mod study;
#[cfg(feature = "cli")]
mod tune;
#[cfg(feature = "cli")]
mod uci;
#[cfg(feature = "web")]
mod web;

pub use agents::{Decision, Engine, Explanation, MarkedMove};
pub use chess::{Game, Score};
#[cfg(feature = "cli")]
pub use cli::main as run_command_line;
pub use config::Player;
pub use error::{Error, Result};
pub use marks::{Prospect, register_rule};
pub use search::{Limits, Treatment};
