//! Chooses the value network that is built in: the one in `config/weights`, unless `MARCHANT_EVALFILE` names another.

use std::env;

fn main() -> std::io::Result<()> {
    let named = env::var_os("MARCHANT_EVALFILE").filter(|path| !path.is_empty());
    let path = std::path::absolute(named.unwrap_or_else(|| "config/weights/eval.network".into()))?;
    println!("cargo::rerun-if-env-changed=MARCHANT_EVALFILE");
    println!("cargo::rustc-env=BUILT_IN_EVALFILE={}", path.display());
    Ok(())
}
