//! Calling off long work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::error::{Error, Result};

/// A flag that any clone can raise. A child's can be raised alone, and is raised with its parent's.
#[derive(Debug, Clone, Default)]
pub(crate) struct Cancel {
    raised: Arc<AtomicBool>,
    parent: Option<Box<Cancel>>,
}

impl Cancel {
    /// How often a wait should look at the flag.
    pub(crate) const POLL: Duration = Duration::from_millis(50);

    pub(crate) fn child(&self) -> Self {
        Self { raised: Arc::default(), parent: Some(Box::new(self.clone())) }
    }

    pub(crate) fn raise(&self) {
        self.raised.store(true, Relaxed);
    }

    pub(crate) fn is_raised(&self) -> bool {
        self.raised.load(Relaxed) || self.parent.as_ref().is_some_and(|parent| parent.is_raised())
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_raised() { Err(Error::Interrupted) } else { Ok(()) }
    }
}
