//! Where games start.

mod file;
mod generator;

use std::path::Path;
use std::sync::{Mutex, PoisonError};

pub(crate) use file::read;
use generator::Generator;
pub(crate) use generator::{any, played_on};

use crate::chess::{Game, Variant};
use crate::error::Result;

/// An endless, seeded series of openings.
pub(crate) enum Openings {
    /// They start again when they run out.
    Listed(Vec<Game>),
    Generated(Box<Mutex<Generator>>),
}

impl Openings {
    /// From a file if there is one, of which `needed` will be used.
    pub(crate) fn new(file: Option<&Path>, needed: u64, seed: u64) -> Result<Self> {
        Self::of(Variant::Standard, file, needed, seed)
    }

    pub(crate) fn of(variant: Variant, file: Option<&Path>, needed: u64, seed: u64) -> Result<Self> {
        Ok(match file {
            Some(path) => Self::Listed(read(path, variant, needed as usize, seed)?),
            None => Self::Generated(Box::new(Mutex::new(Generator::new(variant, seed)))),
        })
    }

    pub(crate) fn get(&self, index: u64) -> Game {
        match self {
            Self::Listed(games) => games[index as usize % games.len()].clone(),
            Self::Generated(generator) => generator.lock().unwrap_or_else(PoisonError::into_inner).get(index as usize),
        }
    }

    /// The openings of a file.
    pub(crate) fn listed(&self) -> Option<&[Game]> {
        if let Self::Listed(games) = self { Some(games) } else { None }
    }
}
