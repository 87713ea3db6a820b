//! Training data: positions with a best move, a score or a result, from a teacher's games or from files.

mod agreement;
mod cache;
mod import;
mod movers;
mod sample;
mod source;
mod stream;
mod streamer;
mod teacher;

pub(crate) use cache::Gathered;
pub(super) use sample::Sample;
pub(super) use source::{Source, Written};
pub(super) use stream::{OpenGames, Stream};
