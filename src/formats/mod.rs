//! Chess as text and files: notation, FEN, EPD, PGN, UCI, weights and training data.

#[cfg(feature = "cli")]
pub(crate) mod binpack;
mod columns;
pub(crate) mod epd;
pub(crate) mod fen;
pub(crate) mod labels;
pub(crate) mod notation;
pub(crate) mod pgn;
pub(crate) mod polyglot;
pub(crate) mod positions;
mod stockfish;
pub(crate) mod training;
pub(crate) mod typed;
pub(crate) mod uci;
pub(crate) mod weights;
