//! Asks the pieces what they think of a position. Run it with `cargo run --release --example read_the_marks`.

use marchant::{Engine, Game, Player};

fn main() -> marchant::Result<()> {
    let game = Game::from_fen("r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/2N2N2/PPPP1PPP/R1BQK2R w KQkq - 6 5")?;
    let explanation = Engine::new(Player::load("mab-cmgs")?)?.explain(&game)?;
    for marked in explanation.moves.iter().take(8) {
        let terms: Vec<String> = marked
            .terms()
            .filter(|(_, value)| *value != 0.0)
            .map(|(name, value)| format!("{name} {value:+}"))
            .collect();
        println!("{} marks {} at {} ({}): {}", marked.piece, marked.san, marked.mark, terms.join(", "), marked.verdict);
    }
    Ok(())
}
