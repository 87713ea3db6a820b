//! What a tuning run is given besides its recipe.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::io::{Cancel, Meter};

/// What a tuning run may use.
pub(crate) struct TuneContext<'a> {
    pub(crate) jobs: usize,
    /// Where generated training data is kept, for any recipe to use again.
    pub(crate) data_folder: PathBuf,
    pub(crate) cancel: &'a Cancel,
    pub(crate) meter: &'a mut dyn Meter,
}

impl TuneContext<'_> {
    pub(super) fn threads(&self) -> Result<rayon::ThreadPool> {
        rayon::ThreadPoolBuilder::new().num_threads(self.jobs.max(1)).build().map_err(Error::failed)
    }
}
