//! Marchant's network: rows for the pieces and their messages, and two heads that read the sum.

use std::path::Path;

use bytemuck::Zeroable;

use super::{Buckets, Inputs, MESSAGE_ROWS, PIECE_ROWS, file};
use crate::cpu::Bytes;
use crate::error::Result;
use crate::formats::weights::WeightsFile;
use crate::io::Interned;
use crate::nnue::{Description, FIRST, Head, Matrix};

pub(crate) const WIDEST: usize = 1024;
/// The centipawns that an output of 1 stands for, which multiply the odds of winning by e.
pub(crate) const CENTIPAWNS: f32 = 200.0;
/// God has a head for each of this many counts of pieces.
pub(crate) const HEADS: usize = 8;
/// For each role and square: one for leaving it, one for going there, and one for capturing there.
pub(crate) const MARK_ROWS: usize = 6 * 64 * 3;
/// The weights of the small tables that go beside those rows.
pub(crate) const TABLE_WEIGHTS: usize = 6 * 256;

/// Finest where a king usually is: at home.
const KING_BUCKETS: Buckets = {
    let (by_rank, mut buckets, mut square) = ([[0, 1, 2, 2], [3, 3, 4, 4], [5, 5, 6, 6], [5, 5, 6, 6]], [7; 64], 0);
    while square < 32 {
        buckets[square] = by_rank[square / 8][square % 4];
        square += 1;
    }
    buckets
};

/// Which of God's heads scores a position with this many pieces.
#[inline(always)]
pub(crate) fn head_for(pieces: usize) -> usize {
    (pieces.saturating_sub(1) / 4).min(HEADS - 1)
}

#[derive(Debug)]
pub(crate) struct Weights {
    pub(crate) inputs: Inputs,
    /// For each of God's heads, its first layer and the rest.
    pub(crate) first_layers: Matrix<Bytes>,
    pub(crate) heads: Vec<Head>,
    /// The pieces' head: rows that the activations are dotted with, and tables in thousandths.
    pub(crate) marks: Matrix<Bytes>,
    pub(crate) tables: Vec<i16>,
}

impl Weights {
    pub(crate) const BUCKETS: usize = 8;
    /// A legal position has at most 32 pieces, and at most 104 messages from each side: 8 from each of nine queens and
    /// two knights, and 4 from each other officer. Within these limits they and the bias come to less than `i16::MAX`.
    pub(crate) const PIECE_LIMIT: i16 = 360;
    pub(crate) const MESSAGE_LIMIT: i8 = 100;
    /// These keep a mark, and a score, far from overflow.
    pub(crate) const TABLE_LIMIT: i16 = 30_000;
    pub(crate) const HEAD_LIMIT: f32 = 100.0;

    pub(crate) fn zeros(width: usize, has_messages: bool) -> Self {
        Self {
            inputs: Inputs {
                buckets: KING_BUCKETS,
                pieces: Matrix::zeros(Self::BUCKETS * PIECE_ROWS + 1, width),
                messages: has_messages.then(|| Matrix::zeros(MESSAGE_ROWS, width)),
            },
            first_layers: Matrix::zeros(HEADS, FIRST * width),
            heads: vec![Head::zeroed(); HEADS],
            marks: Matrix::zeros(MARK_ROWS, width),
            tables: vec![0; TABLE_WEIGHTS],
        }
    }
}

#[derive(Debug)]
pub(crate) struct Network {
    pub(crate) weights: Weights,
    pub(crate) description: Description,
    pub(crate) file: WeightsFile,
}

impl Network {
    /// What its file's description calls it.
    pub(crate) const KIND: &str = "board";

    pub(crate) fn built_in() -> Result<Interned<Self>> {
        static FILE: &[u8] = include_bytes!(env!("BUILT_IN_EVALFILE"));
        Interned::built_in(FILE, || Self::parse(WeightsFile::new(FILE)))
    }

    /// From the contents of the file at `path`.
    pub(crate) fn load(bytes: &[u8], path: &Path) -> Result<Interned<Self>> {
        WeightsFile::intern(bytes, path, Self::parse)
    }

    fn parse(file: WeightsFile) -> Result<Self> {
        let (description, weights) = file::read(&file.bytes)?;
        Ok(Self { weights, description, file })
    }
}
