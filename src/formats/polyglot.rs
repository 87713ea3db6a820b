//! Polyglot opening books: sixteen-byte entries of key, move and weight, sorted by key.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tracing::warn;

use crate::chess::{MOST_MOVES, Move, Position, Role, Square};

const ENTRY: u64 = 16;
/// How many entries at each end are checked for order on opening. Books run to gigabytes.
const CHECKED: u64 = 1 << 16;

/// A book that stays on the disk, and is searched there.
#[derive(Debug)]
pub(crate) struct Book {
    file: Mutex<File>,
    path: PathBuf,
    entries: u64,
}

/// An entry's key, move and weight.
fn read_entry(reader: &mut impl Read) -> io::Result<(u64, u16, u16)> {
    let mut bytes = [0; ENTRY as usize];
    reader.read_exact(&mut bytes)?;
    let entry = u128::from_be_bytes(bytes);
    Ok(((entry >> 64) as u64, (entry >> 48) as u16, (entry >> 32) as u16))
}

impl Book {
    /// `None` if the file is missing or is not a book. Whatever is wrong with it is added to `faults`.
    pub(crate) fn open(path: &Path, faults: &mut Vec<String>) -> Option<Self> {
        let opened = Self::try_open(path, faults);
        opened.map_err(|cause| faults.push(format!("cannot use the book {}: {cause}", path.display()))).ok()
    }

    fn try_open(path: &Path, faults: &mut Vec<String>) -> io::Result<Self> {
        // Asked before opening, which would wait for ever on a named pipe.
        let found = std::fs::metadata(path)?;
        let entries = found.len() / ENTRY;
        if !found.is_file() || entries == 0 {
            return Err(io::Error::other("it holds no entries"));
        }
        let mut file = File::open(path)?;
        for first in [0, entries.saturating_sub(CHECKED)] {
            file.seek(SeekFrom::Start(first * ENTRY))?;
            let mut reader = BufReader::new(&file);
            let keys = (0..entries.min(CHECKED))
                .map(|_| read_entry(&mut reader).map(|(key, ..)| key))
                .collect::<io::Result<Vec<_>>>()?;
            if !keys.is_sorted() || (entries > MOST_MOVES as u64 && keys.first() == keys.last()) {
                return Err(io::Error::other("it is corrupt, or is not a Polyglot book"));
            }
        }
        if found.len() % ENTRY != 0 {
            faults.push(format!("the book {} is cut short, after {entries} whole entries", path.display()));
        }
        Ok(Self { file: Mutex::new(file), path: path.to_owned(), entries })
    }

    /// The book's legal moves for a position, each with its weight.
    pub(crate) fn moves(&self, position: &Position) -> Vec<(Move, u16)> {
        let entries = self
            .find(position.polyglot_key())
            .inspect_err(|cause| warn!("cannot read the book {}: {cause}", self.path.display()))
            .unwrap_or_default();
        let legal = position.legal_moves();
        let decode = |bits: u16| {
            let square = |shift: u16| Square::new(u32::from(bits >> shift & 63));
            let promotion = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen]
                .get(usize::from(bits >> 12 & 7).wrapping_sub(1))
                .copied();
            // Castling should be the king taking its rook, but some books give the king's two steps.
            let is_it = |mv: &Move| {
                mv.from() == square(6)
                    && (mv.to() == square(0) || mv.landing() == square(0))
                    && mv.promotion() == promotion
            };
            legal.iter().copied().filter(is_it).min_by_key(|mv| mv.to() != square(0))
        };
        let moves: Vec<(Move, u16)> =
            entries.iter().filter_map(|&(bits, weight)| Some((decode(bits)?, weight))).collect();
        if moves.len() < entries.len() {
            warn!(
                "the book {} is corrupt: skipped {} move(s) that are not legal here",
                self.path.display(),
                entries.len() - moves.len()
            );
        }
        moves
    }

    fn find(&self, wanted: u64) -> io::Result<Vec<(u16, u16)>> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut entry = |index: u64| file.seek(SeekFrom::Start(index * ENTRY)).and_then(|_| read_entry(&mut *file));
        let (mut low, mut high) = (0, self.entries);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if entry(middle)?.0 < wanted { (middle + 1, high) } else { (low, middle) };
        }
        let mut found = Vec::new();
        for index in (low..self.entries).take(MOST_MOVES) {
            match entry(index)? {
                (key, bits, weight) if key == wanted => found.push((bits, weight)),
                _ => break,
            }
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;
    use crate::chess::testing::{data, game, position};

    #[test]
    fn keys_are_those_of_the_polyglot_specification() {
        let key = |moves| game(&Game::new().fen(), moves).position().polyglot_key();
        assert_eq!(
            [key(""), key("e4"), key("e4 d5 e5 f5")],
            [0x463b_9618_1691_fc9c, 0x823c_9b50_fd11_4196, 0x22a4_8b5a_8e47_ff78]
        );
    }

    #[test]
    fn an_illegal_en_passant_capture_counts_for_the_book_but_not_for_repetition() {
        let [with, without] = ["d3", "-"].map(|square| position(&format!("8/8/8/8/k2Pp2Q/8/8/3K4 b - {square}")));
        assert!(with.key() == without.key() && with.polyglot_key() != without.polyglot_key());
    }

    #[test]
    #[ignore = "needs MARCHANT_TEST_DATA"]
    fn public_books_give_their_moves() {
        let (performance, trap) = (
            Book::open(&data("polyglot/performance.bin"), &mut Vec::new()).unwrap(),
            Book::open(&data("polyglot/lasker-trap.bin"), &mut Vec::new()).unwrap(),
        );
        assert_eq!(
            (
                performance.entries,
                performance.moves(&Position::default()).len(),
                trap.moves(&Position::default()).len()
            ),
            (92_954, 3, 0)
        );
        let trap_is_set = game(&Game::new().fen(), "d4 d5 c4 e5 dxe5 d4 e3 Bb4 Bd2 dxe3 Bxb4 exf2 Ke2");
        assert_eq!(trap.moves(trap_is_set.position())[0].0.uci(false), "f2g1n");
    }
}
