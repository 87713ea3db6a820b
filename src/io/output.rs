//! Files that we write for the user, without ever destroying one of theirs unasked.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result, refuse};

/// An open file that knows its name, for errors.
#[derive(Debug)]
pub(crate) struct Output {
    file: File,
    path: PathBuf,
}

/// Refuses a path that holds something, and names the flag that would allow it if there is one.
/// An empty file, a device or a pipe has nothing to lose.
pub(crate) fn check_unused(path: &Path, flag: Option<&str>) -> Result<()> {
    let remedy = flag.map(|flag| format!(", or pass {flag}")).unwrap_or_default();
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => refuse!("{} is a folder, and a file is needed", path.display()),
        Ok(found) if found.is_file() && found.len() > 0 => {
            refuse!("{} already exists; choose another name{remedy}", path.display())
        }
        _ => Ok(()),
    }
}

/// Writes a file of our own beside its place and then moves it there, so that it is never seen half written.
pub(crate) fn replace(path: &Path, fill: impl FnOnce(&mut Output) -> Result<()>) -> Result<()> {
    let draft = path.with_added_extension("part");
    let mut output = Output::create(&draft)?;
    let done = fill(&mut output)
        .and_then(|()| output.file.sync_data().and_then(|()| fs::rename(&draft, path)).map_err(Error::writing(path)));
    if done.is_err() {
        let _ = fs::remove_file(&draft);
    }
    done
}

/// The same for a text that is ready.
pub(crate) fn replace_with(path: &Path, text: &str) -> Result<()> {
    replace(path, |file| file.write(text))
}

/// The folder for a run that was given none: the names in a form that any file system takes, and the start of a hash.
pub(crate) fn run_folder(names: &[&str], hash: &str) -> PathBuf {
    let plain = |name: &&str| {
        name.chars()
            .take(24)
            .map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '-' })
            .collect::<String>()
    };
    Path::new("runs").join(format!("{}-{}", names.iter().map(plain).collect::<Vec<_>>().join("-vs-"), &hash[..8]))
}

/// Keeps other runs from a file of ours for as long as the result is held.
pub(crate) fn lock(path: &Path) -> Result<File> {
    let file = File::options().append(true).create(true).open(path).map_err(Error::writing(path))?;
    // Some network file systems cannot lock at all, and there the user has to take care.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        refuse!("{} is in use by another run", path.display());
    }
    Ok(file)
}

impl Output {
    /// Creates or empties the file, and any folder above it. Call [`check_unused`] first.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        Self::open(path, File::options().write(true).create(true).truncate(true))
    }

    /// Opens a file of our own to add to it, keeping at most `length` bytes of it.
    pub(crate) fn resume(path: &Path, length: u64) -> Result<Self> {
        let output = Self::open(path, File::options().append(true).create(true))?;
        if output.length().is_some_and(|found| found > length) {
            output.file.set_len(length).map_err(Error::writing(path))?;
        }
        Ok(output)
    }

    /// `None` for a device or a pipe.
    pub(crate) fn length(&self) -> Option<u64> {
        self.file.metadata().ok().filter(fs::Metadata::is_file).map(|found| found.len())
    }

    fn open(path: &Path, options: &fs::OpenOptions) -> Result<Self> {
        let opened = fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).and_then(|()| options.open(path));
        let file = opened.map_err(|cause| match cause.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Error::writing(path)(cause),
            _ => Error::Input(format!("cannot write {}: {cause}", path.display())),
        })?;
        Ok(Self { file, path: path.to_owned() })
    }

    pub(crate) fn write(&mut self, text: &str) -> Result<()> {
        self.write_bytes(text.as_bytes())
    }

    pub(crate) fn write_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(Error::writing(&self.path))
    }
}
