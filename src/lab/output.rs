//! Files that we write for the user, without ever destroying one of theirs unasked.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result, refuse};

/// An open file that knows its name, for errors.
#[derive(Debug)]
pub(crate) struct Output {
    file: File,
    path: PathBuf,
}

/// Refuses a path that holds something. An empty file, a device or a pipe has nothing to lose.
pub(crate) fn check_unused(path: &Path, overwrite: bool) -> Result<()> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => refuse!("{} is a folder, and a file is needed", path.display()),
        Ok(found) if found.is_file() && found.len() > 0 && !overwrite => {
            refuse!("{} already exists; choose another name, or pass --overwrite", path.display())
        }
        _ => Ok(()),
    }
}

impl Output {
    /// Creates or empties the file, and any folder above it. Call [`check_unused`] first.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        Self::open(path, File::options().write(true).create(true).truncate(true))
    }

    fn open(path: &Path, options: &fs::OpenOptions) -> Result<Self> {
        let opened = fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).and_then(|()| options.open(path));
        let file = opened.map_err(|cause| Error::Input(format!("cannot write {}: {cause}", path.display())))?;
        Ok(Self { file, path: path.to_owned() })
    }

    pub(crate) fn write(&mut self, text: &str) -> Result<()> {
        self.file.write_all(text.as_bytes()).map_err(Error::writing(&self.path))
    }
}
