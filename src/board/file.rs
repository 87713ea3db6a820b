//! The network's weights as its file has them: one zstd stream of little-endian numbers.
//!
//! | Part | Written as |
//! | --- | --- |
//! | Whether there are messages | A byte |
//! | God's first layers, and the marks' rows | Signed bytes |
//! | God's other layers, and the marks' tables | Floats, and 16-bit integers |
//! | The pieces' rows | Zigzag numbers: all the low bytes, and then all the high ones |
//! | The messages' rows | For each, how many low bits its numbers lack, or 8 if all are 0. Then the rows by that count, without those bits |
//!
//! The trainer rounds the rows of rare messages coarsely. Putting like rows together is what lets zstd gain from that.

use std::io::{self, Read};

use bytemuck::{cast_slice, cast_slice_mut};

use super::{MESSAGE_ROWS, Network, WIDEST, Weights};
use crate::error::{Error, Result, refuse};
use crate::nnue::{self, Description};

const ALL_ZERO: u8 = 8;

/// Each row's number, in the order in which the file has them.
fn in_order(shifts: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    (0..ALL_ZERO)
        .flat_map(move |shift| (0..shifts.len()).filter(move |&row| shifts[row] == shift).map(move |row| (row, shift)))
}

impl Weights {
    pub(crate) fn to_file(&self, note: String, recipe: String) -> Result<Vec<u8>> {
        let (width, messages) = (self.inputs.width(), self.inputs.messages.as_ref());
        let mut plain = vec![u8::from(messages.is_some())];
        plain.extend_from_slice(cast_slice(self.first_layers.numbers()));
        plain.extend_from_slice(cast_slice(self.marks.numbers()));
        plain.extend(cast_slice::<_, f32>(&self.heads).iter().flat_map(|number| number.to_le_bytes()));
        plain.extend(self.tables.iter().flat_map(|number| number.to_le_bytes()));
        for byte in 0..2 {
            let zigzag = |&number: &i16| (number << 1 ^ number >> 15).to_le_bytes()[byte];
            plain.extend(self.inputs.pieces.numbers().iter().map(zigzag));
        }
        if let Some(messages) = messages {
            let shift = |row: &[i8]| row.iter().fold(0, |bits, number| bits | number).trailing_zeros() as u8;
            let shifts: Vec<u8> = messages.numbers().chunks(width).map(shift).collect();
            plain.extend_from_slice(&shifts);
            for (row, shift) in in_order(&shifts) {
                plain.extend(cast_slice::<_, i8>(messages.row(row)).iter().map(|number| (number >> shift) as u8));
            }
        }
        // Higher levels look for repeats, of which there are none, and unpack more slowly.
        let packed = zstd::bulk::compress(&plain, 1).map_err(Error::failed)?;
        Ok(Description { kind: Network::KIND.to_owned(), width, note, recipe }.seal(&packed))
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<(Description, Weights)> {
    let (description, packed) = Description::open(bytes, Network::KIND)?;
    nnue::check_width(description.width, WIDEST)?;
    let weights = zstd::Decoder::with_buffer(packed)
        .and_then(|stream| unpack(stream, description.width))
        .map_err(|cause| Error::Input(format!("the network's weights cannot be unpacked: {cause}")))?;
    let Weights { inputs, heads, tables, .. } = &weights;
    let messages = inputs.messages.as_ref().map_or(&[][..], |matrix| matrix.numbers());
    let most = |numbers: &[i16]| numbers.iter().fold(0, |most, number| number.unsigned_abs().max(most));
    let is_within = most(inputs.pieces.numbers()) <= Weights::PIECE_LIMIT as u16
        && messages.iter().fold(0, |most, number| number.unsigned_abs().max(most)) <= Weights::MESSAGE_LIMIT as u8
        && most(tables) <= Weights::TABLE_LIMIT as u16
        && cast_slice::<_, f32>(heads).iter().all(|number| number.abs() <= Weights::HEAD_LIMIT);
    if !is_within {
        refuse!("the network holds a weight so large that a sum could overflow");
    }
    Ok((description, weights))
}

fn unpack(mut stream: impl Read, width: usize) -> io::Result<Weights> {
    let mut take = |count: usize| {
        let mut bytes = vec![0; count];
        stream.read_exact(&mut bytes).map(|()| bytes)
    };
    let mut weights = Weights::zeros(width, take(1)? != [0]);
    let Weights { inputs, first_layers, heads, marks, tables } = &mut weights;
    for bytes in [first_layers.numbers_mut(), marks.numbers_mut()] {
        bytes.copy_from_slice(cast_slice(&take(bytes.len())?));
    }
    let floats: &mut [f32] = cast_slice_mut(heads);
    let bytes = take(size_of_val(floats))?;
    floats.iter_mut().zip(bytes.as_chunks().0).for_each(|(number, &bytes)| *number = f32::from_le_bytes(bytes));
    let bytes = take(2 * tables.len())?;
    tables.iter_mut().zip(bytes.as_chunks().0).for_each(|(number, &bytes)| *number = i16::from_le_bytes(bytes));
    let pieces = inputs.pieces.numbers_mut();
    let (lows, highs) = (take(pieces.len())?, take(pieces.len())?);
    for ((number, low), high) in pieces.iter_mut().zip(lows).zip(highs) {
        *number = (u16::from_le_bytes([low, high]) >> 1) as i16 ^ -i16::from(low & 1);
    }
    if let Some(messages) = &mut inputs.messages {
        for (row, shift) in in_order(&take(MESSAGE_ROWS)?) {
            let numbers: &mut [u8] = cast_slice_mut(messages.row_mut(row));
            stream.read_exact(numbers)?;
            numbers.iter_mut().for_each(|number| *number <<= shift);
        }
    }
    Ok(weights)
}
