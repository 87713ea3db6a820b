//! SHA-256 hashes, by which a stored run knows its inputs again.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};

fn hex(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn of_text(text: &str) -> String {
    of_bytes(text.as_bytes())
}

pub(crate) fn of_bytes(bytes: &[u8]) -> String {
    hex(Sha256::new_with_prefix(bytes))
}

/// CRC-32, which is quicker, for finding damage in a file of our own.
pub(crate) fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

pub(crate) fn of_file(path: &Path) -> Result<String> {
    let (mut reader, mut hasher) = (BufReader::new(File::open(path).map_err(Error::reading(path))?), Sha256::new());
    loop {
        let chunk = reader.fill_buf().map_err(Error::reading(path))?;
        if chunk.is_empty() {
            return Ok(hex(hasher));
        }
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
}
