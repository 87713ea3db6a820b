//! A training as it is kept between rounds: one line of JSON, the student's state as little-endian floats, and the CRC-32
//! of all that.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::student::{Student, Totals};
use crate::error::{Error, Result, refuse};
use crate::io::{digest, output, versioned};
use crate::tune::data::OpenGames;

const FORMAT: u32 = 2;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) rounds: u64,
    pub(super) steps: u64,
    pub(super) samples: u64,
    /// Spent on learning, and on getting the samples.
    pub(super) seconds: f64,
    pub(super) seconds_on_data: f64,
    /// Of the samples since the last milestone.
    pub(super) recent: Totals,
    pub(super) history: Vec<Milestone>,
    /// The last round is done. Without the data, `rounds` cannot tell.
    pub(super) is_finished: bool,
    pub(super) origins: Vec<String>,
    /// For each stream.
    pub(super) games: Vec<OpenGames>,
}

/// A point on the learning curves.
#[derive(Serialize, Deserialize)]
pub(super) struct Milestone {
    pub(super) samples: u64,
    pub(super) training: Totals,
    pub(super) held_out: Totals,
    pub(super) epochs: f64,
    pub(super) gauges: Vec<(String, f64)>,
}

/// The record that is kept at `path`, with the student as it then was. If there is none, the student stays as it is.
pub(super) fn load(path: &Path, student: &mut impl Student) -> Result<Record> {
    if !path.exists() {
        return Ok(Record::default());
    }
    let (bytes, mut parts) = (fs::read(path).map_err(Error::reading(path))?, student.state());
    let length = parts.iter().map(|part| size_of_val(*part)).sum::<usize>();
    let whole = bytes.split_last_chunk().filter(|(rest, checksum)| digest::checksum(rest) == **checksum);
    let split = whole.and_then(|(rest, _)| rest.split_at_checked(rest.len().checked_sub(length)?));
    let Some((line, numbers)) = split.filter(|(line, _)| line.ends_with(b"\n")) else {
        refuse!("{} is damaged, or of another version; delete it, and that training starts again", path.display())
    };
    let record = versioned::parse(&String::from_utf8_lossy(line), "a training's checkpoint", FORMAT);
    let record = record.map_err(|cause| cause.at(path.display()))?;
    let stored = numbers.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four));
    parts.iter_mut().flat_map(|part| part.iter_mut()).zip(stored).for_each(|(own, stored)| *own = stored);
    student.resume();
    Ok(record)
}

pub(super) fn save(path: &Path, record: &Record, student: &mut impl Student) -> Result<()> {
    output::replace(path, |file| {
        let mut checksum = flate2::Crc::new();
        let mut write = |bytes: &[u8]| {
            checksum.update(bytes);
            file.write_bytes(bytes)
        };
        write(versioned::line(record, FORMAT).as_bytes())?;
        for numbers in student.state().iter().flat_map(|part| part.chunks(1 << 16)) {
            write(numbers.iter().map(|number| number.to_le_bytes()).collect::<Vec<_>>().as_flattened())?;
        }
        file.write_bytes(&checksum.sum().to_le_bytes())
    })
}
