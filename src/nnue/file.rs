//! What every network file of ours has: `MARCHANT-NETWORK` and a line break; one line of JSON, with `format` and a
//! [`Description`]; the weights; and the CRC-32 of all that.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::matrix::WIDTH_STEP;
use crate::error::{Error, Result, excerpt, refuse};
use crate::io::{digest, versioned};

const MAGIC: &[u8] = b"MARCHANT-NETWORK\n";
/// Format 1 has the kinds `eval` and `marks`, and format 2 adds `board`.
const FORMAT: u32 = 2;
const LARGEST_FILE: u64 = 256 << 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Description {
    pub(crate) kind: String,
    pub(crate) width: usize,
    /// What it was trained on, and by whom that was played.
    pub(crate) note: String,
    /// The text of the recipe that made it.
    pub(crate) recipe: String,
}

/// The contents of a network's file, whoever made it.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path).map_err(Error::reading(path))?, Vec::new());
    let length = file.metadata().map_err(Error::reading(path))?.len();
    if length > LARGEST_FILE {
        refuse!("{} is over {} MB, which is too large for a network", path.display(), LARGEST_FILE >> 20);
    }
    bytes.reserve(length as usize);
    file.take(LARGEST_FILE).read_to_end(&mut bytes).map_err(Error::reading(path))?;
    Ok(bytes)
}

pub(crate) fn check_width(width: usize, widest: usize) -> Result<()> {
    if !(1..=widest).contains(&width) || !width.is_multiple_of(WIDTH_STEP) {
        refuse!("`width` must be a multiple of {WIDTH_STEP} up to {widest}, not {width}");
    }
    Ok(())
}

impl Description {
    /// A file's description, and all that comes after it.
    fn split(bytes: &[u8]) -> Result<(Self, &[u8])> {
        let Some(rest) = bytes.strip_prefix(MAGIC) else {
            refuse!("this is not one of Marchant's networks, which `marchant tune` makes")
        };
        let Some(line_end) = rest.iter().position(|&byte| byte == b'\n') else { refuse!("the network is cut short") };
        let line = String::from_utf8_lossy(&rest[..line_end]);
        Ok((versioned::parse(&line, "a network's description", FORMAT)?, &rest[line_end + 1..]))
    }

    /// Whether a file says that it is one of our networks, and of this kind.
    pub(crate) fn is_of_kind(bytes: &[u8], kind: &str) -> bool {
        Self::split(bytes).is_ok_and(|(description, _)| description.kind == kind)
    }

    /// A file's weights without its description, which changes nothing in play. `None` if it is not one of our networks.
    pub(crate) fn weights_in(bytes: &[u8]) -> Option<&[u8]> {
        Self::split(bytes).ok()?.1.split_last_chunk::<4>().map(|(weights, _checksum)| weights)
    }

    /// The description and the weights of a file that is whole and of this kind.
    pub(crate) fn open<'a>(bytes: &'a [u8], kind: &str) -> Result<(Self, &'a [u8])> {
        let (description, rest) = Self::split(bytes)?;
        if description.kind != kind {
            refuse!("this is a network of the kind `{}`, which cannot serve here", excerpt(&description.kind));
        }
        match rest.split_last_chunk::<4>() {
            Some((weights, checksum)) if *checksum == digest::checksum(&bytes[..bytes.len() - 4]) => {
                Ok((description, weights))
            }
            _ => refuse!("the network is cut short or damaged: its checksum does not match"),
        }
    }

    pub(crate) fn seal(&self, weights: &[u8]) -> Vec<u8> {
        let mut bytes = [MAGIC, versioned::line(self, FORMAT).as_bytes(), weights].concat();
        bytes.extend(digest::checksum(&bytes));
        bytes
    }
}

/// One run of 16-bit numbers in a file of format 1.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Section {
    pub(crate) count: usize,
    /// No number is further from zero than this, which is what keeps every sum from overflowing.
    pub(crate) limit: i16,
}

/// Reads a network of format 1: its width, and its rows that are summed, rows that are dotted, and single numbers.
pub(crate) fn read_format_1(
    bytes: &[u8],
    kind: &str,
    widest: usize,
    [inputs, outputs, scalars]: [Section; 3],
) -> Result<(usize, [Vec<i16>; 3])> {
    let (Description { width, .. }, weights) = Description::open(bytes, kind)?;
    check_width(width, widest)?;
    if weights.len() != 2 * ((inputs.count + outputs.count) * width + scalars.count) {
        refuse!("the network does not have the number of weights that its width calls for");
    }
    let mut numbers = weights.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair));
    let mut take = |Section { count, limit }: Section, width: usize| {
        let section: Vec<i16> = numbers.by_ref().take(count * width).collect();
        match section.iter().find(|number| !(-limit..=limit).contains(number)) {
            Some(number) => refuse!("the network holds {number} where a weight must be within ±{limit}"),
            None => Ok(section),
        }
    };
    Ok((width, [take(inputs, width)?, take(outputs, width)?, take(scalars, 1)?]))
}
