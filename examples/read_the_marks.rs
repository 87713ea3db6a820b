//! Asks the pieces what they think of a position. Run it with `cargo run --release --example read_the_marks`.

use marchant::{Engine, Game, MarkedMove, Player};

fn main() -> marchant::Result<()> {
    let game = Game::from_fen("r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/2N2N2/PPPP1PPP/R1BQK2R w KQkq - 6 5")?;
    let explanation = Engine::new(Player::load("mab-cmgs")?)?.explain(&game)?;
    let d4 = 3 * 8 + 3;
    println!(
        "On d4 White has a strength of {}, and Black of {}.",
        explanation.white_strength[d4], explanation.black_strength[d4]
    );
    for marked in explanation.moves.iter().take(8) {
        let terms: Vec<String> = marked
            .terms()
            .filter(|(_, value)| *value != 0.0)
            .map(|(name, value)| format!("{name} {value:+}"))
            .collect();
        let MarkedMove { piece, san, uci, mark, verdict, .. } = marked;
        println!("{piece} marks {san} ({uci}) at {mark}, and it is {verdict}: {}", terms.join(", "));
    }
    Ok(())
}
