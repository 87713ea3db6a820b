//! Chooses the network that is built in: the one in `config/weights`, unless `MARCHANT_EVALFILE` names another.

use std::env;

fn main() -> std::io::Result<()> {
    let named = env::var_os("MARCHANT_EVALFILE").filter(|path| !path.is_empty());
    // The usual one is named from `src/board`, so that a checkout can be moved with its build.
    let path = named.map_or_else(|| Ok("../../config/weights/eval.network".into()), std::path::absolute)?;
    println!("cargo::rerun-if-env-changed=MARCHANT_EVALFILE");
    println!("cargo::rustc-env=BUILT_IN_EVALFILE={}", path.display());
    Ok(())
}
