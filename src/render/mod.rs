//! What people look at: pages, plots, pictures of the board and spreadsheets.

pub(crate) mod html;
pub(crate) mod picture;
pub(crate) mod plot;
pub(crate) mod sheet;
