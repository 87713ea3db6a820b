//! Marchant's whole command line, with one more marking rule. Give it any command:
//!
//! ```sh
//! cargo run --release --example own_engine -- explain --player mab-cmgs,marks.rule=hunter
//! cargo run --release --example own_engine -- compare mab-cmgs,marks.rule=hunter mab-cmgs
//! cargo run --release --example own_engine -- serve --player mab-cmgs,marks.rule=hunter
//! ```

use std::process::ExitCode;

use marchant::{Prospect, Result};

/// Close in on the enemy king, without losing material on the way. `marchant config facts` lists the facts.
fn hunter(prospect: &Prospect<'_>) -> Result<f64> {
    let approach = prospect.fact("from.distance.enemy_king")? - prospect.fact("to.distance.enemy_king")?;
    let is_rescue = prospect.threats() > prospect.protectors() && prospect.fact("to.enemies")? == 0.0;
    let rescued = if is_rescue { prospect.fact("me.value")?.min(10.0) } else { 0.0 };
    Ok(0.5 * approach + prospect.fact("move.checks")? + prospect.fact("move.exchange")? + rescued)
}

fn main() -> Result<ExitCode> {
    marchant::register_rule("hunter", hunter)?;
    Ok(marchant::run_command_line())
}
