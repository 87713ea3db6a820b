//! Plugs in a marking rule, and sees God's move change. Run it with `cargo run --release --example own_marking_rule`.

use marchant::{Engine, Game, Limits, Player, Prospect};

/// Pawns are the soul of chess. They go first: to the centre, side by side, and where their side is at least as strong.
fn philidor(prospect: &Prospect<'_>) -> f64 {
    let target = prospect.target();
    if prospect.victim().is_some() || prospect.promotion().is_some() || prospect.threats() > prospect.protectors() {
        return 10.0 + prospect.strength(target);
    }
    if !prospect.piece().eq_ignore_ascii_case(&'p') || prospect.strength(target) < 0.0 {
        return 0.0;
    }
    let (file, stride) = (target % 8, (target / 8).abs_diff(prospect.origin() / 8));
    let is_a_friend = |other: usize| other < 8 && prospect.piece_at(target - file + other) == Some(prospect.piece());
    let neighbours = [file.wrapping_sub(1), file + 1].into_iter().filter(|&other| is_a_friend(other)).count();
    5.0 + (stride + neighbours) as f64 - (file as f64 - 3.5).abs()
}

fn main() -> marchant::Result<()> {
    // God searches only the move with the best mark, and any that tie with it.
    let by_march = Player::load("mab-cmgs,select.keep=1")?;
    marchant::register_rule("philidor", |prospect| Ok(philidor(prospect)))?;
    let by_philidor = Player::load("mab-cmgs,select.keep=1,marks.rule=philidor")?;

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
