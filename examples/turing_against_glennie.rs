//! Replays the game in which Turing worked Turochamp by hand against Alick Glennie (1952), and shows where his moves and
//! his rules part ways. Run it with `cargo run --release --example turing_against_glennie`.

use marchant::{Engine, Game, Limits, Player, Treatment};

const GAME: &str = "\
    e4 e5 Nc3 Nf6 d4 Bb4 Nf3 d6 Bd2 Nc6 d5 Nd4 h4 Bg4 a4 Nxf3+ gxf3 Bh5 Bb5+ c6 dxc6 O-O cxb7 Rb8 Ba6 Qa5 Qe2 Nd7 \
    Rg1 Nc5 Rg5 Bg6 Bb5 Nxb7 O-O-O Nc5 Bc6 Rfc8 Bd5 Bxc3 Bxc3 Qxa4 Kd2 Ne6 Rg4 Nd4 Qd3 Nb5 Bb3 Qa6 Bc4 Bh5 \
    Rg3 Qa4 Bxb5 Qxb5 Qxd6 Rd8";

fn main() -> marchant::Result<()> {
    let mut engine = Engine::new(Player::load("turochamp")?)?;
    let (mut game, mut agreed) = (Game::new(), 0);
    let moves: Vec<&str> = GAME.split_whitespace().collect();
    for (number, pair) in (1..).zip(moves.chunks(2)) {
        let ranked = engine.think(&game, &Limits::depth(2))?.explanation().moves;
        let (by_rule, turing) = (&ranked[0], ranked.iter().find(|marked| marked.san == pair[0]));
        match turing {
            Some(turing) if turing.rank == 1 => {
                agreed += 1;
                println!("{number:>2}. {:<6} as the rules say", turing.san);
            }
            Some(turing) if turing.verdict == Treatment::Pruned => {
                println!("{number:>2}. {:<6} the rules play {}, which is better for material", turing.san, by_rule.san);
            }
            Some(turing) => println!(
                "{number:>2}. {:<6} the rules play {}, with a position-play value of {:.1} to {:.1}",
                turing.san, by_rule.san, by_rule.mark, turing.mark
            ),
            None => println!("{number:>2}. {} is not legal", pair[0]),
        }
        pair.iter().try_for_each(|mv| game.play(mv))?;
    }
    println!("\nThe rules agree with {agreed} of Turing's {} moves.", moves.len() / 2);
    Ok(())
}
