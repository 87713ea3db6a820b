//! A network as a file.
//!
//! It is `MARCHANT-NETWORK` and a line break; one line of JSON, with `format` and a [`Description`]; the input rows,
//! the output rows and the scalars, as little-endian numbers of sixteen bits; and the CRC-32 of all that.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::matrix::WIDTH_STEP;
use crate::error::{Error, Result, excerpt, refuse};
use crate::formats::weights::WeightsFile;
use crate::io::{Interned, versioned};

const MAGIC: &[u8] = b"MARCHANT-NETWORK\n";
const FORMAT: u32 = 1;
const LARGEST_FILE: u64 = 16 << 20;

/// The shape of one kind of network, apart from its width.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Architecture {
    /// `eval` or `marks`.
    pub(crate) kind: &'static str,
    pub(crate) widest: usize,
    /// Rows that are summed, rows that the sum is dotted with, and single numbers.
    pub(crate) inputs: Section,
    pub(crate) outputs: Section,
    pub(crate) scalars: Section,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Section {
    pub(crate) count: usize,
    /// The integer that stands for 1.
    pub(crate) scale: f32,
    /// No number is further from zero than this, which is what keeps every sum from overflowing.
    pub(crate) limit: i16,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Description {
    pub(crate) kind: String,
    pub(crate) width: usize,
    /// What it was trained on, and by whom that was played.
    pub(crate) note: String,
    /// The text of the recipe that made it.
    pub(crate) recipe: String,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct NetworkFile {
    pub(crate) description: Description,
    pub(crate) inputs: Vec<i16>,
    pub(crate) outputs: Vec<i16>,
    pub(crate) scalars: Vec<i16>,
}

/// A network that is ready to use.
pub(crate) trait Network: Sized + Send + Sync + 'static {
    const ARCHITECTURE: Architecture;

    /// The file that is in the binary.
    fn built_in() -> &'static [u8];
    /// `stored` is the same network as `parsed`.
    fn new(parsed: NetworkFile, stored: WeightsFile) -> Self;
    fn file(&self) -> &WeightsFile;

    /// Reads a file, or with no path takes the built-in network.
    fn load(path: Option<&Path>) -> Result<Interned<Self>> {
        let parse = |bytes: &[u8]| {
            Ok(Self::new(NetworkFile::parse(bytes, &Self::ARCHITECTURE)?, WeightsFile::new(bytes.to_vec())))
        };
        let Some(path) = path else { return Interned::built_in(Self::built_in(), || parse(Self::built_in())) };
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes))
            .map_err(Error::reading(path))?;
        Interned::new(&bytes, || parse(&bytes)).map_err(|cause| cause.at(path.display()))
    }
}

impl Architecture {
    pub(crate) fn check_width(&self, width: usize) -> Result<()> {
        if !(1..=self.widest).contains(&width) || !width.is_multiple_of(WIDTH_STEP) {
            refuse!("`width` must be a multiple of {WIDTH_STEP} up to {}, not {width}", self.widest);
        }
        Ok(())
    }
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

impl NetworkFile {
    /// A file's weights without its description, which changes nothing in play. `None` if it is not a network's.
    pub(crate) fn weights_in(bytes: &[u8]) -> Option<&[u8]> {
        let after_description = bytes.strip_prefix(MAGIC)?.splitn(2, |&byte| byte == b'\n').nth(1)?;
        after_description.split_last_chunk::<4>().map(|(weights, _checksum)| weights)
    }

    pub(crate) fn parse(bytes: &[u8], architecture: &Architecture) -> Result<Self> {
        let Some(rest) = bytes.strip_prefix(MAGIC) else {
            refuse!(
                "this is not one of Marchant's networks, which `marchant tune` makes; no other engine's can be used"
            )
        };
        let Some(line_end) = rest.iter().position(|&byte| byte == b'\n') else { refuse!("the network is cut short") };
        let line = String::from_utf8_lossy(&rest[..line_end]);
        let description: Description = versioned::parse(&line, "a network's description", FORMAT)?;
        if description.kind != architecture.kind {
            refuse!("this is a network for `{}`, not for `{}`", excerpt(&description.kind), architecture.kind);
        }
        architecture.check_width(description.width)?;

        let Architecture { inputs, outputs, scalars, .. } = *architecture;
        let start = MAGIC.len() + line_end + 1;
        let end = start + 2 * ((inputs.count + outputs.count) * description.width + scalars.count);
        if bytes.len() < end + 4 {
            refuse!("the network is cut short: it has {} of its {} bytes", bytes.len(), end + 4);
        }
        if bytes[end..] != checksum(&bytes[..end]) {
            refuse!("the network is damaged: its checksum does not match");
        }
        let mut numbers = bytes[start..end].as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair));
        let mut take = |Section { count, limit, .. }: Section, width: usize| {
            let section: Vec<i16> = numbers.by_ref().take(count * width).collect();
            match section.iter().find(|number| !(-limit..=limit).contains(number)) {
                Some(number) => refuse!("the network holds {number} where a weight must be within ±{limit}"),
                None => Ok(section),
            }
        };
        let width = description.width;
        Ok(Self {
            inputs: take(inputs, width)?,
            outputs: take(outputs, width)?,
            scalars: take(scalars, 1)?,
            description,
        })
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, versioned::line(&self.description, FORMAT).as_bytes()].concat();
        let numbers = self.inputs.iter().chain(&self.outputs).chain(&self.scalars);
        bytes.extend(numbers.flat_map(|number| number.to_le_bytes()));
        bytes.extend(checksum(&bytes));
        bytes
    }

    /// A network in which every number is what `fill` makes of its section's limit.
    #[cfg(test)]
    pub(crate) fn filled(architecture: &Architecture, width: usize, mut fill: impl FnMut(i16) -> i16) -> Self {
        let mut section =
            |section: Section, width: usize| (0..section.count * width).map(|_| fill(section.limit)).collect();
        Self {
            description: Description {
                kind: architecture.kind.to_owned(),
                width,
                note: String::new(),
                recipe: String::new(),
            },
            inputs: section(architecture.inputs, width),
            outputs: section(architecture.outputs, width),
            scalars: section(architecture.scalars, 1),
        }
    }
}
