//! Two colonies play a game. Run it with `cargo run --release --example play_a_game`.

use marchant::{Engine, Game, Limits, Player};

fn main() -> marchant::Result<()> {
    let mut colonies = [Engine::new(Player::load("mab-cmgs")?)?, Engine::new(Player::load("full-width")?)?];
    let mut game = Game::new();
    for ply in 0.. {
        if let Some(result) = game.result() {
            println!("{result}");
            break;
        }
        let colony = &mut colonies[ply % 2];
        let decision = colony.think(&game, &Limits::nodes(20_000))?;
        if let Some(mv) = decision.best_move() {
            println!("{:<10} {mv:<5} {:>7} at depth {}", colony.player().name(), decision.score(), decision.depth());
            game.play(&mv)?;
        }
    }
    Ok(())
}
