//! Where games start.

mod file;

pub(crate) use file::read;
