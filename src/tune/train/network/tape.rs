//! Which samples used which rows.

/// Entries, sorted by row.
#[derive(Default)]
pub(super) struct Tape<T> {
    sorted: Vec<T>,
    ends: Vec<u32>,
}

impl<T: Copy + Default> Tape<T> {
    /// A counting sort of entries, each with its row. It keeps the order within a row.
    pub(super) fn sort(&mut self, rows: usize, entries: impl Iterator<Item = (u32, T)> + Clone) {
        self.ends.clear();
        self.ends.resize(rows, 0);
        let ends = &mut self.ends[..];
        entries.clone().for_each(|(row, _)| ends[row as usize] += 1);
        let length = ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.sorted.resize(self.sorted.len().max(length as usize), T::default());
        let sorted = &mut self.sorted[..];
        entries.for_each(move |(row, entry)| {
            let next = &mut ends[row as usize];
            sorted[*next as usize] = entry;
            *next += 1;
        });
    }

    #[inline(always)]
    pub(super) fn of_row(&self, row: usize) -> &[T] {
        &self.sorted[row.checked_sub(1).map_or(0, |before| self.ends[before]) as usize..self.ends[row] as usize]
    }
}
