//! Follows one piece through a decision with tracing's stock JSON subscriber. Run it with
//! `cargo run --release --example own_subscriber`, and set `RUST_LOG` to follow something else.

use marchant::{Engine, Game, Limits, Player};
use tracing_subscriber::EnvFilter;

fn main() -> marchant::Result<()> {
    let usual = || EnvFilter::new("info,marchant[piece{piece=white-knight-g1}]=trace,marchant::search=debug");
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| usual());
    tracing_subscriber::fmt().json().with_env_filter(filter).init();

    // The actors run on a thread of their own, and their spans still lie inside this one.
    let _experiment = tracing::info_span!("experiment", name = "first move").entered();
    let decision = Engine::new(Player::load("default")?)?.think(&Game::new(), &Limits::depth(3))?;
    eprintln!("It plays {}.", decision.best_move().unwrap_or_default());
    Ok(())
}
