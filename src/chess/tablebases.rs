//! Syzygy endgame tables. The engine plays on without any that it cannot read.

use std::cmp::Ordering;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use shakmaty::Chess;
use shakmaty_syzygy::{AmbiguousWdl, ProbeError, Syzygy, SyzygyError, TableType, Tablebase, Wdl};
use tracing::warn;

use super::{Ending, Game, Move, Position};

pub(crate) struct Tablebases {
    base: Tablebase<Chess>,
    most_pieces: usize,
    /// A failure is reported once, since the search would meet it again and again.
    has_warned: AtomicBool,
}

/// What the tables say of a root move. Better moves compare as greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Worth {
    /// For the mover, under the fifty-move rule.
    pub(crate) outcome: AmbiguousWdl,
    /// Higher for a win that is nearer to a mate, capture or pawn move, and for a loss that is further from one.
    /// `None` without the DTZ tables.
    pub(crate) progress: Option<i32>,
}

impl fmt::Debug for Tablebases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tablebases of up to {} pieces", self.most_pieces)
    }
}

fn kind_of(path: &Path) -> Option<TableType> {
    [Chess::TBW, Chess::TBZ].into_iter().find(|kind| path.extension().is_some_and(|extension| extension == kind.ext))
}

/// The library looks inside a table only when it is first probed, which may be hours into a match.
fn check_start(path: &Path) -> io::Result<()> {
    let mut magic = [0; 4];
    File::open(path)?.read_exact(&mut magic)?;
    if kind_of(path).is_some_and(|kind| kind.magic == magic) { Ok(()) } else { Err(io::Error::other("it is corrupt")) }
}

impl Tablebases {
    pub(crate) fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
        Ok(folder.read_dir()?.flatten().map(|entry| entry.path()).filter(|path| kind_of(path).is_some()).collect())
    }

    /// `folders` is a list, written as `PATH` is. `None` if it holds no table. Whatever is wrong is added to `faults`.
    pub(crate) fn open(folders: &Path, most_pieces: usize, faults: &mut Vec<String>) -> Option<Self> {
        // A table stays open once it is probed. Those of six pieces are 1,020 files, and macOS allows 256 unless asked.
        #[cfg(unix)]
        let _ = rlimit::increase_nofile_limit(u64::MAX);
        let mut base = Tablebase::new();
        for folder in std::env::split_paths(folders) {
            let paths = Self::files_in(&folder);
            faults.extend(match &paths {
                Err(cause) => Some(format!("cannot read Syzygy tables from {}: {cause}", folder.display())),
                Ok(paths) => paths.is_empty().then(|| format!("there are no Syzygy tables in {}", folder.display())),
            });
            for path in paths.unwrap_or_default() {
                if let Err(cause) = check_start(&path).and_then(|()| base.add_file(&path)) {
                    faults.push(format!("skipped the Syzygy table {}: {cause}", path.display()));
                }
            }
        }
        let most_pieces = most_pieces.min(base.max_pieces());
        (most_pieces > 0).then(|| Self { base, most_pieces, has_warned: AtomicBool::new(false) })
    }

    #[inline(always)]
    pub(crate) fn covers(&self, position: &Position) -> bool {
        position.occupied().count() <= self.most_pieces && position.castling_rooks().is_empty()
    }

    fn checked<T>(&self, probed: Result<T, SyzygyError>) -> Option<T> {
        // Having only some of the tables is usual.
        if let Err(cause @ SyzygyError::ProbeFailed { error, .. }) = &probed
            && !self.has_warned.swap(true, Relaxed)
        {
            let state = if matches!(**error, ProbeError::Read { .. }) { "cannot be read" } else { "is corrupt" };
            warn!("a Syzygy table {state}, and is passed over: {cause}");
        }
        probed.ok()
    }

    /// Whether the side to move wins, draws or loses, just after a capture or a pawn move.
    pub(crate) fn outcome(&self, position: &Position) -> Option<Ordering> {
        self.checked(self.base.probe_wdl_after_zeroing(&position.to_shakmaty())).map(|wdl| match wdl {
            Wdl::Win => Ordering::Greater,
            Wdl::Loss => Ordering::Less,
            Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => Ordering::Equal,
        })
    }

    /// The worth of a move in the game's position, which the tables must cover.
    pub(crate) fn worth(&self, game: &mut Game, mv: Move) -> Option<Worth> {
        game.push(mv);
        let (after, ending) = (game.position().clone(), game.ending());
        game.truncate(game.moves().len() - 1);
        let chess = after.to_shakmaty();
        let (outcome, plies) = match ending {
            Some(Ending::Checkmate) => (AmbiguousWdl::Win, Some(-1)),
            Some(_) => (AmbiguousWdl::Draw, Some(0)),
            None => match self.checked(self.base.probe_dtz(&chess)) {
                Some(dtz) => {
                    let plies = if after.halfmoves() == 0 { 0 } else { dtz.ignore_rounding().0.abs() };
                    (-AmbiguousWdl::from_dtz_and_halfmoves(dtz, u32::from(after.halfmoves())), Some(plies))
                }
                None => (-AmbiguousWdl::from(self.checked(self.base.probe_wdl_after_zeroing(&chess))?), None),
            },
        };
        Some(Worth { outcome, progress: plies.map(|plies| -outcome.signum() * plies) })
    }
}
