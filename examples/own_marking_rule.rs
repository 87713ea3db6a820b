//! Plugs in a marking rule, and sees God's move change. Run it with `cargo run --release --example own_marking_rule`.

use marchant::{Engine, Game, Limits, Player, Prospect};

/// Pawns are the soul of chess: they should go first, and only where their side is at least as strong.
fn philidor(prospect: &Prospect<'_>) -> f64 {
    let is_pawn = prospect.piece().eq_ignore_ascii_case(&'p');
    let stride = (prospect.target() / 8).abs_diff(prospect.origin() / 8) as f64;
    let to_the_centre = -((prospect.target() % 8) as f64 - 3.5).abs();
    if is_pawn && prospect.strength(prospect.target()) >= 0.0 { 5.0 + stride + to_the_centre } else { 0.0 }
}

fn main() -> marchant::Result<()> {
    // God searches only the move with the best mark, and any that tie with it.
    let by_march = Player::load("mab-cmgs,select.keep=1")?;
    let mut by_philidor = by_march.clone();
    by_philidor.set_rule(philidor)?;

    let mut moves = Vec::new();
    for (rule, player) in [("MARCH", by_march), ("Philidor", by_philidor)] {
        let decision = Engine::new(player)?.think(&Game::new(), &Limits::depth(8))?;
        let marks: Vec<String> = decision
            .explanation()
            .moves
            .iter()
            .take(3)
            .map(|marked| format!("{} {}", marked.san, marked.mark))
            .collect();
        println!("{rule} marks {}, and God plays {}", marks.join(", "), decision.pv()[0]);
        moves.push(decision.best_move());
    }
    assert_ne!(moves[0], moves[1]);
    Ok(())
}
