//! Two colonies play a game. Run it with `cargo run --release --example play_a_game`.

use std::time::Duration;

use marchant::{Engine, Game, Limits, Player};

fn main() -> marchant::Result<()> {
    let mut sides = [
        (Engine::new(Player::load("mab-cmgs")?)?, Limits::movetime(Duration::from_millis(20))),
        (Engine::new(Player::load("default")?)?, Limits::nodes(5000)),
    ];
    let mut game = Game::new();
    while game.result().is_none() {
        let (colony, limits) = &mut sides[0];
        let decision = colony.think(&game, limits)?;
        let outlook = match (decision.score().centipawns(), decision.score().mate_in()) {
            (Some(centipawns), _) => format!("{centipawns:+} cp"),
            (None, moves) => format!("mate in {}", moves.unwrap_or(0)),
        };
        if let Some(mv) = decision.best_move() {
            println!("{:<10} {mv:<5} {outlook} at depth {}", colony.player().name(), decision.depth());
            game.play(&mv)?;
        }
        sides.reverse();
    }
    println!("{} in {}", game.result().unwrap_or("*"), game.fen());
    Ok(())
}
