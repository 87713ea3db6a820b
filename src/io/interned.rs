//! Large values that are known by their content, so that everyone who loads the same bytes shares one copy.

use std::any::Any;
use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::digest;
use crate::error::Result;

type Anything = dyn Any + Send + Sync;

static BUILT_IN: Mutex<Vec<(&[u8], Arc<Anything>)>> = Mutex::new(Vec::new());
/// Whatever is still in use, each with the hash of the bytes that it was made from.
static LIVE: Mutex<Vec<(String, Weak<Anything>)>> = Mutex::new(Vec::new());

/// Two are equal if they were made from the same bytes.
#[derive(Debug)]
pub(crate) struct Interned<T>(Arc<T>);

impl<T: Any + Send + Sync> Interned<T> {
    /// `parse` is called only if no value of these bytes is in use.
    pub(crate) fn new(bytes: &[u8], parse: impl FnOnce() -> Result<T>) -> Result<Self> {
        let (hash, mut live) = (digest::of_bytes(bytes), LIVE.lock().unwrap_or_else(PoisonError::into_inner));
        live.retain(|(_, value)| value.strong_count() > 0);
        let mut same = live.iter().filter(|(other, _)| *other == hash);
        if let Some(value) = same.find_map(|(_, value)| value.upgrade()?.downcast().ok()) {
            return Ok(Self(value));
        }
        let value = Arc::new(parse()?);
        live.push((hash, Arc::<T>::downgrade(&value)));
        Ok(Self(value))
    }

    /// The same for bytes that are in the binary. Their value is kept for good, and found again without hashing them.
    pub(crate) fn built_in(bytes: &'static [u8], parse: impl FnOnce() -> Result<T>) -> Result<Self> {
        let mut kept = BUILT_IN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut same = kept.iter().filter(|(other, _)| std::ptr::eq(*other, bytes));
        if let Some(value) = same.find_map(|(_, value)| value.clone().downcast().ok()) {
            return Ok(Self(value));
        }
        Self::new(bytes, parse).inspect(|value| kept.push((bytes, value.0.clone())))
    }
}

impl<T> Clone for Interned<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Interned<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Interned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
