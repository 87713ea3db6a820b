//! What a result was measured on.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::digest;

/// The hash of a Marchant binary, where it is known. The version does not tell a developer's builds apart.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Build(Option<String>);

impl Build {
    pub(crate) fn running() -> Self {
        static HASH: LazyLock<Option<String>> = LazyLock::new(|| digest::of_file(&std::env::current_exe().ok()?).ok());
        Self(HASH.clone())
    }

    /// Whether both are known, and are not the same.
    pub(crate) fn differs_from(&self, other: &Self) -> bool {
        self.0.is_some() && other.0.is_some() && self != other
    }

    pub(crate) fn is_known(&self) -> bool {
        self.0.is_some()
    }
}

/// The processor's name where the system gives one, and the number of cores that we may use.
pub(crate) fn cpu() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model =
        info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':')).map(|(_, name)| name.trim());
    let on_windows = std::env::var("PROCESSOR_IDENTIFIER").ok();
    format!(
        "{}, {} cores",
        model.or(on_windows.as_deref()).unwrap_or(std::env::consts::ARCH),
        super::pool::default_jobs()
    )
}
