//! Files that we write for the user, without ever destroying one of theirs unasked.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::{Error, Result, refuse};

/// A file that is open for writing, and knows its name for errors. No other run can write to it meanwhile.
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

const DRAFT: &str = ".marchant-draft-";

pub(super) fn is_a_draft(name: &str) -> bool {
    name.starts_with(DRAFT)
}

/// Deletes the drafts that killed runs have left in a folder, and `depth` levels below it.
pub(super) fn delete_drafts(folder: &Path, depth: u32) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if is_a_draft(&entry.file_name().to_string_lossy()) {
            let _ = fs::remove_file(entry.path());
        } else if depth > 0 && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            delete_drafts(&entry.path(), depth - 1);
        }
    }
}

/// A finished file beside `path`, under a name that no other process has.
fn draft(path: &Path, fill: impl FnOnce(&mut Output) -> Result<()>) -> Result<TempPath> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // By default only its owner could read it.
    let create = || tempfile::Builder::new().prefix(DRAFT).make_in(folder, |path| File::create_new(path));
    let (file, draft) = fs::create_dir_all(folder).and_then(|()| create()).map_err(cannot_open(path))?.into_parts();
    let mut output = Output { file, path: path.to_owned() };
    fill(&mut output).and_then(|()| output.sync()).map(|()| draft)
}

/// Writes a file of our own beside its place and then moves it there, so that it is never seen half written.
pub(crate) fn replace(path: &Path, fill: impl FnOnce(&mut Output) -> Result<()>) -> Result<()> {
    draft(path, fill)?.persist(path).map_err(|failure| Error::writing(path)(failure.error))
}

/// Writes a file at one stroke unless it exists, and says whether it did.
pub(super) fn create_whole(path: &Path, text: &str) -> Result<bool> {
    match draft(path, |file| file.write(text))?.persist_noclobber(path) {
        Ok(()) => Ok(true),
        Err(_) if path.exists() => Ok(false),
        // The file system has neither links nor a way to rename without replacing.
        Err(failure) => {
            failure.path.persist(path).map(|()| true).map_err(|failure| Error::writing(path)(failure.error))
        }
    }
}

/// Gives a file the first free name of the form `games.1.pgn`, so that another can take its place.
pub(crate) fn set_aside(path: &Path) -> Result<PathBuf> {
    let extension = path.extension().unwrap_or_default().display();
    let mut names = (1..).map(|number| path.with_extension(format!("{number}.{extension}")));
    let free = names.find(|name| !name.exists()).unwrap_or_default();
    fs::rename(path, &free).map(|()| free).map_err(Error::writing(path))
}

/// For `map_err` on creating a file. Unless the disk is full, the path was bad input.
pub(super) fn cannot_open(path: &Path) -> impl Fn(io::Error) -> Error + '_ {
    move |cause| match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Error::writing(path)(cause),
        _ => Error::Input(format!("cannot write {}: {cause}", path.display())),
    }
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

/// Opens a file that others may read but not write. `None` if another has it.
#[cfg(not(windows))]
fn open_alone(path: &Path, options: &mut fs::OpenOptions) -> io::Result<Option<File>> {
    let file = options.open(path)?;
    // A device can be shared. Some network file systems cannot lock at all, and there the user has to take care.
    let is_taken = file.metadata()?.is_file() && matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
    Ok((!is_taken).then_some(file))
}

/// A lock would keep readers out too, and our own among them.
#[cfg(windows)]
fn open_alone(path: &Path, options: &mut fs::OpenOptions) -> io::Result<Option<File>> {
    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    match std::os::windows::fs::OpenOptionsExt::share_mode(options, FILE_SHARE_READ).open(path) {
        Err(cause) if cause.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Keeps other runs from a file while it is held. The lock is on a file of its own, so that the other can still be read.
pub(crate) struct LockBeside(Output);

impl LockBeside {
    pub(crate) fn take(path: &Path) -> Result<Self> {
        Output::claim(&path.with_added_extension("lock")).map(Self)
    }
}

impl Drop for LockBeside {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0.path);
    }
}

impl Output {
    /// Takes the file as it is, to add to it, or creates it and any folder above it.
    pub(crate) fn claim(path: &Path) -> Result<Self> {
        // Not `append`: Windows cannot cut a file that is opened so.
        let mut output =
            Self::open(path, || open_alone(path, File::options().write(true).create(true).truncate(false)))?;
        output.cut(u64::MAX).map(|()| output)
    }

    /// Creates or empties the file. Call [`check_unused`] first.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let mut output = Self::claim(path)?;
        output.cut(0).map(|()| output)
    }

    /// The same as [`Output::claim`] for a file in a folder that is locked. Others can still open it, even over SMB.
    pub(crate) fn resume(path: &Path) -> Result<Self> {
        let mut output =
            Self::open(path, || File::options().write(true).create(true).truncate(false).open(path).map(Some))?;
        output.cut(u64::MAX).map(|()| output)
    }

    /// Opens a file that other processes may be adding to as well. It cannot be cut.
    pub(crate) fn share(path: &Path) -> Result<Self> {
        Self::open(path, || File::options().append(true).create(true).open(path).map(Some))
    }

    fn open(path: &Path, open: impl FnOnce() -> io::Result<Option<File>>) -> Result<Self> {
        let opened = fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).and_then(|()| open());
        let file = opened.map_err(cannot_open(path))?;
        let Some(file) = file else { refuse!("{} is in use by another run", path.display()) };
        Ok(Self { file, path: path.to_owned() })
    }

    /// Keeps at most `length` bytes, and goes on after them.
    pub(crate) fn cut(&mut self, length: u64) -> Result<()> {
        let Some(found) = self.length() else { return Ok(()) };
        if found > length {
            self.file.set_len(length).map_err(Error::writing(&self.path))?;
        }
        self.file.seek(SeekFrom::End(0)).map(drop).map_err(Error::writing(&self.path))
    }

    /// `None` for a device or a pipe.
    pub(crate) fn length(&self) -> Option<u64> {
        self.file.metadata().ok().filter(fs::Metadata::is_file).map(|found| found.len())
    }

    /// Waits until what has been written is on the disk.
    pub(crate) fn sync(&self) -> Result<()> {
        self.file.sync_data().map_err(Error::writing(&self.path))
    }

    pub(crate) fn write(&mut self, text: &str) -> Result<()> {
        self.write_bytes(text.as_bytes())
    }

    pub(crate) fn write_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(Error::writing(&self.path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claimed_file_can_be_read_and_cut_but_not_claimed_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games");
        fs::write(&path, "one two").unwrap();
        let mut output = Output::claim(&path).unwrap();
        assert!(Output::create(&path).unwrap_err().to_string().ends_with("is in use by another run"));
        output.cut(4).and_then(|()| output.write("three")).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "one three");
    }
}
