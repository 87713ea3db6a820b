//! A file of JSON lines that is only ever appended to, so that being killed can cost at most the line being written.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::output::Output;
use super::{digest, versioned};
use crate::error::{Error, Result, refuse};

const FORMAT: u32 = 1;
const LONGEST_ENTRY: u64 = 16 << 20;
/// A power cut loses no more than this. Forcing every line to the disk would slow fast games.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

/// Open for appending. Its folder must be locked.
pub(crate) struct Journal {
    file: Output,
    synced: Instant,
}

/// An entry's last key, which older journals lack.
const CHECKSUM: &str = ",\"crc\":";

/// Closes an object that lacks its last brace.
fn with_checksum(entry: &str) -> String {
    format!("{entry}{CHECKSUM}{}}}\n", u32::from_le_bytes(digest::checksum(entry.as_bytes())))
}

/// The entry that starts at `offset`, and its length. `None` at the end, or at a last line that was cut short.
fn read_entry<T: DeserializeOwned>(reader: &mut impl BufRead, path: &Path, offset: u64) -> Result<Option<(T, u64)>> {
    let mut line = Vec::new();
    let length = reader.by_ref().take(LONGEST_ENTRY).read_until(b'\n', &mut line).map_err(Error::reading(path))? as u64;
    if length < LONGEST_ENTRY && !line.ends_with(b"\n") {
        return Ok(None);
    }
    let line = String::from_utf8_lossy(&line);
    let entry = match line.rsplit_once(CHECKSUM) {
        Some((entry, _)) if with_checksum(entry).trim_end() != line.trim_end() => {
            Err(Error::input("its checksum is wrong"))
        }
        _ => versioned::parse(&line, "a journal's entry", FORMAT),
    };
    entry
        .map(|entry| Some((entry, length)))
        .map_err(|cause| cause.at(format_args!("{} is damaged at byte {offset}", path.display())))
}

/// Hands each whole entry to `take`, with its offset, and gives the offset after the last.
pub(crate) fn scan<T: DeserializeOwned>(path: &Path, mut take: impl FnMut(T, u64) -> Result<()>) -> Result<u64> {
    let mut reader = BufReader::new(File::open(path).map_err(Error::reading(path))?);
    let mut offset = 0;
    while let Some((entry, length)) = read_entry(&mut reader, path, offset)? {
        take(entry, offset)?;
        offset += length;
    }
    Ok(offset)
}

/// Reads one entry again, from an offset that [`scan`] gave.
pub(crate) fn entry_at<T: DeserializeOwned>(path: &Path, offset: u64) -> Result<T> {
    let file = File::open(path)
        .and_then(|mut file| file.seek(SeekFrom::Start(offset)).map(|_| file))
        .map_err(Error::reading(path))?;
    match read_entry(&mut BufReader::new(file), path, offset)? {
        Some((entry, _)) => Ok(entry),
        None => refuse!("{} was cut short while it was being read", path.display()),
    }
}

impl Journal {
    /// Creates the file or takes it over, and hands each entry that it already has to `take`.
    pub(crate) fn open<T: DeserializeOwned>(path: &Path, mut take: impl FnMut(T) -> Result<()>) -> Result<Self> {
        let mut file = Output::resume(path)?;
        let whole = scan(path, |entry, _| take(entry))?;
        file.cut(whole)?;
        Ok(Self { file, synced: Instant::now() })
    }

    pub(crate) fn line(entry: &impl Serialize) -> String {
        let line = versioned::line(entry, FORMAT);
        with_checksum(line.strip_suffix("}\n").unwrap_or_default())
    }

    pub(crate) fn append(&mut self, entry: &impl Serialize) -> Result<()> {
        self.file.write(&Self::line(entry))?;
        if self.synced.elapsed() > SYNC_INTERVAL {
            self.synced = Instant::now();
            self.sync()?;
        }
        Ok(())
    }

    pub(crate) fn sync(&self) -> Result<()> {
        self.file.sync()
    }
}
