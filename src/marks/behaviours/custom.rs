//! Step 3 by a function that a user of the library supplies.

use std::fmt;
use std::sync::{Arc, Once};

use super::prospect::Prospect;
use super::{LARGEST_TERM, Mark};
use crate::error::Result;

type Function = dyn Fn(&Prospect<'_>) -> Result<f64> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Custom {
    /// What its one term is called.
    pub(crate) name: &'static str,
    function: Arc<Function>,
    complaint: Arc<Once>,
}

impl Custom {
    pub(crate) fn new(
        name: &'static str,
        function: impl Fn(&Prospect<'_>) -> Result<f64> + Send + Sync + 'static,
    ) -> Self {
        Self { name, function: Arc::new(function), complaint: Arc::new(Once::new()) }
    }

    pub(super) fn mark(&self, prospect: &Prospect<'_>) -> Mark {
        let mark = (self.function)(prospect).unwrap_or_else(|cause| {
            let warn = || tracing::warn!("the rule `{}` failed, and marks 0 whenever it does: {cause}", self.name);
            self.complaint.call_once(warn);
            0.0
        });
        Mark::from_natural(mark.clamp(-LARGEST_TERM.natural(), LARGEST_TERM.natural()))
    }
}

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Custom({})", self.name)
    }
}
