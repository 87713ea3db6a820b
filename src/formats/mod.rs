//! Chess as text and files: notation, FEN, EPD, PGN, UCI, weights and training data.

pub(crate) mod epd;
pub(crate) mod fen;
pub(crate) mod notation;
pub(crate) mod pgn;
pub(crate) mod polyglot;
pub(crate) mod positions;
pub(crate) mod training;
pub(crate) mod typed;
pub(crate) mod uci;
pub(crate) mod weights;
