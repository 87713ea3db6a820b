//! The folder of a match, a study or a tuning. It is locked before anything is read, and holds the results of one set-up,
//! by one build.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::machine::Build;
use super::{output, shell, text, versioned};
use crate::error::{Error, Result, refuse};

/// Nothing else opens it, since on SMB a locked file cannot be opened twice.
pub(crate) const LOCK: &str = "marchant.lock";
const LARGEST_MANIFEST: usize = 64 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Match,
    Study,
    Tuning,
}

impl Kind {
    /// The file that makes a folder one of this kind, and says what its set-up is.
    pub(crate) const fn manifest(self) -> &'static str {
        match self {
            Self::Match => "manifest.json",
            Self::Study => "study.json",
            Self::Tuning => "tuning.json",
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Match => "match",
            Self::Study => "study",
            Self::Tuning => "tuning",
        }
    }

    pub(crate) fn of(folder: &Path) -> Option<Self> {
        [Self::Study, Self::Tuning, Self::Match].into_iter().find(|kind| folder.join(kind.manifest()).exists())
    }

    /// Reads a manifest of this kind.
    pub(crate) fn read<T: DeserializeOwned>(self, path: &Path, format: u32) -> Result<T> {
        let what = format!("the manifest of a {}", self.noun());
        versioned::parse(&text::read_whole(path, LARGEST_MANIFEST)?, &what, format)
            .map_err(|cause| cause.at(path.display()))
    }
}

/// Where a match keeps the files that it shares with others: in the study or tuning that it is part of, or else in its own
/// folder.
pub(crate) fn shared_by(folder: &Path) -> PathBuf {
    let whole = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let is_outer = |outer: &&Path| matches!(Kind::of(outer), Some(Kind::Study | Kind::Tuning));
    whole.ancestors().skip(1).take(2).find(is_outer).unwrap_or(folder).to_owned()
}

/// Whoever has one is alone in the folder. If it is dropped before a manifest is written, it leaves nothing behind.
pub(crate) struct ResultFolder {
    path: PathBuf,
    kind: Kind,
    lock: Option<File>,
    /// The folders that had to be created, innermost first.
    created: Vec<PathBuf>,
}

impl ResultFolder {
    /// Refuses a folder that another run has.
    pub(crate) fn lock(path: &Path, kind: Kind) -> Result<Self> {
        let folder = Self::take(path, kind, |lock| matches!(lock.try_lock(), Err(TryLockError::WouldBlock)))?;
        // A tuning has its checkpoints two levels down.
        output::delete_drafts(path, if Kind::of(path) == Some(Kind::Tuning) { 2 } else { 0 });
        Ok(folder)
    }

    /// Waits for a folder that the shards of one run take turns with.
    pub(crate) fn wait_for(path: &Path, kind: Kind) -> Result<Self> {
        Self::take(path, kind, |lock| {
            let _ = lock.lock();
            false
        })
    }

    /// A file system that cannot lock, such as Lustre, lets everyone in. Only one can write the first manifest even there.
    fn take(path: &Path, kind: Kind, is_taken: impl FnOnce(&File) -> bool) -> Result<Self> {
        if path.is_file() {
            refuse!("{} is a file, and a {} needs a folder", path.display(), kind.noun());
        }
        let is_new = |folder: &&Path| !folder.exists() && !folder.as_os_str().is_empty();
        let created = path.ancestors().take_while(is_new).map(Path::to_owned).collect();
        let open = || File::options().write(true).create(true).truncate(false).open(path.join(LOCK));
        let lock = fs::create_dir_all(path).and_then(|()| open()).map_err(output::cannot_open(path))?;
        if is_taken(&lock) {
            refuse!("{} is in use by another run", path.display());
        }
        let folder = Self { path: path.to_owned(), kind, lock: Some(lock), created };
        match Kind::of(path).filter(|&found| found != kind) {
            Some(found) => Err(folder.refusal(format_args!("holds a {}", found.noun()))),
            None => Ok(folder),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The manifest, if there is one. A folder with none is refused if any of its files `is_ours` by its name.
    pub(crate) fn manifest<T: DeserializeOwned>(
        &self,
        format: u32,
        is_ours: impl Fn(&str) -> bool,
    ) -> Result<Option<T>> {
        let names = self.path.read_dir().map_err(Error::reading(&self.path))?.flatten();
        let mut names = names.map(|entry| entry.file_name().display().to_string().to_lowercase());
        // Listed first: where nothing locks, another shard may be filling the folder, and it begins with the manifest.
        let clash = names.find(|name| name != LOCK && !output::is_a_draft(name) && is_ours(name));
        let path = self.path.join(self.kind.manifest());
        match clash {
            _ if path.exists() => self.kind.read(&path, format).map(Some),
            Some(name) => {
                Err(self.refusal(format_args!("already holds {name}, and something other than a {}", self.kind.noun())))
            }
            None => Ok(None),
        }
    }

    /// Refuses to add this build's results to those of another.
    pub(crate) fn check_build(&self, earlier: &Build, now: &Build) -> Result<()> {
        if now.is_known() && earlier != now {
            return Err(self.refusal(format_args!("holds a {} by another build of Marchant", self.kind.noun())));
        }
        Ok(())
    }

    /// Writes the first manifest, and says whether it was the first.
    pub(crate) fn begin(&self, manifest: &str) -> Result<bool> {
        output::create_whole(&self.path.join(self.kind.manifest()), manifest)
    }

    /// The same for a run that cannot share its folder.
    pub(crate) fn begin_alone(&self, manifest: &str) -> Result<()> {
        if !self.begin(manifest)? {
            refuse!("{} is in use by another run", self.path.display());
        }
        Ok(())
    }

    /// `cause` follows the folder's name. The error gives the command that starts afresh in another.
    pub(crate) fn refusal(&self, cause: impl std::fmt::Display) -> Error {
        let name = self.path.file_name().map_or("run".into(), |name| name.to_string_lossy());
        let mut others = (2..).map(|number| self.path.with_file_name(format!("{name}-{number}")));
        let free = others.find(|path| !path.exists()).unwrap_or_default();
        let command = shell::own_command_with("--out", &free.display().to_string());
        Error::Input(format!("{} {cause}; choose another --out to start afresh, as in: {command}", self.path.display()))
    }
}

impl Drop for ResultFolder {
    fn drop(&mut self) {
        if Kind::of(&self.path).is_none() {
            self.lock = None;
            let _ = fs::remove_file(self.path.join(LOCK));
            let _ = self.created.iter().try_for_each(fs::remove_dir);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_locked_from_before_it_has_a_manifest_and_leaves_nothing_without_one() {
        let top = tempfile::tempdir().unwrap();
        let path = top.path().join("runs/one");
        let first = ResultFolder::lock(&path, Kind::Match).unwrap();
        let second = ResultFolder::lock(&path, Kind::Tuning).err().unwrap();
        assert!(second.to_string().ends_with("is in use by another run"));
        drop(first);
        assert_eq!(top.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    fn where_nothing_locks_only_one_run_begins() {
        let top = tempfile::tempdir().unwrap();
        let [first, second] = [0; 2].map(|_| ResultFolder::take(top.path(), Kind::Match, |_| false).unwrap());
        assert_eq!([first.begin("first").unwrap(), second.begin("second").unwrap()], [true, false]);
        assert_eq!(fs::read_to_string(top.path().join("manifest.json")).unwrap(), "first");
    }
}
