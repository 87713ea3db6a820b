//! The rules, as a layer on shakmaty's bitboards and attack tables.
//!
//! shakmaty validates positions and speaks notation. The search needs more than its `Chess` gives
//! (moves in stages, a complete incremental hash, exchanges, history), and that is here.

mod attacks;
mod checks;
mod exchange;
mod game;
mod generate;
mod geometry;
mod lineup;
mod los_alamos;
mod moves;
mod perft;
mod placement;
mod position;
mod score;
mod sliders;
mod tablebases;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod variant;

pub(crate) use attacks::{AttackMap, Coverage, LazyAttacks};
pub(crate) use checks::Checks;
pub(crate) use exchange::exchange_value;
pub use game::Game;
pub(crate) use game::{Ending, Outcome};
pub(crate) use generate::Stage;
pub(crate) use geometry::*;
pub(crate) use lineup::{Lineup, PieceId};
pub(crate) use moves::{MOST_MOVES, Move, MoveList};
pub(crate) use perft::perft;
pub(crate) use placement::Placement;
pub(crate) use position::{Packed, Position};
pub use score::Score;
pub(crate) use score::{Cp, MAX_PLY};
pub(crate) use shakmaty::{Bitboard, ByColor, ByRole, Color, Piece, Role, Square};
pub(crate) use sliders::{bishop_attacks, rays, rook_attacks};
pub(crate) use tablebases::Tablebases;
pub(crate) use variant::Variant;
