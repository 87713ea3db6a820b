//! What a result was measured on.

/// The processor's name where the system gives one, and the number of cores that we may use.
pub(crate) fn cpu() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model =
        info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':')).map(|(_, name)| name.trim());
    format!("{}, {} cores", model.unwrap_or(std::env::consts::ARCH), super::pool::default_jobs())
}
