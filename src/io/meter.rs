//! Showing that long work is getting on.

/// Hears how far a long piece of work has got.
pub(crate) trait Meter {
    fn begin(&mut self, unit: &str, done: u64, total: u64);
    fn show(&mut self, done: u64, detail: &str);
}
