//! Widens God's selection until it finds a mate that the marks rank low.
//! Run it with `cargo run --release --example change_a_parameter`.

use marchant::{Engine, Game, Limits, Player};

fn main() -> marchant::Result<()> {
    // White mates in two, beginning with Qg6.
    let game = Game::from_fen("2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1")?;
    let mut player = Player::load("mab-cmgs")?;
    let mut engine = Engine::new(player.clone())?;
    for keep in [1, 5, 20, 60] {
        player.set("select.keep", keep)?;
        engine.set_player(player.clone())?;
        engine.new_game(0)?;
        let decision = engine.think(&game, &Limits::depth(5))?;
        println!(
            "keep {keep:>2}: {:>6} in {:>6} nodes, by {}",
            decision.score(),
            decision.nodes(),
            decision.pv().join(" ")
        );
    }
    Ok(())
}
