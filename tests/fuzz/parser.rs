//! Fuzzes the parser that `MARCHANT_FUZZ` names.

#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("MARCHANT_FUZZ").expect("set MARCHANT_FUZZ"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let scratch = std::env::temp_dir().join(format!("marchant-fuzz-{}", std::process::id()));
    marchant::fuzzing::feed(&TARGET, bytes, &scratch);
});
