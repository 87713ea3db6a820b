//! Plumbing that knows no chess: reading and writing files safely, journals, digests, other programs, and work spread over threads.

mod cancel;
pub(crate) mod dialogue;
pub(crate) mod digest;
pub(crate) mod folder;
mod interned;
pub(crate) mod journal;
pub(crate) mod machine;
pub(crate) mod memory;
mod meter;
pub(crate) mod output;
pub(crate) mod pause;
pub(crate) mod pool;
pub(crate) mod process;
mod shard;
pub(crate) mod shell;
pub(crate) mod text;
pub(crate) mod toml_errors;
pub(crate) mod versioned;

pub(crate) use cancel::Cancel;
pub(crate) use interned::Interned;
pub(crate) use meter::Meter;
pub(crate) use shard::Shard;
